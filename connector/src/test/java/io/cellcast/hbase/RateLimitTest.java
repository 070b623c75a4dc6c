package io.cellcast.hbase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.config.RateLimit;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.HBaseTable;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import io.cellcast.testing.TestWriter;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hbase.thirdparty.com.google.common.base.Stopwatch;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Asserts only lower bounds on durations, which a slow machine cannot violate. */
class RateLimitTest {
  private static final int ROW_COUNT = 3000;
  private static final String FIELDS = "k INT, n BIGINT, pad STRING";
  private static final String ROWS =
      "SELECT int(id) k, id n, repeat('x', 200) pad FROM range(0, %d, 1, 8)".formatted(ROW_COUNT);

  // Each limit allows all rows in about 1.5 seconds, less the initial burst and the last request.
  private static final Duration MIN_DURATION = Duration.ofSeconds(1);

  private static TestTable table;

  @BeforeAll
  static void createTable() {
    table =
        TestTable.create(List.of("\\x00\\x00\\x02", "\\x00\\x00\\x04", "\\x00\\x00\\x08"), "cf");
    TestWriter.appendQuery(table, ROWS, "rowkey=k");
  }

  private static void assertThrottled(Runnable job) {
    Stopwatch stopwatch = Stopwatch.createStarted();
    job.run();
    assertThat(stopwatch.elapsed()).isGreaterThan(MIN_DURATION);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      maxRowsPerSecond=2000   # SELECT count(*), sum(n) FROM limited                             # 3000 | 4498500
      maxRowsPerSecond=2000   # SELECT k FROM limited WHERE n = 7                                # 7
      maxBytesPerSecond=500 K # SELECT count(*) FROM limited                                     # 3000
      maxRowsPerSecond=2000   # SELECT count(n) FROM range(-1500, 1500) JOIN limited ON id = k   # 1500
      maxRowsPerSecond=2000   # SELECT min(k) FROM (SELECT k FROM limited ORDER BY k DESC LIMIT 2999) # 1
      """)
  void readsShareOneLimit(String limit, String query, String expected) {
    table
        .load(FIELDS, "rowkey=k", "numPartitions=4", "lookupJoin=always", limit)
        .createOrReplaceTempView("limited");
    TestCluster.runSql("SELECT * FROM limited LIMIT 1");
    TestTable.ReadCounts reads =
        table.countReadsDuring(
            () ->
                assertThrottled(
                    () -> assertThat(TestCluster.runSql(query)).containsExactly(expected)));
    assertThat(reads.filtered()).isLessThanOrEqualTo(ROW_COUNT / 2);
    assertThat(reads.total()).isLessThan(ROW_COUNT * 11 / 10);
  }

  @Test
  void scanReportsItsWaitAndSendsSmallRequests() {
    Dataset<Row> rows = table.load(FIELDS, "rowkey=k", "maxRowsPerSecond=2001", "numPartitions=1");
    assertThat(rows.collectAsList()).hasSize(ROW_COUNT);
    SparkPlan scan = rows.queryExecution().executedPlan().collectLeaves().head();
    assertThat(scan.metrics().apply("throttleMillis").value()).isPositive();
    assertThat(scan.metrics().apply("rpcs").value()).isGreaterThanOrEqualTo(15);
  }

  @ParameterizedTest
  @CsvSource({"maxRowsPerSecond=2000", "maxBytesPerSecond=500k"})
  void writesShareOneLimit(String limit) {
    TestTable target = TestTable.create("cf");
    assertThrottled(() -> TestWriter.appendQuery(target, ROWS, "rowkey=k", limit));
    assertThat(target.scanCells()).isEqualTo(table.scanCells());
  }

  @Test
  void rowDeleteCountsItsKeyAsBytes() {
    DataSourceV2Relation relation =
        (DataSourceV2Relation)
            table.load(FIELDS, "rowkey=k", "maxBytesPerSecond=2000").queryExecution().analyzed();
    ResolvedTable resolved = ((HBaseTable) relation.table()).getResolvedTable();
    HBaseTableClient client = resolved.client();
    RateLimit limit = resolved.writeConfig().rateLimit();
    // The key costs half a second, which exceeds the burst however slow the machine is.
    List<Long> waitMillis =
        TestCluster.getSpark()
            .range(1)
            .javaRDD()
            .map(
                unused -> {
                  try (Throttle throttle = Throttle.forWrites(client.tableName(), limit);
                      MutationSender sender = new MutationSender(client, "delete from", throttle)) {
                    sender.add(new Delete(new byte[1000]));
                    sender.flush();
                    return throttle.getWaitMillis();
                  }
                })
            .collect();
    assertThat(waitMillis.get(0)).isPositive();
  }

  @ParameterizedTest
  @CsvSource({"maxRowsPerSecond=0", "maxBytesPerSecond=0", "maxBytesPerSecond=fast"})
  void rejectsInvalidLimit(String limit) {
    assertThatThrownBy(() -> table.load(FIELDS, "rowkey=k", limit))
        .hasMessageContaining(limit.substring(0, limit.indexOf('=')));
  }
}
