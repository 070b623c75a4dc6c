package io.cellcast.spark.write;

import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestCluster.runSql;
import static io.cellcast.testing.TestWriter.appendQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.HBaseCatalog;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** HBase can skip a family delete marker that follows a newer cell in the empty qualifier. */
class DeleteMarkerTest {
  private static final String KEYS = "SELECT lpad(id, 5, '0') id%s FROM range(3000)";

  /** A table of several blocks, whose flushed rows have all been deleted. */
  private static TestTable createDeletedRows() {
    TestTable table = TestTable.create("cf");
    appendQuery(table, KEYS.formatted(", 'secret' a, repeat('b', 50) b"), "rowkey=id");
    flushTable(table);
    TestCluster.getSpark().conf().set("spark.sql.catalog.hbase", HBaseCatalog.class.getName());
    runSql("CREATE TABLE hbase.%s (id STRING, a STRING) OPTIONS (rowkey 'id')".formatted(table));
    runSql("DELETE FROM hbase." + table);
    return table;
  }

  private static void flushTable(TestTable table) {
    TestTable.withAdmin(
        admin -> {
          admin.flush(table.tableName());
          return table;
        });
  }

  private static void assertNoCellIsRestored(TestTable table) {
    flushTable(table);
    assertThat(table.scanCells().stream().filter(row -> row.matches(".* cf:[ab]=.*")).count())
        .isZero();
    assertThat(table.load("id STRING, a STRING", "rowkey=id").where("a IS NOT NULL").count())
        .isZero();
    assertThat(table.scanCells()).hasSize(3000);
  }

  @Test
  void rowMarkerRestoresNoDeletedCell() {
    TestTable table = createDeletedRows();
    appendQuery(table, KEYS.formatted(""), "rowkey=id");
    assertNoCellIsRestored(table);
  }

  @Test
  void rowMarkersOfBothFormatsKeepRowsAndAreExcludedFromMaps() {
    TestTable table = TestTable.create("cf").put("old", "cf:=").put("user", "cf:=value");
    appendQuery(table, "SELECT explode(array('new', 'user')) id", "rowkey=id");

    assertThat(table.scanCells())
        .containsExactly("new cf:_cellcast=", "old cf:=", "user cf:=value cf:_cellcast=");
    for (String column : new String[] {"cf:*", "cf:_*"}) {
      assertThat(
              collectSorted(
                  table
                      .load("id STRING, m MAP<STRING, STRING>", "rowkey=id", "column.m=" + column)
                      .selectExpr("id", "size(m)")))
          .containsExactly("new | 0", "old | 0", column.contains("_") ? "user | 0" : "user | 1");
    }
    assertThatThrownBy(
            () ->
                appendQuery(
                    table, "SELECT 'p' id, map('_cellcast', 'x') m", "rowkey=id", "column.m=cf:*"))
        .hasStackTraceContaining("reserved for row markers");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {"'new'; cf:", "map('', 'new'); cf:*"})
  void valueInEmptyQualifierRestoresNoDeletedCell(String value, String column) {
    TestTable table = createDeletedRows();
    table.put("00007", "cf:c=after the delete");
    appendQuery(table, KEYS.formatted(", " + value + " v"), "rowkey=id", "column.v=" + column);
    assertNoCellIsRestored(table);
    assertThat(table.scanCells()).contains("00006 cf:=new", "00007 cf:=new cf:c=after the delete");
  }

  @Test
  void deleteRemovesEveryFutureCellAndMasksNoLaterWrite() {
    long future = 4_102_444_800_000L;
    TestTable table = TestTable.create(List.of("b"), "cf", "other");
    table.put("a", "cf:s=now").putAt(future, "a", "other:x=unmapped", "cf:y=unmapped");
    table.put("ab", "cf:s=kept").putAt(future, "ab", "other:x=kept");
    for (int version = 0; version < 5; version++) {
      table.putAt(future + version, "c", "cf:s=future");
      if (version == 2) {
        flushTable(table);
      }
    }
    TestCluster.getSpark().conf().set("spark.sql.catalog.hbase", HBaseCatalog.class.getName());
    runSql("CREATE TABLE hbase.%s (k STRING, s STRING) OPTIONS (rowkey 'k')".formatted(table));

    runSql("DELETE FROM hbase.%s WHERE s != 'kept'".formatted(table));
    assertThat(table.scanCells()).containsExactly("ab cf:s=kept other:x=kept");

    runSql("INSERT INTO hbase.%s VALUES ('c', 'again')".formatted(table));
    assertThat(table.scanCells()).containsExactly("ab cf:s=kept other:x=kept", "c cf:s=again");
  }
}
