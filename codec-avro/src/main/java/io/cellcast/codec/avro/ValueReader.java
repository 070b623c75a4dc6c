package io.cellcast.codec.avro;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.WireReader;

/** Reads one datum from a cell into a sink that is initially NULL. */
@FunctionalInterface
interface ValueReader {
  /** Creates a reader for data that does not resolve, so that only cells with such data fail. */
  static ValueReader createFailing(String reason) {
    return (in, out) -> {
      throw new BadCellException(reason);
    };
  }

  /** Reads the index of a union's branch or an enum's symbol. */
  static int readIndex(WireReader in, int count) {
    long index = in.readZigZag();
    if (index < 0 || index >= count) {
      throw new BadCellException(
          "a union or enum of size %d has no index %d: check the schema and framing"
              .formatted(count, index));
    }
    return (int) index;
  }

  void read(WireReader in, ValueSink out);
}
