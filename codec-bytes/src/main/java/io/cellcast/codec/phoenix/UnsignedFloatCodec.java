package io.cellcast.codec.phoenix;

import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.bytes.FloatCodec;

/** Plain IEEE bits of a number that is not below zero. */
final class UnsignedFloatCodec extends FloatCodec {
  private final ColumnType column;

  UnsignedFloatCodec(ColumnType column, Type type) {
    super(type);
    this.column = column;
  }

  @Override
  protected double fromStored(long stored) {
    double value = super.fromStored(stored);
    if (value < 0) {
      throw column.createNegativeCellException();
    }
    return value;
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    if (value.getDouble() < 0) {
      throw column.createValueException(value.getDouble());
    }
    super.encode(value, out);
  }
}
