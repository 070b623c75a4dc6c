package io.cellcast.codec.ordered;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Order;
import org.apache.hadoop.hbase.util.PositionedByteRange;
import org.apache.hadoop.hbase.util.SimplePositionedMutableByteRange;

/**
 * Validates a value's header and length, and decodes NULL. Subclasses encode with {@link
 * OrderedBytes}, but decode in place: its decoders allocate, and read beyond a truncated cell.
 */
abstract class OrderedCodec implements ReadWriteCodec {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  final Encoding encoding;
  final Order order;

  /** XOR with this makes a stored byte ascending. */
  final int mask;

  private final byte[] nullBytes;
  private final boolean isKey;
  private final PositionedByteRange target = new SimplePositionedMutableByteRange();

  OrderedCodec(OrderedFormat format, Binding binding) {
    encoding = format.encoding();
    order = format.getOrder();
    mask = format.descending() ? -1 : 0;
    nullBytes = format.encodeNull();
    isKey = binding.isKey();
  }

  /**
   * Decodes the bytes from {@code start} to {@code end}, which follow a header of this encoding.
   */
  abstract void decodePayload(byte[] bytes, int start, int end, ValueSink out);

  @Override
  public final void decode(byte[] bytes, int offset, int length, ValueSink out) {
    if (length == 0) {
      return;
    }
    int end = offset + length;
    byte first = bytes[offset];
    if (Encoding.findByFirstByte(first) == encoding && Encoding.getMask(first) == mask) {
      if (OrderedFormat.findValueEnd(bytes, offset, end) != end) {
        throw createMalformedException("is truncated or has trailing bytes");
      }
      decodePayload(bytes, offset + 1, end, out);
    } else if (!Arrays.equals(bytes, offset, end, nullBytes, 0, nullBytes.length)) {
      throw new BadCellException(
          "%02X is not the header of %s %s in OrderedBytes"
              .formatted(first, order.name().toLowerCase(Locale.ROOT), encoding.toOptionValue()));
    }
  }

  final BadCellException createMalformedException(String reason) {
    return new BadCellException("the OrderedBytes " + encoding.toOptionValue() + " " + reason);
  }

  /** Appends what {@code writer} writes, which returns its length of at most {@code maxLength}. */
  final void append(int maxLength, CellBuffer out, ToIntFunction<PositionedByteRange> writer) {
    int start = out.extend(maxLength);
    out.truncate(start + writer.applyAsInt(target.set(out.array(), start, maxLength)));
  }

  /**
   * Returns the run of the encodings from {@code min} to {@code max}, which are ascending prefixes.
   */
  final List<ByteRun> createRun(byte[] min, byte[] max) {
    order.apply(min);
    order.apply(max);
    return List.of(
        mask == 0
            ? ByteRun.ascending(min, Bytes.unsignedCopyAndIncrement(max))
            : ByteRun.descending(max, Bytes.unsignedCopyAndIncrement(min)));
  }

  @Override
  public List<ByteRun> order() {
    return createRun(new byte[] {(byte) encoding.header}, new byte[] {(byte) encoding.header});
  }

  /** An empty cell has no header, so it is not the empty STRING or BINARY. */
  @Override
  public final boolean decodesEmptyCell() {
    return !isKey;
  }

  @Override
  public boolean isCanonical() {
    return true;
  }

  /**
   * Reads the 1, 2, 4 or 8 ascending bytes at {@code start} into the high-order bytes of a long.
   */
  final long readLeftAligned(byte[] bytes, int start) {
    long bits =
        switch (encoding.width) {
          case Long.BYTES -> (long) LONGS.get(bytes, start);
          case Integer.BYTES -> (long) (int) INTS.get(bytes, start) << 32;
          case Short.BYTES -> (long) (bytes[start] << 8 | (bytes[start + 1] & 0xFF)) << 48;
          default -> (long) bytes[start] << 56;
        };
    return bits ^ mask;
  }
}
