package io.cellcast.codec.schema;

import io.cellcast.codec.CellBuffer;

/** Writes the encodings that {@link WireReader} reads. */
public final class WireWriter {
  private static final int MAX_VARINT_SIZE = 10;

  private WireWriter() {}

  /**
   * Appends an unsigned base-128 varint.
   *
   * @param value the value
   * @param out the buffer
   */
  public static void writeVarint(long value, CellBuffer out) {
    if (value >>> 7 == 0) {
      out.write((int) value);
      return;
    }
    // Eight bytes at once, since a loop's end would often be mispredicted.
    int size = getVarintSize(value);
    int offset = out.extend(MAX_VARINT_SIZE);
    byte[] bytes = out.array();
    long continuations = 0x8080808080808080L >>> (Byte.SIZE * Math.max(0, Long.BYTES + 1 - size));
    WireReader.LONGS.set(bytes, offset, unpackSevenBitGroups(value) | continuations);
    bytes[offset + Long.BYTES] = (byte) (value >>> 56);
    bytes[offset + Long.BYTES + 1] = 1;
    out.truncate(offset + size);
  }

  /** Distributes the low 56 bits over eight bytes, seven bits to each. */
  private static long unpackSevenBitGroups(long value) {
    long quads = (value & 0x000000000FFFFFFFL) | (value & 0x00FFFFFFF0000000L) << 4;
    long pairs = (quads & 0x00003FFF00003FFFL) | (quads & 0x0FFFC0000FFFC000L) << 2;
    return (pairs & 0x007F007F007F007FL) | (pairs & 0x3F803F803F803F80L) << 1;
  }

  /**
   * Appends a zigzag-encoded varint.
   *
   * @param value the signed value
   * @param out the buffer
   */
  public static void writeZigZag(long value, CellBuffer out) {
    writeVarint((value << 1) ^ (value >> 63), out);
  }

  /**
   * Appends four little-endian bytes.
   *
   * @param value the value
   * @param out the buffer
   */
  public static void writeFixed32(int value, CellBuffer out) {
    int offset = out.extend(Integer.BYTES);
    WireReader.INTS.set(out.array(), offset, value);
  }

  /**
   * Appends eight little-endian bytes.
   *
   * @param value the value
   * @param out the buffer
   */
  public static void writeFixed64(long value, CellBuffer out) {
    int offset = out.extend(Long.BYTES);
    WireReader.LONGS.set(out.array(), offset, value);
  }

  /**
   * Reserves a length prefix for the bytes that follow.
   *
   * @param out the buffer
   * @return the prefix's offset, for {@link #endLength} or {@link #endZigZagLength}
   */
  public static int beginLength(CellBuffer out) {
    return out.extend(1);
  }

  /**
   * Sets a prefix to the number of bytes written after it, as a varint.
   *
   * @param offset the result of {@link #beginLength}
   * @param out the buffer
   */
  public static void endLength(int offset, CellBuffer out) {
    putLength(out.size() - offset - 1, offset, out);
  }

  /**
   * Sets a prefix to the number of bytes written after it, as a zigzag-encoded varint.
   *
   * @param offset the result of {@link #beginLength}
   * @param out the buffer
   */
  public static void endZigZagLength(int offset, CellBuffer out) {
    putLength((out.size() - offset - 1L) << 1, offset, out);
  }

  private static void putLength(long varint, int offset, CellBuffer out) {
    if (varint >>> 7 == 0) {
      out.array()[offset] = (byte) varint;
      return;
    }
    int length = out.size() - offset - 1;
    int size = getVarintSize(varint);
    out.extend(size - 1);
    System.arraycopy(out.array(), offset + 1, out.array(), offset + size, length);
    putVarint(varint, out.array(), offset);
  }

  private static int getVarintSize(long value) {
    return (Long.SIZE + 6 - Long.numberOfLeadingZeros(value | 1)) / 7;
  }

  private static void putVarint(long value, byte[] bytes, int start) {
    int offset = start;
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      bytes[offset++] = (byte) (rest | 0x80);
    }
    bytes[offset] = (byte) rest;
  }
}
