package io.cellcast.codec.bytes;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.Utf8Validator;

/** A STRING in UTF-8 with its code points in reverse order, which preserves only equality. */
public final class ReversedStringCodec implements ReadWriteCodec {
  private final CellBuffer text = new CellBuffer();
  private final boolean emptyAsNull;

  public ReversedStringCodec(boolean emptyAsNull) {
    this.emptyAsNull = emptyAsNull;
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    if (!Utf8Validator.isValid(bytes, offset, length)) {
      throw new BadCellException("the text is not valid UTF-8");
    }
    if (length > 0 || !emptyAsNull) {
      text.truncate(0);
      appendReversed(bytes, offset, length, text);
      out.putBytes(text.array(), 0, length);
    }
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    byte[] bytes = value.getBytes();
    appendReversed(bytes, 0, bytes.length, out);
  }

  private static void appendReversed(byte[] utf8, int offset, int length, CellBuffer out) {
    int targetIndex = out.extend(length);
    byte[] target = out.array();
    int codePointEnd = offset + length;
    for (int index = codePointEnd - 1; index >= offset; index--) {
      boolean isContinuation = (utf8[index] & 0xC0) == 0x80;
      if (!isContinuation) {
        for (int i = index; i < codePointEnd; i++) {
          target[targetIndex++] = utf8[i];
        }
        codePointEnd = index;
      }
    }
  }

  @Override
  public boolean decodesEmptyCell() {
    return emptyAsNull;
  }

  @Override
  public boolean isCanonical() {
    return true;
  }
}
