package io.cellcast.codec.spelling;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneRules;
import java.util.Optional;

/**
 * Converts a DATE or timestamp, in the units of {@link io.cellcast.codec.ValueSink#putLong}, to and
 * from a count of an {@link EpochUnit} since 1970. A DATE is the count of its start in a time zone.
 */
public final class EpochConverter {
  /** The option of a text format that {@link #forText} reads. */
  public static final Option<EpochUnit> TEXT_UNIT =
      Option.choice(
          "unit",
          "The unit of a date or timestamp that is stored as a count since 1970: `seconds`, `millis`, `micros` or, for DATE, `days`. Writes truncate anything finer.",
          EpochUnit.class);

  private static final long SECONDS_PER_DAY = 86_400;
  private static final long MAX_DATE_SECONDS = (Integer.MAX_VALUE + 2L) * SECONDS_PER_DAY;

  private final String optionPrefix;
  private final boolean isDate;
  private final EpochUnit unit;
  private final boolean mayTruncate;
  private final ZoneId zone;
  private final ZoneRules rules;
  private final long unitMicros;
  private final long unitsPerSecond;
  private final long minCount;
  private final long maxCount;

  /**
   * Creates a converter.
   *
   * @param field the field's name, for messages
   * @param type the date or timestamp type
   * @param unit the unit of the counts
   * @param mayTruncate whether a timestamp that is finer than {@code unit} is truncated or rejected
   * @param zone the zone whose midnight represents a DATE
   * @throws IllegalArgumentException if {@code unit} is days and {@code type} is not DATE
   */
  public EpochConverter(String field, Type type, EpochUnit unit, boolean mayTruncate, ZoneId zone) {
    optionPrefix = "codec." + field + ".";
    isDate = type.equals(Type.DATE);
    this.unit = unit;
    this.mayTruncate = mayTruncate;
    this.zone = zone.normalized();
    rules = zone.getRules();
    unitMicros = unit.micros;
    unitsPerSecond = EpochUnit.SECONDS.micros / unitMicros;
    minCount = Long.MIN_VALUE / unitMicros;
    maxCount = Long.MAX_VALUE / unitMicros;
    if (unit == EpochUnit.DAYS && !isDate) {
      throw new IllegalArgumentException(
          "the unit days is only for DATE: set %sunit to seconds, millis or micros"
              .formatted(optionPrefix));
    }
  }

  /**
   * Creates the converter of a text format.
   *
   * @param binding the field, whose provider declares {@link #TEXT_UNIT} and {@link
   *     TimeText#OPTIONS}
   * @param type the date or timestamp type: the field's own, or one nested in it
   * @return the converter; empty if {@link #TEXT_UNIT} is not set
   */
  public static Optional<EpochConverter> forText(Binding binding, Type type) {
    ZoneId zone = binding.option(TimeText.TIME_ZONE).orElse(ZoneOffset.UTC);
    return binding
        .option(TEXT_UNIT)
        .map(unit -> new EpochConverter(binding.field(), type, unit, true, zone));
  }

  /**
   * Converts a count.
   *
   * @param count the stored count
   * @return days or microseconds since 1970
   * @throws BadCellException if the type cannot represent the count exactly
   */
  public long toValue(long count) {
    if (isDate) {
      return unit == EpochUnit.DAYS ? count : toDate(count);
    }
    if (count > maxCount || count < minCount) {
      throw createOutOfRangeException(count);
    }
    return count * unitMicros;
  }

  private BadCellException createOutOfRangeException(long count) {
    return new BadCellException(
        "%d %s since 1970 is out of range for a timestamp: check %sunit and %3$sreversed"
            .formatted(count, unit.toOptionValue(), optionPrefix));
  }

  private long toDate(long count) {
    long seconds = count / unitsPerSecond;
    if (count % unitsPerSecond == 0 && seconds < MAX_DATE_SECONDS && seconds > -MAX_DATE_SECONDS) {
      long day = toEpochDay(seconds);
      if (getStartOfDaySeconds(day) == seconds) {
        return day;
      }
    }
    throw new BadCellException(
        "%d %s since 1970 is not midnight in %s: set %stimeZone to the writer's, check %4$sunit, or"
                .formatted(
                    count,
                    unit.toOptionValue(),
                    zone.equals(ZoneOffset.UTC) ? "UTC" : zone,
                    optionPrefix)
            + " declare a TIMESTAMP");
  }

  /**
   * Parses a count. That of a timestamp may have a fraction, as in {@code 1740787200.25}.
   *
   * @param bytes an array that contains the text
   * @param start the index of the first byte
   * @param end the index after the last byte
   * @return days or microseconds since 1970
   * @throws BadCellException if the text is not a number that the type represents exactly
   */
  public long parse(byte[] bytes, int start, int end) {
    if (isDate) {
      return toValue(LiteralParser.parseLong(bytes, start, end));
    }
    long count = LiteralParser.tryParseDigits(bytes, start, end);
    if (count >= 0) {
      return toValue(count);
    }
    try {
      return LiteralParser.parseDecimal(bytes, start, end)
          .multiply(BigDecimal.valueOf(unitMicros))
          .longValueExact();
    } catch (ArithmeticException e) {
      throw new BadCellException(
          "%s %s since 1970 is out of range or finer than a microsecond: check %sunit"
              .formatted(
                  TextAbbreviator.quote(bytes, start, end - start),
                  unit.toOptionValue(),
                  optionPrefix));
    }
  }

  /**
   * Converts a value.
   *
   * @param value days or microseconds since 1970
   * @return the count to store
   * @throws BadValueException if no count represents the value
   */
  public long toCount(long value) {
    if (isDate) {
      return unit == EpochUnit.DAYS ? value : fromDate(value);
    }
    long count = Math.floorDiv(value, unitMicros);
    if (count < minCount) {
      throw new BadValueException(
          toInstant(value) + " is out of range for unit " + unit.toOptionValue());
    }
    if (!mayTruncate && count * unitMicros != value) {
      throw new BadValueException(
          unit == EpochUnit.MILLIS
              ? "%s is finer than a millisecond: set %sunit to micros to keep it, or to millis to truncate it"
                  .formatted(toInstant(value), optionPrefix)
              : "%s is finer than the unit %s: set %sunit to %2$s to truncate it"
                  .formatted(toInstant(value), unit.toOptionValue(), optionPrefix));
    }
    return count;
  }

  private long fromDate(long day) {
    long seconds = getStartOfDaySeconds(day);
    if (toEpochDay(seconds) != day) {
      throw new BadValueException(zone + " skipped " + LocalDate.ofEpochDay(day));
    }
    if (Math.abs(seconds) > Long.MAX_VALUE / unitsPerSecond) {
      throw new BadValueException(
          LocalDate.ofEpochDay(day) + " is out of range for unit " + unit.toOptionValue());
    }
    return seconds * unitsPerSecond;
  }

  private long toEpochDay(long seconds) {
    ZoneOffset offset =
        zone instanceof ZoneOffset fixed ? fixed : rules.getOffset(Instant.ofEpochSecond(seconds));
    return Math.floorDiv(seconds + offset.getTotalSeconds(), SECONDS_PER_DAY);
  }

  private long getStartOfDaySeconds(long day) {
    return zone instanceof ZoneOffset fixed
        ? day * SECONDS_PER_DAY - fixed.getTotalSeconds()
        : LocalDate.ofEpochDay(day).atStartOfDay(zone).toEpochSecond();
  }

  private static Instant toInstant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
