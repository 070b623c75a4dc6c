package io.cellcast.spark.read;

import static io.cellcast.testing.TestCluster.collectInOrder;
import static io.cellcast.testing.TestCluster.collectSorted;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Queries whose results are incorrect in other connectors, run with and without pushdown. */
class PushdownRegressionTest {
  private static void assertRows(Dataset<Row> dataFrame, String condition, String... expectedKeys) {
    assertThat(collectSorted(dataFrame.where(condition).select("k")))
        .containsExactlyInAnyOrder(expectedKeys);
    // Spark does not push down a nondeterministic condition.
    assertThat(
            collectSorted(
                dataFrame
                    .where("if(rand() < 2 + spark_partition_id(), " + condition + ", NULL)")
                    .select("k")))
        .containsExactlyInAnyOrder(expectedKeys);
  }

  @Test
  void comparesNumericallyUnderEveryCodec() {
    TestTable table = TestTable.create("cf");
    table.put(
        "low",
        "cf:text=9",
        "cf:price=\\x00\\x00\\x00\\x01\\x19",
        "cf:plain=\\x00\\x00\\x00\\x09",
        "cf:flipped=\\x80\\x00\\x00\\x09");
    table
        .put("high", "cf:text=1000", "cf:price=\\x00\\x00\\x00\\x02\\x00\\xFA")
        .put("minus", "cf:text=-4", "cf:price=\\x00\\x00\\x00\\x00\\x03");
    Dataset<Row> dataFrame =
        table.load(
            "k STRING, text INT, price DECIMAL(8,2), plain INT, flipped INT",
            "rowkey=k",
            "codec.text=text",
            "codec.flipped=phoenix");
    assertRows(dataFrame, "text > 9", "high");
    assertRows(dataFrame, "text = 1000", "high");
    assertRows(dataFrame, "price = 2.5", "low", "high");
    assertRows(dataFrame, "price > 2.5", "minus");
    assertRows(dataFrame, "text = 9 AND plain = 9 AND flipped = 9", "low");
  }

  @Test
  void inListsAndOverlappingRangesProduceNoDuplicates() {
    TestTable table = TestTable.create("cf");
    Stream.of("m", "n", "o", "p", "q")
        .forEach(key -> table.put(key, key.equals("q") ? "cf:other=1" : "cf:v=" + key));
    Dataset<Row> dataFrame = table.load("k STRING, v STRING", "rowkey=k");
    assertRows(dataFrame, "v IN ('m', 'n')", "m", "n");
    assertRows(dataFrame, "v = 'm'", "m");
    assertRows(dataFrame, "k IN ('m', 'z') OR k <= 'm'", "m");
    assertRows(dataFrame, "(k >= 'n' AND k < 'o') OR (k >= 'm' AND k < 'q')", "m", "n", "o", "p");
    assertRows(dataFrame, "(k >= 'm' AND k < 'q') OR (k >= 'n' AND k < 'o')", "m", "n", "o", "p");
    assertRows(dataFrame, "k > 'n' AND k >= 'm' AND k <= 'p' AND k < 'q'", "o", "p");
  }

  @Test
  void binaryRangesCrossRegionBoundaries() {
    TestTable table = TestTable.create(List.of("\\x01\\x80"), "cf");
    Stream.of("\\x01\\x01", "\\x01\\x7F", "\\x01\\x80", "\\x01\\xFF\\xFF", "\\x02\\x00")
        .forEach(key -> table.put(key, "cf:v=1"));
    assertRows(
        table.load("k BINARY", "rowkey=k"),
        "k > X'0101' AND k < X'0200'",
        "\\x01\\x7F",
        "\\x01\\x80",
        "\\x01\\xFF\\xFF");
  }

  @Test
  void filtersAndSortsSignedKeysAcrossZero() {
    TestTable table = TestTable.create("cf");
    Stream.of(0, 6, Integer.MIN_VALUE, -1)
        .forEach(key -> table.put(Bytes.toStringBinary(Bytes.toBytes(key)), "cf:v=1"));
    Dataset<Row> dataFrame = table.load("k INT", "rowkey=k");
    assertRows(dataFrame, "k BETWEEN -1 AND 5", "-1", "0");
    assertThat(collectInOrder(dataFrame.orderBy("k").limit(2)))
        .containsExactly("-2147483648", "-1");
  }

  @Test
  void filtersOnEveryKeyPart() {
    TestTable fixed =
        TestTable.create("cf")
            .put("no\\x00\\x01", "cf:v=1")
            .put("no\\x00\\x02", "cf:v=1")
            .put("se\\x00\\x02", "cf:v=1");
    Dataset<Row> dataFrame = fixed.load("k STRING, id SMALLINT", "rowkey=k(2), id");
    assertRows(dataFrame, "k = 'no' AND id = 2", "no");
    assertRows(dataFrame, "k = 'no'", "no", "no");
    assertRows(dataFrame, "id = 2", "no", "se");
    TestTable joined =
        TestTable.create("cf").put("xy|3", "cf:v=1").put("xy|21", "cf:v=1").put("xyz|30", "cf:v=1");
    dataFrame = joined.load("name STRING, k INT", "rowkey=name, '|', k", "codec=text");
    assertRows(dataFrame, "name = 'xy' AND k > 4", "21");
    assertRows(dataFrame, "name > 'xy'", "30");
  }

