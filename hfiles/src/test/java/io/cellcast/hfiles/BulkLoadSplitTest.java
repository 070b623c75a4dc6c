package io.cellcast.hfiles;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how a bulk load divides its input, on two cores. Each task adds one file to a region. */
class BulkLoadSplitTest {
  private static final int ROWS_PER_MEGABYTE = 100;

  @TempDir Path stagingDirectory;
  private final LongAccumulator inputRowCount =
      TestCluster.getSpark().sparkContext().longAccumulator();

  private Dataset<Row> generateRows(int megabytes) {
    LongAccumulator counter = inputRowCount;
    return TestCluster.getSpark()
        .range(0, (long) megabytes * ROWS_PER_MEGABYTE, 1, 3)
        .filter(
            (FilterFunction<Long>)
                id -> {
                  counter.add(1);
                  return true;
                })
        .selectExpr("concat('k', id) k", "repeat(string(id % 10), 10500) v");
  }

  private void loadRows(TestTable table, Dataset<Row> rows, String... options) {
    rows.write()
        .format("hbase")
        .options(table.buildOptions("rowkey=k", "bulkLoad=true", "stagingDir=" + stagingDirectory))
        .options(table.buildOptions(options))
        .mode("append")
        .save();
  }

  private static List<Integer> countFilesByRegion(TestTable table) {
    return TestTable.withAdmin(
        admin ->
            admin
                .getRegionMetrics(admin.getRegionServers().iterator().next(), table.tableName())
                .stream()
                .map(RegionMetrics::getStoreFileCount)
                .toList());
  }

  private static long countRows(TestTable table) {
    return table.load("k STRING, v STRING", "rowkey=k").count();
  }

  @Test
  void newTableGetsOneRegionPerCoreFromOneSample() {
    TestTable table = TestTable.ofMissingTable();

    loadRows(table, generateRows(70), "familyCompression=GZ");

    assertThat(countFilesByRegion(table)).containsExactly(1, 1);
    assertThat(countRows(table)).isEqualTo(7000);
    assertThat(inputRowCount.value()).isEqualTo(2 * 7000);
  }

  @Test
  void regionCountFollowsOptionOrSize() {
    TestTable explicit = TestTable.ofMissingTable();
    TestTable bySize = TestTable.ofMissingTable();
    TestTable empty = TestTable.ofMissingTable();

    loadRows(explicit, generateRows(1), "numRegions=5", "numPartitions=2");
    loadRows(bySize, generateRows(1), "hbase.hregion.max.filesize=800000");
    loadRows(empty, generateRows(0));

    assertThat(countFilesByRegion(explicit)).containsExactly(1, 1, 1, 1, 1);
    assertThat(countRows(explicit)).isEqualTo(100);
    assertThat(countFilesByRegion(bySize)).containsExactly(1, 1, 1);
    assertThat(countFilesByRegion(empty)).containsExactly(0);
  }

  @Test
  void largeRegionIsLoadedInParallelUpToNumPartitions() {
    TestTable parallel = TestTable.create("cf");
    TestTable serial = TestTable.create("cf");

    loadRows(parallel, generateRows(9));
    loadRows(serial, generateRows(9), "numPartitions=1");

    assertThat(countFilesByRegion(parallel)).containsExactly(2);
    assertThat(countRows(parallel)).isEqualTo(900);
    assertThat(countFilesByRegion(serial)).containsExactly(1);
  }

  @Test
  void preSplitTableNeedsNoSample() {
    TestTable table = TestTable.create(List.of("k5"), "cf");

    loadRows(table, generateRows(1));

    assertThat(inputRowCount.value()).isEqualTo(100);
  }

  @Test
  void inputOfUnknownSizeIsCheckedForSkew() {
    TestTable table = TestTable.create(List.of("a", "b"), "cf");
    Dataset<Row> rows = generateRows(9);

    loadRows(table, TestCluster.getSpark().createDataFrame(rows.javaRDD(), rows.schema()));

    assertThat(countFilesByRegion(table)).containsExactlyInAnyOrder(0, 0, 2);
    assertThat(countRows(table)).isEqualTo(900);
  }
}
