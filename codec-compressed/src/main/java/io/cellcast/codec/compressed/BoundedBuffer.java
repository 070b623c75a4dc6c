package io.cellcast.codec.compressed;

import io.cellcast.codec.schema.WireReader;
import java.io.IOException;
import java.util.Arrays;

/** The reusable output of decompression. It grows with the data, up to a maximum size. */
final class BoundedBuffer {
  /** Thrown if a cell decompresses to more than the maximum size. */
  static final class SizeLimitException extends IOException {
    private static final long serialVersionUID = 1L;
  }

  private static final int INITIAL_CAPACITY = 1 << 12;
  private static final int MAX_RETAINED_CAPACITY = 1 << 22;

  private final int maxSize;
  private byte[] bytes = new byte[0];
  private int size;

  BoundedBuffer(int maxSize) {
    this.maxSize = maxSize;
  }

  byte[] getArray() {
    return bytes;
  }

  int getSize() {
    return size;
  }

  int getFreeCapacity() {
    return bytes.length - size;
  }

  /** Empties the buffer, and releases the memory of an unusually large cell. */
  void clear() {
    size = 0;
    if (bytes.length > MAX_RETAINED_CAPACITY) {
      bytes = new byte[0];
    }
  }

  /** Ensures a free capacity of {@code length} bytes. It may replace the array. */
  void reserve(long length) throws SizeLimitException {
    if (length > maxSize - size) {
      throw new SizeLimitException();
    }
    if (length > getFreeCapacity()) {
      byte[] content = size == 0 ? new byte[0] : bytes;
      long capacity = Math.max(size + length, Math.max(2L * bytes.length, INITIAL_CAPACITY));
      // Releases an array without content first, so that a retry does not hold two large ones.
      bytes = content;
      bytes = Arrays.copyOf(content, (int) Math.min(capacity, maxSize));
    }
  }

  /** Increases the free capacity, for output of unknown length. */
  void grow() throws SizeLimitException {
    reserve(getFreeCapacity() + 1L);
  }

  /** Adds the {@code length} bytes that the caller wrote at {@link #getSize} to the content. */
  void advance(int length) {
    size += length;
  }

  /** Copies the next {@code length} bytes of {@code in}. */
  void append(WireReader in, int length) throws SizeLimitException {
    int start = in.skip(length);
    reserve(length);
    System.arraycopy(in.array(), start, bytes, size, length);
    size += length;
  }
}
