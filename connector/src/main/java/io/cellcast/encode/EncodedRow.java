package io.cellcast.encode;

import io.cellcast.bytes.CellView;
import io.cellcast.bytes.KeyValueLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.KeyValueUtil;

/**
 * A row key with its puts and delete markers, serialized as KeyValues in one array, in HBase's sort
 * order.
 */
public final class EncodedRow {
  /**
   * HBase's sort order within a row, except that a put and a delete marker with the same timestamp
   * are equal.
   */
  static final Comparator<Cell> CELL_ORDER =
      ((Comparator<Cell>) CellComparator.getInstance()::compareFamilies)
          .thenComparing(CellComparator.getInstance()::compareQualifiers)
          .thenComparing(CellComparator.getInstance()::compareTimestamps);

  private final byte[] key;
  private final byte[] serializedCells;

  public EncodedRow(byte[] key, byte[] serializedCells) {
    this.key = key;
    this.serializedCells = serializedCells;
  }

  /**
   * The delete of a whole row up to {@code timestamp}, serialized as a family delete marker with no
   * family.
   */
  static EncodedRow ofRowDelete(byte[] key, long timestamp) {
    return new EncodedRow(
        key, new KeyValue(key, timestamp, KeyValue.Type.DeleteFamily).getBuffer());
  }

  /** A row of {@code cells}, which are in HBase's order. */
  public static EncodedRow ofCells(byte[] key, List<Cell> cells) {
    byte[] bytes =
        new byte
            [cells.stream().mapToInt(cell -> KeyValueUtil.getSerializedSize(cell, false)).sum()];
    int offset = 0;
    for (Cell cell : cells) {
      offset = KeyValueUtil.appendToByteArray(cell, bytes, offset, false);
    }
    return new EncodedRow(key, bytes);
  }

  boolean isRowDelete() {
    int familyLengthOffset = KeyValue.ROW_KEY_OFFSET + key.length;
    return serializedCells.length > 0 && serializedCells[familyLengthOffset] == 0;
  }

  public byte[] key() {
    return key;
  }

  /** Empty if the row has no puts and no delete markers. */
  public byte[] serializedCells() {
    return serializedCells;
  }

  public List<Cell> cells() {
    List<Cell> cells = new ArrayList<>();
    for (int offset = 0; offset < serializedCells.length; ) {
      int length = (int) KeyValueLayout.readCellLength(serializedCells, offset);
      cells.add(new CellView().wrap(serializedCells, offset, length));
      offset += length;
    }
    return cells;
  }
}
