package io.cellcast.codec.phoenix;

import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;

/** BINARY(n): exactly that many bytes. */
final class BinaryCodec extends OrderPreservingCodec {
  private final boolean emptyAsNull;

  BinaryCodec(ColumnType column, boolean emptyAsNull) {
    super(column, column.size().get(0));
    this.emptyAsNull = emptyAsNull;
  }

  @Override
  public boolean decodesEmptyCell() {
    return emptyAsNull;
  }

  @Override
  protected String getWidthHint(int length) {
    return ": if the column is a BINARY("
        + length
        + ") or a VARBINARY, set the option type to that";
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    if (length == 0 && emptyAsNull) {
      return;
    }
    requireWidth(length);
    out.putBytes(bytes, offset, length);
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    byte[] bytes = value.getBytes();
    if (bytes.length != width) {
      throw column.createValueException(bytes.length + " bytes");
    }
    out.write(bytes);
  }
}
