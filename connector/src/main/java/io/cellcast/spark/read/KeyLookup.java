package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.pushdown.LookupRangePlanner;
import io.cellcast.storage.RegionRange;
import io.cellcast.storage.RowSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Reads a scan's rows for keys that are known only in a task. */
public final class KeyLookup implements Serializable {
  private static final long serialVersionUID = 1L;

  // Gets use Bloom filters and reach all servers at once, but a scan's seeks are cheaper than gets
  // once a batch has this share of the table's rows, and enough keys to amortize each region's
  // scan.
  private static final double MIN_DENSITY_FOR_SCANS = 0.005;
  private static final int MIN_KEYS_PER_SCAN = 256;

  private final LookupRangePlanner rangePlanner;
  private final HBaseReaderFactory readerFactory;
  private final List<RegionRange> regions;
  private final List<RegionRange> coveringRanges;
  private final double tableRowCount;

  KeyLookup(
      LookupRangePlanner rangePlanner,
      HBaseReaderFactory readerFactory,
      List<RegionRange> regions,
      List<RegionRange> coveringRanges,
      double tableRowCount) {
    this.rangePlanner = rangePlanner;
    this.readerFactory = readerFactory;
    this.regions = regions;
    this.coveringRanges = coveringRanges;
    this.tableRowCount = tableRowCount;
  }

  /** The most keys that one call of {@link #open} should get. */
  public int getMaxKeyCount() {
    return rangePlanner.getMaxKeyCount();
  }

  /**
   * Reads each row that has one of these keys once, and possibly other rows of the scan.
   *
   * @param keys see {@link LookupRangePlanner#planRanges}
   */
  public PartitionReader<ColumnarBatch> open(List<List<Object>> keys) {
    List<Range<ImmutableBytes>> ranges = rangePlanner.planRanges(keys).asRanges().asList();
    boolean isDense =
        ranges.size()
            >= Math.max(
                tableRowCount * MIN_DENSITY_FOR_SCANS, (double) MIN_KEYS_PER_SCAN * regions.size());
    boolean usesGets = !isDense && ranges.stream().allMatch(KeyRanges::isSingleKey);
    List<HBaseInputPartition.RangeRead> reads = new ArrayList<>();
    // A scan sends its ranges to each region that it crosses, so each region gets a scan of its
    // own.
    for (RegionRange region : usesGets ? coveringRanges : regions) {
      List<Range<ImmutableBytes>> inside = KeyRanges.clipTo(ranges, region.keyRange());
      if (!inside.isEmpty()) {
        reads.add(new HBaseInputPartition.RangeRead(region.source(), inside, usesGets));
      }
    }
    return readerFactory.createColumnarReader(
        new HBaseInputPartition(
            List.of(new HBaseInputPartition.Segment(reads, false, ScanPlan.NO_LIMIT)), ""));
  }

  /** The table or snapshot that is read. */
  Stream<RowSource> listSources() {
    return coveringRanges.stream().map(RegionRange::source);
  }
}
