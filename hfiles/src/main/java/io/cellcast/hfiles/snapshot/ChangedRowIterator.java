package io.cellcast.hfiles.snapshot;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.storage.ChangeIterator;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.jspecify.annotations.Nullable;

/** Merges the candidate rows of a region's stores, and returns those that changed. */
final class ChangedRowIterator implements ChangeIterator {
  private final List<StoreDiff> stores;
  private final Iterator<Range<ImmutableBytes>> ranges;
  private final Predicate<Cell> isCompared;
  private final Closeable resources;
  private final Function<Exception, IOException> exceptionTranslator;
  private final @Nullable TaskContext task = TaskContext.get();

  /** Where the search for the next candidate starts; null between ranges. */
  private byte @Nullable [] position;

  private byte[] stopRow = HConstants.EMPTY_END_ROW;
  private ChangeType changeType = ChangeType.INSERT;

  /** {@code stores} are in the order of their column families. */
  ChangedRowIterator(
      List<StoreDiff> stores,
      List<Range<ImmutableBytes>> ranges,
      Predicate<Cell> isCompared,
      Closeable resources,
      Function<Exception, IOException> exceptionTranslator) {
    this.stores = stores;
    this.ranges = ranges.iterator();
    this.isCompared = isCompared;
    this.resources = resources;
    this.exceptionTranslator = exceptionTranslator;
  }

  @Override
  public Cell @Nullable [] next() throws IOException {
    try {
      for (byte[] candidate; (candidate = findCandidate()) != null; ) {
        // After a compaction, a whole region can pass without a change.
        if (task != null) {
          task.killTaskIfInterrupted();
        }
        Cell[] row = compareRow(candidate);
        if (row != null) {
          return row;
        }
      }
      return null;
    } catch (TaskKilledException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw exceptionTranslator.apply(e);
    }
  }

  private byte @Nullable [] findCandidate() throws IOException {
    while (position != null || ranges.hasNext()) {
      if (position == null) {
        Range<ImmutableBytes> range = ranges.next();
        position = range.lowerEndpoint().bytes();
        stopRow = KeyRanges.getStopKey(range).bytes();
      }
      byte[] first = null;
      for (StoreDiff store : stores) {
        first = StoreDiff.getLowerKey(first, store.findCandidate(position, stopRow));
      }
      position = first == null ? null : ImmutableBytes.of(first).successor().bytes();
      if (first != null) {
        return first;
      }
    }
    return null;
  }

  private Cell @Nullable [] compareRow(byte[] key) throws IOException {
    boolean existed = false;
    boolean exists = false;
    boolean hasChangedCell = false;
    for (StoreDiff store : stores) {
      store.readRow(key);
      existed |= store.earlier.hasCells();
      exists |= store.later.hasCells();
      hasChangedCell = hasChangedCell || store.hasChangedCell(isCompared);
    }
    if (existed == exists && !hasChangedCell) {
      return null;
    }
    changeType = !existed ? ChangeType.INSERT : exists ? ChangeType.UPDATE : ChangeType.DELETE;
    List<Cell> row = new ArrayList<>();
    for (StoreDiff store : stores) {
      (exists ? store.later : store.earlier).appendCells(row);
    }
    return row.toArray(Cell[]::new);
  }

  @Override
  public ChangeType getChangeType() {
    return changeType;
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}
