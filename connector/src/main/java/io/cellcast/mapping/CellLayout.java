package io.cellcast.mapping;

import io.cellcast.codec.Names;
import io.cellcast.config.NameSuggester;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataTypes;

/** The reserved fields of {@code layout=cells}, in which each cell is a Spark row. */
public final class CellLayout {
  public static final FieldLocation FAMILY = new FieldLocation.CellFamily();
  public static final FieldLocation QUALIFIER = new FieldLocation.CellQualifier();
  public static final FieldLocation TIMESTAMP = new FieldLocation.CellTimestamp();
  public static final FieldLocation VALUE = new FieldLocation.CellValue();

  /** The schema of a table that declares no fields. */
  static final List<FieldMapping> FIELDS =
      List.of(
          FieldMapping.ofDefaultCodec(
              FieldMapping.ROWKEY, DataTypes.BinaryType, new FieldLocation.RawRowKey()),
          FieldMapping.ofDefaultCodec("_family", DataTypes.StringType, FAMILY),
          FieldMapping.ofDefaultCodec("_qualifier", DataTypes.BinaryType, QUALIFIER),
          FieldMapping.ofDefaultCodec(FieldMapping.TIMESTAMP, DataTypes.LongType, TIMESTAMP),
          FieldMapping.ofDefaultCodec("_value", DataTypes.BinaryType, VALUE));

  public static final List<String> FIELD_NAMES = FIELDS.stream().map(FieldMapping::name).toList();

  private CellLayout() {}

  static Optional<FieldMapping> findField(String name) {
    int index = Names.indexOf(name, FIELD_NAMES);
    return index < 0 ? Optional.empty() : Optional.of(FIELDS.get(index));
  }

  /** Returns the location of a field that is not in the row key, and rejects any other field. */
  static FieldLocation resolveLocation(String name, FieldDefinition definition) {
    FieldMapping field =
        findField(name)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "With layout=cells, field '%s' must be a part of option rowkey, or one of %s.%s"
                            .formatted(
                                name,
                                FIELD_NAMES,
                                NameSuggester.suggestNearest(name, FIELD_NAMES))));
    if (definition.column() != null) {
      throw new IllegalArgumentException(
          "With layout=cells, option column.%s has no meaning. Remove it, and select cells with option family or a condition on _qualifier."
              .formatted(name));
    }
    return field.location();
  }

  /** Whether {@code mapping} has this layout and decodes no part of a cell or of its row key. */
  public static boolean isRaw(TableMapping mapping) {
    return mapping.isCellLayout()
        && mapping.rowKey().parts().isEmpty()
        && mapping.getField(VALUE).type().equals(DataTypes.BinaryType);
  }
}
