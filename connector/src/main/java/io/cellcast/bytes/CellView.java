package io.cellcast.bytes;

import org.apache.hadoop.hbase.KeyValue;

/**
 * A KeyValue over bytes that are known to be valid. HBase's own constructors check each of its
 * lengths, which takes longer than encoding or decoding the value.
 */
public final class CellView extends KeyValue {
  private static final int MIN_BUFFER_BYTES = 128;

  /** A larger buffer is not reused, so that each view does not retain its largest cell. */
  private static final int MAX_REUSED_BUFFER_BYTES = 4096;

  /** Points this view at the cell at {@code cellOffset} in {@code buffer}. */
  @SuppressWarnings("ReferenceEquality")
  public CellView wrap(byte[] buffer, int cellOffset, int cellLength) {
    // Storing a reference incurs the garbage collector's write barrier.
    if (bytes != buffer) {
      bytes = buffer;
    }
    offset = cellOffset;
    length = cellLength;
    return this;
  }

  /**
   * Points this view at the first {@code cellLength} bytes of a buffer, which the caller must fill.
   * Reuses the current buffer, so that one must belong to this view.
   */
  public byte[] allocate(int cellLength) {
    byte[] buffer = bytes;
    if (buffer == null || buffer.length < cellLength || buffer.length > MAX_REUSED_BUFFER_BYTES) {
      buffer = new byte[Math.max(cellLength, MIN_BUFFER_BYTES)];
    }
    wrap(buffer, 0, cellLength);
    return buffer;
  }
}
