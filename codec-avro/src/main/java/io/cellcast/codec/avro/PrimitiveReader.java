package io.cellcast.codec.avro;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.WireReader;

/**
 * The readers of primitive values. They are one class, so that the JIT can inline them in a record.
 */
enum PrimitiveReader implements ValueReader {
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  BYTES;

  @Override
  public void read(WireReader in, ValueSink out) {
    if (this == BYTES) {
      in.copy(in.readZigZag(), out);
    } else if (this == LONG || this == INT) {
      long value = in.readZigZag();
      if (this == INT && (int) value != value) {
        throw createInvalidValueException(value);
      }
      out.putLong(value);
    } else if (this == DOUBLE) {
      out.putDouble(Double.longBitsToDouble(in.readFixed64()));
    } else if (this == FLOAT) {
      out.putDouble(Float.intBitsToFloat(in.readFixed32()));
    } else {
      byte value = in.readByte();
      if (value != 0 && value != 1) {
        throw createInvalidValueException(value);
      }
      out.putBoolean(value == 1);
    }
  }

  private BadCellException createInvalidValueException(long value) {
    return new BadCellException(
        value + " is not a valid Avro " + this + ": check the schema and framing");
  }
}
