package io.cellcast.codec.bytes;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/**
 * Milliseconds as {@code java.sql.Date} and {@code Timestamp} count them: in the Julian calendar
 * before October 1582, and at a zone's standard offset before 1900.
 */
final class HybridCalendarCodec extends ReversibleLongCodec {
  private static final long CALENDARS_AGREE_FROM_MILLIS =
      Instant.parse("1900-01-03T00:00:00Z").toEpochMilli();
  private static final int NANOS_PER_MILLI = 1_000_000;

  private final ReversibleLongCodec proleptic;
  private final ZoneId zone;
  private final Calendar calendar;

  HybridCalendarCodec(Type type, boolean reversed, ReversibleLongCodec proleptic, ZoneId zone) {
    super(type, reversed);
    this.proleptic = proleptic;
    this.zone = zone;
    calendar = new GregorianCalendar(TimeZone.getTimeZone(zone));
  }

  // Only times that exist in both calendars are accepted, which preserves the byte order.
  @Override
  long fromStored(long count) {
    if (count >= CALENDARS_AGREE_FROM_MILLIS) {
      return proleptic.fromStored(count);
    }
    try {
      long millis = fromHybrid(count);
      if (toHybrid(millis) == count) {
        return proleptic.fromStored(millis);
      }
    } catch (DateTimeException | ArithmeticException e) {
      throw createNonexistentTimeException(count, e);
    }
    throw createNonexistentTimeException(
        count, new DateTimeException("the time is in an offset transition"));
  }

  private static BadCellException createNonexistentTimeException(
      long count, RuntimeException cause) {
    return new BadCellException(
        count + " millis since 1970 does not exist in Spark's calendar: declare a BIGINT", cause);
  }

  @Override
  long toStored(long value) {
    long millis = proleptic.toStored(value);
    if (millis >= CALENDARS_AGREE_FROM_MILLIS) {
      return millis;
    }
    long count = toHybrid(millis);
    if (fromHybrid(count) != millis) {
      throw new BadValueException(
          "the hybrid calendar has no "
              + LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone));
    }
    return count;
  }

  private long fromHybrid(long count) {
    calendar.setTimeInMillis(count);
    int year = calendar.get(Calendar.YEAR);
    return LocalDateTime.of(
            calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            calendar.get(Calendar.MONTH) + 1,
            calendar.get(Calendar.DAY_OF_MONTH),
            calendar.get(Calendar.HOUR_OF_DAY),
            calendar.get(Calendar.MINUTE),
            calendar.get(Calendar.SECOND),
            calendar.get(Calendar.MILLISECOND) * NANOS_PER_MILLI)
        .atZone(zone)
        .toInstant()
        .toEpochMilli();
  }

  private long toHybrid(long millis) {
    LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone);
    calendar.clear();
    calendar.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    return calendar.getTimeInMillis() + Math.floorMod(millis, 1000);
  }

  @Override
  protected String getWidthHint(int length) {
    return proleptic.getWidthHint(length);
  }
}
