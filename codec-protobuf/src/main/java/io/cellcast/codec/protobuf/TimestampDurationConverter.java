package io.cellcast.codec.protobuf;

import static io.cellcast.codec.schema.WireWriter.writeVarint;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.Type.Kind;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.TypePath;
import io.cellcast.codec.schema.WireReader;

/**
 * Reads and writes the well-known Timestamp and Duration messages, which both consist of seconds
 * and nanoseconds.
 */
final class TimestampDurationConverter implements ValueReader {
  private static final int SECONDS_TAG = 1 << 3;
  private static final int NANOS_TAG = 2 << 3;
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long NANOS_PER_MICRO = 1_000;

  // Protobuf's valid ranges: years 1 to 9999 for Timestamp, and +/-10,000 years for Duration.
  private static final long MIN_TIMESTAMP_SECONDS = -62_135_596_800L;
  private static final long MAX_TIMESTAMP_SECONDS = 253_402_300_799L;
  private static final long MAX_DURATION_SECONDS = 315_576_000_000L;

  private final int fieldTag;
  private final int depth;
  private long seconds;
  private long nanos;

  TimestampDurationConverter(int fieldTag, int depth) {
    this.fieldTag = fieldTag;
    this.depth = depth;
  }

  @Override
  public void start() {
    seconds = 0;
    nanos = 0;
  }

  @Override
  public void read(WireReader in, ValueSink out) {
    int previousLimit = Tags.enterMessage(fieldTag, in);
    int tag;
    while ((tag = Tags.readTag(in, Tags.getEndTag(fieldTag))) != Tags.END) {
      if (tag == SECONDS_TAG) {
        seconds = in.readVarint();
      } else if (tag == NANOS_TAG) {
        nanos = ScalarConverter.readInt32(in);
      } else if (Tags.getFieldNumber(tag) > Tags.getFieldNumber(NANOS_TAG)) {
        Tags.skipValue(tag, in, depth);
      } else {
        throw new BadCellException(
            "invalid tag "
                + tag
                + " in a Timestamp or Duration: check option messageName and the descriptor set");
      }
    }
    in.popLimit(previousLimit);
  }

  @Override
  public void finish(ValueSink out) {
    if (seconds < -MAX_DURATION_SECONDS
        || seconds > MAX_DURATION_SECONDS
        || Math.abs(nanos) >= MICROS_PER_SECOND * NANOS_PER_MICRO
        || nanos % NANOS_PER_MICRO != 0) {
      throw new BadCellException(
          "%d seconds and %d nanoseconds is out of range or exceeds Spark's microsecond precision: declare it as STRUCT<seconds: BIGINT, nanos: INT>"
              .formatted(seconds, nanos));
    }
    out.putLong(seconds * MICROS_PER_SECOND + nanos / NANOS_PER_MICRO);
  }

  /**
   * Creates an encoder for the message's fields. Nanoseconds can be negative only in a Duration.
   */
  static Encoder createEncoder(TypePath typePath) {
    boolean isTimestamp = typePath.kind() == Kind.TIMESTAMP;
    long min = isTimestamp ? MIN_TIMESTAMP_SECONDS : -MAX_DURATION_SECONDS;
    long max = isTimestamp ? MAX_TIMESTAMP_SECONDS : MAX_DURATION_SECONDS;
    return (value, out) -> {
      long micros = value.getLong();
      long wholeSeconds =
          isTimestamp ? Math.floorDiv(micros, MICROS_PER_SECOND) : micros / MICROS_PER_SECOND;
      if (wholeSeconds < min || wholeSeconds > max) {
        throw typePath.createValueException(
            "is " + wholeSeconds + " seconds, which is outside protobuf's range");
      }
      writeUnlessZero(SECONDS_TAG, wholeSeconds, out);
      writeUnlessZero(
          NANOS_TAG, (micros - wholeSeconds * MICROS_PER_SECOND) * NANOS_PER_MICRO, out);
    };
  }

  private static void writeUnlessZero(int tag, long number, CellBuffer out) {
    if (number != 0) {
      out.write(tag);
      writeVarint(number, out);
    }
  }
}
