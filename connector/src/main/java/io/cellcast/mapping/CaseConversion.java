package io.cellcast.mapping;

import java.util.Locale;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Replaces Spark's {@code upper} and {@code lower} in key expressions, because those use the JVM's
 * default locale. It is public because Catalyst calls it by reflection.
 */
public enum CaseConversion {
  UPPER,
  LOWER;

  public @Nullable UTF8String convertCase(@Nullable UTF8String value) {
    if (value == null) {
      return null;
    }
    String text = value.toString();
    return UTF8String.fromString(
        this == UPPER ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT));
  }
}
