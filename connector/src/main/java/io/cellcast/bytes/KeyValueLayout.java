package io.cellcast.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Reads and writes cells directly in their serialized KeyValue form. Each Cell getter recomputes
 * offsets, which would take a third of a snapshot scan's time.
 *
 * <p>The form is: key length (4 bytes), value length (4), row key length (2), row key, family
 * length (1), family, qualifier, timestamp (8), type (1), value, and optionally tags. A "column" is
 * the family length, the family and the qualifier. {@code start} is the cell's offset in {@code
 * bytes}.
 */
public final class KeyValueLayout {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final byte PUT_TYPE = KeyValue.Type.Put.getCode();

  /** Results of {@link #matchKeys} for two cells of one column family. */
  public static final int DIFFERENT_ROW = 0;

  public static final int SAME_ROW = 1;
  public static final int SAME_COLUMN = 2;

  private KeyValueLayout() {}

  /** The cell's length without tags, according to its key length and value length. */
  public static long readCellLength(byte[] bytes, int start) {
    long lengths = readLengths(bytes, start);
    return KeyValue.ROW_OFFSET + (lengths >>> Integer.SIZE) + (lengths & 0xFFFFFFFFL);
  }

  public static int readValueOffset(byte[] bytes, int start) {
    return start + KeyValue.ROW_OFFSET + (int) INTS.get(bytes, start);
  }

  public static int readValueLength(byte[] bytes, int start) {
    return (int) INTS.get(bytes, start + Integer.BYTES);
  }

  /** The length of the tags that follow a value ending at {@code valueEnd}. */
  public static int readTagsLength(byte[] bytes, int valueEnd) {
    return Short.toUnsignedInt(Bytes.toShort(bytes, valueEnd));
  }

  public static int getColumnOffset(int start, int rowLength) {
    return start + KeyValue.ROW_KEY_OFFSET + rowLength;
  }

  public static int getColumnLength(int columnOffset, int valueOffset) {
    return valueOffset - KeyValue.TIMESTAMP_TYPE_SIZE - columnOffset;
  }

  public static ImmutableBytes encodeColumn(ImmutableBytes family, ImmutableBytes qualifier) {
    return ImmutableBytes.of(new byte[] {(byte) family.length()}).concat(family).concat(qualifier);
  }

  /** Writes {@code keyLength}, and a value length of 0. */
  public static void writeKeyLength(byte[] bytes, int start, int keyLength) {
    writeLengths(bytes, start, keyLength, 0);
  }

  public static void writeLengths(byte[] bytes, int start, int keyLength, int valueLength) {
    LONGS.set(bytes, start, (long) keyLength << Integer.SIZE | valueLength);
  }

  public static void writeValueLength(byte[] bytes, int start, int valueLength) {
    INTS.set(bytes, start + Integer.BYTES, valueLength);
  }

  public static void writeTimestampAndType(
      byte[] bytes, int columnEnd, long timestamp, byte typeCode) {
    LONGS.set(bytes, columnEnd, timestamp);
    bytes[columnEnd + Long.BYTES] = typeCode;
  }

  /** Returns the key length in the high 32 bits and the value length in the low 32 bits. */
  private static long readLengths(byte[] bytes, int start) {
    return (long) LONGS.get(bytes, start);
  }

  /**
   * Returns whether the cell whose value is at {@code valueOffset} is a put with a timestamp within
   * the inclusive bounds.
   */
  public static boolean isPutInRange(
      byte[] bytes, int valueOffset, long minTimestamp, long maxTimestamp) {
    long timestamp = (long) LONGS.get(bytes, valueOffset - KeyValue.TIMESTAMP_TYPE_SIZE);
    return bytes[valueOffset - 1] == PUT_TYPE
        && timestamp >= minTimestamp
        && timestamp <= maxTimestamp;
  }

  /** Compares the row keys and qualifiers of two cells, given the first one's row key length. */
  public static int matchKeys(KeyValue left, KeyValue right, int rowLength) {
    return matchKeys(
        left.getBuffer(),
        left.getOffset(),
        readValueOffset(left.getBuffer(), left.getOffset()),
        right.getBuffer(),
        right.getOffset(),
        readValueOffset(right.getBuffer(), right.getOffset()),
        rowLength);
  }

  /** The same for a caller that has read the offsets, which the JIT compiler would read again. */
  public static int matchKeys(
      byte[] left,
      int leftStart,
      int leftValueOffset,
      byte[] right,
      int rightStart,
      int rightValueOffset,
      int rowLength) {
    int leftEnd = leftValueOffset - leftStart - KeyValue.TIMESTAMP_TYPE_SIZE;
    int rightEnd = rightValueOffset - rightStart - KeyValue.TIMESTAMP_TYPE_SIZE;
    int end = Math.min(leftEnd, rightEnd);
    int position = KeyValue.ROW_OFFSET;
    // An 8-byte read may extend into the timestamp that follows the qualifier.
    long difference;
    do {
      difference =
          (long) LONGS.get(left, leftStart + position)
              ^ (long) LONGS.get(right, rightStart + position);
      position += Long.BYTES;
    } while (difference == 0 && position < end);
    position += (Long.numberOfLeadingZeros(difference) >>> 3) - Long.BYTES;
    if (position < KeyValue.ROW_KEY_OFFSET + rowLength) {
      return DIFFERENT_ROW;
    }
    return position >= end && leftEnd == rightEnd ? SAME_COLUMN : SAME_ROW;
  }
}
