package io.cellcast.hfiles.snapshot;

import static io.cellcast.hfiles.snapshot.RandomRegion.ROW_COUNT;
import static io.cellcast.hfiles.snapshot.RandomRegion.createRowKey;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter.RowRange;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueExcludeFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares the fast path with HBase's region scanner on equivalent files. Set {@code -Dseed=N} and
 * {@code -DregionCount=N} for other or more random regions.
 */
class BlockRowScannerTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int REGION_COUNT = Integer.getInteger("regionCount", 20);
  private static final int SCANS_PER_REGION = 12;
  private static final Configuration CONF = HBaseConfiguration.create();

  @Test
  void matchesRegionScanner(@TempDir File directory) throws IOException {
    int nonEmptyScanCount = 0;
    for (long seed = SEED; seed < SEED + REGION_COUNT; seed++) {
      RandomRegion region = createRegion(directory, seed, false);
      RandomRegion referenceRegion = createRegion(directory, seed, true);
      Random random = new Random(seed);
      for (int i = 0; i < SCANS_PER_REGION; i++) {
        // Filters are stateful, so each scanner gets its own copy.
        long scanSeed = random.nextLong();
        Scan scan = generateScan(region, new Random(scanSeed));
        try (SnapshotRegionReader reader = region.openReader(scan);
            SnapshotRegionReader referenceReader =
                referenceRegion.openReader(generateScan(referenceRegion, new Random(scanSeed)))) {
          RowScanner scanner = reader.createScanner();
          assertThat(scanner).as("seed %d, %s", seed, scan).isInstanceOf(BlockRowScanner.class);
          List<String> expectedRows = readRows(referenceReader.createRegionScanner());
          assertThat(readRows(scanner))
              .as("seed %d, scan %d: %s", seed, i, scan)
              .containsExactlyElementsOf(expectedRows);
          nonEmptyScanCount += expectedRows.isEmpty() ? 0 : 1;
        }
      }
    }
    assertThat(nonEmptyScanCount).isGreaterThan(REGION_COUNT * SCANS_PER_REGION / 3);
  }

  @Test
  void fallsBackForUnsupportedScans(@TempDir File directory) throws IOException {
    RandomRegion region = createRegion(directory, SEED, false);
    byte[] name = toBytes("a");
    SingleColumnValueFilter acceptsMissing =
        new SingleColumnValueFilter(name, name, CompareOperator.EQUAL, name);
    SingleColumnValueFilter testsAllVersions = generateValueFilter(region, new Random(SEED));
    testsAllVersions.setLatestVersionOnly(false);
    SingleColumnValueFilter removesColumn =
        new SingleColumnValueExcludeFilter(name, name, CompareOperator.EQUAL, name);
    removesColumn.setFilterIfMissing(true);
    Stream<Filter> filters =
        Stream.of(
            acceptsMissing,
            testsAllVersions,
            removesColumn,
            new FilterList(createRowKeyFilter(), new FirstKeyOnlyFilter()),
            new FilterList(FilterList.Operator.MUST_PASS_ONE, createRowKeyFilter()),
            new MultiRowRangeFilter(Arrays.asList(new RowRange("a", false, "b", true))));
    List<Scan> scans =
        new ArrayList<>(filters.map(filter -> new Scan().setFilter(filter)).toList());
    scans.add(new Scan().setReversed(true));
    scans.add(new Scan().setRaw(true));
    scans.add(new Scan().setMaxResultsPerColumnFamily(1));
    for (Scan scan : scans) {
      try (SnapshotRegionReader reader = region.openReader(scan)) {
        assertThat(reader.createScanner()).as("%s", scan).isInstanceOf(RegionScannerAdapter.class);
      }
    }
  }

  private static RandomRegion createRegion(File directory, long seed, boolean isReference)
      throws IOException {
    Path root = new Path(new Path(directory.toURI()), (isReference ? "reference" : "root") + seed);
    return new RandomRegion(
        CONF, root, new Random(Long.hashCode(seed * 0x9E3779B97F4A7C15L)), isReference);
  }

  private static Scan generateScan(RandomRegion region, Random random) throws IOException {
    Scan scan = new Scan().readVersions(random.nextBoolean() ? 1 : 2 + random.nextInt(3));
    scan.setLoadColumnFamiliesOnDemand(false);
    int startIndex = random.nextInt(ROW_COUNT / 2);
    switch (random.nextInt(8)) {
      case 0 -> scan.withStartRow(createRowKey(startIndex)).withStopRow(scan.getStartRow(), true);
      case 1, 2, 3 ->
          scan.withStartRow(createRowKey(startIndex), random.nextBoolean())
              .withStopRow(
                  createRowKey(startIndex + 1 + random.nextInt(ROW_COUNT)), random.nextBoolean());
      default -> {}
    }
    if (random.nextInt(3) == 0) {
      int minIndex = random.nextInt(RandomRegion.TIMESTAMP_COUNT / 2);
      scan.setTimeRange(
          region.getTimestamp(minIndex),
          region.getTimestamp(minIndex + 1 + random.nextInt(RandomRegion.TIMESTAMP_COUNT)));
    }
    if (random.nextInt(3) == 0) {
      for (String family : region.families) {
        switch (random.nextInt(4)) {
          case 0 -> {}
          case 1 -> scan.addFamily(toBytes(family));
          default ->
              random
                  .ints(3, 0, region.qualifiers.size())
                  .mapToObj(region.qualifiers::get)
                  .forEach(qualifier -> scan.addColumn(toBytes(family), toBytes(qualifier)));
        }
      }
    }
    List<Filter> filters = new ArrayList<>();
    if (random.nextInt(3) == 0) {
      filters.add(generateRangeFilter(random));
    }
    if (random.nextInt(5) == 0) {
      filters.add(createRowKeyFilter());
    }
    if (random.nextInt(3) == 0) {
      filters.add(generateCondition(region, random, 3));
    }
    return filters.isEmpty()
        ? scan
        : scan.setFilter(filters.size() == 1 ? filters.get(0) : new FilterList(filters));
  }

  private static Filter createRowKeyFilter() {
    return new RowFilter(CompareOperator.EQUAL, new RegexStringComparator("^..[1-5].?$"));
  }

  private static Filter generateRangeFilter(Random random) {
    List<RowRange> ranges = new ArrayList<>();
    int maxGap = random.nextBoolean() ? 3 : 40;
    for (int start = random.nextInt(maxGap); start < ROW_COUNT; ) {
      int stop = start + 1 + random.nextInt(3);
      byte[] stopRow = stop >= ROW_COUNT ? new byte[0] : createRowKey(stop);
      ranges.add(new RowRange(createRowKey(start), true, stopRow, false));
      start = stop + random.nextInt(maxGap);
    }
    return new MultiRowRangeFilter(ranges);
  }

  private static Filter generateCondition(RandomRegion region, Random random, int maxDepth) {
    if (maxDepth == 0 || random.nextInt(3) == 0) {
      return generateValueFilter(region, random);
    }
    return new FilterList(
        random.nextInt(3) == 0
            ? FilterList.Operator.MUST_PASS_ALL
            : FilterList.Operator.MUST_PASS_ONE,
        generateCondition(region, random, maxDepth - 1),
        generateCondition(region, random, maxDepth - 1));
  }

  private static SingleColumnValueFilter generateValueFilter(RandomRegion region, Random random) {
    CompareOperator[] operators =
        EnumSet.complementOf(EnumSet.of(CompareOperator.NO_OP)).toArray(CompareOperator[]::new);
    SingleColumnValueFilter filter =
        new SingleColumnValueFilter(
            toBytes(region.families.get(random.nextInt(region.families.size()))),
            toBytes(region.qualifiers.get(random.nextInt(region.qualifiers.size()))),
            operators[random.nextInt(operators.length)],
            toBytes(Integer.toString(random.nextInt(RandomRegion.VALUE_COUNT))));
    filter.setFilterIfMissing(true);
    return filter;
  }

  private static List<String> readRows(RowScanner scanner) throws IOException {
    List<String> rows = new ArrayList<>();
    for (Cell[] row = scanner.next(); row != null; row = scanner.next()) {
      if (row.length > 0) {
        rows.add(Stream.of(row).map(BlockRowScannerTest::formatCell).toList().toString());
      }
    }
    return rows;
  }

  private static String formatCell(Cell cell) {
    return CellUtil.getCellKeyAsString(cell).replace(RandomRegion.EMPTY_QUALIFIER_SUBSTITUTE, "")
        + "="
        + Bytes.toString(CellUtil.cloneValue(cell));
  }
}
