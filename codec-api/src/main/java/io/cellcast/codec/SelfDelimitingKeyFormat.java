package io.cellcast.codec;

import java.io.Serializable;

/**
 * Declares that no encoding of a value or of NULL is a prefix of another, so that a key part needs
 * no length or separator. An instance is sent to tasks, and must be immutable and implement {@code
 * equals}.
 */
public interface SelfDelimitingKeyFormat extends Serializable {
  /**
   * Finds the end of an encoded value.
   *
   * @param key an array that contains the row key
   * @param start the index of the value's first byte
   * @param end the index after the key's last byte, which may equal {@code start}
   * @return the index after the value's last byte, or -1 if the value is malformed or truncated
   */
  int findEnd(byte[] key, int start, int end);

  /**
   * Returns how NULL is stored.
   *
   * @return a new array of at least one byte, which sorts before or after all values
   */
  byte[] encodeNull();

  /**
   * Returns the position of NULL in byte order.
   *
   * @return true if its bytes sort after those of every value
   */
  boolean sortsNullLast();
}
