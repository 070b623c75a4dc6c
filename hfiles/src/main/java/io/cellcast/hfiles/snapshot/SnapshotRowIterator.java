package io.cellcast.hfiles.snapshot;

import io.cellcast.hbase.RowIterator;
import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/** Iterates over a region's rows, up to a limit. Closing the iterator closes the region reader. */
final class SnapshotRowIterator implements RowIterator {
  private final SnapshotLocation location;
  private final SnapshotRegionReader reader;
  private final RowScanner scanner;
  private long remainingRowCount;

  SnapshotRowIterator(SnapshotLocation location, SnapshotRegionReader reader, int limit)
      throws IOException {
    this.location = location;
    this.reader = reader;
    scanner = reader.createScanner();
    remainingRowCount = limit > 0 ? limit : Long.MAX_VALUE;
  }

  @Override
  public Cell @Nullable [] next() throws IOException {
    try {
      while (remainingRowCount > 0) {
        Cell[] row = scanner.next();
        if (row == null) {
          remainingRowCount = 0;
        } else if (row.length > 0) {
          remainingRowCount--;
          return row;
        }
      }
      return null;
    } catch (IOException | RuntimeException e) {
      throw location.createReadException(e);
    }
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
