package io.cellcast.mapping;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.MappingOptions;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code column.<field>}: {@code [family:]qualifier[*]}.
 *
 * @param family null for the table's default column family
 * @param isPrefix whether it selects all qualifiers that start with {@code qualifier}
 */
public record ColumnDefinition(
    @Nullable ImmutableBytes family, ImmutableBytes qualifier, boolean isPrefix)
    implements Serializable {
  static ColumnDefinition parse(String text) {
    int colonIndex = text.indexOf(':');
    String qualifier = ByteEscaper.strip(text.substring(colonIndex + 1));
    boolean isPrefix = qualifier.endsWith("*");
    return new ColumnDefinition(
        colonIndex > 0 ? MappingOptions.parseFamily(text.substring(0, colonIndex).strip()) : null,
        ByteEscaper.parse(isPrefix ? qualifier.substring(0, qualifier.length() - 1) : qualifier),
        isPrefix);
  }

  public FieldLocation.ColumnLocation toLocation(ImmutableBytes defaultFamily) {
    ImmutableBytes resolvedFamily = family != null ? family : defaultFamily;
    return isPrefix
        ? new FieldLocation.ColumnPrefix(resolvedFamily, qualifier, false)
        : new FieldLocation.SingleColumn(resolvedFamily, qualifier, true);
  }

  /** The inverse of {@link #parse}. */
  @Override
  public String toString() {
    return (family == null ? "" : ByteEscaper.toOptionValue(family, " ") + ":")
        + ByteEscaper.toOptionValue(qualifier, ":* ")
        + (isPrefix ? "*" : "");
  }
}
