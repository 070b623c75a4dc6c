package io.cellcast.spark.rowlevel;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.spark.catalog.CatalogSql;
import io.cellcast.testing.TestTable;
import org.apache.spark.sql.DataFrameWriterV2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.junit.jupiter.api.Test;

class PartialInsertTest {
  private static final String COLUMNS = "(k STRING, name VARCHAR(5), n BIGINT)";
  private static final String OPTIONS = "rowkey 'k', codec 'text'";

  private static TestTable createTable() {
    TestTable table = TestTable.create("cf").put("a", "cf:name=Ann", "cf:n=1");
    runSql(table, "CREATE TABLE $t %s OPTIONS (%s)".formatted(COLUMNS, OPTIONS));
    return table;
  }

  private static void checkPartialWrites(TestTable table, String target) {
    runSql(table, "INSERT INTO %s (n, k) VALUES (2, 'a')".formatted(target));
    assertThat(table.scanCells()).containsExactly("a cf:n=2 cf:name=Ann");
    runSql(table, "INSERT INTO %s BY NAME SELECT 'Bo' NAME, 'a' k".formatted(target));
    assertThat(table.scanCells()).containsExactly("a cf:n=2 cf:name=Bo");
    Dataset<Row> input = SparkSession.active().sql("SELECT 3.9 n, 'a' k");
    // The first write validates the mapping on a sample.
    append(input.writeTo(target));
    assertThat(table.countReadsDuring(() -> append(input.writeTo(target))).total()).isZero();
    assertThat(table.scanCells()).containsExactly("a cf:n=3 cf:name=Bo");
    // Without a column list, names do not count.
    runSql(table, "INSERT INTO %s SELECT 'a' name, 'Ann' k, 1 other".formatted(target));
    assertThat(table.scanCells()).containsExactly("a cf:n=1 cf:name=Ann");
  }

  private static void append(DataFrameWriterV2<Row> writer) {
    try {
      writer.append();
    } catch (NoSuchTableException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void checkCatalogAndView(TestTable table) {
    checkPartialWrites(table, "hbase.default." + table);
    runSql(
        table,
        "CREATE TEMPORARY VIEW view_$name %s USING hbase OPTIONS (table '$name', numPartitions '2', %s)"
            .formatted(COLUMNS, OPTIONS));
    checkPartialWrites(table, "view_" + table);
  }

  @Test
  void keepsOmittedColumnsWithAndWithoutExtension() {
    TestTable table = createTable();
    checkCatalogAndView(table);
    CatalogSql.runWithoutExtension(() -> checkCatalogAndView(table));
  }

  @Test
  void keepsOmittedVarcharColumnInSparksOwnCatalog() {
    TestTable table = TestTable.create("cf").put("a", "cf:name=Ann");
    runSql(
        table,
        "CREATE TABLE own_$name %s USING hbase OPTIONS (table '$name', %s)"
            .formatted(COLUMNS, OPTIONS));
    runSql(table, "INSERT INTO own_$name (k, n) VALUES ('a', 2)");
    runSql(table, "INSERT INTO own_$name BY NAME SELECT 'a' k");
    assertThat(runSql(table, "SELECT * FROM own_$name")).containsExactly("a | Ann | 2");
    runSql(table, "DROP TABLE own_$name");
  }

  @Test
  void acceptsTimestampAndDeleteColumn() {
    TestTable table = createTable();
    append(
        SparkSession.active()
            .sql(
                "SELECT * FROM VALUES ('a', 0, true, NULL), ('b', 5, false, 77L) t(k, n, gone, _timestamp)")
            .writeTo("hbase." + table)
            .option("deleteColumn", "gone")
            .option("nulls", "skip"));
    assertThat(runSql(table, "SELECT k, n, _timestamp FROM $t")).containsExactly("b | 5 | 77");
  }

  @Test
  void refreshesCachedTable() {
    TestTable table = createTable();
    runSql(table, "CACHE TABLE $t");
    runSql(table, "INSERT INTO $t (k, name) VALUES ('a', NULL)");
    assertThat(runSql(table, "SELECT * FROM $t")).containsExactly("a | NULL | 1");
    runSql(table, "UNCACHE TABLE $t");
  }

  @Test
  void rejectsInvalidColumns() {
    TestTable table = createTable();
    assertRejected(table, "INSERT INTO $t (n) VALUES (2)").hasMessageContaining("[k]");
    assertRejected(table, "INSERT INTO $t BY NAME SELECT 'a' k, 'x' nmae")
        .hasMessageContainingAll("no column 'nmae'", "'name'");
    assertRejected(table, "INSERT INTO $t BY NAME SELECT 'a' k, 1 n, 2 n")
        .hasMessageContaining("COLUMN");
    assertRejected(table, "INSERT INTO $t VALUES ('a', 'x')").hasMessageContaining("NOT_ENOUGH");
    assertRejected(table, "INSERT INTO $t (k, n) VALUES ('a', 'x')")
        .hasMessageContaining("CANNOT_SAFELY_CAST");
    assertRejected(table, "INSERT INTO $t (k, name) VALUES ('a', 'too long')")
        .hasStackTraceContaining("length");
    assertThat(table.scanCells()).containsExactly("a cf:n=1 cf:name=Ann");
  }
}
