package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static io.cellcast.testing.TestCluster.collectInOrder;
import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestWriter.appendQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CellLayoutTest {
  private static final String CELLS = "layout=cells";
  private static final String SERIES = "id STRING, _qualifier BIGINT, _value DOUBLE";

  private static TestTable createSeries(int cellCount) {
    TestTable table = TestTable.ofMissingTable();
    appendQuery(
        table,
        "SELECT 's' id, id _qualifier, double(id) _value FROM range(-5, %d)"
            .formatted(cellCount - 5),
        CELLS,
        "rowkey=id");
    return table;
  }

  private static TestTable createVersions() {
    return TestTable.create("cf", "g")
        .putAt(1000, "r", "cf:a=a1", "g:b=b1")
        .putAt(2000, "r", "cf:a=a2", "cf:=")
        .putAt(3000, "s", "g:_cellcast=");
  }

  /** Runs {@code query}, and returns a metric of its scan. */
  private static long readScanMetric(Dataset<Row> query, String name) {
    query.collectAsList();
    SparkPlan scan = query.queryExecution().executedPlan().collectLeaves().head();
    return scan.metrics().apply(name).value();
  }

  @Test
  void returnsMarkersEmptyQualifiersAndVersions() {
    TestTable table = createVersions();
    assertThat(collectInOrder(table.createReader("layout= Cells ", "versions=all").load()))
        .containsExactly(
            "r | cf |  | 2000 | ",
            "r | cf | a | 2000 | a2",
            "r | cf | a | 1000 | a1",
            "r | g | b | 1000 | b1",
            "s | g | _cellcast | 3000 | ");
    assertThat(table.createReader(CELLS).load().count()).isEqualTo(4);
    assertThat(
            collectInOrder(
                table
                    .load("k STRING", CELLS, "rowkey=k", "family=g")
                    .select("k", "_family", "_value")))
        .containsExactly("r | g | b1", "s | g | ");
  }

  @Test
  void conditionOnTimestampExposesNoOlderVersion() {
    Dataset<Row> cells = createVersions().load("_value STRING, _timestamp TIMESTAMP", CELLS);
    assertThat(collectInOrder(cells.where("_timestamp <= timestamp_millis(1000)").select("_value")))
        .containsExactly("b1");
    assertThat(collectInOrder(cells.where("_timestamp = timestamp_millis(1000)").select("_value")))
        .containsExactly("b1");
    Dataset<Row> recent = cells.where("_timestamp >= timestamp_micros(1999500)");
    assertThat(recent.collectAsList()).hasSize(3);
    assertThat(readScanMetric(cells.where("_timestamp >= timestamp_millis(2000)"), "numOutputRows"))
        .isEqualTo(3);
  }

  @Test
  void conditionsTransferOnlyTheirCells() {
    Dataset<Row> series = createSeries(5000).load(SERIES, CELLS, "rowkey=id");
    Map.of(
            "_qualifier BETWEEN 41 AND 42",
            2,
            "_qualifier BETWEEN -2 AND 1",
            4,
            "_qualifier IN (7, 4000, -1)",
            3,
            "_family = 'missing'",
            0)
        .forEach(
            (condition, cellCount) -> {
              Dataset<Row> query = series.where("id = 's' AND " + condition);
              assertThat(readScanMetric(query, "cellBytes"))
                  .as(condition)
                  .isBetween(30L * cellCount, 50L * cellCount);
              assertThat(query.count()).isEqualTo((long) cellCount);
            });
  }

  @Test
  void upperBoundIsATimeRangeIfEveryVersionIsRead() {
    TestTable table = TestTable.ofMissingTable();
    appendQuery(
        table,
        "SELECT 'r' k, 'q' _qualifier, id * 100000 _timestamp, 'v' _value FROM range(10)",
        CELLS,
        "rowkey=k",
        "familyVersions=" + Integer.MAX_VALUE);
    Dataset<Row> query =
        table.createReader(CELLS, "versions=all").load().where("_timestamp <= 200000");
    assertThat(readScanMetric(query, "numOutputRows")).isEqualTo(3);
  }

  @Test
  void saltedCompositeKeysWorkAsInTheRowLayout() {
    TestTable table = TestTable.ofMissingTable();
    String[] options = {CELLS, "rowkey=a, b", "saltBuckets=2"};
    appendQuery(
        table, "SELECT id % 3 a, id % 5 b, id _qualifier, -id _value FROM range(9000)", options);
    Dataset<Row> cells =
        table.load("a BIGINT, b BIGINT, _qualifier BIGINT, _value BIGINT", options);
    assertThat(collectSorted(cells.where("b = 1 AND _qualifier < 12")))
        .containsExactly("0 | 1 | 6 | -6", "1 | 1 | 1 | -1", "2 | 1 | 11 | -11");
    assertThat(cells.where("a = 1 AND b IN (1, 2)").count()).isEqualTo(1200);
  }

  @Test
  void qualifierRangeRestoresNoDeletedCell() {
    TestTable table = TestTable.create("cf").putAt(1000, "r", "cf:b=deleted");
    table.withClient(
        client -> {
          client.delete(new Delete(Bytes.toBytes("r"), 2000));
          return table;
        });
    table.putAt(3000, "r", "cf:=marker", "cf:c=visible");
    assertThat(
            collectInOrder(
                table
                    .load("_qualifier STRING, _value STRING", CELLS, "versions=all")
                    .where("_qualifier >= 'b'")
                    .select("_value")))
        .containsExactly("visible");
  }

  @Test
  void queriesDoNotAssumeOneRowPerKey() {
    Dataset<Row> series = createSeries(1000).load(SERIES, CELLS, "rowkey=id", "lookupJoin=always");
    series.createOrReplaceTempView("series");
    assertThat(series.limit(700).collectAsList()).hasSize(700);
    assertThat(TestCluster.runSql("SELECT _qualifier FROM series ORDER BY id, _qualifier LIMIT 1"))
        .containsExactly("-5");
    assertThat(TestCluster.runSql("SELECT min(id), count(*) FROM series"))
        .containsExactly("s | 1000");
    assertThat(
            TestCluster.runSql(
                "SELECT count(_value) FROM VALUES ('s'), ('t') AS keys(id) JOIN series USING (id)"))
        .containsExactly("1000");
    assertThat(
            series
                .where("id = 's'")
                .queryExecution()
                .optimizedPlan()
                .stats()
                .sizeInBytes()
                .longValue())
        .isGreaterThan(1 << 20);
  }

  @Test
  void decodesOnlyTheSelectedColumns() {
    TestTable table = TestTable.create("cf").put("r", "cf:n=7", "cf:name=seven");
    String[] options = {CELLS, "codec._value=text"};
    String fields = "_qualifier STRING, _value INT";
    assertThat(
            collectInOrder(
                table
                    .load(fields, ArrayUtils.add(options, "maxRowsPerSecond=1000"))
                    .where("_qualifier = 'n'")))
        .containsExactly("n | 7");
    assertThatThrownBy(() -> table.load(fields, options).collectAsList())
        .hasStackTraceContaining("column cf:name");
    Dataset<Row> permissive = table.load(fields, ArrayUtils.add(options, "mode=PERMISSIVE"));
    assertThat(collectInOrder(permissive.where("_value IS NULL"))).containsExactly("name | NULL");
    assertThat(collectInOrder(permissive.where("_value IS NOT NULL"))).containsExactly("n | 7");
  }

  @Test
  void undeclaredValueIsBinaryUnderACodec() {
    TestTable table = TestTable.create("cf").put("r", "cf:a=1");
    assertThat(
            collectInOrder(
                table.createReader(CELLS, "codec._value=bytes").load().drop("_timestamp")))
        .containsExactly("r | cf | a | 1");
  }

  @Test
  void rejectsTextThatTheDefaultCodecWouldMisread() {
    assertThatThrownBy(
            () ->
                TestTable.create("cf")
                    .put("r", "cf:year=2024")
                    .load("_value INT", CELLS)
                    .collectAsList())
        .hasMessageContaining("codec._value=text");
  }

  @Test
  void rateLimitsCountCells() {
    Dataset<Row> limited =
        createSeries(1500).load(SERIES, CELLS, "rowkey=id", "maxRowsPerSecond=1000");
    // A request has a tenth of a second's cells.
    assertThat(readScanMetric(limited, "rpcs")).isBetween(10L, 60L);
    assertThat(
            limited
                .queryExecution()
                .executedPlan()
                .collectLeaves()
                .head()
                .metrics()
                .apply("numOutputRows")
                .value())
        .isEqualTo(1500);
  }

  @ParameterizedTest
  @ValueSource(strings = {"$t", "spark_catalog.default.$name"})
  void catalogTableInsertsAndDeletesCells(String identifier) {
    TestTable table = TestTable.create("cf", "g");
    runSql(
        table,
        "CREATE TABLE "
            + identifier
            + " (k STRING, _family STRING, _qualifier STRING, _value STRING) USING hbase OPTIONS (table '$name', layout 'cells', rowkey 'k')");
    runSql(
        table,
        "INSERT INTO "
            + identifier
            + " VALUES ('r', 'cf', 'a', '1'), ('r', 'g', 'b', '2'), ('s', 'g', 'b', '3')");
    runSql(table, "INSERT INTO " + identifier + " VALUES ('r', 'g', 'b', NULL)");
    assertThat(table.scanCells()).containsExactly("r cf:a=1", "s g:b=3");
    assertThat(runSql(table, "SELECT * FROM " + identifier + " WHERE _family = 'g'"))
        .containsExactly("s | g | b | 3");
    assertRejected(table, "DELETE FROM " + identifier + " WHERE _qualifier = 'a'");
    assertThat(table.scanCells()).hasSize(2);
  }

  @Test
  void catalogCopiesByAsSelect() {
    TestTable source = createVersions();
    TestTable copy = TestTable.ofMissingTable();
    runSql(source, "CREATE TABLE $t OPTIONS (layout 'cells', versions 'all')");
    runSql(
        copy,
        "CREATE TABLE $t OPTIONS (layout 'cells', versions 'all') AS SELECT * FROM hbase.default."
            + source);
    assertThat(runSql(copy, "SELECT * FROM $t"))
        .hasSize(5)
        .isEqualTo(runSql(source, "SELECT * FROM $t"));
    runSql(copy, "ALTER TABLE $t SET TBLPROPERTIES (familyVersions '1')");
    assertThat(runSql(copy, "SELECT * FROM $t")).hasSize(4);
    runSql(copy, "ALTER TABLE $t UNSET TBLPROPERTIES (versions)");
    assertRejected(copy, "DELETE FROM $t WHERE _family = 'g'").hasMessageContaining("NULL _value");
    assertThatThrownBy(
            () ->
                TestCluster.getSpark()
                    .read()
                    .option("layout", "rows")
                    .table("hbase.default." + copy)
                    .collectAsList())
        .hasMessageContaining("Option layout cannot change");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "k STRING, n INT | rowkey=k | field 'n' must be a part of option rowkey",
        "_qualifer STRING | versions=1 | '_qualifier'",
        "_family INT | versions=1 | Declare it as STRING",
        "_value STRING | column._value=cf:a | option column._value has no meaning",
        "_value STRING | inferSchema=true | inferSchema does not support layout=cells"
      })
  void rejectsInvalidMapping(String fields, String option, String expected) {
    assertThatThrownBy(() -> TestTable.ofMissingTable().load(fields, CELLS, option))
        .hasMessageContaining(expected);
  }

  @Test
  void rejectsInvalidWrites() {
    TestTable table = TestTable.create("cf", "g");
    Map.of(
            "'v' _value", "needs the column _qualifier",
            "'q' _qualifier", "needs the column _value",
            "string(NULL) _qualifier, 'v' _value", "qualifier cannot be NULL",
            "string(NULL) _family, 'q' _qualifier, 'v' _value", "_family is NULL",
            "'a:b' _family, 'q' _qualifier, 'v' _value", "Invalid _family 'a:b'",
            "'other' _family, 'q' _qualifier, 'v' _value", "other")
        .forEach(
            (columns, expected) ->
                assertThatThrownBy(
                        () -> appendQuery(table, "SELECT 'r' k, " + columns, CELLS, "rowkey=k"))
                    .hasStackTraceContaining(expected));
    String query = "SELECT 'r' k, 'g' _family, 'q' _qualifier, 1L _value";
    assertThatThrownBy(() -> appendQuery(table, query, CELLS, "rowkey=k", "family=cf"))
        .hasStackTraceContaining("option family is 'cf'");
    assertThatThrownBy(() -> appendQuery(table, query, CELLS, "rowkey=k", "increment=_value"))
        .hasMessageContaining("increment does not support");
    assertThatThrownBy(
            () -> appendQuery(table, query + ", true gone", CELLS, "rowkey=k", "deleteColumn=gone"))
        .hasMessageContaining("deleteColumn deletes whole rows");
    assertThat(table.scanCells()).isEmpty();
  }
}
