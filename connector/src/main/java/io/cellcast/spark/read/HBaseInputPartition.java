package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.hbase.Throttle;
import io.cellcast.pushdown.CellFilter;
import io.cellcast.storage.RowSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.spark.sql.connector.read.InputPartition;

/** The key ranges that one task reads. */
record HBaseInputPartition(List<Segment> segments, String host) implements InputPartition {
  /** Sorted key ranges of one source. If {@code usesGets}, each range is a single key. */
  record RangeRead(RowSource source, List<Range<ImmutableBytes>> ranges, boolean usesGets)
      implements Serializable {}

  /**
   * Reads in key order, of which only the first {@code limit} rows in scan direction are needed.
   */
  record Segment(List<RangeRead> reads, boolean reversed, long limit) implements Serializable {
    // A scan's seeks are cheaper than gets once they amortize its round trips to each region.
    private static final int MAX_GETS_PER_READ = 256;

    /** Returns the parts of this segment inside the sorted {@code bounds}. */
    Segment clipTo(List<Range<ImmutableBytes>> bounds, boolean isReversed) {
      List<RangeRead> clipped = new ArrayList<>();
      for (RangeRead read : reads) {
        List<Range<ImmutableBytes>> ranges =
            read.ranges().stream()
                .flatMap(range -> KeyRanges.clipTo(bounds, range).stream())
                .toList();
        if (!ranges.isEmpty()) {
          clipped.add(new RangeRead(read.source(), ranges, read.usesGets()));
        }
      }
      return new Segment(clipped, isReversed, limit);
    }

    Segment withCellSources(CellFilter filter, Throttle throttle) {
      return wrapSources(source -> new CellSource(source, filter, throttle));
    }

    Segment withThrottle(Throttle throttle) {
      return wrapSources(source -> new ThrottledSource(source, throttle));
    }

    /**
     * Requests gets for any number of keys: a rate limit cannot count a scan's seeks to missing
     * ones.
     */
    private Segment wrapSources(UnaryOperator<RowSource> wrapper) {
      return new Segment(
          reads.stream()
              .map(
                  read ->
                      new RangeRead(
                          wrapper.apply(read.source()),
                          read.ranges(),
                          read.ranges().stream().allMatch(KeyRanges::isSingleKey)))
              .toList(),
          reversed,
          limit);
    }

    /** Returns a segment of only the sorted {@code keys}, each a range of one key. */
    Segment selectKeys(List<Range<ImmutableBytes>> keys) {
      return new Segment(
          clipTo(keys, false).reads().stream()
              .map(
                  read ->
                      new RangeRead(
                          read.source(), read.ranges(), read.ranges().size() <= MAX_GETS_PER_READ))
              .toList(),
          false,
          limit);
    }
  }

  @Override
  public String[] preferredLocations() {
    return host.isEmpty() ? new String[0] : new String[] {host};
  }
}
