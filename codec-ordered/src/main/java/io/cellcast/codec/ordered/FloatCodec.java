package io.cellcast.codec.ordered;

import io.cellcast.codec.Binding;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.util.List;
import org.apache.hadoop.hbase.util.Order;
import org.apache.hadoop.hbase.util.OrderedBytes;

/** IEEE 754 bits with the sign flipped, and the other bits too if it was set. */
final class FloatCodec extends OrderedCodec {
  FloatCodec(OrderedFormat format, Binding binding) {
    super(format, binding);
  }

  @Override
  void decodePayload(byte[] bytes, int start, int end, ValueSink out) {
    long stored = readLeftAligned(bytes, start);
    long bits = stored ^ ((~stored >> 63) | Long.MIN_VALUE);
    out.putDouble(
        encoding == Encoding.FLOAT32
            ? Float.intBitsToFloat((int) (bits >> 32))
            : Double.longBitsToDouble(bits));
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    appendNumber(value.getDouble(), order, out);
  }

  private void appendNumber(double number, Order direction, CellBuffer out) {
    append(
        1 + encoding.width,
        out,
        target ->
            encoding == Encoding.FLOAT32
                ? OrderedBytes.encodeFloat32(target, (float) number, direction)
                : OrderedBytes.encodeFloat64(target, number, direction));
  }

  @Override
  public List<ByteRun> order() {
    return createRun(
        encodeAscending(Double.NEGATIVE_INFINITY), encodeAscending(Double.POSITIVE_INFINITY));
  }

  private byte[] encodeAscending(double number) {
    CellBuffer bytes = new CellBuffer();
    appendNumber(number, Order.ASCENDING, bytes);
    return bytes.toByteArray();
  }
}
