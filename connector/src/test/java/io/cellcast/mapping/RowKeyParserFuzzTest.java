package io.cellcast.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The Jazzer target of the option rowkey, and the replay of its corpus. */
public class RowKeyParserFuzzTest {
  /** Any text is rejected with an explanation, or parses to parts whose syntax round-trips. */
  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    List<KeyPart> parts;
    try {
      parts = RowKeyParser.parse(text);
    } catch (IllegalArgumentException e) {
      assertThat(e).as(text).isExactlyInstanceOf(IllegalArgumentException.class);
      return;
    }
    assertThat(
            RowKeyParser.parse(String.join(", ", parts.stream().map(KeyPart::toString).toList())))
        .as(text)
        .isEqualTo(parts);
  }

  @Test
  void replaysFuzzCorpus() throws IOException {
    assertThat(Files.readAllLines(Path.of("src/test/resources/fuzz/RowKeyParserFuzzTest.txt")))
        .isNotEmpty()
        .allSatisfy(input -> fuzzerTestOneInput(Base64.getDecoder().decode(input)));
  }
}
