package io.cellcast.hbase;

import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Detects HBASE-29254. Before HBase 2.5.12 and 2.6.3, a flush can move one family's scanner to its
 * next row during a read. That row's cells then arrive early, in the current row's Result or in a
 * Result of their own.
 */
final class ResponseValidator {
  private ResponseValidator() {}

  /**
   * Requires one row in each Result, in strict scan order from {@code previous} to the stop row.
   * The parts of one row must be in cell order.
   */
  static void checkScanResponse(Result[] response, @Nullable Cell previous, Scan scan)
      throws UnreliableResponseException {
    CellComparator comparator = CellComparator.getInstance();
    for (Result result : response) {
      Cell[] cells = result.rawCells();
      checkSingleRow(cells);
      if (previous != null) {
        int order = comparator.compareRows(previous, cells[0]);
        if (order == 0
            ? !scan.getAllowPartialResults() || comparator.compare(previous, cells[0]) >= 0
            : scan.isReversed() == (order < 0)) {
          throw createException(cells[0]);
        }
      }
      previous = cells[cells.length - 1];
    }
    byte[] stopRow = scan.getStopRow();
    if (previous != null && stopRow.length > 0) {
      int order = comparator.compareRows(previous, stopRow, 0, stopRow.length);
      if (order == 0 ? !scan.includeStopRow() : scan.isReversed() ? order < 0 : order > 0) {
        throw createException(previous);
      }
    }
  }

  /** Requires that {@code cells}, at least one, all have the row key {@code key}. */
  static void checkGetResult(Cell[] cells, byte[] key) throws UnreliableResponseException {
    if (!CellUtil.matchingRows(cells[0], key)) {
      throw createException(cells[0]);
    }
    checkSingleRow(cells);
  }

  private static void checkSingleRow(Cell[] cells) throws UnreliableResponseException {
    int lastIndex = cells.length - 1;
    // The cells of one family are in row order, so its first and last cells suffice.
    int startIndex =
        lastIndex > 1 && CellUtil.matchingFamily(cells[0], cells[lastIndex]) ? lastIndex : 1;
    for (int index = startIndex; index <= lastIndex; index++) {
      if (!CellUtil.matchingRows(cells[0], cells[index])) {
        throw createException(cells[index]);
      }
    }
  }

  private static UnreliableResponseException createException(Cell cell) {
    return new UnreliableResponseException(
        "The region server returned cells out of row order at row key '%s'"
            .formatted(Bytes.toStringBinary(CellUtil.cloneRow(cell))));
  }
}
