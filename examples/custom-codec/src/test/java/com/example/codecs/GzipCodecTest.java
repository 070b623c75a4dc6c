package com.example.codecs;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class GzipCodecTest extends CodecContract {
  private final TestField field = TestField.of("gzip", Type.STRING).with("inner", "uuid");
  private final String uuid = UuidCodecTest.randomUuid(new Random(1));

  @Override
  protected List<Sample> samples() {
    return List.of(Sample.of(field, UuidCodecTest::randomUuid));
  }

  @Test
  void enforcesMaxBytes() throws IOException {
    ByteArrayOutputStream cell = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(cell)) {
      gzip.write(new byte[(16 << 20) + 1]);
    }
    assertDecodeFails(cell.toByteArray(), "gzip.maxBytes");
    assertThrows(BadValueException.class, () -> field.with("maxBytes", "15").encode(uuid));
  }

  @Test
  void rejectsTruncatedStreamAndTrailingBytes() {
    byte[] cell = field.encode(uuid);
    assertDecodeFails(Arrays.copyOf(cell, cell.length - 1), "truncated");
    assertDecodeFails(Arrays.copyOf(cell, cell.length + 1), "trailing bytes");
  }

  @Test
  void rejectsRecursiveWrapping() {
    assertThrows(IllegalArgumentException.class, field.with("inner", "gzip")::bound);
  }

  private void assertDecodeFails(byte[] cell, String reason) {
    String message = assertThrows(BadCellException.class, () -> field.decode(cell)).getMessage();
    assertTrue(message.contains(reason), message);
  }
}
