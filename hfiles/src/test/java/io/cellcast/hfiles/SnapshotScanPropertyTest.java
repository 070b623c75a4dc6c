package io.cellcast.hfiles;

import static io.cellcast.hfiles.RandomTable.formatKey;
import static io.cellcast.hfiles.RandomTable.pickRandom;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.storage.SnapshotService.Region;
import io.cellcast.storage.SnapshotService.Snapshot;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Compares snapshot scans with online scans. Set {@code -Dseed=N} for other random operations. */
class SnapshotScanPropertyTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int SCANS_PER_SNAPSHOT = 10;

  @Test
  void matchesOnlineScanOnLocalFileSystem() throws Throwable {
    compareScans(HFileTestCluster.getShared(), SEED);
  }

  @Test
  void matchesOnlineScanOnHdfs(@TempDir File directory) throws Throwable {
    try (MiniDFSCluster hdfs = new MiniDFSCluster.Builder(new Configuration(), directory).build();
        HFileTestCluster hbase =
            new HFileTestCluster(
                HBaseVersion.V2_6, Map.of("hbase.rootdir", hdfs.getURI() + "/hbase"))) {
      compareScans(hbase, SEED + 1);
    }
  }

  private static void compareScans(HFileTestCluster hbase, long seed) throws Throwable {
    Random random = new Random(seed);
    RandomTable table = new RandomTable(hbase, random);
    List<Executable> operations =
        new ArrayList<>(
            List.of(
                table::mutateAndFlush,
                table::bulkLoad,
                table::splitRegion,
                table::mergeRegions,
                table::compactTable));
    Collections.shuffle(operations, random);
    List<Executable> rereads = new ArrayList<>();
    for (Executable operation : operations) {
      table.applyRandomMutations();
      operation.execute();
      Snapshot snapshot = hbase.takeSnapshot(table.name, table.name + "_" + rereads.size());
      for (int i = 0; i < SCANS_PER_SNAPSHOT; i++) {
        RandomScan randomScan = new RandomScan(random.nextLong());
        assertThat(randomScan.readSnapshot(hbase, snapshot))
            .as("seed %d, snapshot %d, %s", seed, rereads.size(), randomScan.buildScan())
            .isEqualTo(hbase.scanOnline(table.name, randomScan.buildScan()));
      }
      List<String> expectedRows = hbase.scanOnline(table.name, new Scan().readAllVersions());
      assertThat(expectedRows).hasSizeGreaterThan(RandomTable.ROW_COUNT / 2);
      rereads.add(
          () ->
              assertThat(hbase.scanSnapshot(snapshot, new Scan().readAllVersions()))
                  .isEqualTo(expectedRows));
    }
    // Deleting the table moves its remaining store files to the archive.
    hbase.admin.disableTable(table.name);
    hbase.admin.deleteTable(table.name);
    for (Executable reread : rereads) {
      reread.execute();
    }
  }

  /** A random scan that can be rebuilt for any subrange. */
  private record RandomScan(long seed) {
    private byte[] getStartRow() {
      return seed % 3 == 0 ? new byte[0] : toBytes(formatKey(Math.floorMod(seed, 90)));
    }

    private byte[] getStopRow() {
      return toBytes(formatKey(110 + Math.floorMod(seed >> 8, 120)));
    }

    Scan buildScan() throws IOException {
      return buildScan(getStartRow(), getStopRow());
    }

    private Scan buildScan(byte[] start, byte[] stop) throws IOException {
      Random random = new Random(seed);
      Scan scan = new Scan().readVersions(1 + random.nextInt(4));
      if (random.nextBoolean()) {
        int from = random.nextInt(RandomTable.TIMESTAMP_COUNT / 2);
        scan.setTimeRange(from, from + 1 + random.nextInt(RandomTable.TIMESTAMP_COUNT));
      }
      byte[] family = toBytes(pickRandom(random, RandomTable.FAMILIES.subList(0, 3)));
      byte[] qualifier = toBytes(pickRandom(random, RandomTable.QUALIFIERS));
      scan.addFamily(family).addFamily(toBytes(pickRandom(random, RandomTable.FAMILIES)));
      switch (random.nextInt(10)) {
        case 0 -> scan.addColumn(family, qualifier);
        case 1 -> scan.setFilter(new FirstKeyOnlyFilter());
        case 2 ->
            scan.setFilter(
                new SingleColumnValueFilter(
                    family, qualifier, CompareOperator.LESS, toBytes("v5")));
        case 3 -> scan.setReversed(true);
        case 4 -> scan.setLimit(1 + random.nextInt(20));
        default -> {}
      }
      return scan.isReversed()
          ? scan.withStartRow(stop, false).withStopRow(start, true)
          : scan.withStartRow(start).withStopRow(stop);
    }

    /** Reads each region in subranges, as tasks do. */
    List<String> readSnapshot(HFileTestCluster hbase, Snapshot snapshot) throws IOException {
      List<List<String>> parts = new ArrayList<>();
      for (Region region : snapshot.regions()) {
        List<byte[]> stops =
            new ArrayList<>(region.findSplitPoints(hbase.conf, 1 + Math.floorMod(seed >> 16, 2)));
        stops.add(region.stopKey().length == 0 ? getStopRow() : region.stopKey());
        byte[] start =
            Collections.max(List.of(region.startKey(), getStartRow()), Bytes.BYTES_COMPARATOR);
        for (byte[] boundary : stops) {
          byte[] stop = Collections.min(List.of(boundary, getStopRow()), Bytes.BYTES_COMPARATOR);
          if (Bytes.compareTo(start, stop) < 0) {
            parts.add(hbase.scanSnapshot(region, buildScan(start, stop)));
            start = stop;
          }
        }
      }
      if (buildScan().isReversed()) {
        Collections.reverse(parts);
      }
      int limit = buildScan().getLimit();
      return parts.stream()
          .flatMap(List::stream)
          .limit(limit > 0 ? limit : Long.MAX_VALUE)
          .toList();
    }
  }
}
