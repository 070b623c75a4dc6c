package io.cellcast.codec.bytes;

import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.util.List;

/** A big-endian number in two's complement. */
final class IntegerCodec extends FixedWidthCodec {
  private final Type type;

  IntegerCodec(Type type, int width) {
    super(type.toString(), width);
    this.type = type;
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    out.putLong(readFixedWidth(bytes, offset, length));
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    out.writeBigEndian(value.getLong(), width);
  }

  @Override
  protected String getWidthHint(int length) {
    return type.equals(Type.DATE) && length == Long.BYTES
        ? ": if the value is in milliseconds, remove the option unit"
        : super.getWidthHint(length);
  }

  @Override
  public List<ByteRun> order() {
    return ByteRun.TWOS_COMPLEMENT;
  }
}
