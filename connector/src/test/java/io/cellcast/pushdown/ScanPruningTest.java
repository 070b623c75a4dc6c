package io.cellcast.pushdown;

import static io.cellcast.testing.TestCluster.collectInOrder;
import static io.cellcast.testing.TestCluster.collectSorted;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Verifies pruning by counting the rows that HBase reads, excluding the validation sample. */
class ScanPruningTest {
  private static final int ROW_COUNT = 2000;
  private static final byte[] FAMILY = Bytes.toBytes("cf");

  private static TestTable events;

  /** Keys are a salt, a signed id, and a tag terminated by a pipe character. */
  @BeforeAll
  static void createEventsTable() {
    events = TestTable.create(List.of("\\x02", "\\x05"), "cf");
    events.put(
        IntStream.range(0, ROW_COUNT)
            .mapToObj(
                n ->
                    new Put(
                            Bytes.add(
                                new byte[] {(byte) (n % 8)},
                                Bytes.toBytes(n - 1000),
                                Bytes.toBytes("t" + n % 50 + "|")))
                        .addColumn(FAMILY, Bytes.toBytes("n"), Bytes.toBytes(n))
                        .addColumn(FAMILY, Bytes.toBytes("s"), Bytes.toBytes("s" + n % 500)))
            .toList());
  }

  private static Dataset<Row> loadValidated(TestTable table, String fields, String... options) {
    Dataset<Row> dataFrame = table.load(fields, options);
    dataFrame.limit(1).collect();
    return dataFrame;
  }

  private static Dataset<Row> loadEvents() {
    return loadValidated(
        events, "salt TINYINT, id INT, tag STRING, n INT, s STRING", "rowkey=salt, id, tag, '|'");
  }

  private static TestTable.ReadCounts countReads(
      TestTable table, Dataset<Row> query, String... expected) {
    return table.countReadsDuring(
        () -> assertThat(collectSorted(query)).containsExactlyInAnyOrder(expected));
  }

  private static TestTable.ReadCounts countReads(String condition, String... expected) {
    return countReads(events, loadEvents().where(condition).select("n"), expected);
  }

  @Test
  void fullKeyEqualityReadsOneRow() {
    assertThat(countReads("salt = 1 AND id = 1 AND tag = 't1'", "1001").total()).isEqualTo(1);
  }

  @Test
  void keyPrefixReadsOnlyMatchingRows() {
    Dataset<Row> salted = loadEvents().where("salt = 5").groupBy().count();
    assertThat(countReads(events, salted, "250").total()).isEqualTo(ROW_COUNT / 8);
  }

  @Test
  void prunesSaltedPhoenixKeyWithDescendingPart() {
    TestTable table = TestTable.create("0");
    for (int seq = -20; seq <= 20; seq++) {
      String descending = Bytes.toStringBinary(Bytes.toBytes(seq ^ Integer.MAX_VALUE));
      for (String host : List.of("db", "web")) {
        table.put("\\x0" + (seq & 3) + host + "\\x00" + descending, "0:_0=x");
      }
    }
    Dataset<Row> dataFrame =
        loadValidated(
            table,
            "salt BINARY, host STRING, seq INT",
            "rowkey=salt(1), host, '\\x00', seq",
            "codec=phoenix",
            "codec.seq.descending=true");
    Dataset<Row> query = dataFrame.where("host = 'db' AND seq > -2 AND seq <= 1").select("seq");
    assertThat(countReads(table, query, "-1", "0", "1").total()).isLessThan(20);
  }

  @Test
  void rangeAcrossZeroReadsOnlyMatchingRows() {
    assertThat(countReads("salt = 0 AND id BETWEEN -8 AND 8", "992", "1000", "1008").total())
        .isEqualTo(3);
  }

  @Test
  void prunesWithoutSaltPredicate() {
    assertThat(countReads("id BETWEEN -1 AND 1", "999", "1000", "1001").total()).isLessThan(40);
  }

