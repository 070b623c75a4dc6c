package io.cellcast.codec.bytes;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.util.List;

/** HBase writes true as FF and Hive as 01, so the encoding is canonical only in a key. */
final class BooleanCodec extends FixedWidthCodec {
  private final boolean isKey;

  BooleanCodec(boolean isKey) {
    super("BOOLEAN", 1);
    this.isKey = isKey;
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    long value = readFixedWidth(bytes, offset, length);
    if (value < -1 || value > 1) {
      throw new BadCellException("a BOOLEAN is 00, 01 or FF");
    }
    out.putBoolean(value != 0);
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    out.write(value.getBoolean() ? 0xFF : 0);
  }

  @Override
  public boolean isCanonical() {
    return false;
  }

  @Override
  public List<ByteRun> order() {
    return isKey ? ByteRun.NATURAL : List.of();
  }
}
