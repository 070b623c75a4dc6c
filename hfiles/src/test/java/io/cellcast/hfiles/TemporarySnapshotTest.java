package io.cellcast.hfiles;

import static io.cellcast.hfiles.TestSnapshots.listConnectorSnapshots;
import static io.cellcast.testing.TestCluster.collectSorted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.errors.MissingTableException;
import io.cellcast.testing.Polling;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the option {@code temporarySnapshot}. */
class TemporarySnapshotTest {
  private static final String FIELDS = "k STRING, s STRING";

  private static Dataset<Row> load(TestTable table, String... options) {
    return table
        .createReader(options)
        .option("sparkField", FIELDS)
        .option("rowkey", "k")
        .option("temporarySnapshot", " True")
        .load();
  }

  private static void waitUntilDeleted(TestTable table) throws Exception {
    Polling.waitUntil(
        "the snapshots are deleted",
        () -> {
          System.gc();
          return listConnectorSnapshots(table).isEmpty();
        });
  }

  @Test
  void keepsOneSnapshotWhileInUse() throws Exception {
    TestTable table = TestTable.create("cf").put("a", "cf:s=1");
    Dataset<Row> dataFrame = load(table);
    assertThat(collectSorted(dataFrame)).containsExactly("a | 1");
    table.put("b", "cf:s=2");
    System.gc();
    RDD<Row> rows = dataFrame.select("k").rdd();
    assertThat(listConnectorSnapshots(table))
        .singleElement()
        .satisfies(snapshot -> assertThat(snapshot.getTtl()).isEqualTo(3 * 24 * 3600));
    // Spark must not reuse the exchange of one snapshot for the other.
    assertThat(dataFrame.distinct().union(load(table).distinct()).count()).isEqualTo(3);
    dataFrame = null;
    System.gc();
    assertThat(table.countReadsDuring(rows::count).total()).isZero();
    assertThat(listConnectorSnapshots(table)).isNotEmpty();
    assertThat(rows.count()).isEqualTo(1);
    rows = null;
    waitUntilDeleted(table);
  }

  @Test
  void deletesSnapshotAfterLookupJoin() throws Exception {
    TestTable table = TestTable.create("cf").put("a", "cf:s=1");
    Dataset<Row> keys = TestCluster.getSpark().sql("SELECT explode(array('a', 'b')) AS k");
    assertThat(collectSorted(keys.join(load(table, "lookupJoin=always"), "k")))
        .containsExactly("a | 1");
    waitUntilDeleted(table);
  }

  @Test
  void takesSnapshotForEachQueryOfCatalogTable() {
    TestTable table = TestTable.create("cf").put("a", "cf:s=1");
    TestCluster.runInSession(
        Map.of("spark.sql.catalog.hbase", "io.cellcast.HBaseCatalog"),
        spark -> {
          String options =
              "OPTIONS (rowkey 'k', temporarySnapshot 'true', table '%s')".formatted(table);
          List<String> names = List.of("hbase.default." + table, "spark_catalog.default." + table);
          for (String name : names) {
            spark.sql("CREATE TABLE %s (%s) USING hbase %s".formatted(name, FIELDS, options));
            assertThat(spark.table(name).count()).isEqualTo(1);
          }
          spark.sql("INSERT INTO %s VALUES ('b', '2')".formatted(names.get(0)));
          for (String name : names) {
            assertThat(
                    table
                        .countReadsDuring(() -> assertThat(spark.table(name).count()).isEqualTo(2))
                        .total())
                .isZero();
          }
        });
  }

  @Test
  void takesConcurrentSnapshotsOfOneTable() {
    TestTable table = TestTable.create("cf").put("a", "cf:s=1");
    List<CompletableFuture<Long>> counts =
        Stream.of(load(table), load(table), load(table))
            .map(
                dataFrame ->
                    CompletableFuture.supplyAsync(
                        dataFrame::count, task -> new Thread(task).start()))
            .toList();
    assertThat(counts).map(CompletableFuture::join).containsExactly(1L, 1L, 1L);
  }

  @Test
  void deletesSnapshotAfterFailure(@TempDir Path wrongRoot) {
    TestTable table = TestTable.create("cf").put("a", "cf:s=1");
    assertThatThrownBy(load(table, "hbase.rootdir=" + wrongRoot.toUri())::count)
        .hasMessageContainingAll("hbase.rootdir", wrongRoot.toString());
    assertThatThrownBy(load(table, "family=nope")::count).hasMessageContaining("family 'nope'");
    assertThat(listConnectorSnapshots(table)).isEmpty();
  }

  @Test
  void deletesSnapshotAfterCancellation() throws Exception {
    TestTable table = TestTable.create("cf").put("a", "cf:s=1");
    Dataset<Row> dataFrame = load(table);
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(dataFrame::count).hasStackTraceContaining("Interrupted");
    } finally {
      Thread.interrupted();
    }
    dataFrame = null;
    waitUntilDeleted(table);
  }

  @Test
  void rejectsMissingTableAndSecondSnapshot() {
    assertThatThrownBy(() -> load(TestTable.ofMissingTable()).count())
        .isInstanceOf(MissingTableException.class);
    assertThatThrownBy(() -> load(TestTable.ofMissingTable(), "snapshot=monday"))
        .hasMessageContainingAll("snapshot=monday", "temporarySnapshot=true");
  }
}
