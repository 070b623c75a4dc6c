package io.cellcast.sampling;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.storage.RegionRange;
import io.cellcast.storage.TableSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/**
 * Samples the rows of some key ranges, on the driver. A consumer runs on the calling thread, and
 * must not retain cells.
 *
 * @param ranges disjoint, in key order
 */
public record RowSampler(TableSource source, List<Range<ImmutableBytes>> ranges) {
  /** The purpose of a sample across regions. */
  enum Purpose {
    /** Precedes every first query, which must not depend on a region that it does not read. */
    VALIDATION(8, true),
    /** Its result must not depend on which regions are available. */
    INFERENCE(32, false);

    private final int maxStratumCount;
    private final boolean skipsUnavailableRegions;

    Purpose(int maxStratumCount, boolean skipsUnavailableRegions) {
      this.maxStratumCount = maxStratumCount;
      this.skipsUnavailableRegions = skipsUnavailableRegions;
    }
  }

  /** Samples the keys that {@code table} can read. */
  public static RowSampler of(ResolvedTable table) {
    return new RowSampler(
        table.source(),
        table.mapping().rowKey().getKeyRanges(table.readConfig().bounds()).asRanges().asList());
  }

  /**
   * Passes the first {@code maxRowCount} rows to {@code rowConsumer}, or as many as fit {@link
   * StratifiedScan#MAX_BYTES}.
   *
   * @param families the families to read; empty for all
   * @param scanCustomizer sets filters or versions on each scan
   */
  public void sampleRows(
      int maxRowCount,
      Collection<ImmutableBytes> families,
      Consumer<Scan> scanCustomizer,
      Consumer<Cell[]> rowConsumer) {
    Stratum table =
        new Stratum(
            source.listCoveringRanges(),
            ranges,
            createScanFactory(families, scanCustomizer),
            false);
    new StratifiedScan(List.of(table), maxRowCount, false, rowConsumer).run();
  }

  /**
   * Like {@link #sampleRows}, but divides the rows among evenly spaced groups of regions. A wide
   * row reaches {@code cellConsumer} in several consecutive calls.
   *
   * @return the number of runs of consecutive rows in the sample
   */
  int sampleRegions(
      Purpose purpose,
      int maxRowCount,
      Collection<ImmutableBytes> families,
      Consumer<Scan> scanCustomizer,
      Consumer<Cell[]> cellConsumer) {
    // Requests no keys, so that no server is asked for sizes. A size of 0 is a region without
    // files.
    List<RegionRange> regions =
        source.listRegionRanges(KeyRanges.NONE).stream()
            .filter(region -> region.sizeInBytes() > 0)
            .filter(region -> !KeyRanges.clipTo(ranges, region.keyRange()).isEmpty())
            .toList();
    int stratumCount = Math.min(regions.size(), Math.min(purpose.maxStratumCount, maxRowCount));
    List<Stratum> strata = new ArrayList<>();
    for (int i = 0; i < stratumCount; i++) {
      strata.add(
          new Stratum(
              regions.subList(
                  regions.size() * i / stratumCount, regions.size() * (i + 1) / stratumCount),
              ranges,
              createScanFactory(families, scanCustomizer),
              true));
    }
    new StratifiedScan(strata, maxRowCount, purpose.skipsUnavailableRegions, cellConsumer).run();
    return (int) strata.stream().filter(Stratum::hasReadRows).count();
  }

  /**
   * Passes the first row keys to {@code keyConsumer}, and the last if their region is available.
   */
  void sampleOutermostKeys(
      int maxRowCount, Collection<ImmutableBytes> families, Consumer<byte[]> keyConsumer) {
    List<RegionRange> regions = source.listCoveringRanges();
    List<Stratum> strata =
        Stream.of(false, true)
            .map(
                reversed ->
                    new Stratum(
                        regions,
                        ranges,
                        createScanFactory(
                            families,
                            scan ->
                                scan.setReversed(reversed)
                                    .setFilter(
                                        new FilterList(
                                            new FirstKeyOnlyFilter(), new KeyOnlyFilter()))),
                        false))
            .toList();
    new StratifiedScan(
            strata, maxRowCount, true, row -> keyConsumer.accept(CellUtil.cloneRow(row[0])))
        .run();
  }

  private static Supplier<Scan> createScanFactory(
      Collection<ImmutableBytes> families, Consumer<Scan> scanCustomizer) {
    return () -> {
      Scan scan = new Scan();
      families.forEach(family -> scan.addFamily(family.bytes()));
      scanCustomizer.accept(scan);
      return scan;
    };
  }
}
