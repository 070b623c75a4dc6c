package io.cellcast.decode;

import io.cellcast.bytes.ImmutableBytes;
import org.apache.hadoop.hbase.Cell;

/** The empty cell that keeps a row in the table when all its fields are NULL. */
public final class RowMarker {
  /**
   * Not the empty qualifier: a cell there sorts before an older family delete marker, which HBase's
   * scanners and compactions can then skip, restoring the deleted cells.
   */
  public static final ImmutableBytes QUALIFIER = ImmutableBytes.of("_cellcast");

  private RowMarker() {}

  /** Whether this is a marker, or one in the empty qualifier as version 0.1.0 stored it. */
  public static boolean isMarker(Cell cell) {
    if (cell.getValueLength() != 0) {
      return false;
    }
    int length = cell.getQualifierLength();
    int offset = cell.getQualifierOffset();
    return length == 0
        || (length == QUALIFIER.length()
            && QUALIFIER.matchesAt(cell.getQualifierArray(), offset, offset + length));
  }
}
