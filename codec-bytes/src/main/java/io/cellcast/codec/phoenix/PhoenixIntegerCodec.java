package io.cellcast.codec.phoenix;

import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;

/** A big-endian number, with its top bit flipped if it is signed. */
final class PhoenixIntegerCodec extends OrderPreservingCodec {
  PhoenixIntegerCodec(ColumnType column, int width) {
    super(column, width);
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    out.putLong(column.fromStored(readFixedWidth(bytes, offset, length), width));
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    out.writeBigEndian(column.toStored(value.getLong(), width), width);
  }
}
