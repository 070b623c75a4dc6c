package io.cellcast.codec.spelling;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;

/** Distinguishes text from binary data. */
public final class PlainText {
  private PlainText() {}

  /**
   * Tests whether bytes are text.
   *
   * @param bytes the bytes
   * @param charset their encoding
   * @return whether they are valid, with no control character but tabs and line terminators
   */
  public static boolean isText(byte[] bytes, Charset charset) {
    try {
      return charset
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes))
          .chars()
          .noneMatch(unit -> Character.isISOControl(unit) && "\t\r\n".indexOf(unit) < 0);
    } catch (CharacterCodingException e) {
      return false;
    }
  }
}
