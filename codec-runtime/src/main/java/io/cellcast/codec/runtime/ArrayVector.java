package io.cellcast.codec.runtime;

import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;

/** ARRAY. */
public final class ArrayVector extends RepeatedVector {
  private final ValueVector elements;

  ArrayVector(Type type, VectorCursor cursor) {
    super(type, cursor);
    elements = items.newVector(type.element());
  }

  public ValueVector elements() {
    return elements;
  }

  @Override
  public ValueSink nextElement() {
    append();
    return elements;
  }

  @Override
  public ValueSource element(int index) {
    moveTo(index);
    return elements;
  }
}
