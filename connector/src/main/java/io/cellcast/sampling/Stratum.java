package io.cellcast.sampling;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.hbase.RowIterator;
import io.cellcast.storage.RegionRange;
import io.cellcast.storage.RowSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.io.IOUtils;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.jspecify.annotations.Nullable;

/**
 * Reads consecutive regions in passes, each of which continues after the last row of the previous.
 */
final class Stratum {
  private record Segment(RowSource source, Range<ImmutableBytes> range) {}

  private final Deque<Segment> segments = new ArrayDeque<>();
  private final Supplier<Scan> scanFactory;
  private final boolean splitsRows;
  private @Nullable RowIterator rows;
  private ImmutableBytes lastKey = ImmutableBytes.EMPTY;
  private int remainingRowCount;
  private long remainingByteCount;

  /** With {@code splitsRows}, {@link #readCells} returns a wide row in parts. */
  Stratum(
      List<RegionRange> regions,
      List<Range<ImmutableBytes>> ranges,
      Supplier<Scan> scanFactory,
      boolean splitsRows) {
    this.scanFactory = scanFactory;
    this.splitsRows = splitsRows;
    for (RegionRange region : regions) {
      KeyRanges.clipTo(ranges, region.keyRange())
          .forEach(range -> addSegment(region.source(), range));
    }
    if (scanFactory.get().isReversed()) {
      List<Segment> ascending = List.copyOf(segments);
      segments.clear();
      ascending.forEach(segments::addFirst);
    }
  }

  /** One scan of an online table covers adjacent regions. */
  private void addSegment(RowSource source, Range<ImmutableBytes> range) {
    Segment last = segments.peekLast();
    boolean extendsLast =
        last != null && last.source().equals(source) && last.range().isConnected(range);
    segments.add(
        new Segment(source, extendsLast ? segments.removeLast().range().span(range) : range));
  }

  /** Starts a pass, which ends with the row that reaches either of these positive limits. */
  void startPass(int maxRowCount, long maxByteCount) {
    remainingRowCount = maxRowCount;
    remainingByteCount = maxByteCount;
  }

  /**
   * Returns the next cells of one row, valid until the next call, or null at the end of the pass.
   */
  Cell @Nullable [] readCells() {
    try {
      while (!segments.isEmpty()) {
        if (rows == null) {
          rows = openScan(segments.getFirst());
        }
        Cell[] cells = rows.next();
        if (cells != null) {
          return countCells(cells) ? cells : null;
        }
        closeScan();
        if (remainingRowCount == 0) {
          return null;
        }
        segments.removeFirst();
      }
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private RowIterator openScan(Segment segment) throws IOException {
    Scan scan = KeyRanges.setBounds(scanFactory.get(), segment.range()).setLimit(remainingRowCount);
    if (!lastKey.isEmpty() && segment.range().contains(lastKey)) {
      scan.withStartRow(lastKey.bytes(), false);
    }
    return splitsRows ? segment.source().scanPartialRows(scan) : segment.source().scan(scan);
  }

  /** Returns false if {@code cells} start a row beyond the limits of the pass. */
  private boolean countCells(Cell[] cells) {
    if (!CellUtil.matchingRows(cells[0], lastKey.bytes())) {
      if (remainingRowCount == 0 || remainingByteCount <= 0) {
        return false;
      }
      remainingRowCount--;
      lastKey = ImmutableBytes.of(CellUtil.cloneRow(cells[0]));
    }
    remainingByteCount -= RowIterator.getSerializedSize(cells);
    return true;
  }

  /** The number of rows that the pass's limit still allows. */
  int getRemainingRowCount() {
    return remainingRowCount;
  }

  boolean hasReadRows() {
    return !lastKey.isEmpty();
  }

  boolean isExhausted() {
    return segments.isEmpty();
  }

  void closeScan() {
    IOUtils.closeStream(rows);
    rows = null;
  }
}
