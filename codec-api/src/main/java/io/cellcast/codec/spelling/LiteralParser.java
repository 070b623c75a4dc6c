package io.cellcast.codec.spelling;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.cellcast.codec.BadCellException;
import java.math.BigDecimal;

/** Trims and parses boolean, integer and decimal literals in UTF-8. */
public final class LiteralParser {
  /** Parsing digits takes quadratic time, and no type needs nearly this many. */
  private static final int MAX_NUMBER_BYTES = 1000;

  /** Any 19 digits fit in 64 bits, so an overflow shows as a negative number. */
  private static final int LONG_DIGITS = 19;

  private LiteralParser() {}

  /**
   * Skips a byte-order mark and leading whitespace.
   *
   * @param bytes an array that contains the text
   * @param start the index of the first byte
   * @param end the index after the last byte
   * @return the index of the first other byte
   */
  public static int trimStart(byte[] bytes, int start, int end) {
    int index = start;
    if (end - index >= 3
        && bytes[index] == (byte) 0xEF
        && bytes[index + 1] == (byte) 0xBB
        && bytes[index + 2] == (byte) 0xBF) {
      index += 3;
    }
    while (index < end && isSpace(bytes[index])) {
      index++;
    }
    return index;
  }

  /**
   * Skips trailing whitespace.
   *
   * @param bytes an array that contains the text
   * @param start the index of the first byte
   * @param end the index after the last byte
   * @return the index after the last other byte
   */
  public static int trimEnd(byte[] bytes, int start, int end) {
    int index = end;
    while (index > start && isSpace(bytes[index - 1])) {
      index--;
    }
    return index;
  }

  private static boolean isSpace(byte character) {
    return character <= ' '
        && (character == ' ' || character == '\t' || character == '\r' || character == '\n');
  }

  /**
   * Parses a boolean in the forms that Spark's casts accept, in any letter case.
   *
   * @param bytes an array that contains the text
   * @param start the index of the first byte
   * @param end the index after the last byte
   * @return the value
   * @throws BadCellException for any other text
   */
  public static boolean parseBoolean(byte[] bytes, int start, int end) {
    if (isBooleanLiteral("true", "yes", '1', bytes, start, end)) {
      return true;
    }
    if (isBooleanLiteral("false", "no", '0', bytes, start, end)) {
      return false;
    }
    throw new BadCellException(
        TextAbbreviator.quote(bytes, start, end - start)
            + " is not true, false, t, f, yes, no, y, n, 1 or 0");
  }

  private static boolean isBooleanLiteral(
      String literal, String synonym, char digit, byte[] bytes, int start, int end) {
    if (end - start != 1) {
      return equalsIgnoreCase(literal, bytes, start, end)
          || equalsIgnoreCase(synonym, bytes, start, end);
    }
    int lowerCase = bytes[start] | 0x20;
    return bytes[start] == digit
        || lowerCase == literal.charAt(0)
        || lowerCase == synonym.charAt(0);
  }

  private static boolean equalsIgnoreCase(String literal, byte[] bytes, int start, int end) {
    boolean matches = end - start == literal.length();
    for (int i = 0; matches && i < literal.length(); i++) {
      matches = (bytes[start + i] | 0x20) == literal.charAt(i);
    }
    return matches;
  }

  /**
   * Parses a number with an optional sign, fraction and exponent.
   *
   * @param bytes an array that contains the text
   * @param start the index of the first byte
   * @param end the index after the last byte
   * @return the exact value
   * @throws BadCellException if the text is not a number
   */
  public static BigDecimal parseDecimal(byte[] bytes, int start, int end) {
    if (end - start > MAX_NUMBER_BYTES) {
      throw new BadCellException(
          "a number has at most %d characters, not %d".formatted(MAX_NUMBER_BYTES, end - start));
    }
    try {
      return new BigDecimal(new String(bytes, start, end - start, ISO_8859_1));
    } catch (NumberFormatException e) {
      throw new BadCellException(
          TextAbbreviator.quote(bytes, start, end - start) + " is not a number");
    }
  }

  /**
   * Parses an integer in any notation of {@link #parseDecimal}.
   *
   * @param bytes an array that contains the text
   * @param start the index of the first byte
   * @param end the index after the last byte
   * @return the value
   * @throws BadCellException if the text is not a 64-bit integer
   */
  public static long parseLong(byte[] bytes, int start, int end) {
    long value = tryParseDigits(bytes, start, end);
    try {
      return value >= 0 ? value : parseDecimal(bytes, start, end).longValueExact();
    } catch (ArithmeticException e) {
      throw new BadCellException(
          TextAbbreviator.quote(bytes, start, end - start) + " is not a 64-bit integer");
    }
  }

  /** Returns a negative number unless the text consists of digits whose value fits a long. */
  static long tryParseDigits(byte[] bytes, int start, int end) {
    if (start == end || end - start > LONG_DIGITS) {
      return -1;
    }
    long value = 0;
    for (int index = start; index < end; index++) {
      int digit = bytes[index] - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = value * 10 + digit;
    }
    return value;
  }
}
