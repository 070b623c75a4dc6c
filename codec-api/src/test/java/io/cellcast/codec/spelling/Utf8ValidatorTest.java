package io.cellcast.codec.spelling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.fail;

import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class Utf8ValidatorTest {
  /** The bytes on both sides of each limit in UTF-8's grammar. */
  private static final byte[] BOUNDARY_BYTES =
      HexFormat.of().parseHex("007f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff");

  @Test
  void matchesJdkDecoder() {
    byte[] bytes = new byte[4];
    for (int first = 0; first < 256; first++) {
      bytes[0] = (byte) first;
      checkWithEachSuffix(bytes, 1);
    }
  }

  private static void checkWithEachSuffix(byte[] bytes, int length) {
    byte[] roundTripped = new String(bytes, 0, length, UTF_8).getBytes(UTF_8);
    boolean valid = Arrays.equals(roundTripped, 0, roundTripped.length, bytes, 0, length);
    if (Utf8Validator.isValid(bytes, 0, length) != valid) {
      fail("%s is %s", HexFormat.of().formatHex(bytes, 0, length), valid ? "valid" : "not valid");
    }
    for (int i = 0; length < bytes.length && i < BOUNDARY_BYTES.length; i++) {
      bytes[length] = BOUNDARY_BYTES[i];
      checkWithEachSuffix(bytes, length + 1);
    }
  }
}
