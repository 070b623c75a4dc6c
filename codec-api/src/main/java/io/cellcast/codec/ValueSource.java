package io.cellcast.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;

/**
 * Supplies one value of the bound type to an encoder; the counterpart of {@link ValueSink}. A child
 * source is valid until the same method is next called on its parent. Call only the methods that
 * apply to the type.
 */
public interface ValueSource {
  /**
   * Returns whether the value is NULL.
   *
   * @return true for NULL, on which no getter may be called
   */
  boolean isNull();

  /**
   * Reads a BOOLEAN.
   *
   * @return the value
   */
  boolean getBoolean();

  /**
   * Reads an integer, date, timestamp or interval.
   *
   * @return the value, in the units of {@link ValueSink#putLong}
   */
  long getLong();

  /**
   * Reads a FLOAT or DOUBLE.
   *
   * @return the value
   */
  double getDouble();

  /**
   * Reads a DECIMAL.
   *
   * @return the value, at its type's scale
   */
  BigDecimal getDecimal();

  /**
   * Reads a BINARY, or a STRING as valid UTF-8.
   *
   * @return the bytes, which must not be modified
   */
  byte[] getBytes();

  /**
   * Appends the result of {@link #getBytes} without an intermediate copy.
   *
   * @param out the buffer to append to
   */
  default void appendBytes(CellBuffer out) {
    out.write(getBytes());
  }

  /**
   * Reads a STRING.
   *
   * @return the text
   */
  default String getString() {
    return new String(getBytes(), UTF_8);
  }

  /**
   * Selects a STRUCT's field.
   *
   * @param index the field's position in the bound type
   * @return the field's source
   */
  ValueSource field(int index);

  /**
   * Returns the size of an ARRAY or MAP.
   *
   * @return the number of elements or entries
   */
  int size();

  /**
   * Selects an ARRAY's element.
   *
   * @param index an index below {@link #size}
   * @return the element's source
   */
  ValueSource element(int index);

  /**
   * Selects a MAP entry's key.
   *
   * @param index an index below {@link #size}
   * @return the key's source
   */
  ValueSource key(int index);

  /**
   * Selects a MAP entry's value.
   *
   * @param index an index below {@link #size}
   * @return the value's source
   */
  ValueSource value(int index);
}
