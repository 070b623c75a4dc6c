package io.cellcast.codec.ordered;

import io.cellcast.codec.SelfDelimitingKeyFormat;
import org.apache.hadoop.hbase.util.Order;

/** An encoding and its direction. */
record OrderedFormat(Encoding encoding, boolean descending) implements SelfDelimitingKeyFormat {
  /** Accepts every encoding and direction, so that the codec can report a mismatch. */
  @Override
  public int findEnd(byte[] key, int start, int end) {
    return findValueEnd(key, start, end);
  }

  /** Unlike {@code OrderedBytes.skip}, this never reads beyond {@code end}. */
  static int findValueEnd(byte[] bytes, int start, int end) {
    Encoding encoding = start < end ? Encoding.findByFirstByte(bytes[start]) : null;
    if (encoding == null) {
      return -1;
    }
    int mask = Encoding.getMask(bytes[start]);
    return switch (encoding) {
      case NUMERIC -> NumericCodec.findEnd(bytes, start, end);
      case STRING -> findTerminatorEnd(bytes, start + 1, end, mask, 0xFF);
      case BLOB_VAR -> findTerminatorEnd(bytes, start + 1, end, mask, 0x80);
      case BLOB_COPY -> mask == 0 ? end : findTerminatorEnd(bytes, start + 1, end, mask, 0xFF);
      default -> end - start > encoding.width ? start + 1 + encoding.width : -1;
    };
  }

  /** Returns the index after the first byte that has none of {@code bits} once unmasked, or -1. */
  static int findTerminatorEnd(byte[] bytes, int start, int end, int mask, int bits) {
    for (int index = start; index < end; index++) {
      if (((bytes[index] ^ mask) & bits) == 0) {
        return index + 1;
      }
    }
    return -1;
  }

  @Override
  public byte[] encodeNull() {
    byte header = getOrder().apply((byte) Encoding.NULL_HEADER);
    return descending && encoding == Encoding.BLOB_COPY
        ? new byte[] {header, (byte) 0xFF}
        : new byte[] {header};
  }

  @Override
  public boolean sortsNullLast() {
    return descending;
  }

  Order getOrder() {
    return descending ? Order.DESCENDING : Order.ASCENDING;
  }
}
