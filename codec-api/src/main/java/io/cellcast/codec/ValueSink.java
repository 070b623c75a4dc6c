package io.cellcast.codec;

import java.math.BigDecimal;

/**
 * Receives one value of the bound type, initially NULL. A nested value is a tree of sinks that can
 * be filled in any order; the last put takes effect.
 *
 * <p>Each method throws {@link BadCellException} if the type cannot represent the value exactly
 * (kind, range, decimal digits, UTF-8), so codecs need not check. The numeric methods apply to
 * every numeric type.
 */
public interface ValueSink {
  /** Sets the value to NULL, and discards its children. */
  void putNull();

  /**
   * Sets a BOOLEAN.
   *
   * @param value the value
   */
  void putBoolean(boolean value);

  /**
   * Sets an integer, date, timestamp or interval.
   *
   * @param value the integer; days since 1970-01-01 for DATE; microseconds since 1970 for the
   *     timestamps; microseconds for INTERVAL
   */
  void putLong(long value);

  /**
   * Sets a floating-point number.
   *
   * @param value the value
   */
  void putDouble(double value);

  /**
   * Sets the number {@code unscaled × 10^-scale}.
   *
   * @param unscaled the unscaled value
   * @param scale the scale, which may differ from the type's
   */
  void putDecimal(long unscaled, int scale);

  /**
   * Sets a decimal number.
   *
   * @param value the value, whose scale may differ from the type's
   */
  void putDecimal(BigDecimal value);

  /**
   * Sets a BINARY, or a STRING from UTF-8. The bytes are copied.
   *
   * @param bytes the source array
   * @param offset the index of the first byte
   * @param length the number of bytes
   */
  void putBytes(byte[] bytes, int offset, int length);

  /**
   * Sets a STRING.
   *
   * @param value the text, with no unpaired surrogate
   */
  void putString(String value);

  /** Replaces a NULL STRUCT with one of NULL fields, and a NULL ARRAY or MAP with an empty one. */
  void begin();

  /**
   * Selects a STRUCT's field. Implies {@link #begin}.
   *
   * @param index the field's position in the bound type
   * @return the field's sink
   */
  ValueSink field(int index);

  /**
   * Appends a NULL element to an ARRAY. Implies {@link #begin}.
   *
   * @return the element's sink
   */
  ValueSink nextElement();

  /**
   * Starts a MAP entry. Implies {@link #begin}.
   *
   * @return the key's sink
   */
  ValueSink nextKey();

  /**
   * Selects the value of the key just set. It replaces an earlier entry with an equal key.
   *
   * @return the value's sink
   * @throws BadCellException if the key is NULL
   */
  ValueSink nextValue();
}
