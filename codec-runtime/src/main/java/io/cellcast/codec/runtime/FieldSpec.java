package io.cellcast.codec.runtime;

import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import java.time.ZoneId;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The settings with which one field's codec, and any codec that it wraps, is bound. */
public interface FieldSpec {
  String field();

  Optional<Type> declaredType();

  /** Returns the configured text of an option of the named codec, or null if it is not set. */
  @Nullable String optionText(String codec, String option);

  Option.FileLoader fileLoader();

  ZoneId sessionZone();

  boolean isKey();

  OptionalInt keyLength();

  /** Called before each codec is bound, including wrapped ones. */
  default void onBind(CodecProvider provider) {}
}
