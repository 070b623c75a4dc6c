package io.cellcast.codec.ordered;

import io.cellcast.codec.Binding;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.util.List;
import org.apache.hadoop.hbase.util.OrderedBytes;

/** A BINARY in groups of seven bits. Each byte but the last has its high bit set. */
final class BlobVarCodec extends OrderedCodec {
  private static final int GROUP_BITS = 7;

  private final CellBuffer decoded = new CellBuffer();

  BlobVarCodec(OrderedFormat format, Binding binding) {
    super(format, binding);
  }

  @Override
  void decodePayload(byte[] bytes, int start, int end, ValueSink out) {
    decoded.truncate(0);
    int pendingBits = 0;
    int pendingCount = 0;
    for (int index = start; index < end; index++) {
      pendingBits = pendingBits << GROUP_BITS | ((bytes[index] ^ mask) & 0x7F);
      pendingCount += GROUP_BITS;
      if (pendingCount >= Byte.SIZE) {
        pendingCount -= Byte.SIZE;
        decoded.write(pendingBits >> pendingCount);
        pendingBits &= (1 << pendingCount) - 1;
      }
    }
    if (pendingBits != 0 || OrderedBytes.blobVarEncodedLength(decoded.size()) != end - start + 1) {
      throw createMalformedException("has invalid padding");
    }
    out.putBytes(decoded.array(), 0, decoded.size());
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    byte[] bytes = value.getBytes();
    append(
        OrderedBytes.blobVarEncodedLength(bytes.length),
        out,
        target -> OrderedBytes.encodeBlobVar(target, bytes, order));
  }

  /**
   * The high bit breaks the order between lengths: 01 is 80 40, and sorts before 0000, 80 80 00.
   */
  @Override
  public List<ByteRun> order() {
    return List.of();
  }
}
