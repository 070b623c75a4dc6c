package io.cellcast.codec;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Decodes one field's cells. An instance is used by one thread, so it may reuse buffers. Only
 * {@link #decode} is required; the other methods enable writes, pruning and pushdown.
 */
@FunctionalInterface
public interface Codec {
  /**
   * Decodes one cell.
   *
   * @param bytes an array that contains the cell; it must not be modified or retained
   * @param offset the index of the cell's first byte
   * @param length the cell's length in bytes
   * @param out the sink for the value, initially NULL
   * @throws BadCellException if the bytes do not encode exactly one value
   * @throws IOException if a library fails to read the bytes; like any other exception, it counts
   *     as a bad cell
   */
  void decode(byte[] bytes, int offset, int length, ValueSink out) throws IOException;

  /**
   * Returns the type of a field that declares none.
   *
   * @return the type; empty if the field must declare one
   */
  default Optional<Type> type() {
    return Optional.empty();
  }

  /**
   * Returns the inverse of {@link #decode}.
   *
   * @return the encoder; empty if the field is read-only, which also disables pushdown
   * @throws IllegalArgumentException if this binding can be read but not written
   */
  default Optional<Encoder> encoder() {
    return Optional.empty();
  }

  /**
   * Returns whether queries may bind only the struct fields that they use.
   *
   * @return true if binding with fewer fields, at any depth, yields the same values for the
   *     remaining ones
   */
  default boolean prunesFields() {
    return false;
  }

  /**
   * Finds a field of a stored record that the codec's schema lacks. UPDATE and MERGE do not replace
   * such a cell, because that field would be lost.
   *
   * @param bytes an array that contains the cell; it must not be modified or retained
   * @param offset the index of the cell's first byte
   * @param length the cell's length in bytes
   * @return the field's name or number; empty if there is none
   * @throws IOException if the cell is no valid record; a {@link BadCellException} means the same
   */
  default Optional<String> findUnknownField(byte[] bytes, int offset, int length)
      throws IOException {
    return Optional.empty();
  }

  /**
   * Returns whether {@link #decode} is called for a zero-length cell.
   *
   * @return false if such a cell is the empty STRING or BINARY, and NULL for other types
   */
  default boolean decodesEmptyCell() {
    return false;
  }

  /**
   * Returns the length of every cell, with which a key part needs no length or separator.
   *
   * @return the length in bytes; empty if it varies
   */
  default OptionalInt fixedWidth() {
    return OptionalInt.empty();
  }

  /**
   * Returns whether HBase can test equality on the bytes. The two zeros and the NaNs of
   * floating-point types count as different values. In a row key, a non-canonical encoding is
   * always rejected.
   *
   * @return true if {@link #decode} accepts only the encoder's output for each value
   */
  default boolean isCanonical() {
    return false;
  }

  /**
   * Returns the ranges in which the encoder's bytes sort as their values do. -0.0 immediately
   * precedes 0.0, and strings sort by code point.
   *
   * @return disjoint runs in ascending value order that together contain every value but NaN; empty
   *     if the encoding does not preserve order
   */
  default List<ByteRun> order() {
    return List.of();
  }
}
