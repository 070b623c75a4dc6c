package io.cellcast.encode;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyValueLayout;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.decode.ColumnIndex;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;

/** Serializes a row's cells as KeyValues in one buffer, into which codecs write their values. */
final class KeyValueWriter {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /**
   * The result of {@link ColumnIndex#encodeColumn}, padded so that it can be read in 8-byte words.
   */
  static final class EncodedColumn {
    final byte[] padded;
    final int length;

    EncodedColumn(ImmutableBytes column) {
      length = column.length();
      padded = column.resize(length + Long.BYTES).bytes();
    }
  }

  /** The row key as a KeyValue stores it, with its length prefix. */
  private final CellBuffer encodedRowKey = new CellBuffer();

  private final CellBuffer buffer = new CellBuffer();
  private final int maxCellBytes;
  private byte[] key = {};
  private long timestamp;
  private boolean hasValue;
  private int emptyValueEnd;

  /** {@code maxCellBytes} is HBase's cell size limit. Zero or less disables it. */
  KeyValueWriter(int maxCellBytes) {
    this.maxCellBytes = maxCellBytes > 0 ? maxCellBytes : Integer.MAX_VALUE;
  }

  void startRow(byte[] rowKey, long cellTimestamp) {
    key = rowKey;
    encodedRowKey.truncate(0);
    encodedRowKey.writeBigEndian(rowKey.length, KeyValue.ROW_LENGTH_SIZE);
    encodedRowKey.write(rowKey);
    encodedRowKey.extend(Long.BYTES);
    timestamp = cellTimestamp;
    hasValue = false;
    emptyValueEnd = -1;
    buffer.truncate(0);
  }

  void put(EncodedColumn column, BoundCodec.CheckedEncoder encoder, ValueSource value) {
    int start = beginCell(column, KeyValue.Type.Put);
    int valueStart = buffer.size();
    encoder.encode(value, buffer);
    KeyValueLayout.writeValueLength(buffer.array(), start, buffer.size() - valueStart);
    // The region server counts a 4-byte length prefix toward the limit.
    long bytes = (long) buffer.size() - start + Integer.BYTES;
    if (bytes > maxCellBytes) {
      throw new BadValueException(
          ("The cell has %d bytes, which exceeds the limit of %d. Shorten the value, or"
                  + " raise hbase.client.keyvalue.maxsize on the client and"
                  + " hbase.server.keyvalue.maxsize on the region servers.")
              .formatted(bytes, maxCellBytes));
    }
    hasValue = true;
    emptyValueEnd = buffer.size() == valueStart ? valueStart : -1;
  }

  void putEmpty(EncodedColumn column) {
    beginCell(column, KeyValue.Type.Put);
  }

  /**
   * Deletes all versions up to the row's timestamp. Deleting only one would expose the previous
   * version.
   */
  void deleteColumn(EncodedColumn column) {
    beginCell(column, KeyValue.Type.DeleteColumn);
  }

  private int beginCell(EncodedColumn column, KeyValue.Type type) {
    int rowLength = encodedRowKey.size() - Long.BYTES;
    int keyLength = rowLength + column.length + KeyValue.TIMESTAMP_TYPE_SIZE;
    int start = buffer.extend(KeyValue.ROW_OFFSET + keyLength);
    byte[] bytes = buffer.array();
    KeyValueLayout.writeKeyLength(bytes, start, keyLength);
    int offset = copyWords(encodedRowKey.array(), rowLength, bytes, start + KeyValue.ROW_OFFSET);
    offset = copyWords(column.padded, column.length, bytes, offset);
    KeyValueLayout.writeTimestampAndType(bytes, offset, timestamp, type.getCode());
    return start;
  }

  /**
   * Avoids the arraycopy call for short components. Any bytes written past {@code length} are
   * overwritten by the next components.
   */
  private static int copyWords(byte[] source, int length, byte[] target, int offset) {
    LONGS.set(target, offset, (long) LONGS.get(source, 0));
    if (length > 2 * Long.BYTES) {
      System.arraycopy(source, 0, target, offset, length);
    } else if (length > Long.BYTES) {
      LONGS.set(target, offset + Long.BYTES, (long) LONGS.get(source, Long.BYTES));
    }
    return offset + length;
  }

  /** Whether any of the row's cells so far has a value. */
  boolean hasValue() {
    return hasValue;
  }

  /** Whether the last cell is a put of no bytes. */
  boolean endsInEmptyValue() {
    return emptyValueEnd == buffer.size();
  }

  /**
   * Returns the row. Its cells must have been added in HBase's sort order, with no duplicate
   * column.
   */
  EncodedRow toRow() {
    return new EncodedRow(key, buffer.toByteArray());
  }

  /**
   * Sorts the cells and returns the row. A put takes precedence over a delete marker of the same
   * column.
   *
   * @throws BadValueException if a column has two different values
   */
  EncodedRow toSortedRow() {
    Map<Cell, Cell> cells = new TreeMap<>(EncodedRow.CELL_ORDER);
    toRow().cells().forEach(cell -> cells.merge(cell, cell, KeyValueWriter::mergeCells));
    buffer.truncate(0);
    for (Cell cell : cells.values()) {
      KeyValue keyValue = (KeyValue) cell;
      buffer.write(keyValue.getBuffer(), keyValue.getOffset(), keyValue.getLength());
    }
    return toRow();
  }

  private static Cell mergeCells(Cell first, Cell second) {
    if (CellUtil.isDelete(first)) {
      return second;
    }
    if (CellUtil.isDelete(second) || CellUtil.matchingValue(first, second)) {
      return first;
    }
    throw new BadValueException(
        ("Two fields or MAP entries have different values for column %s:%s. Write only one"
                + " of them.")
            .formatted(
                ImmutableBytes.of(CellUtil.cloneFamily(first)),
                ImmutableBytes.of(CellUtil.cloneQualifier(first))));
  }
}
