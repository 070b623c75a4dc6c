package io.cellcast.codec.spelling;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;

/**
 * Parses ISO-8601 dates and timestamps from bytes. The JDK's formatter would allocate a String and
 * a map of fields for each cell.
 */
final class IsoDateTimeParser {
  private static final int NANO_DIGITS = 9;
  private static final int MAX_YEAR_DIGITS = 7;

  private byte[] text = {};
  private int position;
  private int end;

  /** Parses the text into {@code dateTime}, or throws a DateTimeException. */
  void parse(byte[] bytes, int offset, int length, ParsedDateTime dateTime) {
    text = bytes;
    position = offset;
    end = offset + length;
    dateTime.epochDay = parseDate();
    boolean hasTime = skipIfNext('T') || skipIfNext(' ') || skipIfNext('t');
    dateTime.nanoOfDay = hasTime ? parseTime() : 0;
    dateTime.zone = hasTime && position < end ? parseOffset() : null;
    require(position == end);
  }

  private long parseDate() {
    int sign = parseSign();
    int year = sign == 0 ? parseDigits(4, 4) : sign * parseDigits(4, MAX_YEAR_DIGITS);
    require(skipIfNext('-'));
    int month = parseDigits(1, 2);
    require(skipIfNext('-'));
    return LocalDate.of(year, month, parseDigits(1, 2)).toEpochDay();
  }

  private long parseTime() {
    int hour = parseDigits(1, 2);
    require(skipIfNext(':'));
    int minute = parseDigits(2, 2);
    int second = 0;
    int nano = 0;
    if (skipIfNext(':')) {
      second = parseDigits(2, 2);
      if (skipIfNext('.') || skipIfNext(',')) {
        int start = position;
        nano = parseDigits(1, NANO_DIGITS);
        for (int digits = position - start; digits < NANO_DIGITS; digits++) {
          nano *= 10;
        }
      }
    }
    return LocalTime.of(hour, minute, second, nano).toNanoOfDay();
  }

  private ZoneOffset parseOffset() {
    skipIfNext(' ');
    if (skipIfNext('Z') || skipIfNext('z')) {
      return ZoneOffset.UTC;
    }
    int sign = parseSign();
    require(sign != 0);
    int hours = parseDigits(2, 2);
    int minutes = parseOffsetComponent();
    return ZoneOffset.ofHoursMinutesSeconds(
        sign * hours, sign * minutes, sign * parseOffsetComponent());
  }

  private int parseOffsetComponent() {
    return skipIfNext(':') || position < end ? parseDigits(2, 2) : 0;
  }

  private int parseSign() {
    return skipIfNext('-') ? -1 : skipIfNext('+') ? 1 : 0;
  }

  private int parseDigits(int minDigits, int maxDigits) {
    int start = position;
    int limit = Math.min(end, start + maxDigits);
    int value = 0;
    while (position < limit && text[position] >= '0' && text[position] <= '9') {
      value = value * 10 + (text[position++] - '0');
    }
    require(position - start >= minDigits);
    return value;
  }

  private boolean skipIfNext(char expected) {
    if (position < end && text[position] == expected) {
      position++;
      return true;
    }
    return false;
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new DateTimeException("not ISO-8601");
    }
  }
}
