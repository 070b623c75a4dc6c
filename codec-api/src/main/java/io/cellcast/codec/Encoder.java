package io.cellcast.codec;

import java.io.IOException;

/** Encodes one field's values as cells. */
@FunctionalInterface
public interface Encoder {
  /**
   * Appends the encoding of a value.
   *
   * @param value a value that is not NULL
   * @param out the buffer, whose existing content must not be modified
   * @throws BadValueException if the format cannot represent the value exactly
   * @throws IOException if a library fails to write the value
   */
  void encode(ValueSource value, CellBuffer out) throws IOException;
}
