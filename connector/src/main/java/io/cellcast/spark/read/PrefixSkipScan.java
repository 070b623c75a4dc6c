package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadCellException;
import io.cellcast.decode.RowKeySplitter;
import io.cellcast.hbase.RowIterator;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.pushdown.OrderedKeyRanges;
import io.cellcast.pushdown.ScanFactory;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.jspecify.annotations.Nullable;

/**
 * Reads at least one row of each row key prefix, by seeking from one prefix to the next.
 *
 * @param partCount the number of key parts in a prefix
 * @param extremeRanges ranges of the key suffix whose first rows have a prefix's minimum or maximum
 */
record PrefixSkipScan(RowKeyLayout layout, int partCount, List<OrderedKeyRanges> extremeRanges)
    implements ScanStrategy {
  // A seek is a round trip, in which a scan reads about this many keys.
  private static final int ROWS_PER_SEEK = 2048;

  // How many rows a seek skips is unknown, so a scan measures the prefixes after this many seeks.
  private static final int SEEKS_PER_MEASUREMENT = 16;
  private static final int MAX_STEP_ROWS = 1 << 20;

  @Override
  public RowIterator open(HBaseInputPartition.Segment segment, ScanFactory scanFactory) {
    return new PrefixSkipIterator(segment, scanFactory);
  }

  @Override
  public String describe() {
    return layout.parts().stream()
        .limit(partCount)
        .map(part -> part.field().name())
        .collect(Collectors.joining(", ", "seeks by (", ")"));
  }

  @Override
  public boolean skipsRange(Range<ImmutableBytes> keyRange) {
    ImmutableBytes start = keyRange.lowerEndpoint();
    ImmutableBytes prefix =
        findPrefix(new RowKeySplitter(layout), start.bytes(), 0, start.length());
    return prefix != null
        && keyRange.hasUpperBound()
        && keyRange.upperEndpoint().startsWith(prefix);
  }

  /** Returns null if the key ends early or is malformed, which the decoder reports. */
  private @Nullable ImmutableBytes findPrefix(
      RowKeySplitter splitter, byte[] key, int offset, int length) {
    try {
      splitter.split(key, offset, length);
    } catch (BadCellException e) {
      return null;
    }
    int end = splitter.getPartOffset(partCount);
    // A key that ends here can lack its separator, and so be the start of other values.
    return end == offset + length ? null : ImmutableBytes.of(Arrays.copyOfRange(key, offset, end));
  }

  private final class PrefixSkipIterator extends SteppedRowIterator {
    private final ScanFactory scanFactory;
    private final RowKeySplitter splitter = new RowKeySplitter(layout);
    private final int minLongRunLength = ROWS_PER_SEEK * (1 + extremeRanges.size());
    private final Deque<HBaseInputPartition.Segment> extremeReads = new ArrayDeque<>();
    private HBaseInputPartition.Segment unread;
    private boolean isReadingExtreme;
    private int remainingSeekCount = SEEKS_PER_MEASUREMENT;
    private int stepLimit;
    private int stepRowCount;
    private int runLength;

    /** The prefix of the last row; null if its key ends early or is malformed. */
    private @Nullable ImmutableBytes prefix;

    private @Nullable ImmutableBytes lastKey;

    PrefixSkipIterator(HBaseInputPartition.Segment segment, ScanFactory scanFactory) {
      unread = segment;
      this.scanFactory = scanFactory;
    }

    @Override
    protected @Nullable RowIterator openNextStep() {
      if (lastKey != null) {
        skipPrefix(lastKey);
        lastKey = null;
      }
      isReadingExtreme = !extremeReads.isEmpty();
      if (isReadingExtreme) {
        return new SegmentRowIterator(extremeReads.remove(), scanFactory, 1);
      }
      if (stepRowCount < stepLimit) {
        return null;
      }
      if (runLength >= minLongRunLength) {
        remainingSeekCount = SEEKS_PER_MEASUREMENT;
      }
      if (remainingSeekCount > 0) {
        remainingSeekCount--;
        stepLimit = 1;
      } else {
        stepLimit = Math.min(MAX_STEP_ROWS, Math.max(minLongRunLength, 4 * stepLimit));
      }
      stepRowCount = 0;
      return new SegmentRowIterator(unread, scanFactory, stepLimit);
    }

    private void skipPrefix(ImmutableBytes key) {
      unread = unread.clipTo(List.of(Range.atLeast(key.successor())), false);
      ImmutableBytes skipped = prefix;
      if (skipped == null) {
        return;
      }
      for (OrderedKeyRanges extreme : extremeRanges) {
        extremeReads.add(unread.clipTo(extreme.listRangesUnder(skipped), extreme.reversed()));
      }
      unread =
          unread.clipTo(skipped.prefixSuccessor().map(Range::atLeast).stream().toList(), false);
    }

    @Override
    protected boolean acceptRow(Cell[] row) {
      if (isReadingExtreme) {
        return true;
      }
      Cell cell = row[0];
      int offset = cell.getRowOffset();
      if (prefix == null
          || !prefix.matchesAt(cell.getRowArray(), offset, offset + cell.getRowLength())) {
        prefix = findPrefix(splitter, cell.getRowArray(), offset, cell.getRowLength());
        runLength = 0;
      }
      runLength++;
      if (++stepRowCount == stepLimit) {
        lastKey = ImmutableBytes.of(CellUtil.cloneRow(cell));
      }
      return true;
    }
  }
}
