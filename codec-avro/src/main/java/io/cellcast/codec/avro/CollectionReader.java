package io.cellcast.codec.avro;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.WireReader;

/**
 * Reads an array or map, which is encoded as blocks of items terminated by an empty block.
 *
 * @param itemReader appends one item to the collection's sink
 * @param valuesPerItem the cost of one item in the cell's value budget
 */
record CollectionReader(ValueReader itemReader, int valuesPerItem, boolean itemsHaveBytes)
    implements ValueReader {
  @Override
  public void read(WireReader in, ValueSink out) {
    out.begin();
    for (long count = in.readZigZag(); count != 0; count = in.readZigZag()) {
      if (count > 0) {
        readItems(count, in, out);
      } else {
        // A negative count is followed by the block's size in bytes.
        int previousLimit = in.pushLimit(in.readZigZag());
        readItems(-Math.max(count, -Long.MAX_VALUE), in, out);
        if (in.remaining() > 0) {
          throw new BadCellException("a block is longer than its items");
        }
        in.popLimit(previousLimit);
      }
    }
  }

  private void readItems(long count, WireReader in, ValueSink out) {
    if (itemsHaveBytes) {
      DatumSkipper.checkItemCount(count, in);
    }
    in.reserveValues(count, valuesPerItem);
    for (long i = 0; i < count; i++) {
      itemReader.read(in, out);
    }
  }
}
