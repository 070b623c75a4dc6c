package com.example.codecs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class UuidCodecTest extends CodecContract {
  private final TestField field = TestField.of("uuid", Type.STRING);

  static String randomUuid(Random random) {
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  @Override
  protected List<Sample> samples() {
    return List.of(Sample.of(field, UuidCodecTest::randomUuid));
  }

  @Test
  void encodesBigEndian() {
    assertArrayEquals(
        HexFormat.of().parseHex("00112233445566778899aabbccddeeff"),
        field.encode("00112233-4455-6677-8899-aabbccddeeff"));
  }

  @Test
  void rejectsNonCanonicalText() {
    assertThrows(BadValueException.class, () -> field.encode("1-2-3-4-5"));
    assertThrows(BadValueException.class, () -> field.encode("none"));
  }
}
