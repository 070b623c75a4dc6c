package io.cellcast.mapping;

import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.codec.Names;
import io.cellcast.codec.Type;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.OptionScope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.StructType;

/** Parses the layout options into a {@link TableDefinition}, and prints one as options. */
public final class TableDefinitionFormat {
  private final List<String> fieldNames;
  private final Map<String, FieldDefinition> fields = new LinkedHashMap<>();

  private TableDefinitionFormat(StructType schema) {
    fieldNames = new ArrayList<>(List.of(schema.fieldNames()));
  }

  /**
   * Parses the layout options, and ignores all others.
   *
   * @param schema from {@code .schema(...)} or a column list; empty if there is none
   */
  public static TableDefinition parse(ConnectorOptions options, StructType schema) {
    StructType declared =
        reconcileSchemas(options.find(MappingOptions.SPARK_FIELD).orElse(schema), schema);
    TableDefinitionFormat parser = new TableDefinitionFormat(declared);
    parser.parseCodecs(options.getWithPrefix(MappingOptions.CODEC_PREFIX));
    options.getWithPrefix(MappingOptions.COLUMN_PREFIX).forEach(parser::parseColumn);
    options
        .getWithPrefix(MappingOptions.GENERATED_PREFIX)
        .forEach(
            (name, text) -> parser.updateField(name, field -> field.withGenerated(text.strip())));
    return new TableDefinition(
        declared,
        RowKeyParser.parse(options.find(MappingOptions.ROWKEY).orElse("")),
        options.find(MappingOptions.SALT_BUCKETS).map(Salt::new).orElse(null),
        parser.fields,
        options.findExplicit(MappingOptions.FAMILY).orElse(null),
        options.findExplicit(MappingOptions.CODEC).orElse(null),
        options.filter(OptionScope::isCodecDefault),
        options.get(MappingOptions.LAYOUT) == MappingOptions.Layout.CELLS);
  }

  /**
   * Spark passes back the inferred schema, which also has the fields whose types come from codecs.
   */
  private static StructType reconcileSchemas(StructType sparkField, StructType schema) {
    if (schema.fields().length == 0) {
      return sparkField;
    }
    if (!schema.equals(sparkField)
        && !toFields(schema).stream()
            .limit(sparkField.fields().length)
            .toList()
            .equals(toFields(sparkField))) {
      throw new IllegalArgumentException(
          ("Option sparkField or catalog declares (%s), but the schema is (%s). Declare the"
                  + " fields only once.")
              .formatted(sparkField.toDDL(), schema.toDDL()));
    }
    return schema;
  }

  private static List<Type.Field> toFields(StructType schema) {
    return SparkTypeConverter.toCodec(schema).fields();
  }

  /** {@code codec.a.b} is the codec of a declared field a.b, or else option b of field a. */
  private void parseCodecs(Map<String, String> valuesBySuffix) {
    Map<String, String> codecOptions = new LinkedHashMap<>();
    valuesBySuffix.forEach(
        (suffix, value) -> {
          if (!suffix.contains(".") || Names.indexOf(suffix, fieldNames) >= 0) {
            updateField(suffix, field -> field.withCodec(value.strip()));
          } else {
            codecOptions.put(suffix, value);
          }
        });
    codecOptions.forEach(
        (suffix, value) -> {
          int dotIndex = suffix.lastIndexOf('.');
          Map<String, String> option = Map.of(suffix.substring(dotIndex + 1), value);
          updateField(
              suffix.substring(0, dotIndex),
              field -> field.withCodecOptions(field.codecOptions().with(option)));
        });
  }

  private void parseColumn(String fieldName, String value) {
    ColumnDefinition column;
    try {
      column = ColumnDefinition.parse(value);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Invalid option %s: %s".formatted(getColumnOptionName(fieldName), e.getMessage()), e);
    }
    updateField(fieldName, field -> field.withColumn(column));
  }

  /** Option names are case-insensitive, so {@code name} is first resolved to a known field. */
  private void updateField(String name, UnaryOperator<FieldDefinition> change) {
    int index = Names.indexOf(name, fieldNames);
    if (index < 0) {
      fieldNames.add(name);
    }
    String resolved = index < 0 ? name : fieldNames.get(index);
    fields.put(resolved, change.apply(fields.getOrDefault(resolved, FieldDefinition.DEFAULT)));
  }

  /** The options that {@link #parse}, with the same schema, turns into {@code definition}. */
  public static Map<String, String> print(TableDefinition definition) {
    Map<String, String> options = new LinkedHashMap<>();
    if (definition.isCellLayout()) {
      options.put(MappingOptions.LAYOUT.name(), "cells");
    }
    if (!definition.rowKey().isEmpty()) {
      options.put(
          MappingOptions.ROWKEY.name(),
          definition.rowKey().stream().map(KeyPart::toString).collect(joining(", ")));
    }
    Optional.ofNullable(definition.salt())
        .ifPresent(
            salt ->
                options.put(
                    MappingOptions.SALT_BUCKETS.name(), String.valueOf(salt.bucketCount())));
    Optional.ofNullable(definition.family())
        .map(family -> ByteEscaper.toOptionValue(family, " "))
        .ifPresent(family -> options.put(MappingOptions.FAMILY.name(), family));
    Optional.ofNullable(definition.codec())
        .ifPresent(codec -> options.put(MappingOptions.CODEC.name(), codec));
    definition.fields().forEach((name, field) -> options.putAll(printField(name, field)));
    options.putAll(definition.codecDefaults().asMap());
    return options;
  }

  public static Map<String, String> printField(String name, FieldDefinition field) {
    Map<String, String> options = new LinkedHashMap<>();
    Optional.ofNullable(field.column())
        .ifPresent(column -> options.put(getColumnOptionName(name), column.toString()));
    Optional.ofNullable(field.generated())
        .ifPresent(text -> options.put(getGeneratedOptionName(name), text));
    Optional.ofNullable(field.codec())
        .ifPresent(codec -> options.put(getCodecOptionName(name), codec));
    options.putAll(printCodecOptions(name, field));
    return options;
  }

  /** The options whose values are passed to codecs, and so may be paths or secrets. */
  public static Map<String, String> printCodecOptions(TableDefinition definition) {
    Map<String, String> options = new LinkedHashMap<>(definition.codecDefaults().asMap());
    definition.fields().forEach((name, field) -> options.putAll(printCodecOptions(name, field)));
    return options;
  }

  private static Map<String, String> printCodecOptions(String name, FieldDefinition field) {
    Map<String, String> options = new LinkedHashMap<>();
    field
        .codecOptions()
        .asMap()
        .forEach((option, value) -> options.put(getCodecOptionName(name) + "." + option, value));
    return options;
  }

  public static String getColumnOptionName(String fieldName) {
    return MappingOptions.COLUMN_PREFIX + fieldName;
  }

  public static String getCodecOptionName(String fieldName) {
    return MappingOptions.CODEC_PREFIX + fieldName;
  }

  static String getGeneratedOptionName(String fieldName) {
    return MappingOptions.GENERATED_PREFIX + fieldName;
  }
}
