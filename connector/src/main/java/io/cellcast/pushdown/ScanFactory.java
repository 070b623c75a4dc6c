package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.config.ScanBounds;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/**
 * Creates the HBase scans of one query, which differ only in their key ranges.
 *
 * @param clientFilter in the cell layout, the columns to decode, so that other cells need not have
 *     the declared types, whichever filters the servers get
 */
public record ScanFactory(
    ScanBounds scanBounds, Projection projection, ServerFilter filter, CellFilter clientFilter)
    implements Serializable {
  // Large responses save round trips, and the server prepares the next one during decoding.
  private static final long MAX_RESPONSE_BYTES = 8 << 20;

  public ScanFactory(ScanBounds scanBounds, Projection projection, ServerFilter filter) {
    this(scanBounds, projection, filter, CellFilter.ALL);
  }

  /** Whether a scan can pass over any number of stored rows before it returns one. */
  public boolean rejectsRows() {
    return !filter.equals(ServerFilter.NONE)
        || scanBounds.minTimestamp() > 0
        || scanBounds.maxTimestamp() < Long.MAX_VALUE;
  }

  /** Creates a scan of the sorted {@code ranges}. Only a single range can be {@code reversed}. */
  public Scan createScan(List<Range<ImmutableBytes>> ranges, boolean reversed) {
    Scan scan =
        new Scan().setReversed(reversed).setMaxResultSize(MAX_RESPONSE_BYTES).setCacheBlocks(false);
    // With on-demand loading of column families, a filtered scan could mix two states of a row.
    scan.setLoadColumnFamiliesOnDemand(false).readVersions(Math.max(1, scanBounds.versions()));
    try {
      scan.setTimeRange(scanBounds.minTimestamp(), scanBounds.maxTimestamp());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    KeyRanges.setBounds(scan, ranges.get(0).span(Iterables.getLast(ranges)));
    // A FilterList stops at the first filter that rejects a cell, so filters that must see every
    // cell come first.
    List<Filter> filters = new ArrayList<>();
    if (ranges.size() > 1) {
      filters.add(
          new MultiRowRangeFilter(
              ranges.stream()
                  .map(ScanFactory::toRowRange)
                  .collect(Collectors.toCollection(ArrayList::new))));
    }
    filters.addAll(filter.toFilters());
    filters.addAll(projection.applyTo(scan));
    return filters.isEmpty() ? scan : scan.setFilter(FilterLists.allOf(filters));
  }

  private static MultiRowRangeFilter.RowRange toRowRange(Range<ImmutableBytes> range) {
    return new MultiRowRangeFilter.RowRange(
        range.lowerEndpoint().bytes(), true, KeyRanges.getStopKey(range).bytes(), false);
  }
}
