package io.cellcast.hfiles;

import static io.cellcast.hfiles.TestSnapshots.deleteRow;
import static io.cellcast.hfiles.TestSnapshots.takeSnapshot;
import static io.cellcast.hfiles.TestSnapshots.takeSnapshotAt;
import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestTable.parseBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.client.Put;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Tests the option {@code changesSince}. */
class ChangeFeedTest {
  private static final long HOUR_MILLIS = 3_600_000;

  private static Dataset<Row> loadChanges(
      TestTable table, String fields, String earlier, String later, String... options) {
    return table
        .createReader(options)
        .option("sparkField", fields)
        .option("rowkey", "k")
        .option("changesSince", earlier)
        .option("snapshot", later)
        .load();
  }

  @Test
  void comparesMappedValuesWhateverTheProjection() {
    TestTable table = TestTable.create("cf", "other");
    Stream.of("deleted", "rewritten", "unmapped", "updated")
        .forEach(key -> table.put(key, "cf:a=1", "cf:b=1"));
    String earlier = takeSnapshot(table);
    deleteRow(table, "deleted");
    table
        .putAt(5, "backdated", "cf:a=2")
        .put("bare", "cf:zzz=1")
        .put("rewritten", "cf:a=1")
        .put("updated", "cf:a=2");
    table.put("unmapped", "cf:zzz=1", "other:q=1").put("outside", "other:q=1");
    Dataset<Row> changes =
        table.load(
            "k STRING, a STRING, b STRING",
            "rowkey=k",
            "family=cf",
            "changesSince=" + earlier,
            "temporarySnapshot=true");
    assertThat(collectSorted(changes))
        .containsExactly(
            "backdated | 2 | NULL | insert",
            "bare | NULL | NULL | insert",
            "deleted | 1 | 1 | delete",
            "updated | 2 | 1 | update");
    assertThat(changes.count()).isEqualTo(4);
    assertThat(collectSorted(changes.where("a = '1'").select("_change_type", "b")))
        .containsExactly("delete | 1");
    assertThat(
            collectSorted(changes.where("_change_type = 'update' OR k = 'bare'").select("_rowkey")))
        .containsExactly("bare", "updated");
    assertThat(collectSorted(changes.where("k < 'bb' AND k != 'bare'").select("_timestamp")))
        .containsExactly("5");
    assertThat(collectSorted(changes.where("_timestamp < DATE '2000-01-01'").select("k")))
        .containsExactly("backdated");
    Dataset<Row> keys =
        TestCluster.getSpark().sql("SELECT explode(array('deleted', 'rewritten')) AS k");
    assertThat(collectSorted(keys.join(changes, "k"))).containsExactly("deleted | 1 | 1 | delete");
  }

  @Test
  void reportsExpiredCellsOfUnchangedFiles() {
    TestTable table =
        TestTable.create(
            List.of(),
            settings ->
                settings
                    .setColumnFamily(
                        HFileTestCluster.newFamilyBuilder("cf").setTimeToLive(10 * 3600).build())
                    .setColumnFamily(
                        HFileTestCluster.newFamilyBuilder("kept")
                            .setTimeToLive(10 * 3600)
                            .setMaxVersions(2)
                            .setMinVersions(1)
                            .build())
                    .setColumnFamily(HFileTestCluster.newFamilyBuilder("tagged").build()));
    long now = System.currentTimeMillis();
    long old = now - 9 * HOUR_MILLIS;
    table
        .putAt(old, "expired", "cf:a=1")
        .putAt(old, "partly", "cf:a=1")
        .put("partly", "cf:b=2")
        .put("fresh", "cf:a=1")
        .putAt(old, "minVersions", "kept:c=1");
    table.put(
        List.of(
            new Put(parseBytes("cellTtl"))
                .setTTL(HOUR_MILLIS)
                .addColumn(parseBytes("tagged"), parseBytes("d"), parseBytes("4"))));
    String fields = "k STRING, a STRING, b STRING, c STRING, d STRING";
    String[] options = {"family=cf", "column.c=kept:c", "column.d=tagged:d"};
    String first = takeSnapshot(table);
    String second = takeSnapshotAt(table, now + 2 * HOUR_MILLIS);
    assertThat(collectSorted(loadChanges(table, fields, first, second, options)))
        .containsExactly(
            "cellTtl | NULL | NULL | NULL | 4 | delete",
            "expired | 1 | NULL | NULL | NULL | delete",
            "partly | NULL | 2 | NULL | NULL | update");
    assertThat(
            loadChanges(
                    table, fields, second, takeSnapshotAt(table, now + 3 * HOUR_MILLIS), options)
                .count())
        .isZero();
  }

