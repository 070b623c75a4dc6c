package io.cellcast.codec.phoenix;

import io.cellcast.codec.ByteRun;
import io.cellcast.codec.bytes.FixedWidthCodec;
import java.util.List;

/** A fixed-width Phoenix type whose bytes sort as its values do. */
abstract class OrderPreservingCodec extends FixedWidthCodec {
  final ColumnType column;

  OrderPreservingCodec(ColumnType column, int width) {
    super("Phoenix's " + column, width);
    this.column = column;
  }

  @Override
  public final List<ByteRun> order() {
    return ByteRun.NATURAL;
  }
}
