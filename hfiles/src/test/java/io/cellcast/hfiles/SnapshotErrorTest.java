package io.cellcast.hfiles;

import static io.cellcast.hfiles.HFileTestCluster.createCell;
import static io.cellcast.hfiles.HFileTestCluster.createPut;
import static io.cellcast.hfiles.HFileTestCluster.createRows;
import static io.cellcast.hfiles.HFileTestCluster.newFamilyBuilder;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.storage.SnapshotService;
import io.cellcast.storage.SnapshotService.Snapshot;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotDataManifest;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SnapshotErrorTest {
  private static final int TRAILER_BYTES = 4096;
  private static final HFileTestCluster hbase = HFileTestCluster.getShared();
  private static TableName table;
  private static Snapshot snapshot;
  private static List<String> expectedRows;

  @BeforeAll
  static void takeSnapshot() throws Exception {
    table =
        hbase.createTable(
            "fragile",
            List.of(
                newFamilyBuilder("d").setBlocksize(1024),
                newFamilyBuilder("m").setMobEnabled(true).setMobThreshold(3)),
            "1");
    hbase.bulkLoad(table, createRows(500, "d"));
    hbase.applyMutations(table, List.of(createPut(createCell("2", "m", "q", 1, "a large value"))));
    snapshot = hbase.takeSnapshot(table, "fragile");
    expectedRows = hbase.scanSnapshot(snapshot, new Scan().addFamily(toBytes("d")));
    assertThat(expectedRows).hasSize(500);
  }

  @Test
  void reportsUnknownSnapshotOrTableMismatch() {
    SnapshotService service = SnapshotService.find();
    for (String name : List.of("Fragile", "../data", ".tmp", "frag*", "a:b", "")) {
      assertThatThrownBy(() -> service.open(hbase.conf, table, name))
          .hasMessageContainingAll("no snapshot '" + name + "'", "include: ");
    }
    assertThatThrownBy(() -> service.open(hbase.conf, TableName.valueOf("other"), "fragile"))
        .hasMessageContaining("belongs to table fragile, not other");
  }

  @Test
  void resolvesUnsetRootDirFromCluster() throws Exception {
    Configuration conf = HBaseConfiguration.create();
    hbase.sandbox.getClientOptions().forEach(conf::set);
    assertThat(hbase.scanSnapshot(SnapshotService.find().open(conf, table, "fragile"), new Scan()))
        .hasSize(501);

    conf.set(HConstants.ZOOKEEPER_ZNODE_PARENT, "/nobody");
    assertThatThrownBy(() -> SnapshotService.find().open(conf, table, "fragile"))
        .hasMessageContaining("Set hbase.rootdir");
  }

  @Test
  void reportsMissingTruncatedOrCorruptFile() throws Exception {
    for (Path file :
        List.of(
            findStoreFile("data/default/fragile", "d"),
            findStoreFile("mobdir/data/default/fragile", "m"))) {
      byte[] original = Files.readAllBytes(file);
      byte[] changed = original.clone();
      changed[new String(original, StandardCharsets.ISO_8859_1).lastIndexOf("value")] ^= 1;
      for (byte[] corrupted :
          Arrays.asList(null, new byte[0], Arrays.copyOf(original, original.length / 2), changed)) {
        runWithFileContent(
            file,
            corrupted,
            () ->
                assertThatThrownBy(() -> hbase.scanSnapshot(snapshot, new Scan()))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll("snapshot 'fragile'", file.getFileName().toString()));
      }
    }
  }

  @Test
  void corruptTrailerNeverYieldsIncorrectRows() throws Exception {
    Path file = findStoreFile("data/default/fragile", "d");
    byte[] original = Files.readAllBytes(file);
    Scan tail = new Scan().addFamily(toBytes("d")).withStartRow(toBytes("00400"));
    int failureCount = 0;
    // The trailer's numeric fields are in its first 48 bytes.
    for (int offset = original.length - TRAILER_BYTES;
        offset < original.length - TRAILER_BYTES + 48;
        offset++) {
      byte[] corrupted = original.clone();
      corrupted[offset]--;
      Files.write(file, corrupted);
      try {
        assertThat(hbase.scanSnapshot(snapshot.regions().get(0), tail))
            .isEqualTo(expectedRows.subList(400, 500));
      } catch (IOException expected) {
        failureCount++;
      } finally {
        Files.write(file, original);
      }
    }
    assertThat(failureCount).isPositive();
  }

  @Test
  void rejectsManifestWithMissingRegion() throws Exception {
    Path file = hbase.sandbox.getRootDir().resolve(".hbase-snapshot/fragile/data.manifest");
    SnapshotDataManifest.Builder manifest =
        SnapshotDataManifest.parseFrom(Files.readAllBytes(file)).toBuilder();
    var remainingRegions =
        manifest.getRegionManifestsList().stream()
            .filter(region -> !region.getRegionInfo().getStartKey().toStringUtf8().equals("1"))
            .toList();
    byte[] incompleteManifest =
        manifest
            .clearRegionManifests()
            .addAllRegionManifests(remainingRegions)
            .build()
            .toByteArray();
    for (byte[] corrupted :
        Arrays.asList(
            null, new byte[0], Arrays.copyOf(incompleteManifest, 50), incompleteManifest)) {
      runWithFileContent(
          file,
          corrupted,
          () ->
              assertThatThrownBy(() -> SnapshotService.find().open(hbase.conf, table, "fragile"))
                  .hasMessageContaining("Cannot read snapshot 'fragile'"));
    }
  }

  /** Runs {@code check} while {@code file} has {@code content}, or is deleted if that is null. */
  private static void runWithFileContent(Path file, byte[] content, Runnable check)
      throws IOException {
    byte[] original = Files.readAllBytes(file);
    try {
      Files.delete(file);
      if (content != null) {
        Files.write(file, content);
      }
      check.run();
    } finally {
      Files.write(file, original);
    }
  }

  private static Path findStoreFile(String directory, String family) throws IOException {
    try (Stream<Path> paths = Files.walk(hbase.sandbox.getRootDir().resolve(directory))) {
      return paths
          .filter(path -> path.getParent().endsWith(family) && !path.toString().endsWith(".crc"))
          .findFirst()
          .orElseThrow();
    }
  }
}
