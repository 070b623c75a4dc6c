package io.cellcast.hfiles.snapshot;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.hbase.io.ByteBuffAllocator;
import org.apache.hadoop.hbase.nio.ByteBuff;
import org.jspecify.annotations.Nullable;

/**
 * Reuses the arrays of one scanner's blocks. Allocating and zeroing an array per block costs as
 * much as reading the block. HBase's own pool is off-heap, where codecs cannot read.
 */
final class BlockBufferPool {
  private static final int MAX_FREE_ARRAYS = 4;
  private static final int MAX_POOLED_BYTES = 1 << 20;

  private final Deque<byte[]> freeArrays = new ArrayDeque<>();
  private final List<byte[]> usedArrays = new ArrayList<>();

  /** Returns a buffer with arbitrary contents. */
  private ByteBuff allocate(int size) {
    byte[] array = freeArrays.poll();
    if (array == null || array.length < size) {
      // The margin lets the array hold the file's other blocks, which vary in size.
      array = new byte[size + size / 8];
    }
    usedArrays.add(array);
    return ByteBuff.wrap(ByteBuffer.wrap(array, 0, size).slice());
  }

  /** Allows reuse of every array allocated so far, except {@code retainedArray}. */
  @SuppressWarnings("ReferenceEquality")
  void releaseAllExcept(byte[] retainedArray) {
    for (byte[] array : usedArrays) {
      if (array != retainedArray && freeArrays.size() < MAX_FREE_ARRAYS) {
        freeArrays.add(array);
      }
    }
    usedArrays.removeIf(array -> array != retainedArray);
  }

  /**
   * The allocator of one file's reader. HBase does not use it for the index blocks that it caches.
   */
  static final class Allocator extends ByteBuffAllocator {
    private @Nullable BlockBufferPool pool;

    Allocator() {
      super(/* reservoirEnabled= */ false, 0, DEFAULT_BUFFER_SIZE, Integer.MAX_VALUE);
    }

    /** Sets the pool for the following reads. With null, each block gets a new array. */
    void setPool(@Nullable BlockBufferPool pool) {
      this.pool = pool;
    }

    @Override
    public ByteBuff allocate(int size) {
      return pool == null || size > MAX_POOLED_BYTES ? super.allocate(size) : pool.allocate(size);
    }
  }
}
