package io.cellcast.decode;

import static io.cellcast.testing.TestCluster.collectInOrder;
import static io.cellcast.testing.TestCluster.collectSorted;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Row keys with multi-byte characters or NULL parts. */
class RowKeyFormatTest {
  private static final String FIELDS = "a STRING, b STRING, c STRING, v STRING";
  private static final String[] ASCENDING = {"codec=phoenix", "rowkey=a, '\\x00', b, '\\x00', c"};
  private static final String[] DESCENDING = {
    "codec=phoenix", "rowkey=a, '\\x00', b, '\\xFF', c", "codec.b.descending=true"
  };
  private static final String NULL_ROWS =
      "('a', NULL, 'c', '1'), ('a', 'b', NULL, '2'), ('a', NULL, NULL, '3'), (NULL, 'a', NULL, '4')";

  private static void writeRows(TestTable table, String values, String... options) {
    TestCluster.getSpark()
        .sql("SELECT * FROM VALUES " + values + " t(a, b, c, v)")
        .write()
        .format("hbase")
        .options(table.buildOptions(options))
        .mode("append")
        .save();
  }

  private static List<String> readKeys(TestTable table) {
    return table.scanCells().stream()
        .map(cell -> cell.substring(0, cell.indexOf(' ')))
        .distinct()
        .toList();
  }

  @Test
  void ignoresSeparatorByteInsideGbkCharacter() {
    TestTable table = TestTable.create("cf");
    String[] options = {"codec=text", "text.charset=GBK", "rowkey=a, '|', b, '|', c"};
    writeRows(table, "('東', '東京', 'x', '1'), ('北京', '', '東', '2')", options);
    assertThat(readKeys(table))
        .containsExactly("\\x96||\\x96|\\xBE\\xA9|x", "\\xB1\\xB1\\xBE\\xA9||\\x96|");
    Dataset<Row> dataFrame = table.load(FIELDS, options);
    for (String condition : List.of("a = '東'", "b = '東京'", "c = 'x'", "a <> '北京'")) {
      assertThat(collectSorted(dataFrame.where(condition)))
          .as(condition)
          .containsExactly("東 | 東京 | x | 1");
    }
    assertThatThrownBy(() -> writeRows(table, "('東|', 'b', 'c', '3')", options))
        .hasStackTraceContaining("the separator '|'");
  }

  @Test
  void ignoresSeparatorByteInsideUtf8Character() {
    TestTable table = TestTable.create("cf").put("caf\\xC3\\xA9\\xA9x", "cf:v=1");
    assertThat(
            collectSorted(
                table.load("a STRING, b STRING", "rowkey=a, '\\xA9', b").where("a = 'café'")))
        .containsExactly("café | x");
  }

  @Test
  void writesNullPartsInPhoenixFormat() {
    TestTable ascending = TestTable.create("cf");
    writeRows(ascending, NULL_ROWS, ASCENDING);
    assertThat(readKeys(ascending)).containsExactly("\\x00a", "a", "a\\x00\\x00c", "a\\x00b");
    TestTable descending = TestTable.create("cf");
    writeRows(descending, NULL_ROWS, DESCENDING);
    assertThat(readKeys(descending))
        .containsExactly("\\x00\\x9E\\xFF", "a", "a\\x00\\x00c", "a\\x00\\x9D\\xFF");
    for (Dataset<Row> dataFrame :
        List.of(ascending.load(FIELDS, ASCENDING), descending.load(FIELDS, DESCENDING))) {
      assertThat(collectSorted(dataFrame.where("a = 'a'").select("v")))
          .containsExactly("1", "2", "3");
      assertThat(collectSorted(dataFrame.where("a IS NULL").select("v"))).containsExactly("4");
      assertThat(collectSorted(dataFrame.where("b IS NULL").select("v"))).containsExactly("1", "3");
      assertThat(collectSorted(dataFrame.where("a = 'a' AND b IS NULL AND c IS NULL").select("v")))
          .containsExactly("3");
    }
  }

  @Test
  void readsEmptyPartsWithSeparators() {
    TestTable table =
        TestTable.create("cf").put("a\\x00\\xFF", "cf:v=").put("b\\x00\\xFFc", "cf:v=2");
    assertThat(collectSorted(table.load(FIELDS, DESCENDING).where("a IN ('a', 'b') AND b IS NULL")))
        .containsExactly("a | NULL | NULL | NULL", "b | NULL | c | 2");
    Dataset<Row> withEmptyStrings =
        table
            .createReader(DESCENDING)
            .option("phoenix.emptyAsNull", false)
            .option("sparkField", FIELDS)
            .load();
    assertThat(withEmptyStrings.where("a = 'a' AND b = '' AND c = '' AND v = ''").count()).isOne();
  }

  @Test
  void allowsNullFixedWidthPartOnlyAtEndOfKey() {
    TestTable table = TestTable.create("cf");
    String[] options = {"codec=phoenix", "rowkey=a, '\\x00', b, c"};
    writeRows(table, "('a', 1, 2, 'x'), ('a', 1, NULL, 'y'), ('a', NULL, NULL, 'z')", options);
    assertThat(readKeys(table))
        .containsExactly(
            "a", "a\\x00\\x80\\x00\\x00\\x01", "a\\x00\\x80\\x00\\x00\\x01\\x80\\x00\\x00\\x02");
    assertThatThrownBy(() -> writeRows(table, "('a', int(NULL), 2, 'x')", options))
        .hasStackTraceContaining("Key field b has a fixed width");
  }

  @Test
  void pushesDownTopNOnNullablePart() {
    TestTable table = TestTable.create("cf").put("a", "cf:v=null");
    for (int i = 10; i < 50; i++) {
      table.put("a\\x00" + i, "cf:v=" + i);
    }
    Dataset<Row> dataFrame = table.load(FIELDS, ASCENDING).where("a = 'a'");
    assertThat(collectInOrder(dataFrame.orderBy(col("b")).limit(2).select("v")))
        .containsExactly("null", "10");
    TestTable.ReadCounts reads =
        table.countReadsDuring(
            () ->
                assertThat(
                        collectInOrder(
                            dataFrame.orderBy(col("b").desc_nulls_first()).limit(2).select("v")))
                    .containsExactly("null", "49"));
    assertThat(reads.total()).isLessThan(20);
  }
}
