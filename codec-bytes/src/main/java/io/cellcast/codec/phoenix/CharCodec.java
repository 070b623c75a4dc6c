package io.cellcast.codec.phoenix;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.bytes.FixedWidthCodec;

/** ASCII, padded with spaces. It has no order, since a tab sorts before the padding. */
final class CharCodec extends FixedWidthCodec {
  private final ColumnType column;
  private final boolean emptyAsNull;

  CharCodec(ColumnType column, boolean emptyAsNull) {
    super("Phoenix's " + column, column.size().get(0));
    this.emptyAsNull = emptyAsNull;
    this.column = column;
  }

  @Override
  public boolean decodesEmptyCell() {
    return emptyAsNull;
  }

  @Override
  protected String getWidthHint(int length) {
    return ": if the column is a CHAR(" + length + ") or a VARCHAR, set the option type to that";
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    if (length == 0 && emptyAsNull) {
      return;
    }
    requireWidth(length);
    if (!isAscii(bytes, offset, length)) {
      throw new BadCellException("Phoenix's " + column + " holds only ASCII");
    }
    int trimmedLength = length;
    while (trimmedLength > 0 && bytes[offset + trimmedLength - 1] == ' ') {
      trimmedLength--;
    }
    out.putBytes(bytes, offset, trimmedLength);
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    byte[] text = value.getBytes();
    if (text.length > width || !isAscii(text, 0, text.length)) {
      throw column.createValueException("more than " + width + " characters, or any but ASCII");
    }
    if (text.length > 0 && text[text.length - 1] == ' ') {
      throw column.createValueException("a final space, which reads as padding: trim the value");
    }
    out.write(text);
    for (int i = text.length; i < width; i++) {
      out.write(' ');
    }
  }

  private static boolean isAscii(byte[] bytes, int offset, int length) {
    int combinedBits = 0;
    for (int i = 0; i < length; i++) {
      combinedBits |= bytes[offset + i];
    }
    return combinedBits >= 0;
  }

  /** Without emptyAsNull, both an empty cell and one of spaces read as the empty string. */
  @Override
  public boolean isCanonical() {
    return false;
  }
}
