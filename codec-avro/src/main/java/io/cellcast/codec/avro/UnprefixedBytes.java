package io.cellcast.codec.avro;

import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.schema.WireReader;
import io.cellcast.codec.schema.WireWriter;

/** Confluent's serializer stores a top-level {@code bytes} datum without Avro's length prefix. */
final class UnprefixedBytes {
  private UnprefixedBytes() {}

  /** Runs {@code datumReader} on the rest of the cell, with the length prefix restored. */
  static ValueReader wrapReader(ValueReader datumReader) {
    CellBuffer datum = new CellBuffer();
    WireReader reader = new WireReader();
    return (in, out) -> {
      int length = in.remaining();
      datum.truncate(0);
      WireWriter.writeZigZag(length, datum);
      datum.write(in.array(), in.skip(length), length);
      datumReader.read(reader.open(datum.array(), 0, datum.size()), out);
    };
  }

  /** Writes the output of {@code datumEncoder} without the length prefix. */
  static Encoder wrapEncoder(Encoder datumEncoder) {
    CellBuffer datum = new CellBuffer();
    WireReader reader = new WireReader();
    return (value, out) -> {
      datum.truncate(0);
      datumEncoder.encode(value, datum);
      int length = (int) reader.open(datum.array(), 0, datum.size()).readZigZag();
      out.write(datum.array(), reader.position(), length);
    };
  }
}
