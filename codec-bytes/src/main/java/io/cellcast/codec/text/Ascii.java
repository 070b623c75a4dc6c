package io.cellcast.codec.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;

/** Reads and writes ASCII literals without copying. */
final class Ascii {
  private static final String NUMBER_CHARACTERS = "0123456789+-.eE \t\r\n";

  private Ascii() {}

  /** Whether numbers have the same bytes in the charset as in ASCII. */
  static boolean isSubsetOf(Charset charset) {
    return charset.canEncode()
        && Arrays.equals(NUMBER_CHARACTERS.getBytes(charset), NUMBER_CHARACTERS.getBytes(US_ASCII));
  }

  static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }

  static void write(String text, CellBuffer out) {
    int index = out.extend(text.length());
    byte[] bytes = out.array();
    for (int i = 0; i < text.length(); i++) {
      bytes[index + i] = (byte) text.charAt(i);
    }
  }

  /** Pads the number at {@code start} to {@code width} bytes, with zeros after its sign. */
  static void padNumber(CellBuffer out, int start, int width) {
    int length = out.size() - start;
    if (length > width) {
      throw new BadValueException(
          "%s is longer than the %d bytes that rowkey declares"
              .formatted(new String(out.array(), start, length, US_ASCII), width));
    }
    int zeros = width - length;
    out.extend(zeros);
    byte[] bytes = out.array();
    int first = bytes[start] == '-' ? start + 1 : start;
    System.arraycopy(bytes, first, bytes, first + zeros, start + length - first);
    Arrays.fill(bytes, first, first + zeros, (byte) '0');
  }
}
