package io.cellcast.encode;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.jspecify.annotations.Nullable;

/**
 * Merges the rows that have the same row key, so that the last write of each cell wins. If they
 * were sent separately, a delete marker would mask a later put with the same millisecond timestamp.
 */
public final class MergedRow {
  /** The delete timestamp of a row that is not deleted. */
  public static final long NO_DELETE = -1;

  private final EncodedRow firstRow;
  private @Nullable Map<Cell, Cell> mergedCells;
  private long deleteTimestamp = NO_DELETE;
  private boolean isDeletedAtServerTime;

  public MergedRow(EncodedRow firstRow) {
    this.firstRow = firstRow;
    if (firstRow.isRowDelete()) {
      mergedCells = new TreeMap<>(EncodedRow.CELL_ORDER);
      add(firstRow);
    }
  }

  public byte[] key() {
    return firstRow.key();
  }

  /** Whether the first cell of {@code row} has the column and timestamp of this row's first. */
  public boolean startsWithSameCell(EncodedRow row) {
    return EncodedRow.CELL_ORDER.compare(firstRow.cells().get(0), row.cells().get(0)) == 0;
  }

  public void add(EncodedRow laterRow) {
    if (mergedCells == null) {
      mergedCells = new TreeMap<>(EncodedRow.CELL_ORDER);
      add(firstRow);
    }
    if (laterRow.isRowDelete()) {
      long timestamp = laterRow.cells().get(0).getTimestamp();
      mergedCells.keySet().removeIf(cell -> cell.getTimestamp() <= timestamp);
      if (timestamp == HConstants.LATEST_TIMESTAMP) {
        isDeletedAtServerTime = true;
      } else {
        deleteTimestamp = Math.max(deleteTimestamp, timestamp);
      }
      return;
    }
    for (Cell cell : laterRow.cells()) {
      mergedCells.remove(cell); // Otherwise the old map key retains its row's buffer.
      mergedCells.put(cell, cell);
    }
  }

  /** The cells in HBase's sort order. */
  public List<Cell> cells() {
    return mergedCells == null ? firstRow.cells() : new ArrayList<>(mergedCells.values());
  }

  /** Whether a row delete at the server's time must precede {@link #cells}. */
  public boolean isDeletedAtServerTime() {
    return isDeletedAtServerTime;
  }

  /** The greatest explicit timestamp of a row delete, or {@link #NO_DELETE}. */
  public long getDeleteTimestamp() {
    return deleteTimestamp;
  }

  /**
   * Returns the timestamp for the marker of a delete at {@code timestamp} that precedes {@link
   * #cells}. It is one less if a cell has that timestamp, since the marker would mask the cell.
   */
  public long getMarkerTimestamp(long timestamp) {
    return cells().stream().anyMatch(cell -> cell.getTimestamp() == timestamp)
        ? timestamp - 1
        : timestamp;
  }

  public boolean hasCells() {
    return mergedCells == null ? firstRow.serializedCells().length > 0 : !mergedCells.isEmpty();
  }
}
