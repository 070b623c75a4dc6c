package io.cellcast.codec.text;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.EpochConverter;
import io.cellcast.codec.spelling.LiteralParser;
import io.cellcast.codec.spelling.TextAbbreviator;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A BIGINT or an epoch count in decimal digits, optionally subtracted from Long.MAX_VALUE. */
final class CountCodec implements ReadWriteCodec {
  /** The digits of Long.MAX_VALUE minus any time from 1970 on. */
  private static final int REVERSED_TIME_WIDTH = 19;

  // The subtraction overflows for a negative count.
  private static final List<ByteRun> REVERSED_ORDER =
      List.of(
          ByteRun.ascending(new byte[] {'-'}, new byte[] {'-' + 1}),
          ByteRun.descending(new byte[] {'0'}, new byte[] {'9' + 1}));

  private final @Nullable EpochConverter converter;
  private final boolean reversed;
  private final OptionalInt width;

  /** {@code converter} is null for a BIGINT. */
  CountCodec(Binding binding, @Nullable EpochConverter converter, boolean reversed) {
    this.converter = converter;
    this.reversed = reversed;
    boolean hasImpliedWidth =
        reversed && converter != null && binding.isKey() && binding.keyLength().isEmpty();
    width = hasImpliedWidth ? OptionalInt.of(REVERSED_TIME_WIDTH) : binding.keyLength();
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    if (length != width.orElse(length)) {
      throw new BadCellException(
          "%s does not have the %d bytes of this key part"
              .formatted(TextAbbreviator.quote(bytes, offset, length), width.getAsInt()));
    }
    int start = LiteralParser.trimStart(bytes, offset, offset + length);
    int end = LiteralParser.trimEnd(bytes, start, offset + length);
    if (converter != null && !reversed) {
      out.putLong(converter.parse(bytes, start, end));
    } else {
      long count = reverseIfEnabled(LiteralParser.parseLong(bytes, start, end));
      out.putLong(converter == null ? count : converter.toValue(count));
    }
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    int start = out.size();
    long count = converter == null ? value.getLong() : converter.toCount(value.getLong());
    if (reversed && count < 0 && width.orElse(Integer.MAX_VALUE) <= REVERSED_TIME_WIDTH) {
      throw new BadValueException(
          "a reversed key part of %d bytes cannot hold the negative count %d: give it a length of 20 in rowkey"
              .formatted(width.getAsInt(), count));
    }
    SwarDigitConverter.write(reverseIfEnabled(count), out);
    if (width.isPresent()) {
      Ascii.padNumber(out, start, width.getAsInt());
    }
  }

  private long reverseIfEnabled(long count) {
    return reversed ? Long.MAX_VALUE - count : count;
  }

  @Override
  public OptionalInt fixedWidth() {
    return width;
  }

  @Override
  public List<ByteRun> order() {
    if (width.isEmpty()) {
      return List.of();
    }
    return reversed ? REVERSED_ORDER : KeyNumberCodec.PADDED_ORDER;
  }
}
