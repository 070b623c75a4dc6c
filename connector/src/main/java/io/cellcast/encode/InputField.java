package io.cellcast.encode;

import io.cellcast.codec.Names;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.config.NameSuggester;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** A DataFrame column with its mapped field and the encoder of its values. */
record InputField(
    FieldMapping field,
    int ordinal,
    InternalRowValueSource valueSource,
    BoundCodec.CheckedEncoder encoder) {
  /** Resolves each column of {@code inputSchema}, and throws if one cannot be written. */
  static List<InputField> of(
      TableMapping mapping, StructType inputSchema, DeleteFlag deleteFlag, CastPolicy castPolicy) {
    List<FieldMapping> mappedFields = new ArrayList<>(mapping.fields());
    mappedFields.addAll(mapping.getMetadataFields());
    mapping.rowKey().parts().stream()
        .map(RowKeyLayout.Part::field)
        .filter(field -> !mapping.fields().contains(field))
        .forEach(mappedFields::add);
    List<String> names = mappedFields.stream().map(FieldMapping::name).toList();
    Set<Integer> usedIndexes = new HashSet<>();
    List<InputField> fields = new ArrayList<>();
    for (int ordinal = 0; ordinal < inputSchema.size(); ordinal++) {
      if (ordinal == deleteFlag.ordinal()) {
        continue;
      }
      StructField column = inputSchema.fields()[ordinal];
      int index = Names.indexOf(column.name(), names);
      if (index < 0) {
        throw new IllegalArgumentException(
            "DataFrame column '%s' is not a declared field. Declare it, or drop it.%s"
                .formatted(column.name(), NameSuggester.suggestNearest(column.name(), names)));
      }
      if (!usedIndexes.add(index)) {
        throw new IllegalArgumentException(
            "The DataFrame has two columns named '%s'. Drop one.".formatted(column.name()));
      }
      FieldMapping field = mappedFields.get(index);
      if (field.location().isCellTimestamp() && column.dataType() instanceof TimestampType) {
        field = field.withType(column.dataType());
      }
      try {
        InternalRowValueSource valueSource =
            new InternalRowValueSource(column.dataType(), field.type(), castPolicy);
        fields.add(new InputField(field, ordinal, valueSource, mapping.bindCodec(field).encoder()));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "Cannot write field %s: %s".formatted(field.name(), e.getMessage()), e);
      }
    }
    return fields;
  }

  static @Nullable InputField findByLocation(FieldLocation location, List<InputField> fields) {
    return fields.stream()
        .filter(input -> input.field.location().equals(location))
        .findAny()
        .orElse(null);
  }

  InternalRowValueSource getValue(InternalRow row) {
    return valueSource.moveTo(row, ordinal);
  }
}
