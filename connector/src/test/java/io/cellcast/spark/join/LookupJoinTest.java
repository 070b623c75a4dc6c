package io.cellcast.spark.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.HBaseCatalog;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.spark.read.RddLineage;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import io.cellcast.testing.TestWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which joins become lookups, and what they read. PushdownPropertyTest compares their results. */
class LookupJoinTest {
  private static final int ROW_COUNT = 150_000;
  private static final String LOOKUP = "HBaseLookupJoin";
  private static final String FIELDS = "device INT, seq INT, n BIGINT";
  private static final String ROWKEY = "rowkey=device, seq";

  /** Ten rows for each device, in three flushed regions. */
  private static TestTable table;

  @BeforeAll
  static void createTable() {
    table = TestTable.create(List.of("\\x00\\x00\\x10", "\\x00\\x00\\x20"), "cf");
    TestWriter.appendQuery(
        table,
        "SELECT int(id / 10) device, int(id %% 10) seq, id n FROM range(%d)".formatted(ROW_COUNT),
        ROWKEY);
    TestTable.withAdmin(
        admin -> {
          admin.flush(table.tableName());
          return null;
        });
  }

  private static void runWithViews(Map<String, String> settings, Consumer<SparkSession> test) {
    TestCluster.runInSession(
        settings,
        spark -> {
          table.load(FIELDS, ROWKEY, "codec=bytes").createOrReplaceTempView("t");
          spark.sql(
              "CREATE TEMPORARY VIEW few AS SELECT * FROM VALUES (7, 1), (7, 1), (14999, 9), (-1, 0), (NULL, 0) AS v(device, seq)");
          spark.sql("SELECT * FROM t WHERE device = 0").collect();
          test.accept(spark);
        });
  }

