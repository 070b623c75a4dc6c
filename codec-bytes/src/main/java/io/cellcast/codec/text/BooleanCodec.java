package io.cellcast.codec.text;

import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.LiteralParser;

/** Writes {@code true} and {@code false}, and reads every literal that Spark's casts accept. */
final class BooleanCodec implements ReadWriteCodec {
  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    int start = LiteralParser.trimStart(bytes, offset, offset + length);
    int end = LiteralParser.trimEnd(bytes, start, offset + length);
    out.putBoolean(LiteralParser.parseBoolean(bytes, start, end));
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    Ascii.write(String.valueOf(value.getBoolean()), out);
  }
}
