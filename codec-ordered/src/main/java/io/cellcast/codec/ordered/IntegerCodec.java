package io.cellcast.codec.ordered;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.EpochConverter;
import org.apache.hadoop.hbase.util.OrderedBytes;
import org.jspecify.annotations.Nullable;

/** An integer, BOOLEAN, interval or epoch count, in two's complement with the sign bit flipped. */
final class IntegerCodec extends OrderedCodec {
  private final boolean isBoolean;
  private final @Nullable EpochConverter converter;
  private final int unusedBits;

  /** {@code converter} is null unless the type is a date or timestamp. */
  IntegerCodec(OrderedFormat format, Binding binding, @Nullable EpochConverter converter) {
    super(format, binding);
    this.converter = converter;
    isBoolean = binding.requireType().equals(Type.BOOLEAN);
    unusedBits = Long.SIZE - Byte.SIZE * encoding.width;
  }

  @Override
  void decodePayload(byte[] bytes, int start, int end, ValueSink out) {
    long number = (readLeftAligned(bytes, start) ^ Long.MIN_VALUE) >> unusedBits;
    if (!isBoolean) {
      out.putLong(converter == null ? number : converter.toValue(number));
    } else if (number == 0 || number == 1) {
      out.putBoolean(number == 1);
    } else {
      throw new BadCellException(
          "a BOOLEAN is the int8 0 or 1, not " + number + ": declare a TINYINT");
    }
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    long number = toNumber(value);
    if ((number << unusedBits) >> unusedBits != number) {
      throw new BadValueException(
          "the encoding %s cannot hold %d: set the option encoding to a wider one"
              .formatted(encoding.toOptionValue(), number));
    }
    append(
        1 + encoding.width,
        out,
        target ->
            switch (encoding.width) {
              case Long.BYTES -> OrderedBytes.encodeInt64(target, number, order);
              case Integer.BYTES -> OrderedBytes.encodeInt32(target, (int) number, order);
              case Short.BYTES -> OrderedBytes.encodeInt16(target, (short) number, order);
              default -> OrderedBytes.encodeInt8(target, (byte) number, order);
            });
  }

  private long toNumber(ValueSource value) {
    if (isBoolean) {
      return value.getBoolean() ? 1 : 0;
    }
    return converter == null ? value.getLong() : converter.toCount(value.getLong());
  }
}
