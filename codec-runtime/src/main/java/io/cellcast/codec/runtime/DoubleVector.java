package io.cellcast.codec.runtime;

import io.cellcast.codec.Type;
import java.math.BigDecimal;
import java.util.Arrays;

/** FLOAT and DOUBLE. */
public final class DoubleVector extends ValueVector {
  private final boolean isFloat;
  private double[] values = new double[VectorCursor.INITIAL_CAPACITY];

  DoubleVector(Type type, VectorCursor cursor) {
    super(type, cursor);
    isFloat = type.kind() == Type.Kind.FLOAT;
  }

  public double doubleAt(int position) {
    return values[position];
  }

  @Override
  public void putDouble(double value) {
    if (isFloat && (float) value != value && !Double.isNaN(value)) {
      throw createMismatchException(value);
    }
    int position = cursor.position;
    values[position] = value;
    present[position] = true;
  }

  @Override
  public void putLong(long value) {
    double widened = (double) value;
    if ((long) widened != value || value == Long.MAX_VALUE) {
      throw createMismatchException(value);
    }
    putDouble(widened);
  }

  @Override
  public void putDecimal(BigDecimal value) {
    double nearest = value.doubleValue();
    if (!Double.isFinite(nearest) || new BigDecimal(nearest).compareTo(value) != 0) {
      throw createMismatchException(value);
    }
    putDouble(nearest);
  }

  @Override
  public double getDouble() {
    return values[cursor.position];
  }

  @Override
  int compare(int left, int right) {
    // Adding zero turns -0.0 into 0.0, which Spark counts as the same key.
    return Double.compare(values[left] + 0.0, values[right] + 0.0);
  }

  @Override
  void grow(int capacity) {
    super.grow(capacity);
    values = Arrays.copyOf(values, capacity);
  }
}
