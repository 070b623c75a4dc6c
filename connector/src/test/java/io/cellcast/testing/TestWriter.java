package io.cellcast.testing;

import org.apache.spark.sql.SparkSession;

/** Saves the rows of a query, with options written as {@code name=value}. */
public final class TestWriter {
  private TestWriter() {}

  public static void saveQuery(TestTable table, String mode, String query, String... options) {
    TestCluster.getSpark();
    SparkSession.active()
        .sql(query)
        .write()
        .format("hbase")
        .options(table.buildOptions(options))
        .mode(mode)
        .save();
  }

  public static void appendQuery(TestTable table, String query, String... options) {
    saveQuery(table, "append", query, options);
  }
}
