package io.cellcast.hfiles;

import static io.cellcast.hfiles.HFileTestCluster.createCell;
import static io.cellcast.hfiles.HFileTestCluster.newFamilyBuilder;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.util.Bytes;

/** A table for random operations. Its few keys, columns and timestamps collide often. */
final class RandomTable {
  static final int ROW_COUNT = 200;
  static final int TIMESTAMP_COUNT = 12;
  static final List<String> FAMILIES = List.of("a", "b", "kept", "mob", "new");

  /** Excludes the empty qualifier, after which an online scan may miss a family delete marker. */
  static final List<String> QUALIFIERS = List.of("p", "q", "qq", "r");

  final TableName name;
  private final HFileTestCluster hbase;
  private final Random random;

  RandomTable(HFileTestCluster hbase, Random random) throws IOException {
    this.hbase = hbase;
    this.random = random;
    var families =
        List.of(
            newFamilyBuilder("a"),
            newFamilyBuilder("b")
                .setMaxVersions(3)
                .setCompressionType(Algorithm.GZ)
                .setDataBlockEncoding(DataBlockEncoding.FAST_DIFF),
            newFamilyBuilder("kept")
                .setMaxVersions(2)
                .setKeepDeletedCells(KeepDeletedCells.TRUE)
                .setBloomFilterType(BloomType.ROWCOL),
            newFamilyBuilder("mob").setMaxVersions(2).setMobEnabled(true).setMobThreshold(4),
            newFamilyBuilder("new").setMaxVersions(2).setNewVersionBehavior(true));
    families.forEach(family -> family.setBlocksize(512));
    name =
        hbase.createTable("random" + random.nextInt(1 << 30), families, formatKey(ROW_COUNT / 2));
  }

  static String formatKey(int row) {
    return "%03d".formatted(row);
  }

  static <T> T pickRandom(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private KeyValue generateCell() {
    return createCell(
        formatKey(random.nextInt(ROW_COUNT)),
        pickRandom(random, FAMILIES),
        pickRandom(random, QUALIFIERS),
        random.nextInt(TIMESTAMP_COUNT),
        "v" + random.nextInt(2000));
  }

  /** Applies puts and all four types of delete marker. */
  void applyRandomMutations() throws Exception {
    List<Row> mutations = new ArrayList<>();
    for (int i = 0; i < 1200; i++) {
      KeyValue cell = generateCell();
      Delete delete = new Delete(CellUtil.cloneRow(cell));
      byte[] family = CellUtil.cloneFamily(cell);
      byte[] qualifier = CellUtil.cloneQualifier(cell);
      long timestamp = cell.getTimestamp();
      mutations.add(
          switch (random.nextInt(30)) {
            case 0, 1 -> delete.addColumn(family, qualifier, timestamp);
            case 2 -> delete.addColumns(family, qualifier, timestamp);
            case 3 -> delete.addFamilyVersion(family, timestamp);
            case 4 -> delete.addFamily(family, timestamp);
            default -> HFileTestCluster.createPut(cell);
          });
    }
    hbase.applyMutations(name, mutations);
  }

  void mutateAndFlush() throws Exception {
    applyRandomMutations();
    hbase.admin.flush(name);
  }

  void bulkLoad() throws IOException {
    TreeSet<Cell> cells = new TreeSet<>(CellComparator.getInstance());
    while (cells.size() < 500) {
      cells.add(generateCell());
    }
    hbase.bulkLoad(name, List.copyOf(cells));
  }

  void compactTable() throws Exception {
    hbase.admin.compactionSwitch(true, List.of());
    hbase.admin.majorCompact(name);
    awaitNoCompaction();
    hbase.admin.compactionSwitch(false, List.of());
    awaitNoCompaction();
  }

  private void awaitNoCompaction() throws Exception {
    do {
      Thread.sleep(100);
    } while (hbase.admin.getCompactionState(name) != CompactionState.NONE);
  }

  void splitRegion() throws Exception {
    changeRegionsWithRetry(
        () -> {
          byte[] key = toBytes(formatKey(random.nextInt(ROW_COUNT)) + "x" + random.nextInt(100));
          RegionInfo region =
              listRegions().stream().filter(r -> r.containsRow(key)).findFirst().orElseThrow();
          return hbase.admin.splitRegionAsync(region.getRegionName(), key);
        });
  }

  void mergeRegions() throws Exception {
    changeRegionsWithRetry(
        () -> {
          List<RegionInfo> regions = listRegions();
          int left = random.nextInt(regions.size() - 1);
          byte[][] pair = {
            regions.get(left).getRegionName(), regions.get(left + 1).getRegionName()
          };
          return hbase.admin.mergeRegionsAsync(pair, false);
        });
  }

  /** Retries, since HBase rejects {@code change} while a region references its parents' files. */
  private void changeRegionsWithRetry(Callable<Future<Void>> change) throws Exception {
    for (int attempt = 0; ; attempt++) {
      try {
        mutateAndFlush();
        change.call().get();
        return;
      } catch (IOException | ExecutionException rejection) {
        if (attempt == 20) {
          throw rejection;
        }
        compactTable();
        hbase.admin.runCatalogJanitor();
      }
    }
  }

  private List<RegionInfo> listRegions() throws IOException {
    return hbase.admin.getRegions(name).stream()
        .sorted(Comparator.comparing(RegionInfo::getStartKey, Bytes.BYTES_COMPARATOR))
        .toList();
  }
}
