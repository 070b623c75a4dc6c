package io.cellcast.codec.phoenix;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;

/** 00 or 01. */
final class BooleanCodec extends OrderPreservingCodec {
  BooleanCodec() {
    super(ColumnType.parse("BOOLEAN"), 1);
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    long value = readFixedWidth(bytes, offset, length);
    if (value != 0 && value != 1) {
      throw new BadCellException("Phoenix's BOOLEAN is 00 or 01");
    }
    out.putBoolean(value == 1);
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    out.write(value.getBoolean() ? 1 : 0);
  }
}
