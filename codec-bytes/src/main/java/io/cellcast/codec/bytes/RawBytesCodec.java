package io.cellcast.codec.bytes;

import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.util.List;

/** A BINARY, or a STRING in UTF-8, stored unchanged. */
public final class RawBytesCodec implements ReadWriteCodec {
  private final boolean emptyAsNull;

  public RawBytesCodec(boolean emptyAsNull) {
    this.emptyAsNull = emptyAsNull;
  }

  @Override
  public boolean decodesEmptyCell() {
    return emptyAsNull;
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    if (length > 0 || !emptyAsNull) {
      out.putBytes(bytes, offset, length);
    }
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    value.appendBytes(out);
  }

  @Override
  public boolean isCanonical() {
    return true;
  }

  @Override
  public List<ByteRun> order() {
    return ByteRun.NATURAL;
  }
}
