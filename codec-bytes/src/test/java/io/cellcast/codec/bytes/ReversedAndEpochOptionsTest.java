package io.cellcast.codec.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import io.cellcast.codec.testing.Values;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The options reversed, width and unit of the codecs bytes and text. */
class ReversedAndEpochOptionsTest extends CodecContract {
  private static final long MARCH_2025_MICROS = 1_740_787_200_000_000L;
  private static final TestField FOUR_BYTE_SECONDS =
      TestField.of("bytes", Type.TIMESTAMP).with("width", "4");
  private static final TestField TEXT_SECONDS =
      TestField.of("text", Type.TIMESTAMP).with("unit", "seconds");
  private static final TestField REVERSED_KEY =
      TEXT_SECONDS.with("reversed", "true").asKey(OptionalInt.empty());

  @Override
  protected List<Sample> samples() {
    Function<Random, Object> unsignedSeconds = random -> random.nextLong(1L << 32) * 1_000_000;
    Function<Random, Object> signedSeconds = random -> random.nextInt() * 1_000_000L;
    TestField reversedLong = TestField.of("text", Type.BIGINT).with("reversed", "true");
    return List.of(
        Sample.of(FOUR_BYTE_SECONDS, unsignedSeconds),
        Sample.of(FOUR_BYTE_SECONDS.withType(Type.DATE), random -> random.nextLong(49_000)),
        Sample.of(TestField.of("bytes", Type.STRING).with("reversed", "true")),
        Sample.of(
            TestField.of("text", Type.STRING).with("reversed", "true").with("charset", "GB18030"),
            random -> "東😀" + random.nextInt()),
        Sample.of(reversedLong),
        Sample.of(reversedLong.asKey(OptionalInt.of(20))),
        Sample.of(TEXT_SECONDS, signedSeconds),
        Sample.of(TEXT_SECONDS.asKey(OptionalInt.of(11)), signedSeconds),
        Sample.of(TEXT_SECONDS.with("unit", "micros")),
        Sample.of(TEXT_SECONDS.withType(Type.DATE).with("unit", "days")),
        Sample.of(
            TEXT_SECONDS.withType(Type.DATE).with("timeZone", "Asia/Tokyo"),
            random -> random.nextLong(40_000)),
        Sample.of(REVERSED_KEY, unsignedSeconds));
  }

  @Test
  void reversedStringMatchesStringBuilder() {
    Random random = new Random(3);
    for (String codec : List.of("bytes", "text")) {
      TestField field = TestField.of(codec, Type.STRING).with("reversed", "true");
      for (int round = 0; round < 200; round++) {
        String text = (String) Values.random(Type.STRING, random);
        assertThat(field.encode(text))
            .isEqualTo(new StringBuilder(text).reverse().toString().getBytes(UTF_8));
      }
      assertThat(field.bound().codec().order()).isEmpty();
    }
  }

  @Test
  void fourByteSecondsAreUnsigned() {
    assertThat(FOUR_BYTE_SECONDS.decode(HexFormat.of().parseHex("F4865700")))
        .isEqualTo(Instant.parse("2100-01-01T00:00:00Z").getEpochSecond() * 1_000_000);
    assertThatThrownBy(() -> FOUR_BYTE_SECONDS.encode(-1_000_000L))
        .hasMessageContaining("1970 to 2106");
    assertThatThrownBy(() -> FOUR_BYTE_SECONDS.encode(1L))
        .hasMessageContaining("set codec.f.unit to seconds");
    assertThatThrownBy(FOUR_BYTE_SECONDS.with("unit", "millis")::bound)
        .hasMessageContaining("requires unit=seconds");
    assertThatThrownBy(FOUR_BYTE_SECONDS.with("reversed", "true")::bound)
        .hasMessageContaining("8-byte");
    assertThatThrownBy(() -> TestField.of("bytes", Type.TIMESTAMP).decode(new byte[4]))
        .hasMessageContaining("codec.f.width=4");
  }

  @Test
  void textCountsMayHaveAFractionOrBeReversed() {
    assertThat(TEXT_SECONDS.decode(" 1740787200.25\n".getBytes(UTF_8)))
        .isEqualTo(MARCH_2025_MICROS + 250_000);
    assertThatThrownBy(() -> TEXT_SECONDS.decode("1.0000001".getBytes(UTF_8)))
        .hasMessageContaining("finer than a microsecond");
    assertThat(REVERSED_KEY.encode(MARCH_2025_MICROS))
        .asString(UTF_8)
        .isEqualTo(Long.toString(Long.MAX_VALUE - 1_740_787_200));
    assertThatThrownBy(() -> REVERSED_KEY.encode(-1_000_000L)).hasMessageContaining("length of 20");
    assertThatThrownBy(TEXT_SECONDS.with("timestampFormat", "yyyyMMdd")::bound)
        .hasMessageContaining("both unit and timestampFormat");
    assertThatThrownBy(TestField.of("text", Type.INT).with("reversed", "true")::bound)
        .hasMessageContaining("reversed requires");
  }

  @Test
  void suggestsTheUnitOfATextCount() {
    Map.of("1740787200", "seconds", "1740787200000", "millis", "999787200000000", "micros")
        .forEach(
            (count, unit) ->
                assertThat(
                        TestField.of("text", Type.TIMESTAMP)
                            .bound()
                            .suggestFix(count.getBytes(UTF_8)))
                    .get()
                    .asString()
                    .contains("codec.f.unit=" + unit));
  }
}
