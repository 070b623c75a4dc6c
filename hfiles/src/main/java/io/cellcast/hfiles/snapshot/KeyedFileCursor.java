package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.jspecify.annotations.Nullable;

/** Reads one non-empty store file at ascending row keys. Reads no block before its first use. */
final class KeyedFileCursor {
  private final StoreFileCursor cursor;
  private boolean isPositioned;
  private byte @Nullable [] foundRow;
  private List<Cell> cells = List.of();

  KeyedFileCursor(HStoreFile file, Configuration conf) {
    cursor = new StoreFileCursor(file, conf);
  }

  /**
   * The first row key from {@code startRow} on; null if none is before {@code stopRow}.
   *
   * @param filter if not null, only a row with such a cell counts, and it is consumed
   */
  byte @Nullable [] findRow(byte[] startRow, byte[] stopRow, @Nullable Predicate<Cell> filter)
      throws IOException {
    if (foundRow != null && Arrays.compareUnsigned(foundRow, startRow) >= 0) {
      return foundRow;
    }
    foundRow = null;
    seek(startRow);
    while (foundRow == null
        && cursor.hasRow()
        && (stopRow.length == 0 || cursor.isHeadBefore(stopRow, true))) {
      Cell cell =
          filter == null
              ? cursor.peek()
              : Stream.of(cursor.readRow(0, Long.MAX_VALUE)).filter(filter).findAny().orElse(null);
      foundRow = cell == null ? null : CellUtil.cloneRow(cell);
    }
    return foundRow;
  }

  /** Consumes {@code row}. The inclusive timestamp bounds are those of {@link #isAllVisible}. */
  void readRow(byte[] row, long minTimestamp, long maxTimestamp) throws IOException {
    seek(row);
    cells =
        cursor.hasRow() && CellUtil.matchingRows(cursor.peek(), row)
            ? Arrays.asList(cursor.readRow(minTimestamp, maxTimestamp))
            : List.of();
  }

  /** The stored cells of the row read last, valid until the cursor moves. */
  List<Cell> getCells() {
    return cells;
  }

  /** Whether only another file could hide one of the non-empty {@link #getCells}. */
  boolean isAllVisible() {
    return cursor.hasOnlyPutsInRange() && !cursor.hasMultipleVersions();
  }

  private void seek(byte[] row) throws IOException {
    if (!isPositioned || (cursor.hasRow() && cursor.isHeadBefore(row, true))) {
      cursor.seek(row, true);
      isPositioned = true;
    }
  }
}
