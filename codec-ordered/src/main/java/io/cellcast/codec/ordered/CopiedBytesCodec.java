package io.cellcast.codec.ordered;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import org.apache.hadoop.hbase.util.OrderedBytes;

/**
 * The bytes of a string or blob-copy, and a zero terminator unless it is an ascending blob-copy.
 */
final class CopiedBytesCodec extends OrderedCodec {
  private final int terminatorLength;
  private final CellBuffer ascending = new CellBuffer();

  CopiedBytesCodec(OrderedFormat format, Binding binding) {
    super(format, binding);
    terminatorLength = encoding == Encoding.STRING || format.descending() ? 1 : 0;
  }

  @Override
  void decodePayload(byte[] bytes, int start, int end, ValueSink out) {
    int length = end - start - terminatorLength;
    if (mask == 0) {
      out.putBytes(bytes, start, length);
      return;
    }
    ascending.truncate(0);
    ascending.write(bytes, start, length);
    order.apply(ascending.array(), 0, length);
    out.putBytes(ascending.array(), 0, length);
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    byte[] bytes = value.getBytes();
    if (terminatorLength > 0
        && OrderedFormat.findTerminatorEnd(bytes, 0, bytes.length, 0, 0xFF) >= 0) {
      throw new BadValueException(
          "the value contains a zero byte, which terminates an OrderedBytes %s: remove it, or store a BINARY as blob-var"
              .formatted(encoding.toOptionValue()));
    }
    append(
        1 + bytes.length + terminatorLength,
        out,
        target ->
            encoding == Encoding.STRING
                ? OrderedBytes.encodeString(target, new String(bytes, UTF_8), order)
                : OrderedBytes.encodeBlobCopy(target, bytes, order));
  }
}
