package io.cellcast.codec.text;

import io.cellcast.codec.CellBuffer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Parses and formats eight decimal digits at a time, as the bytes of one long (SWAR). */
final class SwarDigitConverter {
  static final int GROUP_SIZE = 8;
  static final long GROUP_BASE = 100_000_000;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = 0x3030303030303030L;

  private SwarDigitConverter() {}

  /** Parses the eight bytes at {@code offset}, or returns -1 unless all are digits. */
  static long readGroup(byte[] bytes, int offset) {
    long word = (long) WORDS.get(bytes, offset);
    long digits = word - ZEROS;
    // A byte below '0' borrows, and one above '9' carries, into its top bit.
    if (((digits | (word + 0x4646464646464646L)) & 0x8080808080808080L) != 0) {
      return -1;
    }
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  static void write(long number, CellBuffer out) {
    if (number < 0) {
      out.write('-');
    }
    // Split before taking the absolute value, which overflows for Long.MIN_VALUE.
    writeGroups(Math.abs(number / GROUP_BASE), Math.abs(number % GROUP_BASE), out);
  }

  private static void writeGroups(long high, long low, CellBuffer out) {
    long digits = unpackDigits(low);
    if (high == 0) {
      int zeros = Math.min(Long.numberOfTrailingZeros(digits) / Byte.SIZE, GROUP_SIZE - 1);
      append(digits >>> (Byte.SIZE * zeros), GROUP_SIZE - zeros, out);
    } else {
      writeGroups(high / GROUP_BASE, high % GROUP_BASE, out);
      append(digits, GROUP_SIZE, out);
    }
  }

  /** Writes a group as fractional digits: at least one, without trailing zeros. */
  static void writeFraction(long group, CellBuffer out) {
    long digits = unpackDigits(group);
    append(digits, Math.max(GROUP_SIZE - Long.numberOfLeadingZeros(digits) / Byte.SIZE, 1), out);
  }

  /** Returns a group's digits, one per byte, in little-endian order. */
  private static long unpackDigits(long group) {
    long fours = (group / 10_000) | ((group % 10_000) << 32);
    // These multiplications and shifts divide each lane by 100, and then by 10.
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
    long pairs = hundreds | ((fours - hundreds * 100) << 16);
    long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
    return tens | ((pairs - tens * 10) << 8);
  }

  private static void append(long digits, int count, CellBuffer out) {
    int index = out.extend(GROUP_SIZE);
    WORDS.set(out.array(), index, digits + ZEROS);
    out.truncate(index + count);
  }
}
