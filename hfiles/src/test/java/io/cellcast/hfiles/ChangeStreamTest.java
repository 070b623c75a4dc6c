package io.cellcast.hfiles;

import static io.cellcast.hfiles.TestSnapshots.deleteRow;
import static io.cellcast.hfiles.TestSnapshots.deleteSnapshot;
import static io.cellcast.hfiles.TestSnapshots.listConnectorSnapshots;
import static io.cellcast.hfiles.TestSnapshots.takeSnapshot;
import static io.cellcast.testing.TestCluster.collectSorted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.Polling;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests {@code readStream}. */
class ChangeStreamTest {
  private final TestTable table = TestTable.create("cf").put("a", "cf:s=1").put("b", "cf:s=1");
  private final List<List<String>> batches = new CopyOnWriteArrayList<>();
  @TempDir private Path checkpoint;

  /** The last step of a batch that a killed driver completed. */
  enum Step {
    SNAPSHOT_TAKEN,
    OFFSET_LOGGED,
    SINK_WRITTEN,
    COMMIT_LOGGED
  }

  private Dataset<Row> loadStream(String... options) {
    return TestCluster.getSpark()
        .readStream()
        .format("hbase")
        .schema("k STRING, s STRING")
        .option("rowkey", "k")
        .options(table.buildOptions(options))
        .load();
  }

  private DataStreamWriter<Row> createWriter(String... options) {
    return loadStream(options)
        .writeStream()
        .foreachBatch(
            (VoidFunction2<Dataset<Row>, Long>) (batch, id) -> batches.add(collectSorted(batch)));
  }

  /** Returns the batches of one run. */
  private List<List<String>> runAvailableNow(String... options) throws Exception {
    batches.clear();
    createWriter(options)
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    return List.copyOf(batches);
  }

  @ParameterizedTest
  @EnumSource
  void restartsAfterEachStep(Step step) throws Exception {
    List<List<String>> sink = new ArrayList<>(runAvailableNow());
    assertThat(sink).containsExactly(List.of("a | 1 | insert", "b | 1 | insert"));
    deleteRow(table, "a");
    table.put("b", "cf:s=2");
    List<String> interrupted = runAvailableNow().get(0);
    // Spark's logs are a driver's only state, so removing entries is equivalent to an earlier kill.
    if (step != Step.COMMIT_LOGGED) {
      deleteLogEntry("commits", 1);
    }
    if (step == Step.SNAPSHOT_TAKEN) {
      deleteLogEntry("offsets", 1);
    }
    if (step.compareTo(Step.SINK_WRITTEN) >= 0) {
      sink.add(interrupted);
    }
    table.put("b", "cf:s=1").put("c", "cf:s=3");
    List<List<String>> restarted = runAvailableNow();
    if (step == Step.OFFSET_LOGGED || step == Step.SINK_WRITTEN) {
      assertThat(restarted).hasSize(2).first().isEqualTo(interrupted);
    }
    sink.addAll(restarted);
    assertThat(applyChanges(sink)).isEqualTo(table.scanCells());
    assertThat(listConnectorSnapshots(table))
        .hasSize(2)
        .allMatch(snapshot -> snapshot.getTtl() > 10 * 365 * 86_400L);
  }

  private void deleteLogEntry(String log, int batchId) throws IOException {
    Files.delete(checkpoint.resolve(log + "/" + batchId));
    Files.deleteIfExists(checkpoint.resolve(log + "/." + batchId + ".crc"));
  }

  private static List<String> applyChanges(List<List<String>> changeBatches) {
    Map<String, String> rows = new TreeMap<>();
    changeBatches.stream()
        .flatMap(List::stream)
        .map(change -> change.split(" \\| ", -1))
        .forEach(
            change ->
                rows.compute(
                    change[0],
                    (key, row) -> change[2].equals("delete") ? null : key + " cf:s=" + change[1]));
    return List.copyOf(rows.values());
  }

  @Test
  void keepsSaltedReplicaEqual() throws Exception {
    TestTable replica = TestTable.ofMissingTable();
    String[] mapping = {"sparkField=k STRING, s STRING", "rowkey=k", "saltBuckets=2"};
    DataStreamWriter<Row> writer =
        loadStream()
            .selectExpr("k", "s", "_change_type = 'delete' AS removed")
            .writeStream()
            .format("hbase")
            .options(replica.buildOptions(mapping))
            .option("deleteColumn", "removed")
            .option("nulls", "erase")
            .option("checkpointLocation", checkpoint.toString())
            .trigger(Trigger.AvailableNow());
    writer.start().awaitTermination();
    String earlier = takeSnapshot(replica);
    deleteRow(table, "a");
    table.put("b", "cf:s=2").put("c", "cf:s=3");
    writer.start().awaitTermination();
    assertThat(collectSorted(replica.createReader(mapping).load()))
        .containsExactly("b | 2", "c | 3");
    Dataset<Row> changes =
        replica
            .createReader(mapping)
            .option("changesSince", earlier)
            .option("temporarySnapshot", true)
            .load();
    assertThat(collectSorted(changes.where("k < 'c'")))
        .containsExactly("a | 1 | delete", "b | 2 | update");
  }

