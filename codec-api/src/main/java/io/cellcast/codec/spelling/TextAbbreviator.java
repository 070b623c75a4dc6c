package io.cellcast.codec.spelling;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Truncates and quotes a cell's text for messages. */
public final class TextAbbreviator {
  private static final int MAX_BYTES = 48;

  private TextAbbreviator() {}

  /**
   * Formats UTF-8 text for a message.
   *
   * @param bytes an array that contains the text
   * @param offset the index of the first byte
   * @param length the number of bytes
   * @return a prefix of the text in double quotes, with a question mark for each control character
   */
  public static String quote(byte[] bytes, int offset, int length) {
    String start = new String(bytes, offset, Math.min(length, MAX_BYTES), UTF_8);
    return '"' + start.replaceAll("\\p{Cc}", "?") + (length > MAX_BYTES ? "...\"" : "\"");
  }
}
