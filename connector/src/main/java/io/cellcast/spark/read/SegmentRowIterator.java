package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.hbase.CurrentIterator;
import io.cellcast.hbase.RowIterator;
import io.cellcast.pushdown.ScanFactory;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.jspecify.annotations.Nullable;

/** Iterates over the rows of a segment, running its scans and batches of gets sequentially. */
final class SegmentRowIterator implements RowIterator {
  // A MultiRowRangeFilter has a small cost per cell. A scan per range costs a round trip each.
  private static final int MAX_SEPARATE_SCANS = 4;

  private final ScanFactory scanFactory;
  private final boolean reversed;
  private final Deque<HBaseInputPartition.RangeRead> pending = new ArrayDeque<>();
  private final CurrentIterator<RowIterator> current = new CurrentIterator<>();
  private long remainingRowCount;

  /** The read of {@code current}, if that is a scan with a range filter. */
  private HBaseInputPartition.@Nullable RangeRead filteredRead;

  /** The first range of {@code filteredRead} that does not end before the last row. */
  private int rangeIndex;

  /** Reads no more than {@code limit} rows. */
  SegmentRowIterator(HBaseInputPartition.Segment segment, ScanFactory scanFactory, long limit) {
    this.scanFactory = scanFactory;
    reversed = segment.reversed();
    remainingRowCount = limit;
    for (HBaseInputPartition.RangeRead read : segment.reads()) {
      boolean scansSeparately =
          reversed || (!read.usesGets() && read.ranges().size() <= MAX_SEPARATE_SCANS);
      for (List<Range<ImmutableBytes>> ranges :
          Lists.partition(read.ranges(), scansSeparately ? 1 : read.ranges().size())) {
        pending.add(new HBaseInputPartition.RangeRead(read.source(), ranges, read.usesGets()));
      }
    }
  }

  @Override
  public Cell @Nullable [] next() throws IOException {
    while (remainingRowCount > 0) {
      RowIterator rows = current.get();
      if (rows == null) {
        if (pending.isEmpty()) {
          break;
        }
        rows = current.set(openIterator(reversed ? pending.removeLast() : pending.removeFirst()));
      }
      Cell[] row = rows.next();
      if (row != null && filteredRead != null && isBetweenRanges(row[0], filteredRead.ranges())) {
        // The server has counted this row towards the scan's limit, so a new scan reads the rest.
        List<Range<ImmutableBytes>> ranges = filteredRead.ranges();
        pending.addFirst(
            new HBaseInputPartition.RangeRead(
                filteredRead.source(), ranges.subList(rangeIndex, ranges.size()), false));
      } else if (row != null) {
        remainingRowCount--;
        return row;
      }
      close();
    }
    return null;
  }

  /** Under HBASE-29254, a flush can make a server return a row that the range filter rejects. */
  private boolean isBetweenRanges(Cell cell, List<Range<ImmutableBytes>> ranges) {
    while (rangeIndex < ranges.size() - 1
        && compareRow(cell, ranges.get(rangeIndex).upperEndpoint()) >= 0) {
      rangeIndex++;
    }
    return compareRow(cell, ranges.get(rangeIndex).lowerEndpoint()) < 0;
  }

  private static int compareRow(Cell cell, ImmutableBytes key) {
    return CellComparator.getInstance().compareRows(cell, key.bytes(), 0, key.length());
  }

  private RowIterator openIterator(HBaseInputPartition.RangeRead read) throws IOException {
    filteredRead = null;
    if (read.usesGets()) {
      // No row has the empty key, and HBase rejects a Get for it.
      List<ImmutableBytes> keys =
          read.ranges().stream().map(Range::lowerEndpoint).filter(key -> !key.isEmpty()).toList();
      Optional<RowIterator> gets =
          read.source().getRows(keys, scanFactory.createScan(List.of(KeyRanges.FULL_RANGE), false));
      if (gets.isPresent()) {
        return gets.get();
      }
    }
    filteredRead = read.ranges().size() > 1 ? read : null;
    rangeIndex = 0;
    Scan scan = scanFactory.createScan(read.ranges(), reversed);
    return read.source()
        .scan(
            remainingRowCount < Integer.MAX_VALUE ? scan.setLimit((int) remainingRowCount) : scan);
  }

  @Override
  public long getRpcCount() {
    return current.getRpcCount();
  }

  @Override
  public void close() throws IOException {
    current.close();
  }
}
