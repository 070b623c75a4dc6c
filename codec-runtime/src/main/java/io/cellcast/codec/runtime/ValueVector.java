package io.cellcast.codec.runtime;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.math.BigDecimal;
import java.util.Arrays;

/**
 * Values of one type in flat arrays, the layout of Spark's column vectors. As a sink or a source,
 * it represents the value at its cursor.
 */
public abstract class ValueVector implements ValueSink, ValueSource {
  final Type type;
  final VectorCursor cursor;
  boolean[] present = new boolean[VectorCursor.INITIAL_CAPACITY];

  ValueVector(Type type, VectorCursor cursor) {
    this.type = type;
    this.cursor = cursor;
  }

  public final boolean isNullAt(int position) {
    return !present[position];
  }

  void grow(int capacity) {
    present = Arrays.copyOf(present, capacity);
  }

  void reset(int used) {
    Arrays.fill(present, 0, used, false);
  }

  /** Returns the memory that the values use in addition to their fixed-width slots. */
  long getVariableWidthBytes() {
    return 0;
  }

  /** Compares the values at two positions by a total order that is consistent with key equality. */
  int compare(int left, int right) {
    throw createAccessException("a map key");
  }

  final BadCellException createMismatchException(Object value) {
    return new BadCellException(type + " cannot hold " + value);
  }

  private IllegalStateException createAccessException(String requestedKind) {
    return new IllegalStateException(type + " is not " + requestedKind);
  }

  @Override
  public void putNull() {
    present[cursor.position] = false;
  }

  @Override
  public void putBoolean(boolean value) {
    throw createMismatchException(value);
  }

  @Override
  public void putLong(long value) {
    throw createMismatchException(value);
  }

  @Override
  public void putDouble(double value) {
    if (!Double.isFinite(value)) {
      throw createMismatchException(value);
    }
    putDecimal(new BigDecimal(value));
  }

  @Override
  public void putDecimal(long unscaled, int scale) {
    putDecimal(BigDecimal.valueOf(unscaled, scale));
  }

  @Override
  public void putDecimal(BigDecimal value) {
    throw createMismatchException(value);
  }

  @Override
  public void putBytes(byte[] bytes, int offset, int length) {
    throw createMismatchException("text or bytes");
  }

  @Override
  public void putString(String value) {
    throw createMismatchException("text");
  }

  @Override
  public void begin() {
    throw createMismatchException("a nested value");
  }

  @Override
  public ValueVector field(int index) {
    throw createMismatchException("a struct");
  }

  @Override
  public ValueSink nextElement() {
    throw createMismatchException("an array");
  }

  @Override
  public ValueSink nextKey() {
    throw createMismatchException("a map");
  }

  @Override
  public ValueSink nextValue() {
    throw createMismatchException("a map");
  }

  @Override
  public final boolean isNull() {
    return isNullAt(cursor.position);
  }

  @Override
  public boolean getBoolean() {
    throw createAccessException("a boolean");
  }

  @Override
  public long getLong() {
    throw createAccessException("an integer");
  }

  @Override
  public double getDouble() {
    throw createAccessException("a floating-point number");
  }

  @Override
  public BigDecimal getDecimal() {
    throw createAccessException("a decimal");
  }

  @Override
  public byte[] getBytes() {
    throw createAccessException("text or bytes");
  }

  @Override
  public int size() {
    throw createAccessException("an array or map");
  }

  @Override
  public ValueSource element(int index) {
    throw createAccessException("an array");
  }

  @Override
  public ValueSource key(int index) {
    throw createAccessException("a map");
  }

  @Override
  public ValueSource value(int index) {
    throw createAccessException("a map");
  }
}
