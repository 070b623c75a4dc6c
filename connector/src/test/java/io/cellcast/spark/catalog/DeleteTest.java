package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.createMappedTable;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestTable;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeleteTest {
  @Test
  void deletesEntireRowIncludingUnmappedFamilies() {
    TestTable table =
        TestTable.create("d", "notes")
            .put("eu-1", "d:state=closed", "notes:by=ann")
            .put("eu-2", "d:state=open")
            .put("us-1", "d:state=closed");
    runSql(table, "CREATE TABLE $t (id STRING, state STRING) OPTIONS (rowkey 'id', family 'd')");
    runSql(table, "DELETE FROM $t WHERE id LIKE 'eu-%' AND state = 'closed'");
    assertThat(table.scanCells()).containsExactly("eu-2 d:state=open", "us-1 d:state=closed");
  }

  @Test
  void supportsArbitraryConditionsAndPrunesByKey() {
    TestTable table = TestTable.ofMissingTable();
    runSql(
        table,
        "CREATE TABLE $t OPTIONS (rowkey 'k', splitKeys '3, 6') AS"
            + " SELECT string(id) k, nullif(id, 5) n FROM range(10000)");
    runSql(table, "SELECT * FROM $t LIMIT 1");
    // Two rows, and in each of their regions an empty scan for future cells, which HBase counts.
    assertThat(
            table
                .countReadsDuring(() -> runSql(table, "DELETE FROM $t WHERE k IN ('1', '7')"))
                .total())
        .isEqualTo(2 + 2);

    runSql(table, "DELETE FROM $t WHERE n * n >= 100");
    runSql(table, "DELETE FROM $t WHERE n > (SELECT avg(n) + 3 FROM $t)");
    runSql(table, "DELETE FROM $t a WHERE EXISTS (SELECT 1 FROM range(3) WHERE id = a.n)");
    assertThat(runSql(table, "SELECT k FROM $t")).containsExactly("3", "4", "5", "6");

    runSql(table, "DELETE FROM $t");
    assertThat(table.scanCells()).isEmpty();
  }

  @Test
  void deletesOnlyRowsVisibleThroughMapping() {
    TestTable table = TestTable.create("cf").put("a_1", "cf:n=1").put("b_1", "cf:n=1");
    table.put("b_2", "cf:n=2");
    runSql(table, "DELETE FROM $t WHERE string(cf['n']) = '2'");
    runSql(table, "CREATE TABLE $t (k STRING, _ROWKEY BINARY) OPTIONS (rowkey \"'a_', k\")");
    runSql(table, "DELETE FROM $t");
    assertThat(table.scanCells()).containsExactly("b_1 cf:n=1");
  }

  @Test
  void deletesRowsWithFutureTimestamps() {
    for (String time : List.of("", ", _timestamp BIGINT", ", _Timestamp TIMESTAMP")) {
      TestTable table = TestTable.create("cf", "other").put("b", "other:s=now");
      table.putAt(4_102_444_800_000L, "a", "cf:s=future").putAt(5, "b", "cf:s=past");
      runSql(table, "CREATE TABLE $t (k STRING, s STRING" + time + ") OPTIONS (rowkey 'k')");
      runSql(table, "DELETE FROM $t WHERE k < 'c'");
      assertThat(table.scanCells()).isEmpty();
    }
  }

  @Test
  void deletesByCharColumn() {
    TestTable table = TestTable.ofMissingTable();
    runSql(table, "CREATE TABLE $t (k STRING, c CHAR(3)) OPTIONS (rowkey 'k')");
    runSql(table, "INSERT INTO $t VALUES ('a', 'x'), ('b', 'yyy')");
    table.put("unpadded", "cf:c=x");
    CatalogSql.runWithoutExtension(
        () ->
            assertRejected(table, "DELETE FROM $t WHERE c = 'x'")
                .hasMessageContaining("readSideCharPadding"));
    runSql(table, "DELETE FROM $t WHERE c = 'x'");
    assertThat(table.scanCells()).containsExactly("b cf:c=yyy");
  }

  @Test
  void doesNotTreatMalformedCellAsNull() {
    TestTable table = createMappedTable().put("b", "d:n=two");
    runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (mode 'PERMISSIVE')");
    assertThat(runSql(table, "SELECT k FROM $t WHERE n IS NULL")).containsExactly("b");
    assertRejected(table, "DELETE FROM $t WHERE n IS NULL").hasStackTraceContaining("Bad cell");
    assertThat(table.scanCells()).hasSize(2);
  }

  @Test
  void rejectsUnsafeRowLevelOperations() {
    TestTable table = createMappedTable();
    assertRejected(table, "TRUNCATE TABLE $t").hasMessageContaining("truncat");
    assertRejected(table, "INSERT OVERWRITE $t VALUES ('b', 2)").hasMessageContaining("truncate");
    for (String option : List.of("versions", "minTimestamp", "maxTimestamp")) {
      runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (" + option + " '2')");
      assertRejected(table, "DELETE FROM $t").hasMessageContaining(option);
      runSql(table, "ALTER TABLE $t UNSET TBLPROPERTIES (" + option + ")");
    }
    table.put("a", "d:_0=x");
    runSql(table, "REFRESH TABLE $t");
    assertRejected(table, "DELETE FROM $t").hasMessageContaining("Phoenix");
    assertThat(table.scanCells()).containsExactly("a d:_0=x d:n=1");
  }
}
