package io.cellcast.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.CellBuffer;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.util.Bytes;

/** Parses and formats bytes as UTF-8 text with the HBase shell's {@code \xNN} escapes. */
public final class ByteEscaper {
  private static final int MAX_QUOTED_BYTES = 64;
  private static final Pattern ESCAPE = Pattern.compile("\\\\[xX](\\p{XDigit}{2})?");
  // SQL drops the backslash of an escape; Python turns the escape into a character.
  private static final Pattern PROCESSED_ESCAPES =
      Pattern.compile("^x00$|^(?:x\\p{XDigit}{2}){2,}+$|[\\x{80}-\\x{9F}]");

  private static final Pattern CONTROL_CHARACTER = Pattern.compile("[\\p{Cntrl}&&[^\\t\\r\\n]]");
  // Next to other processed escapes, each of these denotes one byte, but has two in UTF-8.
  private static final Pattern LATIN_1_CHARACTER = Pattern.compile("[\\xA0-\\xFF]");

  private static final Pattern INVISIBLE_CHARACTER = Pattern.compile("[\\p{Cf}\\p{Z}&&[^ ]]");
  private static final HexFormat HEX_ESCAPES = HexFormat.of().withPrefix("\\x").withUpperCase();

  private ByteEscaper() {}

  /**
   * Removes surrounding whitespace, unless {@code text} contains other control characters. Python
   * has then turned escapes into bytes, and a final 0A or 20 is one of them.
   */
  public static String strip(String text) {
    return CONTROL_CHARACTER.matcher(text).find() ? text : text.strip();
  }

  /** Parses a whole key, whose first byte may be a salt. */
  public static ImmutableBytes parseKey(String text) {
    String key = strip(text);
    if (!text.isEmpty()
        && Character.isISOControl(text.charAt(0))
        && !key.startsWith(text.substring(0, 1))) {
      throw new IllegalArgumentException(
          "Row key starts with a tab or line break. Remove it or, if it is a byte of the key, escape it in a raw string, such as r'\\x%02X'."
              .formatted((int) text.charAt(0)));
    }
    return parse(key);
  }

  /** Parses an option's value, rejecting one whose escapes a string literal already processed. */
  public static ImmutableBytes parse(String text) {
    if (PROCESSED_ESCAPES.matcher(text).find()
        || (CONTROL_CHARACTER.matcher(text).find() && LATIN_1_CHARACTER.matcher(text).find())) {
      throw new IllegalArgumentException(
          ("Value '%s' appears to contain \\xNN escapes that the SQL or Python parser already"
                  + " processed. Use a raw"
                  + " string, such as r'\\x80'. For literal text, escape its first byte.")
              .formatted(text));
    }
    return unescape(text);
  }

  public static ImmutableBytes unescape(String text) {
    CellBuffer bytes = new CellBuffer();
    Matcher escape = ESCAPE.matcher(text);
    int position = 0;
    while (escape.find()) {
      if (escape.group(1) == null) {
        throw new IllegalArgumentException(
            "Invalid escape in '%s': \\x requires two hex digits. A literal backslash is \\x5C."
                .formatted(text));
      }
      bytes.write(text.substring(position, escape.start()).getBytes(UTF_8));
      bytes.write(Integer.parseInt(escape.group(1), 16));
      position = escape.end();
    }
    bytes.write(text.substring(position).getBytes(UTF_8));
    return ImmutableBytes.of(bytes.toByteArray());
  }

  /** The inverse of {@link #unescape}, which leaves printable text of any script as it is. */
  public static String escape(byte[] bytes, int offset, int length) {
    String text = new String(bytes, offset, length, UTF_8);
    boolean isPrintable =
        text.chars().noneMatch(c -> c == 0xFFFD || Character.isISOControl(c))
            && !ESCAPE.matcher(text).find();
    return isPrintable ? text : Bytes.toStringBinary(bytes, offset, length);
  }

  /** The first bytes of a key or cell, for a message. */
  public static String quote(byte[] bytes, int offset, int length) {
    return "'"
        + escape(bytes, offset, Math.min(length, MAX_QUOTED_BYTES))
        + (length > MAX_QUOTED_BYTES ? "...'" : "'");
  }

  public static String quote(ImmutableBytes bytes) {
    return quote(bytes.bytes(), 0, bytes.length());
  }

  /**
   * The inverse of {@link #parse}, for a value inside an option.
   *
   * @param reservedCharacters ASCII characters that the option's syntax would interpret
   */
  public static String toOptionValue(ImmutableBytes bytes, String reservedCharacters) {
    String text = escape(bytes.bytes(), 0, bytes.length());
    StringBuilder value = new StringBuilder();
    for (int codePoint : text.codePoints().toArray()) {
      String character = Character.toString(codePoint);
      if (reservedCharacters.contains(character)
          || INVISIBLE_CHARACTER.matcher(character).matches()
          || (value.isEmpty() && PROCESSED_ESCAPES.matcher(text).find())) {
        value.append(HEX_ESCAPES.formatHex(character.getBytes(UTF_8)));
      } else {
        value.append(character);
      }
    }
    return value.toString();
  }
}
