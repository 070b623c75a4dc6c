package io.cellcast.codec.bytes;

import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.util.List;

/** An 8-byte long {@code n}, optionally stored as {@code Long.MAX_VALUE - n}. */
class ReversibleLongCodec extends FixedWidthCodec {
  // The subtraction overflows for negative values, which sorts them last.
  private static final List<ByteRun> DESCENDING_ORDER =
      List.of(ByteRun.descending(new byte[0], new byte[0]));

  private final boolean reversed;

  ReversibleLongCodec(Type type, boolean reversed) {
    super(type.toString(), Long.BYTES);
    this.reversed = reversed;
  }

  long fromStored(long count) {
    return count;
  }

  long toStored(long value) {
    return value;
  }

  @Override
  public final void decode(byte[] bytes, int offset, int length, ValueSink out) {
    out.putLong(fromStored(reverseIfEnabled(readFixedWidth(bytes, offset, length))));
  }

  @Override
  public final void encode(ValueSource value, CellBuffer out) {
    out.writeBigEndian(reverseIfEnabled(toStored(value.getLong())), Long.BYTES);
  }

  private long reverseIfEnabled(long count) {
    return reversed ? Long.MAX_VALUE - count : count;
  }

  @Override
  public final List<ByteRun> order() {
    return reversed ? DESCENDING_ORDER : ByteRun.TWOS_COMPLEMENT;
  }
}
