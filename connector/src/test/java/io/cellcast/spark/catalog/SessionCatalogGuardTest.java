package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.HashMap;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements that Spark 3.5 runs on a session catalog table without calling the connector. */
class SessionCatalogGuardTest {
  private static TestTable createMappedTable() {
    TestTable table = TestTable.create("cf").put("a", "cf:v=1").put("\\xC3\\xA9", "cf:v=2");
    runSql(
        table,
        "CREATE TABLE $name (k STRING, v STRING) USING hbase OPTIONS (table '$name', rowkey 'k')");
    return table;
  }

  private static void runInNewSession(boolean hasExtension, Runnable test) {
    // PySpark 3.5 calls this constructor, which loads no extension service.
    SparkSession session =
        hasExtension
            ? TestCluster.getSpark().newSession()
            : new SparkSession(TestCluster.getSpark().sparkContext(), new HashMap<>());
    SparkSession.setActiveSession(session);
    try {
      test.run();
    } finally {
      SparkSession.setActiveSession(TestCluster.getSpark());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void rejectsTruncateBeforeAndAfterFirstQuery(boolean hasExtension) {
    runInNewSession(
        hasExtension,
        () -> {
          TestTable table = createMappedTable();
          assertRejected(table, "TRUNCATE TABLE $name")
              .hasStackTraceContaining("TRUNCATE TABLE cannot");
          assertThat(runSql(table, "SELECT v FROM $name")).containsExactly("1", "2");
          assertRejected(table, "TRUNCATE TABLE $name")
              .hasMessageContaining("TRUNCATE TABLE cannot");
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void analyzeCausesNoBroadcast(boolean hasExtension) {
    runInNewSession(
        hasExtension,
        () -> {
          TestTable table = createMappedTable();
          runSql(table, "ANALYZE TABLE $name COMPUTE STATISTICS NOSCAN");
          runSql(table, "SET spark.sql.autoBroadcastJoinThreshold=1000");
          assertThat(runSql(table, "EXPLAIN SELECT * FROM $name a JOIN $name b USING (v)").get(0))
              .contains("SortMergeJoin")
              .doesNotContain("Broadcast");
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void deletesFromCachedTableOnlyWithExtension(boolean hasExtension) {
    runInNewSession(
        hasExtension,
        () -> {
          TestTable table = createMappedTable();
          runSql(table, "CACHE TABLE $name");
          if (hasExtension) {
            runSql(table, "DELETE FROM $name");
            assertThat(runSql(table, "SELECT * FROM $name")).isEmpty();
          } else {
            assertRejected(table, "DELETE FROM $name").hasMessageContaining("spark.sql.extensions");
          }
          runSql(table, "UNCACHE TABLE $name");
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void readsThroughV2(boolean hasExtension) {
    runInNewSession(
        hasExtension,
        () -> {
          TestTable table = createMappedTable();
          runSql(table, "SET spark.cellcast.lookupJoin=always");
          String join = "SELECT v FROM VALUES ('a'), ('x') f(k) LEFT JOIN $name USING (k)";
          assertThat(runSql(table, join)).containsExactly("1", "NULL");
          assertThat(runSql(table, "EXPLAIN " + join).get(0)).contains("HBaseLookupJoin");
          assertThat(runSql(table, "EXPLAIN SELECT max(k) FROM $name").get(0)).contains("TopN: 1");
          runSql(table, "CACHE TABLE $name");
          runSql(table, "INSERT INTO $name VALUES ('x', '3')");
          assertThat(runSql(table, join)).containsExactly("1", "3");
          runSql(table, "UNCACHE TABLE $name");
        });
  }

  @Test
  void offersMetadataColumns() {
    TestTable table = createMappedTable().putAt(5000, "b", "cf:v=3");
    assertThat(
            runSql(table, "SELECT t._rowkey, * FROM $name t WHERE _timestamp < DATE '2000-01-01'"))
        .containsExactly("b | b | 3");
    assertThat(
            TestCluster.collectSorted(
                TestCluster.getSpark().table(table.name()).where("k = 'b'").select("_timestamp")))
        .containsExactly("5000");
  }

  @Test
  void rejectsOptionsAsTableProperties() {
    TestTable table = createMappedTable();
    assertRejected(table, "ALTER TABLE $name SET TBLPROPERTIES (startRow 'b')")
        .hasMessageContaining("'startRow'");
    assertRejected(
            table,
            "CREATE TABLE $name_2 (v STRING) USING hbase OPTIONS (table '$name') TBLPROPERTIES (column.v 'cf:w')")
        .hasMessageContaining("'column.v'");
    runSql(table, "ALTER TABLE $name SET TBLPROPERTIES (team 'billing')");
  }

  @Test
  void truncatesOtherTables() {
    TestTable table = TestTable.ofMissingTable();
    runSql(table, "CREATE TABLE $name USING parquet AS SELECT 1 n");
    runSql(table, "TRUNCATE TABLE $name");
    assertThat(runSql(table, "SELECT * FROM $name")).isEmpty();
  }

  @Test
  void showCreateTableEscapesOptionsAndRedactsClientSettings() {
    TestTable table = TestTable.ofMissingTable();
    runSql(
        table,
        "CREATE TABLE $name (v STRING) USING hbase OPTIONS (table '$name', column.v r't\\x01', hbase.client.pin '1234')");
    assertThat(runSql(table, "SHOW CREATE TABLE $name").get(0))
        .contains("'t\\\\x01'")
        .doesNotContain("'1234'");
  }

  @Test
  void invalidUtf8LiteralIsComparedBySpark() {
    TestCluster.runInSession(
        MetastoreRelationTest.V1_READS,
        spark -> {
          TestTable table = createMappedTable();
          assertThat(runSql(table, "SELECT v FROM $name WHERE k < string(X'C3')"))
              .containsExactly("1");
          assertThat(runSql(table, "SELECT v FROM $name WHERE k > string(X'C3')"))
              .containsExactly("2");
        });
  }

  @Test
  void dateInTheJulianGapIsComparedBySpark() {
    TestCluster.runInSession(
        MetastoreRelationTest.V1_READS,
        spark -> {
          TestTable table =
              TestTable.create("cf").put("1582-10-10", "cf:v=1").put("1582-10-15", "cf:v=2");
          runSql(
              table,
              "CREATE TABLE $name (k DATE, v STRING) USING hbase OPTIONS (table '$name', rowkey 'k', codec 'text')");
          assertThat(runSql(table, "SELECT v FROM $name WHERE k = DATE '1582-10-10'"))
              .containsExactly("1");
        });
  }

  @Test
  void countsDistinctConstantOnce() {
    TestTable table = createMappedTable();
    table.load("k STRING", "rowkey=k").createOrReplaceTempView(table + "_view");
    assertThat(runSql(table, "SELECT count(DISTINCT 1) FROM $name_view")).containsExactly("1");
    assertThat(runSql(table, "SELECT count(1) FROM $name_view")).containsExactly("2");
  }

  @Test
  void reportsMissingCatalogTable() {
    assertRejected(TestTable.ofMissingTable(), "SELECT * FROM hbase.$name")
        .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
  }
}
