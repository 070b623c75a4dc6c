package io.cellcast.codec.schema;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ValueSink;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Reads varints, little-endian numbers and slices from a cell without copying or allocating. It
 * validates every length against the remaining bytes.
 */
public final class WireReader {
  static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private final ValueBudget budget = new ValueBudget();
  private byte[] bytes = {};
  private int position;
  private int limit;

  /**
   * Sets the input to a cell, and resets the {@link ValueBudget}.
   *
   * @param cell an array that contains the cell
   * @param offset the index of the cell's first byte
   * @param length the cell's length in bytes
   * @return this reader
   */
  public WireReader open(byte[] cell, int offset, int length) {
    bytes = cell;
    position = offset;
    limit = offset + length;
    budget.open(length);
    return this;
  }

  /**
   * Enters one level of nesting.
   *
   * @param depth the current depth
   * @return {@code depth + 1}
   * @throws BadCellException if that exceeds {@link TypePath#MAX_DEPTH}
   */
  public static int incrementDepth(int depth) {
    if (depth >= TypePath.MAX_DEPTH) {
      throw new BadCellException(
          "the cell is nested more than " + TypePath.MAX_DEPTH + " levels deep");
    }
    return depth + 1;
  }

  /**
   * Adds a path element to an error.
   *
   * @param field the name of the field that failed to decode
   * @param exception the failure
   * @return an exception whose message starts with {@code field}
   */
  public static BadCellException prependFieldName(String field, BadCellException exception) {
    return new BadCellException(field + ": " + exception.getMessage());
  }

  /**
   * Returns the read position.
   *
   * @return the index in {@link #array} of the next byte
   */
  public int position() {
    return position;
  }

  /**
   * Restores the read position.
   *
   * @param savedPosition an earlier result of {@link #position}
   */
  public void rewind(int savedPosition) {
    position = savedPosition;
  }

  /**
   * Returns the length of the unread input.
   *
   * @return the number of bytes before the current limit
   */
  public int remaining() {
    return limit - position;
  }

  /**
   * Limits reading to a prefix of the remaining bytes.
   *
   * @param length the prefix's length
   * @return the previous limit, for {@link #popLimit}
   * @throws BadCellException if {@code length} is negative or exceeds {@link #remaining}
   */
  public int pushLimit(long length) {
    int previousLimit = limit;
    limit = position + checkLength(length);
    return previousLimit;
  }

  /**
   * Restores a limit.
   *
   * @param previousLimit the result of {@link #pushLimit}
   */
  public void popLimit(int previousLimit) {
    limit = previousLimit;
  }

  /**
   * Deducts items from the cell's {@link ValueBudget}.
   *
   * @param items the number of items
   * @param width the {@link ValueBudget#widthOf} one item
   * @throws BadCellException if the budget is exceeded
   */
  public void reserveValues(long items, int width) {
    budget.spend(items, width);
  }

  /**
   * Reads one byte.
   *
   * @return the byte
   * @throws BadCellException if the input is truncated
   */
  public byte readByte() {
    if (position >= limit) {
      throw createTruncatedException(1);
    }
    return bytes[position++];
  }

  /**
   * Reads an unsigned base-128 varint.
   *
   * @return its 64 bits
   * @throws BadCellException if it is truncated or exceeds 64 bits
   */
  public long readVarint() {
    byte first = readByte();
    return first >= 0 ? first : readVarintTail(first);
  }

  /** Reads the remaining bytes as one word, since a branch on the length is often mispredicted. */
  private long readVarintTail(byte first) {
    int index = position;
    if (limit - index <= Long.BYTES) {
      return readVarintTailBytewise(first);
    }
    long word = (long) LONGS.get(bytes, index);
    long terminatorBits = ~word & 0x8080808080808080L;
    int continuationCount = Long.numberOfTrailingZeros(terminatorBits) >>> 3;
    long tenth = bytes[index + Long.BYTES] & -(continuationCount >>> 3);
    position = index + 1 + continuationCount;
    return (first & 0x7F)
        | packSevenBitGroups(word & (terminatorBits ^ (terminatorBits - 1))) << 7
        | decodeTenthByte(tenth);
  }

  private long readVarintTailBytewise(byte first) {
    long value = first & 0x7F;
    for (int shift = 7; ; shift += 7) {
      byte next = readByte();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** Concatenates the low seven bits of each byte. */
  private static long packSevenBitGroups(long word) {
    long pairs = (word & 0x007F007F007F007FL) | (word & 0x7F007F007F007F00L) >>> 1;
    long quads = (pairs & 0x00003FFF00003FFFL) | (pairs & 0x3FFF00003FFF0000L) >>> 2;
    return (quads & 0x000000000FFFFFFFL) | (quads & 0x0FFFFFFF00000000L) >>> 4;
  }

  private static long decodeTenthByte(long tenthByte) {
    if (tenthByte >>> 1 != 0) {
      throw new BadCellException("a varint has more than 64 bits");
    }
    return tenthByte << 63;
  }

  /**
   * Reads a zigzag-encoded varint.
   *
   * @return the signed value
   * @throws BadCellException if it is truncated or exceeds 64 bits
   */
  public long readZigZag() {
    long encoded = readVarint();
    return (encoded >>> 1) ^ -(encoded & 1);
  }

  /**
   * Reads four little-endian bytes.
   *
   * @return the value
   * @throws BadCellException if the input is truncated
   */
  public int readFixed32() {
    return (int) INTS.get(bytes, skip(Integer.BYTES));
  }

  /**
   * Reads eight little-endian bytes.
   *
   * @return the value
   * @throws BadCellException if the input is truncated
   */
  public long readFixed64() {
    return (long) LONGS.get(bytes, skip(Long.BYTES));
  }

  /**
   * Copies bytes to a STRING or BINARY sink.
   *
   * @param length the number of bytes
   * @param out the sink
   * @throws BadCellException if {@code length} is negative or exceeds {@link #remaining}
   */
  public void copy(long length, ValueSink out) {
    out.putBytes(bytes, skip(length), (int) length);
  }

  /**
   * Skips bytes.
   *
   * @param length the number of bytes
   * @return the index in {@link #array} of the first skipped byte
   * @throws BadCellException if {@code length} is negative or exceeds {@link #remaining}
   */
  public int skip(long length) {
    int start = position;
    position = start + checkLength(length);
    return start;
  }

  /**
   * Returns the input.
   *
   * @return the array that was passed to {@link #open}
   */
  public byte[] array() {
    return bytes;
  }

  private int checkLength(long length) {
    if (length < 0 || length > limit - position) {
      throw createTruncatedException(length);
    }
    return (int) length;
  }

  private BadCellException createTruncatedException(long length) {
    return new BadCellException(
        "the cell is truncated or has another schema: expected a value of length %d, but %d bytes remain"
            .formatted(length, remaining()));
  }
}
