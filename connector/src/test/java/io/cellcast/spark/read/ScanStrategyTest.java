package io.cellcast.spark.read;

import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import io.cellcast.testing.TestWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Key aggregates and conditions on {@code _timestamp}: their results, and the rows they read. */
class ScanStrategyTest {
  private static final int ROW_COUNT = 60_000;
  private static final String FIELDS = "site STRING, device INT, seq BIGINT, a INT, b INT";
  private static final String[] OPTIONS = {
    "rowkey=site, '|', device, seq", "codec=bytes", "nulls=skip"
  };

  /** Three sites of 15,000 rows, then 300 of 50. Each has negative and positive devices. */
  private static final String ROWS =
      """
      SELECT concat('s', if(id < 45000, id div 15000, id div 50)) site, int(id %% 7 - 3) device,
        id - 20000 seq, int(id) a, int(id) b
      FROM range(%d)"""
          .formatted(ROW_COUNT);

  private static TestTable table;

  @BeforeAll
  static void createTable() {
    table = TestTable.create(List.of("s1|\\x00", "s95"), "cf");
    TestWriter.appendQuery(table, "SELECT *, 1000L _timestamp FROM (" + ROWS + ")", OPTIONS);
    flushTable();
    TestWriter.appendQuery(
        table,
        "SELECT site, device, seq, -a a, if(a < 15000, 2000L, 3000L) _timestamp FROM (%s) WHERE a < 15000 OR a %% 1000 = 0"
            .formatted(ROWS),
        OPTIONS);
    flushTable();
    table.load(FIELDS, OPTIONS).createOrReplaceTempView("strategy_stored");
    TestCluster.getSpark().sql(ROWS).createOrReplaceTempView("strategy_expected");
    TestCluster.runSql("SELECT * FROM strategy_stored LIMIT 1");
  }

