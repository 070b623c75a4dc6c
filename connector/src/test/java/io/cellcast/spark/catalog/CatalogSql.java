package io.cellcast.spark.catalog;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.HBaseCatalog;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.assertj.core.api.AbstractThrowableAssert;

/** SQL on the shared session, where the sandbox is the catalog {@code hbase}. */
public final class CatalogSql {
  public static final String CATALOG_CLASS = HBaseCatalog.class.getName();

  static {
    TestCluster.getSpark().conf().set("spark.sql.catalog.hbase", CATALOG_CLASS);
  }

  private CatalogSql() {}

  /**
   * Runs {@code statement} and returns its sorted rows. {@code $t} is replaced by the table's
   * catalog identifier, and {@code $name} by its HBase name.
   */
  public static List<String> runSql(TestTable table, String statement) {
    return TestCluster.collectSorted(
        SparkSession.active().sql(substituteTableName(table, statement)));
  }

  private static String substituteTableName(TestTable table, String statement) {
    return statement.replace("$t", "hbase.default." + table).replace("$name", table.name());
  }

  public static AbstractThrowableAssert<?, ?> assertRejected(TestTable table, String statement) {
    return assertThatThrownBy(() -> runSql(table, statement));
  }

  static boolean tableExists(TestTable table) {
    return TestTable.withAdmin(admin -> admin.tableExists(table.tableName()));
  }

  /** Returns the stored mapping of {@code table}, or null if it has none. */
  static String readStoredJson(TestTable table) {
    return new TestTable("cellcast_mappings")
        .withClient(
            store -> Bytes.toString(store.get(new Get(Bytes.toBytes("default:" + table))).value()));
  }

  /** Creates and maps a table whose row {@code a} has the text cell {@code d:n}. */
  public static TestTable createMappedTable() {
    TestTable table = TestTable.create("d").put("a", "d:n=1");
    runSql(
        table, "CREATE TABLE $t (k STRING, n INT) OPTIONS (rowkey 'k', family 'd', codec 'text')");
    return table;
  }

  /** Runs {@code test} in a session that, like one of PySpark 3.5, has not loaded the extension. */
  public static void runWithoutExtension(Runnable test) {
    runWithExtensions(new SparkSessionExtensions(), test);
  }

  /** Runs {@code test} in a session that has only {@code extensions}. */
  public static void runWithExtensions(SparkSessionExtensions extensions, Runnable test) {
    SparkSession session =
        new SparkSession(
            TestCluster.getSpark().sparkContext(),
            scala.Option.empty(),
            scala.Option.empty(),
            extensions,
            ScalaInterop.toScalaMap(Map.of()));
    session.conf().set("spark.sql.catalog.hbase", CATALOG_CLASS);
    SparkSession.setActiveSession(session);
    try {
      test.run();
    } finally {
      SparkSession.setActiveSession(TestCluster.getSpark());
    }
  }
}