  @Test
  void comparesTimestampWithDateAndIgnoresNotNull() throws Exception {
    table.putAt(1000, "old", "cf:other=1");
    TestCluster.getSpark()
        .readStream()
        .format("hbase")
        .schema("k STRING, s STRING NOT NULL, other STRING, _timestamp BIGINT")
        .options(table.buildOptions("rowkey=k"))
        .load()
        .where("_timestamp < '2000-01-01' AND _timestamp > DATE '1970-01-01' AND s IS NULL")
        .select("k")
        .writeStream()
        .foreachBatch(
            (VoidFunction2<Dataset<Row>, Long>) (batch, id) -> batches.add(collectSorted(batch)))
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    assertThat(batches).containsExactly(List.of("old"));
  }

  @Test
  void reportsDeletedSnapshot() throws Exception {
    runAvailableNow();
    String name = listConnectorSnapshots(table).get(0).getName();
    deleteSnapshot(name);
    assertThatThrownBy(this::runAvailableNow)
        .hasMessageContainingAll("needs snapshot '" + name, "new checkpointLocation");
    assertThat(batches).isEmpty();
    assertThat(listConnectorSnapshots(table)).isEmpty();
  }

  @Test
  void startsFromUsersSnapshotAndKeepsIt() throws Exception {
    String start = takeSnapshot(table);
    table.put("c", "cf:s=3");
    assertThatThrownBy(() -> runAvailableNow("changesSince=typo"))
        .hasMessageContaining("no snapshot 'typo'");
    assertThat(runAvailableNow("changesSince=" + start)).containsExactly(List.of("c | 3 | insert"));
    deleteLogEntry("commits", 0);
    assertThat(runAvailableNow()).containsExactly(List.of("c | 3 | insert"), List.of());
    deleteSnapshot(start);
    assertThat(runAvailableNow("changesSince=" + start)).containsExactly(List.of());
  }

  @Test
  void readsCheckpointOfFormatVersion1() throws Exception {
    String queryId = "00000000-0000-0000-0000-000000000001";
    String name = "cellcast-stream-" + queryId + "-0-0-0123abcd";
    TestTable.withAdmin(
        admin -> {
          admin.snapshot(name, table.tableName());
          return name;
        });
    Files.writeString(checkpoint.resolve("metadata"), "{\"id\":\"" + queryId + "\"}");
    Files.writeString(
        Files.createDirectory(checkpoint.resolve("offsets")).resolve("0"),
        "v1\n{\"batchWatermarkMs\":0,\"batchTimestampMs\":0,\"conf\":{}}\n"
            + "{\"version\":1,\"snapshot\":\""
            + name
            + "\",\"sequence\":0,\"timestamp\":1750000000000}");
    deleteRow(table, "a");
    assertThat(runAvailableNow())
        .containsExactly(List.of("a | 1 | insert", "b | 1 | insert"), List.of("a | 1 | delete"));
    runAvailableNow();
    assertThat(listConnectorSnapshots(table))
        .map(SnapshotDescription::getName)
        .hasSize(2)
        .doesNotContain(name);

    Path lastOffset = checkpoint.resolve("offsets/2");
    String log = Files.readString(lastOffset);
    assertThat(log)
        .containsPattern(
            "\\{\"version\":1,\"snapshot\":\"cellcast-stream-"
                + queryId
                + "-0-2-\\w{8}\",\"sequence\":2,\"timestamp\":\\d{13}}$");
    deleteLogEntry("offsets", 2);
    Files.writeString(lastOffset, log.replace("\"version\":1", "\"version\":2"));
    assertThatThrownBy(this::runAvailableNow).hasMessageContaining("offset of version 2");
  }

  @Test
  void waitsForMinSnapshotIntervalAcrossRestarts() throws Exception {
    runAvailableNow();
    table.put("c", "cf:s=3");
    StreamingQuery query =
        createWriter("minSnapshotInterval=1 Hour")
            .option("checkpointLocation", checkpoint.toString())
            .start();
    query.processAllAvailable();
    query.stop();
    assertThat(batches).hasSize(1);
    assertThat(listConnectorSnapshots(table)).hasSize(1);
  }

  @Test
  void deletesSnapshotsOfTemporaryCheckpoint() throws Exception {
    StreamingQuery query = createWriter("minSnapshotInterval=0").start();
    try {
      Polling.waitUntil("the first batch ends", () -> !batches.isEmpty());
      table.put("c", "cf:s=3");
      Polling.waitUntil(
          "the change arrives",
          () -> {
            assertThat(listConnectorSnapshots(table)).hasSizeBetween(1, 3);
            return batches.size() > 3 && batches.contains(List.of("c | 3 | insert"));
          });
    } finally {
      query.stop();
    }
    assertThat(listConnectorSnapshots(table)).isEmpty();
  }

  @Test
  void rejectsInvalidOptions() {
    assertThatThrownBy(() -> loadStream("snapshot=monday"))
        .hasMessageContaining("changesSince=monday");
    assertThatThrownBy(() -> loadStream("minSnapshotInterval=-1"))
        .hasMessageContainingAll("minSnapshotInterval", "-1");
    assertThatThrownBy(() -> loadStream("versions=all"))
        .hasMessageContaining("Remove option versions");
  }
}
