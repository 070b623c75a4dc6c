package io.cellcast.codec.spelling;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Parses and formats one field's DATE, TIMESTAMP or TIMESTAMP_NTZ, in ISO-8601 or a configured
 * pattern. Values are in the units of {@link io.cellcast.codec.ValueSink#putLong}, and are never
 * rounded. An instance is not thread-safe.
 */
public final class TimeText {
  /** The format of timestamps when no pattern is configured. */
  public enum Style {
    /** {@code 2024-02-29 12:34:56}, with an offset only for the later instant of an overlap. */
    SQL,
    /** {@code 2024-02-29T12:34:56Z}. */
    ISO
  }

  private static final Option<TimePattern> DATE_FORMAT =
      Option.of(
          "dateFormat",
          "The pattern of a DATE, such as `dd/MM/yyyy`. ISO-8601 unless set.",
          TimePattern::new);
  private static final Option<TimePattern> TIMESTAMP_FORMAT =
      Option.of(
          "timestampFormat",
          "The pattern of a timestamp, such as `yyyyMMddHHmmss`. ISO-8601 unless set.",
          TimePattern::new);
  static final Option<ZoneId> TIME_ZONE =
      Option.timeZone(
          "The zone of a TIMESTAMP whose text names none, or an ambiguous one. The session's unless set.");

  /** The options that a provider must declare to use this class. */
  public static final List<Option<?>> OPTIONS = List.of(DATE_FORMAT, TIMESTAMP_FORMAT, TIME_ZONE);

  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int MAX_BYTES = 256;
  private static final DateTimeFormatter SQL_LOCAL =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);

  private final Type type;
  private final boolean isDate;
  private final boolean isInstant;
  private final Style style;
  private final String optionPrefix;
  private final String formatOption;
  private final @Nullable TimePattern pattern;
  private final ZoneId zone;
  private final IsoDateTimeParser isoParser = new IsoDateTimeParser();
  private final ParsedDateTime dateTime = new ParsedDateTime();
  private final Map<ZoneName, ZoneName.ZoneUsage> zoneUsages = new HashMap<>();

  /**
   * Creates a converter.
   *
   * @param binding the field, whose provider declares {@link #OPTIONS}
   * @param type the date or timestamp type: the field's own, or one nested in it
   * @param style the default format of timestamps
   * @throws IllegalArgumentException if an option is invalid
   */
  public TimeText(Binding binding, Type type, Style style) {
    this.type = type;
    this.style = style;
    isDate = type.equals(Type.DATE);
    isInstant = type.equals(Type.TIMESTAMP);
    Option<TimePattern> format = isDate ? DATE_FORMAT : TIMESTAMP_FORMAT;
    optionPrefix = "codec." + binding.field() + ".";
    formatOption = optionPrefix + format.name();
    pattern = binding.option(format).orElse(null);
    ZoneId configuredZone = binding.option(TIME_ZONE).orElseGet(binding::sessionZone);
    zone = isInstant ? configuredZone : ZoneOffset.UTC;
  }

  /**
   * Tests whether an option sets the format.
   *
   * @return false for ISO-8601
   */
  public boolean hasPattern() {
    return pattern != null;
  }

  /**
   * Returns the width of an order-preserving format.
   *
   * @return the length in bytes of each text in the years 0 to 9999; empty if texts do not sort as
   *     their values do
   */
  public OptionalInt sortableWidth() {
    if (pattern == null) {
      return isDate ? OptionalInt.of("yyyy-MM-dd".length()) : OptionalInt.empty();
    }
    // Offset transitions preserve the order: in an overlap, only the earlier instant has a text.
    return pattern.getSortableWidth();
  }

  /**
   * Parses UTF-8 text.
   *
   * @param bytes an array that contains the text
   * @param offset the index of the first byte
   * @param length the number of bytes
   * @return days or microseconds since 1970
   * @throws BadCellException if the text is malformed, or the type cannot represent it
   */
  public long parse(byte[] bytes, int offset, int length) {
    try {
      if (pattern == null) {
        isoParser.parse(bytes, offset, length, dateTime);
      } else if (length <= MAX_BYTES) {
        pattern.parse(new String(bytes, offset, length, UTF_8), dateTime);
      } else {
        throw new DateTimeException("too long");
      }
    } catch (DateTimeException e) {
      throw new BadCellException(
          "%s is not a valid %s in the format %s: set %s to its pattern"
              .formatted(
                  TextAbbreviator.quote(bytes, offset, length),
                  type,
                  getFormatName(),
                  formatOption));
    }
    try {
      return isDate ? toEpochDays() : toEpochMicros();
    } catch (DateTimeException | ArithmeticException e) {
      String reason = e instanceof DateTimeException ? e.getMessage() : "it is out of range";
      throw new BadCellException(
          "%s cannot hold %s: %s"
              .formatted(type, TextAbbreviator.quote(bytes, offset, length), reason));
    }
  }

  private long toEpochDays() {
    if (dateTime.nanoOfDay != 0) {
      throw new DateTimeException("it has a time of day, so declare a TIMESTAMP");
    }
    return dateTime.epochDay;
  }

  private long toEpochMicros() {
    if (dateTime.nanoOfDay % 1000 != 0) {
      throw new DateTimeException("it is finer than a microsecond, so declare a STRING");
    }
    if (dateTime.zone != null && !isInstant) {
      throw new DateTimeException("it names a zone, so declare a TIMESTAMP");
    }
    long seconds =
        dateTime.epochDay * SECONDS_PER_DAY
            + dateTime.nanoOfDay / NANOS_PER_SECOND
            - getOffset(resolveZone()).getTotalSeconds();
    long micros = dateTime.nanoOfDay % NANOS_PER_SECOND / 1000;
    // The earliest timestamp's whole seconds alone would overflow.
    long borrow = seconds < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(seconds + borrow, MICROS_PER_SECOND),
        micros - borrow * MICROS_PER_SECOND);
  }

  private ZoneId resolveZone() {
    ZoneId parsed = dateTime.zone != null ? dateTime.zone : zone;
    if (dateTime.zoneName == null) {
      return parsed;
    }
    return zoneUsages
        .computeIfAbsent(
            dateTime.zoneName, name -> name.selectUsage(zone, parsed, optionPrefix + "timeZone"))
        .resolveAt(dateTime.toLocalDate().atTime(LocalTime.ofNanoOfDay(dateTime.nanoOfDay)));
  }

  private ZoneOffset getOffset(ZoneId zoneId) {
    if (zoneId instanceof ZoneOffset offset) {
      return offset;
    }
    if (zoneId.getRules().isFixedOffset()) {
      return zoneId.getRules().getOffset(Instant.EPOCH);
    }
    LocalDateTime local = dateTime.toLocalDate().atTime(LocalTime.ofNanoOfDay(dateTime.nanoOfDay));
    ZoneOffsetTransition transition = zoneId.getRules().getTransition(local);
    // A date without a time denotes the start of the day, even if midnight is in a gap.
    if (transition != null && transition.isGap() && dateTime.nanoOfDay != 0) {
      throw new DateTimeException(
          "an offset transition in %s skipped that time, so check %stimeZone"
              .formatted(zoneId, optionPrefix));
    }
    return zoneId.getRules().getOffset(local);
  }

  /**
   * Formats a value.
   *
   * @param value days or microseconds since 1970
   * @return the text
   * @throws BadValueException if the text would not parse to the same value
   */
  public String format(long value) {
    ZonedDateTime time =
        isDate
            ? LocalDate.ofEpochDay(value).atStartOfDay(zone)
            : Instant.EPOCH.plus(value, ChronoUnit.MICROS).atZone(zone);
    if (pattern == null) {
      return formatIso(time);
    }
    try {
      String text = pattern.formatter().format(time);
      byte[] bytes = text.getBytes(UTF_8);
      if (parse(bytes, 0, bytes.length) == value) {
        return text;
      }
    } catch (BadCellException | DateTimeException e) {
      throw createInexactException(time, e);
    }
    throw createInexactException(time, null);
  }

  private BadValueException createInexactException(ZonedDateTime time, @Nullable Throwable cause) {
    return new BadValueException(
        "the format %s cannot hold %s exactly: truncate the value, or change %s"
            .formatted(getFormatName(), formatIso(time), formatOption),
        cause);
  }

  private String formatIso(ZonedDateTime time) {
    if (isDate) {
      return time.toLocalDate().toString();
    }
    boolean needsOffset =
        isInstant && (style == Style.ISO || !time.equals(time.withEarlierOffsetAtOverlap()));
    DateTimeFormatter local =
        style == Style.ISO ? DateTimeFormatter.ISO_LOCAL_DATE_TIME : SQL_LOCAL;
    return needsOffset ? local.format(time) + time.getOffset() : local.format(time);
  }

  private String getFormatName() {
    return pattern == null ? "ISO-8601" : "'" + pattern + "'";
  }
}
