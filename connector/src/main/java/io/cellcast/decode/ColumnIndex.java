package io.cellcast.decode;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyValueLayout;
import io.cellcast.mapping.FieldLocation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks up the target of a column directly from the bytes of a KeyValue, in which the family
 * length, family and qualifier are contiguous and followed by at least nine bytes.
 *
 * @param <T> the target that a column is mapped to
 */
public final class ColumnIndex<T> {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** {@code head} and {@code tail}, the first and last eight bytes, identify all but long names. */
  record Entry<T>(long head, long tail, int length, ImmutableBytes column, @Nullable T target) {
    boolean matchesAt(byte[] buffer, int offset, int columnLength) {
      return length == columnLength
          && head == readHead(buffer, offset, columnLength)
          && tail == readTail(buffer, offset, columnLength)
          && (columnLength <= 2 * Long.BYTES
              || column.matchesAt(buffer, offset, offset + columnLength));
    }
  }

  private final @Nullable Entry<T>[] exactEntries;
  private final int hashShift;
  private final List<Entry<T>> prefixEntries = new ArrayList<>();

  public ColumnIndex(int columnCount) {
    exactEntries = allocateSlots(columnCount);
    hashShift = Long.SIZE - Integer.numberOfTrailingZeros(exactEntries.length);
  }

  /** Allocates a hash table whose size is a power of two and a few times {@code columnCount}. */
  @SuppressWarnings("unchecked")
  static <T> @Nullable Entry<T>[] allocateSlots(int columnCount) {
    return (Entry<T>[]) new Entry<?>[Integer.highestOneBit(Math.max(columnCount, 2)) * 8];
  }

  /** The family length, family and qualifier of {@code location}, as a KeyValue stores them. */
  public static ImmutableBytes encodeColumn(FieldLocation.ColumnLocation location) {
    return KeyValueLayout.encodeColumn(location.family(), location.qualifier());
  }

  public void add(FieldLocation.ColumnLocation location, @Nullable T target) {
    ImmutableBytes column = encodeColumn(location);
    int length = column.length();
    byte[] padded = column.resize(length + Long.BYTES).bytes();
    Entry<T> entry =
        new Entry<>(
            readHead(padded, 0, length), readTail(padded, 0, length), length, column, target);
    if (location.isColumnPrefix()) {
      prefixEntries.add(entry);
      prefixEntries.sort(Comparator.comparingInt(prefix -> -prefix.length()));
      return;
    }
    int slot = getSlotIndex(entry.head(), entry.tail());
    while (exactEntries[slot] != null) {
      slot = (slot + 1) & (exactEntries.length - 1);
    }
    exactEntries[slot] = entry;
  }

  /** The target of this exact column, or else of its longest mapped prefix. */
  public @Nullable T findTarget(byte[] buffer, int offset, int length) {
    Entry<T> entry = findExact(buffer, offset, length);
    return entry != null ? entry.target() : findPrefix(buffer, offset, length);
  }

  @Nullable Entry<T> findExact(byte[] buffer, int offset, int length) {
    int slot = getSlotIndex(readHead(buffer, offset, length), readTail(buffer, offset, length));
    for (; ; slot = (slot + 1) & (exactEntries.length - 1)) {
      Entry<T> entry = exactEntries[slot];
      if (entry == null || entry.matchesAt(buffer, offset, length)) {
        return entry;
      }
    }
  }

  @Nullable T findPrefix(byte[] buffer, int offset, int length) {
    for (int i = 0; i < prefixEntries.size(); i++) {
      if (prefixEntries.get(i).column().matchesAt(buffer, offset, offset + length)) {
        return prefixEntries.get(i).target();
      }
    }
    return null;
  }

  private int getSlotIndex(long head, long tail) {
    return (int) (((head ^ Long.rotateLeft(tail, 29)) * 0x9E3779B97F4A7C15L) >>> hashShift);
  }

  private static long readHead(byte[] bytes, int offset, int length) {
    long word = (long) WORDS.get(bytes, offset);
    return length >= Long.BYTES ? word : word & ((1L << (length * Byte.SIZE)) - 1);
  }

  private static long readTail(byte[] bytes, int offset, int length) {
    return length > Long.BYTES ? (long) WORDS.get(bytes, offset + length - Long.BYTES) : 0;
  }
}
