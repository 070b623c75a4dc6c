package io.cellcast.spark.join;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** A bounded number of probe rows, as the build side of a hash join. */
final class ProbeBatch {
  // The more keys a batch has, the shorter are the seeks between them.
  private static final int MAX_ROWS = 1 << 16;
  private static final long MAX_BYTES = 16 << 20;

  /** Only the rows of one key can pass {@link #MAX_BYTES}, where they must stay together. */
  private static final long MAX_GROUPED_BYTES = 256 << 20;

  private static final int ROW_OVERHEAD_BYTES = 64;

  /** A probe row, linked to the previous one of its key. */
  record Entry(int index, UnsafeRow row, @Nullable Entry next) {}

  private final List<UnsafeRow> rows = new ArrayList<>();
  private final Map<UnsafeRow, Entry> entriesByKey = new HashMap<>();
  private final BitSet matched = new BitSet();
  private long sizeInBytes;

  boolean isFull() {
    return rows.size() >= MAX_ROWS || sizeInBytes >= MAX_BYTES;
  }

  /** Copies a row into the batch, and returns whether its key is new and can match. */
  boolean add(UnsafeRow row, UnsafeRow key) {
    UnsafeRow copy = row.copy();
    rows.add(copy);
    sizeInBytes += copy.getSizeInBytes() + ROW_OVERHEAD_BYTES;
    if (key.anyNull()) {
      return false;
    }
    Entry previous = entriesByKey.get(key);
    if (previous != null && sizeInBytes > MAX_GROUPED_BYTES) {
      throw new IllegalStateException(
          "The rows of one join key take more than %d MB, the limit of this lookup join. Set lookupJoin=never."
              .formatted(MAX_GROUPED_BYTES >> 20));
    }
    // A map keeps the key object that it has, so only a new key needs a copy.
    entriesByKey.put(
        previous == null ? key.copy() : key, new Entry(rows.size() - 1, copy, previous));
    sizeInBytes += previous == null ? key.getSizeInBytes() : 0;
    return previous == null;
  }

  @Nullable Entry find(UnsafeRow key) {
    return entriesByKey.get(key);
  }

  int size() {
    return rows.size();
  }

  UnsafeRow getRow(int index) {
    return rows.get(index);
  }

  boolean isMatched(int index) {
    return matched.get(index);
  }

  void setMatched(int index) {
    matched.set(index);
  }
}
