package io.cellcast.spark.write;

import static io.cellcast.testing.TestWriter.appendQuery;
import static io.cellcast.testing.TestWriter.saveQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import org.junit.jupiter.api.Test;

class SaveModesTest {
  private static final String ONE_ROW = "SELECT 'k2' id, 'two' word";

  @Test
  void defaultModeCreatesTableAndRejectsExistingTable() {
    TestTable table = TestTable.ofMissingTable();
    saveQuery(table, "default", "SELECT 'k1' id, 'one' word", "rowkey=id");
    saveQuery(table, "ignore", ONE_ROW, "rowkey=id");
    assertThatThrownBy(() -> saveQuery(table, "default", ONE_ROW, "rowkey=id"))
        .hasMessageContainingAll(table.name(), "already exists", "append");
    assertThat(table.scanCells()).containsExactly("k1 cf:word=one");

    saveQuery(table, "default", ONE_ROW, "rowkey=id", "upsert=true");
    assertThat(table.scanCells()).containsExactly("k1 cf:word=one", "k2 cf:word=two");
  }

  @Test
  void createsTableWithFamiliesSplitsAndVersions() {
    TestTable table = TestTable.ofMissingTable();
    appendQuery(
        table, ONE_ROW, "rowkey=id", "column.later=x:y", "splitKeys=m, \\x80", "familyVersions=4");

    assertThat(table.withClient(client -> client.getDescriptor()).getColumnFamilies())
        .extracting(family -> family.getNameAsString() + family.getMaxVersions())
        .containsExactly("cf4", "x4");
    assertThat(table.withClient(client -> client.getRegionLocator().getStartKeys()).length)
        .isEqualTo(3);
  }

  @Test
  void rejectedWriteCreatesNoTable() {
    TestTable table = TestTable.ofMissingTable();
    assertThatThrownBy(() -> appendQuery(table, ONE_ROW))
        .hasMessageContainingAll("rowkey", "_rowkey");
    assertThat(TestTable.<Boolean>withAdmin(admin -> admin.tableExists(table.tableName())))
        .isFalse();
    assertThatThrownBy(() -> appendQuery(new TestTable("nowhere:t"), ONE_ROW, "rowkey=id"))
        .hasMessageContaining("no namespace 'nowhere'");
  }

  @Test
  void insertUsesViewMapping() {
    TestTable table = TestTable.create("cf").put("k1", "cf:n=5", "cf:other=stays");
    TestCluster.runSql(
        "CREATE TEMPORARY VIEW %1$s (id STRING, n INT) USING hbase OPTIONS (table '%1$s', rowkey 'id', codec 'text')"
            .formatted(table));
    TestCluster.runSql("INSERT INTO " + table + " VALUES ('k1', NULL), ('k2', -40L)");
    TestCluster.runSql("EXPLAIN INSERT OVERWRITE " + table + " VALUES ('k3', 1)");
    assertThatThrownBy(() -> TestCluster.runSql("INSERT OVERWRITE " + table + " VALUES ('k3', 1)"))
        .hasMessageContaining("truncate");

    assertThat(table.scanCells()).containsExactly("k1 cf:_cellcast= cf:other=stays", "k2 cf:n=-40");
  }
}
