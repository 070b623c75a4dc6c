package io.cellcast.benchmarks.queries;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.hbase.spark.HBaseContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Runs queries on the Apache connector. It always scans the online table and writes puts, also for
 * snapshot and bulk load queries.
 */
public final class HBaseSparkRunner extends SparkQueryRunner {
  private static final String FORMAT = "org.apache.hadoop.hbase.spark";

  private HBaseSparkRunner(String[] args) {
    super(args);
    // The constructor registers the instance as the context that the data source uses.
    var unused =
        new HBaseContext(
            spark.sparkContext(),
            BaselineClientConfig.createConfiguration(arguments.hbaseOptions),
            null);
  }

  public static void main(String[] args) throws IOException {
    serveRequests(unused -> new HBaseSparkRunner(args));
  }

  @Override
  void registerTable(BenchmarkQuery query) {
    if (query.table.isWriteTarget()) {
      return;
    }
    spark
        .read()
        .format(FORMAT)
        .options(buildOptions(query))
        .load()
        .selectExpr(
            "*",
            "substr(id, 1, %d) AS prefix"
                .formatted(BenchmarkQuery.getPrefixLength(arguments.rowCount)))
        .createOrReplaceTempView(getViewName(query));
  }

  @Override
  void writeRows(BenchmarkQuery query, Dataset<Row> rows) {
    rows.write().format(FORMAT).options(buildOptions(query)).mode("append").save();
  }

  private Map<String, String> buildOptions(BenchmarkQuery query) {
    Map<String, String> options = HBaseSparkCatalog.buildOptions(query.table);
    options.put("hbase.spark.query.cacheblocks", "true");
    // The server-side filter adds overhead, so it is enabled only for the query where it removes
    // rows.
    options.put(
        "hbase.spark.pushdown.columnfilter",
        String.valueOf(query == BenchmarkQuery.FILTER || query == BenchmarkQuery.SNAPSHOT_FILTER));
    if (query == BenchmarkQuery.LIMIT) {
      // hbase-spark does not push down LIMIT and would fetch a full-size response.
      options.put("hbase.spark.query.cachedrows", "10");
    }
    options.putAll(arguments.hbaseOptions);
    return options;
  }
}
