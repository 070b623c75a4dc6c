package io.cellcast.mapping;

import io.cellcast.config.ConnectorOptions;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The options of one field. A null component means the default.
 *
 * @param column {@code column.<field>}
 * @param codec {@code codec.<field>}
 * @param codecOptions {@code codec.<field>.<option>}, by option name
 * @param generated {@code generated.<field>}
 */
public record FieldDefinition(
    @Nullable ColumnDefinition column,
    @Nullable String codec,
    ConnectorOptions codecOptions,
    @Nullable String generated)
    implements Serializable {
  public static final FieldDefinition DEFAULT =
      new FieldDefinition(null, null, ConnectorOptions.EMPTY, null);

  public FieldDefinition withColumn(ColumnDefinition newColumn) {
    return new FieldDefinition(newColumn, codec, codecOptions, generated);
  }

  public FieldDefinition withCodec(String newCodec) {
    return new FieldDefinition(column, newCodec, codecOptions, generated);
  }

  public FieldDefinition withCodecOptions(ConnectorOptions newOptions) {
    return new FieldDefinition(column, codec, newOptions, generated);
  }

  public FieldDefinition withGenerated(@Nullable String newExpression) {
    return new FieldDefinition(column, codec, codecOptions, newExpression);
  }
}
