package io.cellcast.codec.phoenix;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * Milliseconds since 1970 as a BIGINT; TIMESTAMP adds an int of nanoseconds within the last one.
 */
final class TimeCodec extends OrderPreservingCodec {
  private static final int TIMESTAMP_WIDTH = Long.BYTES + Integer.BYTES;
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final long MAX_MILLIS = Long.MAX_VALUE / 1000 - 1;

  private final boolean isDate;
  private final String typeOption;

  TimeCodec(ColumnType column, Type type, String field) {
    super(column, column.base() == ColumnType.Base.TIMESTAMP ? TIMESTAMP_WIDTH : Long.BYTES);
    isDate = type.equals(Type.DATE);
    typeOption = "codec." + field + ".type";
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    requireWidth(length);
    long millis = column.fromStored(readSigned(bytes, offset, Long.BYTES), Long.BYTES);
    long nanos =
        width == TIMESTAMP_WIDTH ? readSigned(bytes, offset + Long.BYTES, Integer.BYTES) : 0;
    if (isOutOfRange(millis) || nanos < 0 || nanos > 999_999) {
      throw new BadCellException("the bytes are not a valid " + column + ": check " + typeOption);
    }
    if (nanos % 1000 != 0) {
      throw new BadCellException(
          toInstant(millis).plusNanos(nanos) + " is finer than a microsecond");
    }
    if (isDate && (millis % MILLIS_PER_DAY != 0 || nanos != 0)) {
      throw new BadCellException(
          "%s has a time of day: declare a TIMESTAMP, and set %s=%s"
              .formatted(toInstant(millis).plusNanos(nanos), typeOption, column));
    }
    out.putLong(isDate ? millis / MILLIS_PER_DAY : millis * 1000 + nanos / 1000);
  }

  @Override
  public void encode(ValueSource source, CellBuffer out) {
    long value = source.getLong();
    long millis = isDate ? value * MILLIS_PER_DAY : Math.floorDiv(value, 1000);
    long micros = isDate ? 0 : Math.floorMod(value, 1000);
    if (isOutOfRange(millis) || (millis < 0 && column.unsigned())) {
      throw column.createValueException(toInstant(millis));
    }
    if (micros != 0 && width != TIMESTAMP_WIDTH) {
      throw column.createValueException(
          toInstant(millis).plus(micros, ChronoUnit.MICROS) + ": truncate it to milliseconds");
    }
    out.writeBigEndian(column.toStored(millis, Long.BYTES), Long.BYTES);
    out.writeBigEndian(micros * 1000, width - Long.BYTES);
  }

  private static boolean isOutOfRange(long millis) {
    return millis > MAX_MILLIS || millis < -MAX_MILLIS;
  }

  private static Instant toInstant(long millis) {
    return Instant.ofEpochMilli(millis);
  }

  @Override
  protected String getWidthHint(int length) {
    return switch (length) {
      case Long.BYTES -> ": if the column is a DATE or TIME, set that type in " + typeOption;
      case TIMESTAMP_WIDTH -> ": if the column is a TIMESTAMP, set that type in " + typeOption;
      default -> super.getWidthHint(length);
    };
  }
}
