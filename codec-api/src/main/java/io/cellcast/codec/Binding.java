package io.cellcast.codec;

import java.time.ZoneId;
import java.util.Optional;
import java.util.OptionalInt;

/** The declared type, options and context of the field to which a codec is bound. */
public interface Binding {
  /**
   * Returns the field's name, for messages that name an option such as {@code codec.age.unit}.
   *
   * @return the field's name
   */
  String field();

  /**
   * Returns the declared type. For a MAP over qualifiers, this is the type of one cell.
   *
   * @return the type; empty if the field declares none
   */
  Optional<Type> declaredType();

  /**
   * Returns the declared type, for codecs that derive none themselves.
   *
   * @return the declared type
   * @throws IllegalArgumentException if the field declares no type
   */
  default Type requireType() {
    return declaredType()
        .orElseThrow(
            () -> new IllegalArgumentException("the codec requires a type: declare the field"));
  }

  /**
   * Returns an option's value for this field, or else for the whole codec, or else its default.
   *
   * @param <T> the type of the value
   * @param option one of {@link CodecProvider#options}
   * @return the parsed value; empty if the option is not set and has no default
   * @throws IllegalArgumentException if the value is invalid
   */
  <T> Optional<T> option(Option<T> option);

  /**
   * Returns the value of an option that has a default or is required.
   *
   * @param <T> the type of the value
   * @param option one of {@link CodecProvider#options}
   * @return the parsed value
   * @throws IllegalArgumentException if the value is missing or invalid
   */
  default <T> T require(Option<T> option) {
    return option(option)
        .orElseThrow(
            () -> new IllegalArgumentException("set codec." + field() + "." + option.name()));
  }

  /**
   * Returns Spark's session time zone.
   *
   * @return the value of {@code spark.sql.session.timeZone}
   */
  ZoneId sessionZone();

  /**
   * Returns whether the field is a part of the row key.
   *
   * @return true for a key part
   */
  boolean isKey();

  /**
   * Returns the length that {@code rowkey} declares for a key part. The connector enforces it; a
   * codec may pad to it.
   *
   * @return the length in bytes; empty if none is declared
   */
  OptionalInt keyLength();

  /**
   * Binds another codec to the same field, type and options, for a codec that wraps it.
   *
   * @param codec the other codec's name
   * @return the bound codec
   * @throws IllegalArgumentException if that codec is unknown, rejects the binding, or wraps itself
   */
  Codec bind(String codec);
}
