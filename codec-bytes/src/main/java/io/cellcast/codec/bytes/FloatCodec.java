package io.cellcast.codec.bytes;

import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.util.List;

/** The IEEE 754 bits of a FLOAT or DOUBLE. Subclasses may store those bits another way. */
public class FloatCodec extends FixedWidthCodec {
  protected FloatCodec(Type type) {
    super(type.toString(), type.equals(Type.FLOAT) ? Float.BYTES : Double.BYTES);
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    out.putDouble(fromStored(readFixedWidth(bytes, offset, length)));
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    out.writeBigEndian(toStored(value.getDouble()), width);
  }

  protected double fromStored(long bits) {
    return width == Float.BYTES ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  protected long toStored(double value) {
    return width == Float.BYTES
        ? Float.floatToIntBits((float) value)
        : Double.doubleToLongBits(value);
  }

  /** Returns the encoding of {@code value} plus {@code increment}, as a range bound. */
  protected final byte[] encodeBound(double value, int increment) {
    CellBuffer bytes = new CellBuffer();
    bytes.writeBigEndian(toStored(value) + increment, width);
    return bytes.toByteArray();
  }

  @Override
  public List<ByteRun> order() {
    return List.of(
        ByteRun.descending(encodeBound(-0.0, 0), encodeBound(Double.NEGATIVE_INFINITY, 1)),
        ByteRun.ascending(encodeBound(0.0, 0), encodeBound(Double.POSITIVE_INFINITY, 1)));
  }

  @Override
  protected final String getWidthHint(int length) {
    return switch (length) {
      case Float.BYTES -> ": if the bytes are a binary number, declare a FLOAT";
      case Double.BYTES -> ": if the bytes are a binary number, declare a DOUBLE";
      default -> super.getWidthHint(length);
    };
  }
}
