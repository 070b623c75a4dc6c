package io.cellcast.codec.runtime;

import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.util.NavigableSet;
import java.util.TreeSet;

/** MAP values, in which a duplicate key replaces the earlier entry's value. */
public final class MapVector extends RepeatedVector {
  private static final int MAX_LINEAR_SEARCH = 16;

  private final ValueVector keys;
  private final ValueVector values;
  private final NavigableSet<Integer> index;
  private boolean ascending;

  MapVector(Type type, VectorCursor cursor) {
    super(type, cursor);
    keys = items.newVector(type.key());
    values = items.newVector(type.value());
    index = new TreeSet<>(keys::compare);
  }

  public ValueVector keys() {
    return keys;
  }

  public ValueVector values() {
    return values;
  }

  @Override
  public ValueSink nextKey() {
    append();
    return keys;
  }

  @Override
  public ValueSink nextValue() {
    if (keys.isNull()) {
      throw createMismatchException("a NULL key");
    }
    int duplicate = findDuplicateKey(offsetAt(cursor.position), items.position);
    if (duplicate >= 0) {
      items.dropLast();
      sizes[cursor.position]--;
      items.position = duplicate;
      values.putNull();
    }
    return values;
  }

  private int findDuplicateKey(int first, int last) {
    if (last == first) {
      ascending = true;
      index.clear();
      return -1;
    }
    // Qualifiers are sorted, so a wide row needs no index.
    ascending = ascending && keys.compare(last - 1, last) < 0;
    if (ascending) {
      return -1;
    }
    if (last - first <= MAX_LINEAR_SEARCH) {
      for (int entry = first; entry < last; entry++) {
        if (keys.compare(entry, last) == 0) {
          return entry;
        }
      }
      return -1;
    }
    for (int entry = first + index.size(); entry < last; entry++) {
      index.add(entry);
    }
    Integer nearest = index.floor(last);
    return nearest != null && keys.compare(nearest, last) == 0 ? nearest : -1;
  }

  @Override
  public ValueSource key(int entry) {
    moveTo(entry);
    return keys;
  }

  @Override
  public ValueSource value(int entry) {
    moveTo(entry);
    return values;
  }
}
