package io.cellcast.codec.spelling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A configured {@code dateFormat} or {@code timestampFormat}. */
final class TimePattern {
  private static final ZonedDateTime SAMPLE =
      ZonedDateTime.of(2024, 11, 23, 15, 16, 17, 0, ZoneId.of("UTC"));

  /** Padded numbers from the year downwards; each {@code _} stands for any literal text. */
  private static final Pattern SORTABLE =
      Pattern.compile(
          "_(yyyy|uuuu)_(MM_(dd_(HH_(mm_(ss_(S+_)?)?)?)?)?)?"
              .replace("_", "(?:[^A-Za-z'\\[\\]]|'[^']*')*"));

  /** The part of a pattern before the letters of a zone name. */
  private static final Pattern BEFORE_ZONE_NAME = Pattern.compile("(?:[^zv']|'[^']*')*+(?=[zv])");

  private final String pattern;
  private final DateTimeFormatter formatter;
  private final @Nullable DateTimeFormatter beforeZoneName;

  TimePattern(String pattern) {
    this.pattern = pattern;
    String letters = pattern.replaceAll("'[^']*'", "");
    if (letters.contains("M") && letters.contains("D")) {
      throw new IllegalArgumentException(
          "D in '" + pattern + "' is the day of the year: write d for the day of the month");
    }
    // The JDK's strict mode requires an era with yyyy, and a day with a month.
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            .parseDefaulting(ChronoField.ERA, 1);
    if (!letters.matches(".*[dDEeY].*")) {
      builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
      if (!letters.matches(".*[MLQq].*")) {
        builder.parseDefaulting(ChronoField.MONTH_OF_YEAR, 1);
      }
    }
    formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    Matcher prefix = BEFORE_ZONE_NAME.matcher(pattern);
    beforeZoneName =
        prefix.lookingAt()
            ? new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(prefix.group().replaceAll("p+$", ""))
                .toFormatter(Locale.US)
            : null;
    try {
      parse(formatter.format(SAMPLE), new ParsedDateTime());
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'%s' does not determine a date and time: use pattern letters as in yyyy-MM-dd HH:mm:ss.SSS"
              .formatted(pattern),
          e);
    }
  }

  /** Parses {@code text} into {@code dateTime}, or throws a DateTimeException. */
  void parse(String text, ParsedDateTime dateTime) {
    TemporalAccessor parsed = formatter.parse(text);
    dateTime.epochDay = LocalDate.from(parsed).toEpochDay();
    boolean hasTime =
        parsed.query(TemporalQueries.localTime()) != null
            || Stream.of(ChronoField.values())
                .anyMatch(field -> field.isTimeBased() && parsed.isSupported(field));
    dateTime.nanoOfDay = hasTime ? LocalTime.from(parsed).toNanoOfDay() : 0;
    ZoneId offset = parsed.query(TemporalQueries.offset());
    dateTime.zone = offset != null ? offset : parsed.query(TemporalQueries.zoneId());
    dateTime.zoneName = null;
    if (beforeZoneName != null && offset == null && dateTime.zone != null) {
      ParsePosition position = new ParsePosition(0);
      if (beforeZoneName.parseUnresolved(text, position) != null) {
        dateTime.zoneName =
            ZoneName.findPrefixOf(text.substring(position.getIndex()).strip(), dateTime.zone);
      }
    }
  }

  DateTimeFormatter formatter() {
    return formatter;
  }

  OptionalInt getSortableWidth() {
    return SORTABLE.matcher(pattern).matches()
        ? OptionalInt.of(formatter.format(SAMPLE).getBytes(UTF_8).length)
        : OptionalInt.empty();
  }

  @Override
  public String toString() {
    return pattern;
  }
}