  @Test
  void readsAddedFamilyAndIgnoresRowMarkers() {
    TestTable table = TestTable.create("cf").put("a", "cf:q=1").put("b", "cf:q=1");
    String earlier = takeSnapshot(table);
    TestTable.withAdmin(
        admin ->
            admin
                .addColumnFamilyAsync(
                    table.tableName(), HFileTestCluster.newFamilyBuilder("added").build())
                .get());
    table.put("a", "added:q=2").put("b", "cf:_cellcast=");
    String later = takeSnapshot(table);
    assertThat(
            collectSorted(
                table
                    .createReader("changesSince=" + earlier, "snapshot=" + later)
                    .load()
                    .select("_rowkey", "_change_type")))
        .containsExactly("a | update");
    assertThat(
            collectSorted(loadChanges(table, "k STRING, q STRING", earlier, later, "family=added")))
        .containsExactly("a | 2 | insert");
  }

  @Test
  void readsOnlyChangedFilesAndBlocks() throws IOException {
    TestTable table = TestTable.create(List.of("10000"), "cf");
    byte[] value = parseBytes("v".repeat(1000));
    table.put(
        IntStream.range(0, 20_000)
            .mapToObj(
                i ->
                    new Put(parseBytes("%05d".formatted(i)))
                        .addColumn(parseBytes("cf"), parseBytes("s"), value))
            .toList());
    String earlier = takeSnapshot(table);
    table.put("00007", "cf:s=new").put("09000", "cf:s=new");
    Dataset<Row> changes = loadChanges(table, "k STRING, s STRING", earlier, takeSnapshot(table));
    long startBytes = countFileBytesRead();
    assertThat(collectSorted(changes))
        .containsExactly("00007 | new | update", "09000 | new | update");
    assertThat(countFileBytesRead() - startBytes).isBetween(100_000L, 2_000_000L);

    table
        .createReader("rowkey=k", "sparkField=k STRING, s STRING")
        .load()
        .where("k < '05000'")
        .write()
        .format("hbase")
        .options(table.buildOptions("rowkey=k", "truncate=true"))
        .mode("overwrite")
        .save();
    Dataset<Row> afterOverwrite =
        loadChanges(table, "k STRING, s STRING", earlier, takeSnapshot(table), "numPartitions=5");
    assertThat(afterOverwrite.rdd().getNumPartitions()).isBetween(3, 5);
    assertThat(collectSorted(afterOverwrite.groupBy("_change_type").count()))
        .containsExactly("delete | 15000", "update | 1");
  }

  private static long countFileBytesRead() {
    return FileSystem.getGlobalStorageStatistics().get("file").getLong("bytesRead");
  }

  @Test
  void skipsBadKeysAndReadsInferredSchema() {
    TestTable table = TestTable.create("cf").put("1", "cf:n=1").put("2", "cf:n=2");
    String earlier = takeSnapshot(table);
    deleteRow(table, "1");
    String later = takeSnapshot(table.put("1x", "cf:n=3").put("2", "cf:n=4"));
    assertThat(
            collectSorted(
                loadChanges(
                    table,
                    "k INT, n INT",
                    earlier,
                    later,
                    "codec=text",
                    "mode=PERMISSIVE",
                    "validateMapping=false")))
        .containsExactly("1 | 1 | delete", "2 | 4 | update");
    assertThat(
            collectSorted(
                table
                    .createReader(
                        "inferSchema=true",
                        "changesSince=" + earlier,
                        "temporarySnapshot=true",
                        "maxRowsPerSecond=20")
                    .load()))
        .containsExactly("1 | 1 | delete", "1x | 3 | insert", "2 | 4 | update");
  }

  @Test
  void rejectsInvalidOptions() {
    TestTable table = TestTable.create("cf").put("a", "cf:s=1");
    String earlier = takeSnapshot(table);
    String later = takeSnapshot(table);
    String fields = "k STRING, s STRING";
    assertThatThrownBy(() -> loadChanges(table, fields, later, earlier).count())
        .hasMessageContainingAll(earlier, later, "Swap them");
    assertThatThrownBy(() -> loadChanges(table, fields, "nope", later).count())
        .hasMessageContaining("no snapshot 'nope'");
    assertThatThrownBy(() -> loadChanges(table, fields, earlier, later, "versions=2"))
        .hasMessageContaining("Remove option versions");
    assertThatThrownBy(() -> loadChanges(table, fields + ", _change_type STRING", earlier, later))
        .hasMessageContaining("_change_type");
    assertThatThrownBy(() -> table.load(fields, "rowkey=k", "changesSince=" + earlier).count())
        .hasMessageContaining("temporarySnapshot=true");
    TestCluster.runInSession(
        Map.of("spark.sql.catalog.hbase", "io.cellcast.HBaseCatalog"),
        spark ->
            assertThatThrownBy(
                    () ->
                        spark
                            .read()
                            .option("changesSince", earlier)
                            .option("snapshot", later)
                            .table("hbase.default." + table)
                            .count())
                .hasMessageContaining("CREATE TEMPORARY VIEW"));
  }
}