  private static void flushTable() {
    TestTable.withAdmin(
        admin -> {
          admin.flush(table.tableName());
          return null;
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      SELECT min(device), max(device) FROM $T WHERE site = 's1'                     # 10
      SELECT min(seq), max(seq) FROM $T WHERE site IN ('s0', 's1') AND device = 2   # 15
      SELECT DISTINCT site FROM $T WHERE site IN ('s0', 's1', 's2')                 # 10
      SELECT site, min(device), max(device) FROM $T WHERE site IN ('s0', 's2') GROUP BY site # 12
      SELECT count(DISTINCT site), max(site) FROM $T                                # 25000
      SELECT site, device, min(seq), max(seq) FROM $T GROUP BY site, device         # 60000
      SELECT DISTINCT site FROM $T WHERE device = 1                                 # 60000
      SELECT site, max(seq) FILTER (WHERE device < 0) FROM $T GROUP BY site         # 60000
      SELECT site, count(*), max(device) FROM $T GROUP BY site                      # 60000
      SELECT (SELECT max(device) FROM $T), (SELECT count(device) FROM $T)           # 90000
      """)
  void keyAggregatesSkipRows(String query, int maxReadCount) {
    List<String> expected = TestCluster.runSql(query.replace("$T", "strategy_expected"));
    TestTable.ReadCounts reads =
        table.countReadsDuring(
            () ->
                assertThat(TestCluster.runSql(query.replace("$T", "strategy_stored")))
                    .isEqualTo(expected));
    assertThat(reads.returned()).isLessThanOrEqualTo(maxReadCount);
  }

  @Test
  void minAndMaxNeedNoShuffle() {
    Dataset<Row> extremes =
        TestCluster.getSpark()
            .sql("SELECT min(device), max(device) FROM strategy_stored WHERE site = 's1'");
    assertThat(TestCluster.collectSorted(extremes)).containsExactly("-3 | 3");
    assertThat(extremes.queryExecution().executedPlan().toString()).doesNotContain("Exchange");
  }

  @Test
  void regionsOfOnePrefixShareATask() {
    List<String> splitKeys =
        IntStream.range(1, 20).mapToObj(i -> "s%d|%d".formatted(i / 10, i % 10)).toList();
    TestTable regions = TestTable.create(splitKeys, "cf");
    String[] options = {"rowkey=site, '|', id", "codec=bytes"};
    TestWriter.appendQuery(
        regions, "SELECT 's' || id % 3 site, string(id) id FROM range(10, 100)", options);
    Dataset<Row> sites =
        regions.load("site STRING, id STRING", options).groupBy("site").agg(min("id"), max("id"));
    assertThat(TestCluster.collectSorted(sites))
        .containsExactly("s0 | 12 | 99", "s1 | 10 | 97", "s2 | 11 | 98");
    // The regions from s0|1 to s0|9 follow the first one, which has all smaller prefixes.
    assertThat(countRegionsOfFirstTask(sites)).isEqualTo(9);
    // With a time range, a seek can pass over a whole region, so the tasks get equal shares.
    Dataset<Row> recentSites =
        regions
            .load("site STRING, id STRING", options[0], "minTimestamp=1700000000000")
            .select("site")
            .distinct();
    assertThat(countRegionsOfFirstTask(recentSites)).isGreaterThan(9);
    regions.drop();
  }

  private static int countRegionsOfFirstTask(Dataset<Row> query) {
    BatchScanExec scan = (BatchScanExec) query.queryExecution().sparkPlan().collectLeaves().head();
    return ((HBaseInputPartition) scan.batch().planInputPartitions()[0])
        .segments()
        .get(0)
        .reads()
        .size();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      _timestamp >= 3000                                  # a >= 15000 AND a % 1000 = 0 # 100
      TIMESTAMP '1970-01-01 00:00:02.0001' <= _timestamp  # a >= 15000 AND a % 1000 = 0 # 100
      _timestamp > 2000 AND b = 16000                     # a = 16000                   # 100
      _timestamp = TIMESTAMP '1970-01-01 00:00:02'        # a < 15000                   # 40000
      _timestamp > 1000                                   # a < 15000 OR a % 1000 = 0   # 40000
      _timestamp < TIMESTAMP '1970-01-01 00:00:02.0001' AND a <= 0 # a < 15000          # 60000
      _timestamp BETWEEN TIMESTAMP '1970-01-01 00:00:02.5' AND DATE '1970-01-02' # a >= 15000 AND a % 1000 = 0 # 100
      _timestamp > 3000                                   # false                       # 10
      """)
  void timestampConditionsReadWholeChangedRows(
      String condition, String expectedCondition, int maxReadCount) {
    List<String> expected =
        TestCluster.runSql("SELECT seq, -a, b FROM strategy_expected WHERE " + expectedCondition);
    Dataset<Row> rows = table.load(FIELDS, OPTIONS);
    rows.limit(1).collect();
    TestTable.ReadCounts reads =
        table.countReadsDuring(
            () ->
                assertThat(TestCluster.collectSorted(rows.where(condition).select("seq", "a", "b")))
                    .isEqualTo(expected));
    assertThat(reads.returned()).isLessThanOrEqualTo(maxReadCount);
  }

  @Test
  void unchangedCellsOfAChangedRowRespectTheTimeRange() {
    Dataset<Row> rows =
        table.load(
            FIELDS + ", _timestamp TIMESTAMP",
            OPTIONS[0],
            OPTIONS[1],
            "maxTimestamp=2500",
            "validateMapping=false");
    Dataset<Row> changed =
        rows.where("_timestamp >= TIMESTAMP '1970-01-01 00:00:01.5'")
            .selectExpr("count(b)", "min(a)");
    assertThat(TestCluster.collectSorted(changed)).containsExactly("15000 | -14999");
    assertThat(changed.queryExecution().executedPlan().toString())
        .contains(
            "Read: full scan with rows changed since 1970-01-01T00:00:01.500Z",
            "Conditions: _timestamp >= TIMESTAMP '1970-01-01 00:00:01.5'",
            "TimeRange: [1970-01-01T00:00:00Z, 1970-01-01T00:00:02.500Z)");
  }
}
