package io.cellcast.codec.text;

import static io.cellcast.codec.text.TextAssertions.assertDecodeFails;
import static io.cellcast.codec.text.TextAssertions.assertDecodes;
import static io.cellcast.codec.text.TextAssertions.assertEncodeFails;
import static io.cellcast.codec.text.TextAssertions.assertRoundTrip;
import static io.cellcast.codec.text.TextAssertions.createField;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.Type;
import io.cellcast.codec.testing.TestField;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeCodecTest {
  private static final TestField DATE = createField(Type.DATE);
  private static final TestField UTC = createField(Type.TIMESTAMP);
  private static final TestField PARIS = UTC.inSession(ZoneId.of("Europe/Paris"));

  @Test
  void decodesIsoVariants() {
    assertDecodes(
        DATE, parseEpochDay("2023-07-04"), "2023-07-04", " 2023-7-4\n", "2023-07-04 00:00:00");
    assertDecodes(
        PARIS,
        parseEpochMicros("2023-07-04T08:30:00Z"),
        "2023-07-04 10:30",
        "2023-07-04T10:30:00.000000000",
        "2023-07-04T08:30:00Z",
        "2023-07-04 14:00:00 +0530",
        "2023-07-04T05:30:00-03");
    assertDecodes(
        PARIS.with("timeZone", "UTC"), parseEpochMicros("2023-07-04T00:00:00Z"), "2023-07-04");
  }

  private static TestField createZoneNameField(String timeZone) {
    return UTC.with("timestampFormat", "yyyy-MM-dd HH:mm zzz").with("timeZone", timeZone);
  }

  @ParameterizedTest
  @CsvSource({
    "Asia/Shanghai, 2025-03-01 09:30 CST, +08:00",
    "Asia/Shanghai, 2025-03-01 09:30 cst, +08:00",
    "GMT+8, 2025-03-01 09:30 CST, +08:00",
    "America/Chicago, 2025-03-01 09:30 CST, -06:00",
    "America/Los_Angeles, 2025-07-01 09:30 CDT, -05:00",
    "America/Havana, 2025-03-01 09:30 CST, -05:00",
    "Asia/Kolkata, 2025-03-01 09:30 IST, +05:30",
    "Asia/Jerusalem, 2025-03-01 09:30 IST, +02:00",
    "Europe/Dublin, 2025-07-01 09:30 IST, +01:00",
    "Europe/London, 2025-07-01 09:30 BST, +01:00",
    "Asia/Shanghai, 2025-03-01 09:30 PST, -08:00",
    "UTC, 2025-07-01 09:30 PDT, -07:00",
    "UTC, 2025-07-01 09:30 PST, -08:00",
    "UTC, 2025-11-02 01:30 EDT, -04:00",
    "UTC, 2025-11-02 01:30 EST, -05:00",
    "UTC, 2025-03-01 09:30 CET, +01:00",
    "UTC, 2025-07-01 09:30 CEST, +02:00",
    "UTC, 2025-07-01 09:30 EEST, +03:00",
    "UTC, 2025-03-01 09:30 CAT, +02:00",
    "Africa/Windhoek, 2025-03-01 09:30 CAT, +02:00",
    "UTC, 2025-03-01 09:30 JST, +09:00",
    "UTC, 2012-03-01 09:30 MSK, +04:00",
    "Asia/Shanghai, 2025-07-01 09:30 GMT, Z",
    "Asia/Shanghai, 2025-07-01 09:30 UTC, Z",
    "Asia/Shanghai, 2025-07-01 09:30 GMT+02:00, +02:00",
    "Asia/Shanghai, 2025-07-01 09:30 America/Chicago, -05:00"
  })
  void resolvesAZoneNameByTimeZone(String timeZone, String text, String expectedOffset) {
    OffsetDateTime expected =
        OffsetDateTime.parse(text.substring(0, 16).replace(' ', 'T') + expectedOffset);
    assertDecodes(
        createZoneNameField(timeZone), parseEpochMicros(expected.toInstant().toString()), text);
  }

  @Test
  void rejectsAnAmbiguousZoneNameThatTimeZoneDoesNotResolve() {
    assertDecodeFails(
        createZoneNameField("UTC"),
        "codec.f.timeZone",
        "2025-03-01 09:30 CST",
        "2025-03-01 09:30 IST");
    assertDecodes(
        DATE.with("dateFormat", "yyyy-MM-dd zzz"), parseEpochDay("2025-03-01"), "2025-03-01 CST");
  }

  @Test
  void everyZoneReadsTheNamesThatJavaPrintsForIt() {
    DateTimeFormatter formatter = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm zzz", Locale.US);
    SoftAssertions softly = new SoftAssertions();
    for (String zoneId : ZoneId.getAvailableZoneIds()) {
      for (String instant : List.of("2024-01-15T12:00:00Z", "2024-07-15T12:00:00Z")) {
        String text = formatter.format(Instant.parse(instant).atZone(ZoneId.of(zoneId)));
        if (text.matches(".* GMT[+-].*")) {
          continue; // Java has no name for this zone.
        }
        softly
            .assertThatCode(
                () -> assertDecodes(createZoneNameField(zoneId), parseEpochMicros(instant), text))
            .as("%s in %s", text, zoneId)
            .doesNotThrowAnyException();
      }
    }
    softly.assertAll();
  }

  @Test
  void roundTripsZoneNames() {
    assertRoundTrip(
        createZoneNameField("Asia/Shanghai"),
        parseEpochMicros("2025-03-01T01:30:00Z"),
        "2025-03-01 09:30 CST");
    assertRoundTrip(
        PARIS.with("timestampFormat", "EEE MMM dd HH:mm:ss 'z' zzzz yyyy"),
        parseEpochMicros("2025-10-26T01:30:00Z"),
        "Sun Oct 26 02:30:00 z Central European Standard Time 2025");
  }

  @Test
  void rejectsAmbiguousOrInexactText() {
    assertDecodeFails(
        DATE, "codec.f.dateFormat", "01/02/2023", "2023-02-30", "20230201", "23-02-01");
    assertDecodeFails(DATE, "time of day", "2023-07-04 00:00:01");
    assertDecodeFails(
        UTC, "codec.f.timestampFormat", "1688459400", "2023-07-04 25:00", "2023-07-04T");
    assertDecodeFails(UTC, "finer than a microsecond", "2023-07-04 10:30:00.0000001");
    assertDecodeFails(UTC, "out of range", "+999999-01-01");
    assertDecodeFails(PARIS, "skipped", "2023-03-26 02:30:00");
    assertDecodeFails(createField(Type.TIMESTAMP_NTZ), "names a zone", "2023-07-04T08:30:00Z");
  }

  @Test
  void writesOffsetOnlyInDaylightSavingOverlap() {
    assertRoundTrip(PARIS, parseEpochMicros("2023-10-29T00:30:00.250Z"), "2023-10-29 02:30:00.25");
    assertRoundTrip(PARIS, parseEpochMicros("2023-10-29T01:30:00Z"), "2023-10-29 02:30:00+01:00");
  }

  @Test
  void usesConfiguredPattern() {
    assertRoundTrip(
        DATE.with("dateFormat", "dd/MM/yyyy"), parseEpochDay("2023-02-01"), "01/02/2023");
    assertRoundTrip(DATE.with("dateFormat", "yyyyMM"), parseEpochDay("2023-02-01"), "202302");
    assertRoundTrip(DATE.with("dateFormat", "yyyy年M月d日"), parseEpochDay("2023-02-01"), "2023年2月1日");
    assertDecodes(DATE.with("dateFormat", "d MMM yyyy"), parseEpochDay("2023-02-01"), "1 FEB 2023");
    assertDecodeFails(
        DATE.with("dateFormat", "dd/MM/yyyy"), "dd/MM/yyyy", "30/02/2023", "2023-02-01");
    long noon = parseEpochMicros("2023-07-04T10:00:00Z");
    assertRoundTrip(PARIS.with("timestampFormat", "yyyyMMddHH"), noon, "2023070412");
    assertDecodes(PARIS.with("timestampFormat", "yyyyMMdd h a X"), noon, "20230704 1 pm +03");
    assertEncodeFails(PARIS.with("timestampFormat", "yyyyMMddHH"), noon + 1, "timestampFormat");
  }

  @Test
  void rejectsInvalidPatterns() {
    for (String pattern :
        List.of(
            "YYYY-MM-dd",
            "yyyy-mm-dd",
            "yyyy-MM-DD",
            "yyyy-MM-dd HH:mm:SS",
            "yyyy-MM-dd hh:mm",
            "HH:mm",
            "{")) {
      assertThatThrownBy(UTC.with("timestampFormat", pattern)::bound, pattern)
          .hasMessageContaining("Option timestampFormat is invalid");
    }
  }

  @Test
  void declaresOrderOnlyForSortableKeyFormats() {
    TestField key = DATE.asKey(OptionalInt.empty());
    assertThat(key.with("dateFormat", "yyyyMMdd").bound().codec().fixedWidth()).hasValue(8);
    assertEncodeFails(key, parseEpochDay("+10000-01-01"), "10 bytes");
    for (TestField unordered :
        List.of(
            DATE,
            key.with("dateFormat", "ddMMyyyy"),
            key.with("dateFormat", "yyyy-M-d"),
            PARIS.asKey(OptionalInt.empty()))) {
      assertThat(unordered.bound().codec().order()).isEmpty();
    }
  }

  private static long parseEpochDay(String date) {
    return LocalDate.parse(date).toEpochDay();
  }

  private static long parseEpochMicros(String instant) {
    return Instant.parse(instant).toEpochMilli() * 1000;
  }
}
