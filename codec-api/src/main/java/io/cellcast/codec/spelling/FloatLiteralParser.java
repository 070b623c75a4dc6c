package io.cellcast.codec.spelling;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import java.util.Locale;

/** Parses non-finite FLOAT and DOUBLE literals, and detects overflow and underflow. */
public final class FloatLiteralParser {
  private static final int MAX_LITERAL_LENGTH = "-infinity".length();

  private FloatLiteralParser() {}

  /**
   * Excludes the literals that only Java accepts: {@code 7d}, {@code 0x1p3}, control characters.
   *
   * @param bytes an array that contains the text
   * @param offset the index of the first byte
   * @param length the number of bytes
   * @return false if the text must not be passed to a parser of Java's syntax
   */
  public static boolean isDecimalLiteral(byte[] bytes, int offset, int length) {
    if (length == 0 || bytes[offset] < '+') {
      return false;
    }
    byte last = bytes[offset + length - 1];
    return ((last >= '0' && last <= '9') || last == '.')
        && (length < 3 || ((bytes[offset + 1] | 0x20) != 'x' && (bytes[offset + 2] | 0x20) != 'x'));
  }

  /**
   * Parses NaN or an infinity, in the forms that Spark's casts accept.
   *
   * @param bytes an array that contains the text
   * @param offset the index of the first byte
   * @param length the number of bytes
   * @return the value
   * @throws BadCellException for any other text
   */
  public static double parseNonFinite(byte[] bytes, int offset, int length) {
    String literal =
        length > MAX_LITERAL_LENGTH ? "" : new String(bytes, offset, length, ISO_8859_1);
    return switch (literal.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default ->
          throw new BadCellException(
              TextAbbreviator.quote(bytes, offset, length) + " is not a number");
    };
  }

  /**
   * Rejects a literal that overflowed to infinity or underflowed to zero.
   *
   * @param parsed the parsed value
   * @param type FLOAT or DOUBLE, for the message
   * @param digits an array that contains the literal
   * @param offset the index of the first byte
   * @param length the number of bytes
   * @return {@code parsed}
   * @throws BadCellException if the literal is out of range
   */
  public static double requireInRange(
      double parsed, Type type, byte[] digits, int offset, int length) {
    if (Double.isInfinite(parsed) || (parsed == 0 && !isZeroLiteral(digits, offset, length))) {
      throw new BadCellException(
          type + " cannot hold " + TextAbbreviator.quote(digits, offset, length));
    }
    return parsed;
  }

  private static boolean isZeroLiteral(byte[] digits, int offset, int length) {
    for (int index = offset;
        index < offset + length && digits[index] != 'e' && digits[index] != 'E';
        index++) {
      if (digits[index] >= '1' && digits[index] <= '9') {
        return false;
      }
    }
    return true;
  }
}
