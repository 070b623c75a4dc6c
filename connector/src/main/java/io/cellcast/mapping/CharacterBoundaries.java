package io.cellcast.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.bytes.ImmutableBytes;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;

/** Distinguishes a separator from the same bytes inside a multi-byte character. */
public record CharacterBoundaries(String charsetName) implements Serializable {
  /** Whether a character of {@code charset} may contain the first byte of {@code separator}. */
  static boolean canOverlap(Charset charset, ImmutableBytes separator) {
    return charset.equals(UTF_8)
        ? (separator.bytes()[0] & 0xC0) == 0x80
        : !charset.canEncode() || charset.newEncoder().maxBytesPerChar() > 1;
  }

  /** Whether the bytes from {@code start} to {@code end} end at a character boundary. */
  boolean isComplete(byte[] bytes, int start, int end) {
    Charset charset = Charset.forName(charsetName);
    if (charset.canEncode()) {
      // Encoding again also detects a stateful charset that has not shifted back.
      byte[] encoded = new String(bytes, start, end - start, charset).getBytes(charset);
      return Arrays.equals(encoded, 0, encoded.length, bytes, start, end);
    }
    try {
      charset.newDecoder().decode(ByteBuffer.wrap(bytes, start, end - start));
      return true;
    } catch (CharacterCodingException incomplete) {
      return false;
    }
  }
}
