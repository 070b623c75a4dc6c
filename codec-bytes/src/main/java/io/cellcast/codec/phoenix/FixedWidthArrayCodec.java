package io.cellcast.codec.phoenix;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.io.IOException;

/** An ARRAY whose elements have a fixed width: they are concatenated, and none is NULL. */
final class FixedWidthArrayCodec implements ReadWriteCodec {
  private final ReadWriteCodec element;
  private final int width;
  private final boolean emptyAsNull;

  FixedWidthArrayCodec(ReadWriteCodec element, boolean emptyAsNull) {
    this.element = element;
    this.width = element.fixedWidth().orElseThrow();
    this.emptyAsNull = emptyAsNull;
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) throws IOException {
    if (length % width != 0) {
      throw new BadCellException(
          "%d bytes are not a Phoenix array of %d-byte elements: check the element type"
              .formatted(length, width));
    }
    out.begin();
    for (int start = offset; start < offset + length; start += width) {
      element.decode(bytes, start, width, out.nextElement());
    }
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) throws IOException {
    for (int i = 0; i < value.size(); i++) {
      ValueSource item = value.element(i);
      if (item.isNull()) {
        throw new BadValueException(
            "a Phoenix array of fixed-width elements cannot hold the NULL at index %d: remove it with array_compact"
                .formatted(i));
      }
      element.encode(item, out);
    }
  }

  @Override
  public boolean decodesEmptyCell() {
    return !emptyAsNull;
  }
}