  @Test
  void excludesRowsMissingFilteredColumn() {
    TestTable table =
        TestTable.create("cf")
            .put("yes", "cf:state=on", "cf:k=first")
            .put("no", "cf:state=off", "cf:k=second")
            .put("silent", "cf:k=third");
    assertRows(table.load("state STRING, k STRING"), "state = 'on'", "first");
  }

  @Test
  void readsPhoenixKeysAndEncodedQualifiers() {
    String marker = "0:\\x00\\x00\\x00\\x00=x";
    TestTable table =
        TestTable.create("0")
            .put("oak\\x00\\x80\\x00\\x00\\x03", marker, "0:\\x80\\x0B=\\x80\\x09")
            .put("yew\\x00\\x7F\\xFF\\xFF\\xFE", marker);
    Dataset<Row> dataFrame =
        table.load(
            "k STRING, id INT, n SMALLINT",
            "rowkey=k, '\\x00', id",
            "codec=phoenix",
            "column.n=0:\\x80\\x0B");
    assertThat(collectSorted(dataFrame)).containsExactly("oak | 3 | 9", "yew | -2 | NULL");
    assertRows(dataFrame, "k > 'p' AND id < 0 AND n IS NULL", "yew");
  }

  @Test
  void roundTripsColumnFamilyAsMap() {
    TestTable table =
        TestTable.create("m")
            .put("two", "m:x=\\x3F\\x00\\x00\\x00", "m:y=\\xC0\\x40\\x00\\x00")
            .put("zero", "m:w=\\x00\\x00\\x00\\x00");
    String[] mapping = {"rowkey=k", "column.m=m:*"};
    Dataset<Row> dataFrame = table.load("k STRING, m MAP<STRING, FLOAT>", mapping);
    assertThat(collectSorted(dataFrame.selectExpr("k", "string(m)")))
        .containsExactly("two | {x -> 0.5, y -> -3.0}", "zero | {w -> 0.0}");
    TestTable copy = TestTable.ofMissingTable();
    dataFrame.write().format("hbase").options(copy.buildOptions(mapping)).save();
    assertThat(copy.scanCells()).isEqualTo(table.scanCells());
  }

  @Test
  void invalidKeyLiteralsMatchNoRow() {
    TestTable table = TestTable.create("cf").put("a", "cf:v=1").put("b", "cf:v=1");
    Dataset<Row> dataFrame = table.load("k STRING", "rowkey=k");
    assertRows(dataFrame, "k = ''");
    assertRows(dataFrame, "k <= ''");
    assertRows(dataFrame, "k IN ('', 'a', repeat('x', 40000))", "a");
    assertRows(dataFrame, "k <> repeat('x', 40000)", "a", "b");
    assertThat(collectSorted(dataFrame.where("_rowkey = X''"))).isEmpty();
    Dataset<Row> joinKeys =
        dataFrame.sparkSession().range(3).where("id >= 0").selectExpr("repeat('a', int(id)) k");
    assertThat(collectSorted(dataFrame.join(joinKeys.hint("broadcast"), "k"))).containsExactly("a");
  }

  @Test
  void filtersLocalTimeKeysAcrossDstTransitions() {
    TestTable table = TestTable.create("cf");
    Stream.of("2023032601a", "2023032603b", "2023102901c", "2023102902d", "2023102903e")
        .forEach(key -> table.put(key, "cf:v=1"));
    Dataset<Row> dataFrame =
        table.load(
            "at TIMESTAMP, k STRING",
            "rowkey=at, k",
            "codec=text",
            "text.timestampFormat=yyyyMMddHH",
            "timeZone=Europe/Paris");
    assertRows(dataFrame, "at < '2023-03-26 01:00:00Z'", "a");
    // In Paris, both 00:00Z and 01:00Z are 02:00 local time.
    assertRows(dataFrame, "at >= '2023-10-29 00:00:00Z'", "d", "e");
    assertRows(dataFrame, "at >= '2023-10-29 01:00:00Z'", "e");
    assertRows(dataFrame, "at = '2023-10-29 01:00:00Z'");
    assertRows(dataFrame, "at <= '2023-10-29 01:30:00Z'", "a", "b", "c", "d");
    assertThat(
            table
                .countReadsDuring(() -> dataFrame.where("at > '2023-10-29 00:00:00Z'").collect())
                .total())
        .isEqualTo(1);
  }
}
