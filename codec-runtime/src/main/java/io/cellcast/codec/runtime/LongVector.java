package io.cellcast.codec.runtime;

import io.cellcast.codec.Type;
import java.math.BigDecimal;
import java.util.Arrays;

/** Booleans, integers, dates, timestamps and intervals. */
public final class LongVector extends ValueVector {
  private final long min;
  private final long max;
  private long[] values = new long[VectorCursor.INITIAL_CAPACITY];

  LongVector(Type type, VectorCursor cursor) {
    super(type, cursor);
    max =
        switch (type.kind()) {
          case BOOLEAN -> -1; // An empty range: a BOOLEAN accepts no number.
          case TINYINT -> Byte.MAX_VALUE;
          case SMALLINT -> Short.MAX_VALUE;
          case INT, DATE -> Integer.MAX_VALUE;
          default -> Long.MAX_VALUE;
        };
    min = -max - 1;
  }

  public long longAt(int position) {
    return values[position];
  }

  @Override
  public void putLong(long value) {
    if (value < min || value > max) {
      throw createMismatchException(value);
    }
    store(value);
  }

  @Override
  public void putBoolean(boolean value) {
    if (type.kind() != Type.Kind.BOOLEAN) {
      throw createMismatchException(value);
    }
    store(value ? 1 : 0);
  }

  @Override
  public void putDecimal(BigDecimal value) {
    try {
      putLong(value.longValueExact());
    } catch (ArithmeticException e) {
      throw createMismatchException(value);
    }
  }

  private void store(long value) {
    int position = cursor.position;
    values[position] = value;
    present[position] = true;
  }

  @Override
  public boolean getBoolean() {
    return getLong() != 0;
  }

  @Override
  public long getLong() {
    return values[cursor.position];
  }

  @Override
  int compare(int left, int right) {
    return Long.compare(values[left], values[right]);
  }

  @Override
  void grow(int capacity) {
    super.grow(capacity);
    values = Arrays.copyOf(values, capacity);
  }
}