  @Test
  void unsatisfiablePredicateReadsNoRows() {
    assertThat(countReads("salt > 5 AND salt < 3").total()).isZero();
    assertThat(collectSorted(loadEvents().where("salt > 5 AND salt < 3").groupBy().count()))
        .containsExactly("0");
  }

  @Test
  void filtersTrailingKeyPartsOnServer() {
    Dataset<Row> tagged = loadEvents().where("tag LIKE 't49%' OR tag = 't1'").groupBy().count();
    assertThat(countReads(events, tagged, "80").returned()).isLessThan(90);
  }

  @Test
  void filtersCellValuesOnServer() {
    assertThat(countReads("s = 's7' AND n > 600", "1007", "1507").returned()).isLessThan(10);
    assertThat(countReads("n < 1 OR s = 's499' AND n > 1600", "0", "1999").returned())
        .isLessThan(10);
  }

  @Test
  void limitStopsScan() {
    Dataset<Row> limited = loadEvents().limit(7);
    assertThat(
            events.countReadsDuring(() -> assertThat(limited.collectAsList()).hasSize(7)).total())
        .isLessThan(10);
  }

  @Test
  void topNReadsOnlyLeadingRowsPerSalt() {
    Dataset<Row> last = loadEvents().orderBy(col("id").desc()).limit(2).select("n");
    assertThat(
            events
                .countReadsDuring(
                    () -> assertThat(collectInOrder(last)).containsExactly("1999", "1998"))
                .total())
        .isLessThan(600);
    Dataset<Row> first = loadEvents().where("salt = 3").orderBy("id").limit(2).select("n");
    assertThat(
            events
                .countReadsDuring(
                    () -> assertThat(collectInOrder(first)).containsExactly("3", "11"))
                .total())
        .isLessThan(8);
  }

  @Test
  void joinReadsOnlyJoinKeys() {
    TestTable table = createNumberedTable();
    Dataset<Row> stored = loadValidated(table, "k STRING, v STRING", "rowkey=k");
    Dataset<Row> joinKeys =
        TestCluster.getSpark()
            .range(5)
            .where("id > 0")
            .selectExpr("element_at(array('r0007', 'r0007', 'zzz', NULL), int(id)) k");
    assertThat(
            countReads(table, stored.join(broadcast(joinKeys), "k"), "r0007 | x", "r0007 | x")
                .total())
        .isLessThan(4);
    assertThat(stored.count()).isEqualTo(ROW_COUNT);
  }

  @Test
  void supportsLargeInLists() {
    Dataset<Row> stored = loadValidated(createNumberedTable(), "k STRING, v STRING", "rowkey=k");
    for (int keyCount : new int[] {3000, 30_000}) {
      Object[] evenKeys =
          IntStream.range(0, keyCount).mapToObj(n -> "r%04d".formatted(2 * n)).toArray();
      assertThat(stored.where(col("k").isin(evenKeys)).count()).isEqualTo(ROW_COUNT / 2);
    }
  }

  private static TestTable createNumberedTable() {
    return TestTable.create(List.of("r1"), "cf")
        .put(
            IntStream.range(0, ROW_COUNT)
                .mapToObj(
                    n ->
                        new Put(Bytes.toBytes("r%04d".formatted(n)))
                            .addColumn(FAMILY, Bytes.toBytes("v"), Bytes.toBytes("x")))
                .toList());
  }

  @Test
  void explainShowsKeyRangesServerFilterAndResidual() {
    String plan =
        loadEvents()
            .where("salt = 1 AND s = 's9' AND n % 2 = 1")
            .queryExecution()
            .executedPlan()
            .treeString(true, false, 100, false);
    assertThat(plan)
        .contains(
            "KeyRanges: ['\\x01', '\\x02')",
            "ServerFilter: (cf:s in 's9')",
            "LeftToSpark: conditions on n, s");
  }
}
