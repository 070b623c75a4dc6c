package io.cellcast.codec.runtime;

import io.cellcast.codec.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * The position shared by a group of vectors: a batch's rows, or the items of an array or map
 * vector. Each new position is initially NULL in every vector.
 */
public final class VectorCursor {
  static final int INITIAL_CAPACITY = 16;

  private final List<ValueVector> vectors = new ArrayList<>();
  private int capacity = INITIAL_CAPACITY;
  private int size;
  int position = -1;

  /** Adds a vector. Must be called before the first {@link #advance}. */
  public ValueVector newVector(Type type) {
    ValueVector vector =
        switch (type.kind()) {
          case FLOAT, DOUBLE -> new DoubleVector(type, this);
          case DECIMAL -> new DecimalVector(type, this);
          case STRING, BINARY -> new BytesVector(type, this);
          case STRUCT -> new StructVector(type, this);
          case ARRAY -> new ArrayVector(type, this);
          case MAP -> new MapVector(type, this);
          default -> new LongVector(type, this);
        };
    vectors.add(vector);
    return vector;
  }

  /** Moves to a new position after the last. */
  public void advance() {
    if (size == capacity) {
      capacity = Math.multiplyExact(capacity, 2);
      vectors.forEach(vector -> vector.grow(capacity));
    }
    position = size++;
  }

  /** Reverts the last {@link #advance}. */
  public void dropLast() {
    position = --size;
    vectors.forEach(ValueVector::putNull);
    position--;
  }

  public int size() {
    return size;
  }

  /** Returns the approximate memory use of the values. */
  public long getSizeInBytes() {
    long bytes = (long) size * vectors.size() * Long.BYTES;
    for (int i = 0; i < vectors.size(); i++) {
      bytes += vectors.get(i).getVariableWidthBytes();
    }
    return bytes;
  }

  /** Clears the vectors and retains their capacity. */
  public void reset() {
    for (int i = 0; i < vectors.size(); i++) {
      vectors.get(i).reset(size);
    }
    size = 0;
    position = -1;
  }
}
