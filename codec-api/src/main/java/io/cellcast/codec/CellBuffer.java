package io.cellcast.codec;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** The growable byte array to which encoders append. It is not synchronized. */
public final class CellBuffer extends OutputStream {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private byte[] bytes = new byte[64];
  private int size;

  @Override
  public void write(int value) {
    int start = extend(1);
    bytes[start] = (byte) value;
  }

  @Override
  public void write(byte[] source) {
    write(source, 0, source.length);
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    int start = extend(length);
    System.arraycopy(source, offset, bytes, start, length);
  }

  /**
   * Appends the low-order bytes of a number in big-endian order.
   *
   * @param value the number
   * @param width the number of bytes, from 0 to 8
   * @throws IndexOutOfBoundsException if {@code width} is out of range
   */
  public void writeBigEndian(long value, int width) {
    Objects.checkIndex(width, Long.BYTES + 1);
    int start = extend(Long.BYTES);
    LONGS.set(bytes, start, value << (Byte.SIZE * (Long.BYTES - width)));
    size = start + width;
  }

  /**
   * Appends uninitialized bytes, which the caller fills through {@link #array}.
   *
   * @param length the number of bytes
   * @return the offset of the first appended byte
   */
  public int extend(int length) {
    int start = size;
    size = Math.addExact(start, length);
    if (size > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size, bytes.length * 2));
    }
    return start;
  }

  /**
   * Returns the backing array.
   *
   * @return the array, valid up to {@link #size} and until the next append
   */
  public byte[] array() {
    return bytes;
  }

  /**
   * Returns the buffer's length.
   *
   * @return the number of bytes written
   */
  public int size() {
    return size;
  }

  /**
   * Discards the end of the buffer.
   *
   * @param length the number of bytes to retain
   * @throws IndexOutOfBoundsException if {@code length} is negative or exceeds {@link #size}
   */
  public void truncate(int length) {
    size = Objects.checkIndex(length, size + 1);
  }

  /**
   * Copies the buffer's content.
   *
   * @return a new array of {@link #size} bytes
   */
  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, size);
  }
}