  /** Runs a query, and returns the plan that adaptive execution ended with. */
  private static String runAndExplain(Dataset<Row> query, List<String> expected) {
    assertThat(TestCluster.collectSorted(query)).isEqualTo(expected);
    return query.queryExecution().executedPlan().toString().split("== Initial Plan ==", -1)[0];
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      SELECT count(n) FROM few JOIN t USING (device, seq)                                        # 3  # 3
      SELECT count(*) FROM few LEFT JOIN t USING (device, seq) WHERE n IS NULL                   # 2  # 3
      SELECT count(n) FROM t RIGHT JOIN few USING (device, seq)                                  # 3  # 3
      SELECT count(*) FROM few LEFT SEMI JOIN t USING (device, seq)                              # 3  # 3
      SELECT count(*) FROM few LEFT ANTI JOIN t USING (device, seq)                              # 2  # 3
      SELECT count(*) FROM t WHERE (device, seq) IN (SELECT * FROM few)                          # 2  # 3
      SELECT count(*) FROM few f WHERE seq = 0 OR EXISTS (FROM t SELECT 1 WHERE device = f.device) # 5 # 25
      SELECT count(n) FROM few JOIN t USING (device)                                             # 30 # 25
      SELECT count(n) FROM few f JOIN t ON f.device = t.device AND t.seq >= 8                    # 6  # 8
      SELECT count(n) FROM few f JOIN t ON f.seq = t.seq AND t.device IN (3, 4)                  # 10 # 6
      SELECT count(n) FROM few f JOIN t ON bigint(f.device) = t.device AND f.seq <=> t.seq       # 3  # 3
      SELECT /*+ BROADCAST(few) */ count(n) FROM few JOIN t USING (device, seq)                  # 3  # 3
      """)
  void readsOnlyTheNamedKeys(String query, String expected, int maxRowsRead) {
    runWithViews(
        Map.of(),
        spark ->
            assertThat(
                    table
                        .countReadsDuring(
                            () ->
                                assertThat(runAndExplain(spark.sql(query), List.of(expected)))
                                    .contains(LOOKUP))
                        .total())
                .isLessThanOrEqualTo(maxRowsRead));
  }

  @ParameterizedTest
  @CsvSource({"500, true", "140000, false"})
  void countsAProbeSideOfUnknownSizeFirst(int keyCount, boolean isLookup) {
    runWithViews(
        Map.of(),
        spark -> {
          Dataset<Row> keys =
              spark.sql(
                  "SELECT int(id / 10) device, int(id %% 10) seq FROM range(%d)"
                      .formatted(keyCount));
          spark.createDataFrame(keys.rdd(), keys.schema()).createOrReplaceTempView("unknown");
          String plan =
              runAndExplain(
                  spark.sql("SELECT count(n) FROM unknown LEFT JOIN t USING (device, seq)"),
                  List.of("" + keyCount));
          assertThat(plan.contains(LOOKUP)).as(plan).isEqualTo(isLookup);
          assertThat(plan).doesNotContain("RoundRobin");
        });
  }

  @Test
  void scansForManyKeysAndUnderOtherHints() {
    runWithViews(
        Map.of(),
        spark -> {
          for (String query :
              List.of(
                  "SELECT n FROM range(100000) JOIN t ON device = id AND seq = id % 10",
                  "SELECT /*+ MERGE(t) */ n FROM few JOIN t USING (device, seq)",
                  "SELECT n FROM few JOIN t USING (seq)",
                  "SELECT n FROM few FULL JOIN t USING (device, seq)")) {
            assertThat(spark.sql(query).queryExecution().executedPlan().toString())
                .doesNotContain(LOOKUP);
          }
        });
  }

  @Test
  void joinsAcrossBatchesWithDuplicateKeys() {
    runWithViews(
        Map.of("spark.cellcast.lookupJoin", " Always ", "spark.sql.shuffle.partitions", "1"),
        spark -> {
          spark.sql(
              "CREATE TEMPORARY VIEW many AS SELECT int(id % 20000) device, int(id % 7) seq, id FROM range(0, 280000, 1, 1)");
          assertThat(
                  runAndExplain(
                      spark.sql(
                          "SELECT count(*), count(n) FROM many LEFT JOIN t USING (device, seq)"),
                      List.of("280000 | 210000")))
              .contains(LOOKUP);
          assertThat(
                  runAndExplain(
                      spark.sql(
                          "SELECT count(*) FROM t WHERE EXISTS (FROM many m SELECT 1 WHERE m.device = t.device AND m.seq = t.seq AND m.id <> t.n - 1)"),
                      List.of("105000")))
              .contains(LOOKUP);
        });
  }

  @ParameterizedTest
  @CsvSource({"10, 1", "10000, 2"})
  void sizesTheTasksOfGroupedKeysByTheirCost(int keyCount, int expectedTaskCount) {
    runWithViews(
        Map.of("spark.cellcast.lookupJoin", "always", "spark.sql.shuffle.partitions", "200"),
        spark -> {
          Dataset<Row> rows =
              spark.sql(
                  "SELECT n FROM t WHERE (device, seq) IN (SELECT int(id), int(id %% 10) FROM range(%d))"
                      .formatted(keyCount));
          assertThat(rows.collectAsList()).hasSize(keyCount);
          assertThat(rows.rdd().getNumPartitions()).isEqualTo(expectedTaskCount);
        });
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void neitherReuseNorCacheConfusesLookupsWithEqualDescriptions(String isAdaptive) {
    runWithViews(
        Map.of("spark.sql.adaptive.enabled", isAdaptive),
        spark -> {
          // Conditions that cannot be pushed down are not in the operator's description.
          String branch =
              "SELECT DISTINCT n FROM few JOIN t USING (device) WHERE ascii(string(n)) = %d";
          Dataset<Row> query =
              spark.sql(
                  "SELECT count(*), min(n), max(n), (SELECT max(n) FROM (%s)) FROM (%s UNION ALL %s)"
                      .formatted(branch.formatted(55), branch.formatted(55), branch.formatted(49)));
          assertThat(runAndExplain(query, List.of("20 | 70 | 149999 | 79"))).contains(LOOKUP);
          Dataset<Row> cached = spark.sql(branch.formatted(55)).cache();
          assertThat(cached.count()).isEqualTo(10);
          assertThat(TestCluster.collectSorted(query.select("*")))
              .containsExactly("20 | 70 | 149999 | 79");
          cached.unpersist();
        });
  }

  @ParameterizedTest
  @CsvSource({"a", "'a, b'"})
  void keysThatExceedTheRowLengthLimitMatchNothing(String joinColumns) {
    TestTable target = TestTable.create("cf").put("x|y", "cf:v=1");
    runWithViews(
        Map.of("spark.cellcast.lookupJoin", "always"),
        spark -> {
          target
              .load("a STRING, b STRING, v STRING", "rowkey=a, '|', b")
              .createOrReplaceTempView("t");
          for (int length : List.of(20_000, 32_767, 40_000)) {
            String query =
                "SELECT v FROM VALUES ('x', 'y'), (repeat('z', %d), repeat('z', %<d)) AS p(a, b) JOIN t USING (%s)"
                    .formatted(length, joinColumns);
            assertThat(runAndExplain(spark.sql(query), List.of("1"))).contains(LOOKUP);
          }
        });
  }

  @Test
  void looksUpEachVersionAndSkipsBadKeysInPermissiveMode() {
    TestTable target =
        TestTable.create("cf")
            .putAt(1, "a|\\x00\\x00\\x00\\x01", "cf:v=old")
            .putAt(2, "a|\\x00\\x00\\x00\\x01", "cf:v=new")
            .putAt(3, "a|truncated", "cf:v=bad")
            .putAt(4, "b|\\x00\\x00\\x00\\x02", "cf:v=other");
    runWithViews(
        Map.of("spark.cellcast.lookupJoin", "always"),
        spark -> {
          target
              .load(
                  "k STRING, seq INT, v STRING, _timestamp BIGINT",
                  "rowkey=k, '|', seq",
                  "codec=bytes",
                  "versions=3",
                  "mode=PERMISSIVE",
                  "validateMapping=false")
              .createOrReplaceTempView("t");
          spark.sql("CREATE TEMPORARY VIEW p AS SELECT explode(array('a', 'a', 'c')) k");
          assertThat(
                  runAndExplain(
                      spark.sql(
                          "SELECT k, v FROM p LEFT JOIN (FROM t SELECT * WHERE _timestamp >= 2) USING (k)"),
                      List.of("a | new", "a | new", "c | NULL")))
              .contains(LOOKUP);
          assertThat(
                  runAndExplain(
                      spark.sql("SELECT v FROM t WHERE k IN (SELECT k FROM p)"),
                      List.of("new", "old")))
              .contains(LOOKUP);
        });
  }

  @Test
  void optionWinsOverSessionSetting() {
    runWithViews(
        Map.of("spark.cellcast.lookupJoin", "always"),
        spark -> {
          table.load(FIELDS, ROWKEY, "lookupJoin=never").createOrReplaceTempView("t");
          assertThat(
                  runAndExplain(
                      spark.sql("SELECT count(n) FROM few JOIN t USING (device, seq)"),
                      List.of("3")))
              .doesNotContain(LOOKUP);
        });
    runWithViews(
        Map.of("spark.cellcast.lookupJoin", "sometimes"),
        spark ->
            assertThatThrownBy(() -> spark.sql("SELECT n FROM few JOIN t USING (device)").collect())
                .hasMessageContainingAll("lookupJoin", "sometimes"));
  }

  @Test
  void reportsKeysRequestedAndRowsFound() {
    runWithViews(
        Map.of("spark.sql.adaptive.enabled", "false"),
        spark -> {
          Dataset<Row> query =
              spark.sql(
                  "SELECT n FROM (SELECT /*+ COALESCE(1) */ * FROM few) LEFT JOIN t USING (device, seq)");
          query.collect();
          var metrics =
              query
                  .queryExecution()
                  .executedPlan()
                  .find(HBaseLookupJoinExec.class::isInstance)
                  .get()
                  .metrics();
          assertThat(
                  Stream.of("keysRequested", "rowsFound", "numOutputRows")
                      .map(name -> metrics.apply(name).value()))
              .containsExactly(3L, 2L, 5L);
        });
  }

  @Test
  void streamLooksUpEachMicroBatch(@TempDir java.nio.file.Path directory) {
    runWithViews(
        Map.of(),
        spark -> {
          spark.table("few").write().parquet(directory + "/input");
          spark
              .readStream()
              .schema("device INT, seq INT")
              .option("maxFilesPerTrigger", 1)
              .parquet(directory + "/input")
              .createOrReplaceTempView("events");
          var writer =
              spark
                  .sql("SELECT n FROM events LEFT JOIN t USING (device, seq)")
                  .writeStream()
                  .format("memory")
                  .queryName("joined")
                  .trigger(Trigger.AvailableNow());
          assertThat(
                  table
                      .countReadsDuring(
                          () ->
                              org.junit.jupiter.api.Assertions.assertDoesNotThrow(
                                  () -> writer.start().awaitTermination()))
                      .total())
              .isLessThan(10);
          assertThat(TestCluster.collectSorted(spark.table("joined")))
              .containsExactly("149999", "71", "71", "NULL", "NULL");
        });
  }

  @Test
  void sessionWithoutExtensionLooksUpInCatalogTableAndDeletesBySubquery() {
    SparkSession spark = new SparkSession(TestCluster.getSpark().sparkContext(), new HashMap<>());
    spark.conf().set("spark.sql.catalog.lookups", HBaseCatalog.class.getName());
    TestTable target = TestTable.ofMissingTable();
    spark.sql(
        "CREATE TABLE lookups.%s (k BIGINT, v STRING) OPTIONS (rowkey 'k')".formatted(target));
    spark.sql("INSERT INTO lookups.%s SELECT id, 'x' FROM range(5000)".formatted(target));
    spark.sql("SELECT * FROM lookups.%s WHERE k = 1".formatted(target)).collect();
    assertThat(
            target
                .countReadsDuring(
                    () ->
                        spark.sql(
                            "DELETE FROM lookups.%s WHERE k IN (SELECT id % 3 FROM range(9))"
                                .replace("%s", target.name())))
                .total())
        .isLessThan(10);
    assertThat(
            TestCluster.collectSorted(spark.sql("SELECT count(*), min(k) FROM lookups." + target)))
        .containsExactly("4997 | 3");
  }

  @Test
  void rddLineageShowsTheLookedUpTable() {
    runWithViews(
        Map.of(),
        spark ->
            assertThat(
                    RddLineage.findScannedTables(
                        spark.sql("SELECT n FROM few JOIN t USING (device, seq)").rdd()))
                .extracting(HBaseTableClient::name)
                .containsExactly(table.name()));
  }
}
