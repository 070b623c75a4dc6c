package io.cellcast.testing;

import static java.util.stream.Collectors.joining;

import io.cellcast.sandbox.ForkedHBaseCluster;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.base.Suppliers;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The HBase cluster and Spark session that all tests in a JVM share. */
public final class TestCluster {
  private static final Supplier<Connection> CONNECTION =
      Suppliers.memoize(TestCluster::createConnection);

  private TestCluster() {}

  public static Connection getConnection() {
    return CONNECTION.get();
  }

  /**
   * Returns the shared session, which addresses the sandbox. Use {@link #runInSession} to change
   * settings.
   */
  public static SparkSession getSpark() {
    return Holder.SPARK;
  }

  /** Runs {@code test} in a new active session with {@code settings}. */
  public static void runInSession(Map<String, String> settings, Consumer<SparkSession> test) {
    SparkSession session = getSpark().newSession();
    settings.forEach(session.conf()::set);
    SparkSession.setActiveSession(session);
    try {
      test.accept(session);
    } finally {
      SparkSession.setActiveSession(getSpark());
    }
  }

  /** Returns the rows, sorted, each formatted as its values joined by " | ". */
  public static List<String> collectSorted(Dataset<Row> dataFrame) {
    return collectInOrder(dataFrame).stream().sorted().toList();
  }

  public static List<String> collectInOrder(Dataset<Row> dataFrame) {
    return dataFrame.collectAsList().stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(i -> formatValue(row.get(i)))
                    .collect(joining(" | ")))
        .toList();
  }

  public static List<String> runSql(String query) {
    return collectSorted(getSpark().sql(query));
  }

  private static String formatValue(Object value) {
    return value == null
        ? "NULL"
        : value instanceof byte[] bytes ? Bytes.toStringBinary(bytes) : value.toString();
  }

  private static Connection createConnection() {
    Configuration conf = HBaseConfiguration.create();
    ForkedHBaseCluster.getShared().getClientOptions().forEach(conf::set);
    try {
      return ConnectionFactory.createConnection(conf);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Holder {
    static final SparkSession SPARK = startSpark();

    private static SparkSession startSpark() {
      SparkSession.Builder builder =
          SparkSession.builder()
              .master("local[2]")
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.driver.bindAddress", "127.0.0.1")
              .config("spark.ui.enabled", "false")
              .config("spark.sql.shuffle.partitions", "2")
              .config("spark.sql.session.timeZone", "UTC")
              .config(
                  "spark.sql.warehouse.dir",
                  new File("target/warehouse-" + UUID.randomUUID()).getAbsolutePath());
      ForkedHBaseCluster.getShared()
          .getClientOptions()
          .forEach((name, value) -> builder.config("spark.hadoop." + name, value));
      return builder.getOrCreate();
    }
  }
}
