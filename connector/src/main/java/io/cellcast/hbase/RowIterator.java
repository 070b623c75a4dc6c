package io.cellcast.hbase;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over rows in key order, from a scan, gets or a snapshot's files. Rows are complete,
 * unless the iterator's source says otherwise.
 */
public interface RowIterator extends Closeable {
  /**
   * The next row's cells in HBase's order, or null after the last row. A row has at least one cell.
   * The array and its cells stay valid until the next call.
   */
  Cell @Nullable [] next() throws IOException;

  /** The number of RPCs sent to region servers so far. */
  default long getRpcCount() {
    return 0;
  }

  /** The total serialized size of {@code cells}, in bytes. */
  static long getSerializedSize(Cell[] cells) {
    long byteCount = 0;
    for (Cell cell : cells) {
      byteCount += cell.getSerializedSize();
    }
    return byteCount;
  }
}
