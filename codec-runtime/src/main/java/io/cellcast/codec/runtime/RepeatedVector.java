package io.cellcast.codec.runtime;

import io.cellcast.codec.Type;
import java.util.Arrays;
import java.util.Objects;

/** A vector in which each value is a range of positions in child vectors with their own cursor. */
public abstract class RepeatedVector extends ValueVector {
  final VectorCursor items = new VectorCursor();
  private int[] offsets = new int[VectorCursor.INITIAL_CAPACITY];
  int[] sizes = new int[VectorCursor.INITIAL_CAPACITY];

  RepeatedVector(Type type, VectorCursor cursor) {
    super(type, cursor);
  }

  /** The cursor of the elements, or of the keys and values. */
  public final VectorCursor items() {
    return items;
  }

  public final int offsetAt(int position) {
    return offsets[position];
  }

  public final int sizeAt(int position) {
    return sizes[position];
  }

  @Override
  public final void begin() {
    int position = cursor.position;
    if (!present[position]) {
      present[position] = true;
      offsets[position] = items.size();
      sizes[position] = 0;
    }
  }

  final void append() {
    begin();
    items.advance();
    sizes[cursor.position]++;
  }

  final void moveTo(int index) {
    items.position = offsets[cursor.position] + Objects.checkIndex(index, size());
  }

  @Override
  public final int size() {
    return sizes[cursor.position];
  }

  @Override
  final long getVariableWidthBytes() {
    return items.getSizeInBytes();
  }

  @Override
  final void reset(int used) {
    super.reset(used);
    items.reset();
  }

  @Override
  final void grow(int capacity) {
    super.grow(capacity);
    offsets = Arrays.copyOf(offsets, capacity);
    sizes = Arrays.copyOf(sizes, capacity);
  }
}
