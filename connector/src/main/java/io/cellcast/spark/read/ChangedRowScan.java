package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.config.ScanBounds;
import io.cellcast.hbase.RowIterator;
import io.cellcast.mapping.TableMapping;
import io.cellcast.pushdown.Projection;
import io.cellcast.pushdown.ScanFactory;
import io.cellcast.pushdown.ServerFilter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.jspecify.annotations.Nullable;

/**
 * Reads the whole rows that have a cell at or after {@code minTimestamp}. A time range alone would
 * omit their older cells, so it only finds the keys, and a second read fetches those rows.
 *
 * @param keyScanFactory creates the scans that find the keys
 */
record ChangedRowScan(long minTimestamp, ScanFactory keyScanFactory) implements ScanStrategy {
  private static final int MIN_STEP_ROWS = 1024;
  private static final int MAX_KEY_COUNT = 65_536;
  private static final long MAX_KEY_BYTES = 16 << 20;
  private static final int MAX_SCAN_STEP_ROWS = 1 << 18;

  // Finding and fetching a row takes about as long as scanning this many.
  private static final int SCANNED_ROWS_PER_FETCH = 4;

  static ChangedRowScan create(TableMapping mapping, ScanBounds bounds, long minTimestamp) {
    long start = Math.min(Math.max(minTimestamp, bounds.minTimestamp()), bounds.maxTimestamp());
    return new ChangedRowScan(
        minTimestamp,
        new ScanFactory(
            new ScanBounds(bounds.startRow(), bounds.stopRow(), start, bounds.maxTimestamp(), 0),
            Projection.ofRowKeys(mapping),
            ServerFilter.NONE));
  }

  @Override
  public RowIterator open(HBaseInputPartition.Segment segment, ScanFactory scanFactory) {
    return new ChangedRowIterator(segment, scanFactory);
  }

  @Override
  public String describe() {
    return "rows changed since " + Instant.ofEpochMilli(minTimestamp);
  }

  private enum Step {
    FIND_KEYS,
    FETCH_ROWS,
    /** A plain scan, which measures the share of changed rows and continues while that is high. */
    SCAN_ROWS
  }

  private final class ChangedRowIterator extends SteppedRowIterator {
    private final ScanFactory scanFactory;
    private final List<Range<ImmutableBytes>> keys = new ArrayList<>();
    private HBaseInputPartition.Segment unread;
    private Step step = Step.SCAN_ROWS;
    private int keyLimit = MIN_STEP_ROWS;
    private int stepLimit;
    private int stepRowCount;
    private int changedRowCount;
    private long keyBytes;

    /** The key after which to continue; null if the last step reached the segment's end. */
    private @Nullable ImmutableBytes lastKey;

    ChangedRowIterator(HBaseInputPartition.Segment segment, ScanFactory scanFactory) {
      unread = segment;
      this.scanFactory = scanFactory;
    }

    @Override
    protected @Nullable RowIterator openNextStep() {
      if (step == Step.FIND_KEYS) {
        step = Step.FETCH_ROWS;
        return new SegmentRowIterator(unread.selectKeys(keys), scanFactory, ScanPlan.NO_LIMIT);
      }
      if (lastKey != null) {
        unread = unread.clipTo(List.of(Range.atLeast(lastKey.successor())), false);
      } else if (stepLimit > 0) {
        return null;
      }
      if (step == Step.FETCH_ROWS) {
        return openStep(Step.SCAN_ROWS, MIN_STEP_ROWS);
      }
      if (changedRowCount > stepRowCount / SCANNED_ROWS_PER_FETCH) {
        return openStep(Step.SCAN_ROWS, Math.min(MAX_SCAN_STEP_ROWS, 4 * stepLimit));
      }
      keyLimit = Math.min(MAX_KEY_COUNT, 4 * keyLimit);
      return openStep(Step.FIND_KEYS, keyLimit);
    }

    private RowIterator openStep(Step nextStep, int limit) {
      step = nextStep;
      stepLimit = limit;
      stepRowCount = 0;
      changedRowCount = 0;
      keyBytes = 0;
      keys.clear();
      lastKey = null;
      return new SegmentRowIterator(
          unread, step == Step.FIND_KEYS ? keyScanFactory : scanFactory, limit);
    }

    @Override
    protected boolean acceptRow(Cell[] row) {
      if (step == Step.FETCH_ROWS) {
        return true;
      }
      if (lastKey != null) {
        return false; // These keys exceed MAX_KEY_BYTES, and a later step finds them again.
      }
      if (step == Step.FIND_KEYS) {
        keys.add(KeyRanges.ofKey(ImmutableBytes.of(CellUtil.cloneRow(row[0]))));
        keyBytes += row[0].getRowLength();
      }
      if (++stepRowCount == stepLimit || keyBytes > MAX_KEY_BYTES) {
        lastKey = ImmutableBytes.of(CellUtil.cloneRow(row[0]));
      }
      if (step == Step.SCAN_ROWS && hasChangedCell(row)) {
        changedRowCount++;
        return true;
      }
      return false;
    }

    private boolean hasChangedCell(Cell[] row) {
      for (Cell cell : row) {
        if (cell.getTimestamp() >= minTimestamp) {
          return true;
        }
      }
      return false;
    }
  }
}
