package io.cellcast.codec.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import io.cellcast.codec.testing.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class BytesCodecTest extends CodecContract {
  private static final long LEAP_DAY = LocalDate.of(2024, 2, 29).toEpochDay();
  private static final TestField DATE = createField(Type.DATE);
  private static final TestField TIMESTAMP = createField(Type.TIMESTAMP);

  @Override
  protected List<Sample> samples() {
    List<Sample> samples = new ArrayList<>();
    Values.PLAIN_TYPES.forEach(type -> samples.add(Sample.of(createField(type))));
    samples.add(Sample.of(DATE));
    samples.add(Sample.of(createField(Type.BOOLEAN).asKey(OptionalInt.empty())));
    samples.add(Sample.of(createField(Type.BIGINT).with("reversed", "true")));
    samples.add(Sample.of(DATE.with("unit", "days")));
    samples.add(Sample.of(DATE.with("unit", "seconds").with("reversed", "true")));
    samples.add(
        Sample.of(DATE.with("timeZone", "America/Sao_Paulo"), r -> r.nextLong(-30_000, 30_000)));
    samples.add(Sample.of(createField(Type.TIMESTAMP_NTZ).with("unit", "micros")));
    samples.add(Sample.of(TIMESTAMP, r -> r.nextLong() / 1000 * 1000));
    samples.add(Sample.of(TIMESTAMP.with("reversed", "true"), r -> r.nextLong() / 1000 * 1000));
    samples.add(Sample.of(withHybridCalendar(DATE), r -> r.nextLong(-140_000, 30_000)));
    samples.add(
        Sample.of(withHybridCalendar(TIMESTAMP), r -> r.nextLong(-12_000_000_000_000L, 0) * 1000));
    return samples;
  }

  private static TestField withHybridCalendar(TestField field) {
    return field.with("calendar", "hybrid").with("timeZone", "Asia/Kolkata");
  }

  @Test
  void hybridCalendarIsJulianBefore1582() {
    TestField date = DATE.with("calendar", "hybrid");
    long first = LocalDate.of(1, 1, 1).toEpochDay();
    assertThat(date.encode(first)).isEqualTo(DATE.encode(first - 2));
    assertThat(date.decode(date.encode(first))).isEqualTo(first);
    assertThat(date.encode(LEAP_DAY)).isEqualTo(DATE.encode(LEAP_DAY));
    assertThatThrownBy(() -> date.encode(LocalDate.of(1582, 10, 10).toEpochDay()))
        .hasMessageContaining("has no 1582-10-10");
    byte[] julianLeapDay = DATE.encode(LocalDate.of(1500, 3, 10).toEpochDay());
    assertThatThrownBy(() -> date.decode(julianLeapDay)).hasMessageContaining("BIGINT");
  }

  @Test
  void emptyAsNullAppliesToCellsButNotKeyParts() {
    TestField text = createField(Type.STRING).with("emptyAsNull", "true");
    assertThat(text.decode(text.encode(""))).isNull();
    assertThat(text.decode(text.encode("a"))).isEqualTo("a");
    assertThat(text.asKey(OptionalInt.empty()).decode(new byte[0])).isEqualTo("");
  }

  @Test
  void encodingMatchesHBaseBytes() {
    assertRoundTrip(createField(Type.BOOLEAN), true, "ff");
    assertRoundTrip(createField(Type.SMALLINT), -2L, "fffe");
    assertRoundTrip(createField(Type.INT), 258L, "00000102");
    assertRoundTrip(createField(Type.FLOAT), -2.0, "c0000000");
    assertRoundTrip(createField(Type.DOUBLE), 0.5, "3fe0000000000000");
    assertRoundTrip(createField(Type.decimal(5, 2)), new BigDecimal("1.28"), "000000020080");
    assertRoundTrip(TIMESTAMP, 256_000L, "0000000000000100");
    assertRoundTrip(TIMESTAMP.with("reversed", "true"), 1000L, "7ffffffffffffffe");
    assertRoundTrip(DATE, 1L, "0000000005265c00");
    assertRoundTrip(DATE.with("unit", "days"), 1L, "00000001");
  }

  @Test
  void decodesNonCanonicalEncodings() {
    assertThat(createField(Type.BOOLEAN).decode(parseHex("01"))).isEqualTo(true);
    assertThat(createField(Type.decimal(5, 2)).decode(parseHex("ffffffff03")))
        .isEqualTo(new BigDecimal("30.00"));
  }

  @Test
  void reportsCauseOfDecodeFailure() {
    assertDecodeFails(
        createField(Type.INT), "0000000000000007", "requires 4 bytes", "found 8", "BIGINT");
    assertDecodeFails(createField(Type.BOOLEAN), "02", "00, 01 or FF");
    assertDecodeFails(createField(Type.decimal(5, 1)), "000000020f", "cannot hold 0.15");
    assertDecodeFails(createField(Type.decimal(5, 1)), "8000000001", "cannot hold");
    assertDecodeFails(DATE, "00000001", "codec.f.unit=days");
    assertDecodeFails(TIMESTAMP, "7ffffffffffffffe", "codec.f.reversed");
  }

  @Test
  void dateMustBeMidnightInItsTimeZone() {
    byte[] cell = DATE.with("timeZone", "Asia/Shanghai").encode(LEAP_DAY);
    assertThat(DATE.with("timeZone", "+08:00").decode(cell)).isEqualTo(LEAP_DAY);
    assertThatThrownBy(() -> DATE.decode(cell)).hasMessageContaining("codec.f.timeZone");
    long skipped = LocalDate.of(2011, 12, 30).toEpochDay();
    assertThatThrownBy(() -> DATE.with("timeZone", "Pacific/Apia").encode(skipped))
        .hasMessageContaining("skipped 2011-12-30");
  }

  @Test
  void truncatesTimestampOnlyWithExplicitUnit() {
    assertThatThrownBy(() -> TIMESTAMP.encode(1001L))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining("codec.f.unit");
    assertThat(TIMESTAMP.decode(TIMESTAMP.with("unit", "millis").encode(-1L))).isEqualTo(-1000L);
  }

  @Test
  void rejectsUnsupportedTypesAndOptions() {
    assertThatThrownBy(createField(Type.array(Type.INT))::bound).hasMessageContaining("json");
    assertThatThrownBy(createField(Type.INT).with("reversed", "true")::bound)
        .hasMessageContaining("BIGINT");
    assertThatThrownBy(TIMESTAMP.with("unit", "days")::bound).hasMessageContaining("only for DATE");
  }

  private static void assertRoundTrip(TestField field, Object value, String cell) {
    assertThat(field.encode(value)).isEqualTo(parseHex(cell));
    assertThat(field.decode(parseHex(cell))).isEqualTo(value);
  }

  private static void assertDecodeFails(
      TestField field, String cell, String... expectedSubstrings) {
    assertThatThrownBy(() -> field.decode(parseHex(cell)))
        .isInstanceOf(BadCellException.class)
        .hasMessageContainingAll(expectedSubstrings);
  }

  private static TestField createField(Type type) {
    return TestField.of("bytes", type);
  }

  private static byte[] parseHex(String digits) {
    return HexFormat.of().parseHex(digits);
  }
}
