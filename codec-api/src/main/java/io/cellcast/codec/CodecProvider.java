package io.cellcast.codec;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/**
 * A cell format that users select by name. List the class in {@code
 * META-INF/services/io.cellcast.codec.CodecProvider}. A provider must be thread-safe.
 */
public interface CodecProvider {
  /**
   * Returns the codec's name.
   *
   * @return the case-insensitive value of {@code codec.<field>} that selects this codec
   */
  String name();

  /**
   * Returns the codec's options. The connector rejects any other option name.
   *
   * @return every option that {@link #bind} may read
   */
  default List<Option<?>> options() {
    return List.of();
  }

  /**
   * Returns whether this codec also applies to key fields when it is the table's codec.
   *
   * @return false if key fields without an explicit codec use the default codec instead
   */
  default boolean suitsKeys() {
    return true;
  }

  /**
   * Creates the codec of one field. It is called on the driver, to validate the mapping, and again
   * in each task.
   *
   * @param binding the field's type and options
   * @return a codec for use by one thread
   * @throws IllegalArgumentException if the type or an option is unsupported
   */
  Codec bind(Binding binding);

  /**
   * Returns the charset of a key part that is stored as text. A separator then matches only at a
   * character boundary.
   *
   * @param binding the key field's type and options
   * @return the charset; empty if a separator may match at any byte
   */
  default Optional<Charset> getKeyCharset(Binding binding) {
    return Optional.empty();
  }

  /**
   * Returns how a key part stores NULL.
   *
   * @param binding the key field's type and options
   * @return the format; empty if the part cannot be NULL
   */
  default Optional<NullableKeyFormat> getNullableKeyFormat(Binding binding) {
    return Optional.empty();
  }

  /**
   * Returns how a key part ends without a length or separator. It takes precedence over {@link
   * #getNullableKeyFormat}, and is ignored for a part of fixed width.
   *
   * @param binding the key field's type and options
   * @return the format; empty if the encoding is not self-delimiting
   */
  default Optional<SelfDelimitingKeyFormat> getSelfDelimitingKeyFormat(Binding binding) {
    return Optional.empty();
  }

  /**
   * Returns a hint for the error about a bad cell. It is called only to build a message, so it may
   * be slow. A provider with a {@link FormatDetector} is also called for other codecs' bad cells.
   *
   * @param binding the field's type and options
   * @param cell the bytes that failed to decode
   * @return the option change with which the cell would decode, as "set ..."; empty if there is
   *     none
   */
  default Optional<String> suggestFix(Binding binding, byte[] cell) {
    return Optional.empty();
  }

  /**
   * Returns the detector of this format. Provide one only if a cell's value does not depend on the
   * declared precision and scale, because the connector may decode it with a wider DECIMAL.
   *
   * @return the detector; empty if the format cannot be recognized from its bytes
   */
  default Optional<FormatDetector> getFormatDetector() {
    return Optional.empty();
  }
}
