package io.cellcast.migrate;

import io.cellcast.sandbox.ChildJvmClient;
import io.cellcast.testing.TestCluster;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;

/** A Spark job that runs hbase-spark, and configures the cluster through an HBaseContext. */
public final class HBaseSparkJob {
  private HBaseSparkJob() {}

  /**
   * {@code args} are the quorum and the znode parent. A request's lines are save or load, the
   * format, the SQL, and the options.
   */
  public static void main(String[] args) throws Exception {
    SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.hadoop.hbase.zookeeper.quorum", args[0])
            .config("spark.hadoop.zookeeper.znode.parent", "/only-the-context-knows")
            .getOrCreate();
    Configuration conf = HBaseConfiguration.create();
    conf.set("hbase.zookeeper.quorum", args[0]);
    conf.set("zookeeper.znode.parent", args[1]);
    Class.forName("org.apache.hadoop.hbase.spark.HBaseContext")
        .getConstructor(SparkContext.class, Configuration.class, String.class)
        .newInstance(spark.sparkContext(), conf, null);
    ChildJvmClient.serveRequests(request -> handleRequest(spark, request.lines().toList()));
    System.exit(0);
  }

  static String handleRequest(SparkSession spark, List<String> request) {
    Map<String, String> options =
        LegacyCatalogs.parseOptions(request.subList(3, request.size()).toArray(String[]::new));
    if (request.get(0).equals("save")) {
      spark.sql(request.get(2)).write().format(request.get(1)).options(options).save();
      return "";
    }
    spark.read().format(request.get(1)).options(options).load().createOrReplaceTempView("loaded");
    return String.join("\n", TestCluster.collectSorted(spark.sql(request.get(2))));
  }
}
