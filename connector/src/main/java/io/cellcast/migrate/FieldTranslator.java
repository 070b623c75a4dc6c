package io.cellcast.migrate;

import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Names;
import io.cellcast.codec.Type;
import io.cellcast.config.MappingOptions;
import io.cellcast.mapping.ColumnDefinition;
import io.cellcast.mapping.KeyPart;
import io.cellcast.mapping.SparkTypeConverter;
import io.cellcast.mapping.TableDefinition;
import io.cellcast.mapping.TableDefinitionFormat;
import io.cellcast.migrate.LegacyTableDefinition.Column;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Translates a legacy table definition into field, row key, column and codec options that read and
 * write the same bytes.
 */
final class FieldTranslator {
  private FieldTranslator() {}

  static void translate(LegacyTableDefinition legacyTable, TranslationContext context) {
    Map<String, Optional<DataType>> types = new LinkedHashMap<>();
    for (Column column : legacyTable.columns()) {
      if (types.put(column.name(), column.type()) != null) {
        throw new IllegalArgumentException(
            "Duplicate field name '%s'. Rename one field.".formatted(column.name()));
      }
    }
    // An explicit sparkField overrides types, and adds fields such as _timestamp.
    for (StructField field :
        context.toOptions().find(MappingOptions.SPARK_FIELD).orElseGet(StructType::new).fields()) {
      List<String> names = List.copyOf(types.keySet());
      int index = Names.indexOf(field.name(), names);
      types.put(index < 0 ? field.name() : names.get(index), Optional.of(field.dataType()));
    }
    setSparkField(types, context);
    TableDefinitionFormat.print(toDefinition(legacyTable, context)).forEach(context::setIfAbsent);
    setCompatibilityOptions(legacyTable, context);
    AvroColumnTranslator.translate(legacyTable, context)
        .forEach(
            (name, type) ->
                types.merge(name, Optional.of(type), (declaredType, avroType) -> avroType));
    setSparkField(types, context);
  }

  /** Omits the parts that explicit options override, since those may not be translatable. */
  private static TableDefinition toDefinition(
      LegacyTableDefinition legacyTable, TranslationContext context) {
    TableDefinition definition = TableDefinition.EMPTY.withCodec(legacyTable.codec());
    if (!context.isSet(MappingOptions.ROWKEY.name())) {
      definition = definition.withRowKey(toRowKey(legacyTable));
    }
    for (Column column : legacyTable.columns()) {
      if (!column.isKey()
          && !context.isSet(TableDefinitionFormat.getColumnOptionName(column.name()))) {
        definition =
            definition.withField(
                column.name(), field -> field.withColumn(toColumn(column, legacyTable)));
      }
      if (!column.codec().equals(legacyTable.codec())
          && !column.codec().equals(LegacyTableDefinition.AVRO)) {
        definition = definition.withField(column.name(), field -> field.withCodec(column.codec()));
      }
    }
    return definition;
  }

  private static void setSparkField(
      Map<String, Optional<DataType>> types, TranslationContext context) {
    String fields =
        types.entrySet().stream()
            .flatMap(
                field ->
                    field
                        .getValue()
                        .map(type -> KeyPart.quoteIfNeeded(field.getKey()) + " " + type.sql())
                        .stream())
            .collect(joining(", "));
    if (!fields.isEmpty()) {
      context.set(MappingOptions.SPARK_FIELD.name(), fields);
    }
  }

  private static List<KeyPart> toRowKey(LegacyTableDefinition legacyTable) {
    List<KeyPart> parts = new ArrayList<>();
    List<Column> keyColumns = legacyTable.keyColumns();
    for (int i = 0; i < keyColumns.size(); i++) {
      Column part = keyColumns.get(i);
      // SHC ignores the length of a single-part row key.
      boolean hasLength = part.length() > 0 && !(legacyTable.isShc() && keyColumns.size() == 1);
      parts.add(new KeyPart.Field(part.name(), hasLength ? part.length() : 0));
      if (!hasLength
          && i < keyColumns.size() - 1
          && part.type().map(FieldTranslator::hasVariableWidth).orElse(true)) {
        if (!part.codec().equals(LegacyTableDefinition.PHOENIX)) {
          throw new IllegalArgumentException(
              ("Option catalog.columns.%1$s is a variable-width key part without a terminator."
                      + " hbase-spark writes no separator, and reads up to the next zero byte. Set"
                      + " its \"length\" or, if the row keys have a separator, set option rowkey,"
                      + " as in \"%1$s, '|', %2$s\".")
                  .formatted(part.name(), keyColumns.get(i + 1).name()));
        }
        parts.add(new KeyPart.Literal(ImmutableBytes.of(new byte[1])));
      }
    }
    return parts;
  }

  private static boolean hasVariableWidth(DataType type) {
    return List.of(Type.Kind.STRING, Type.Kind.BINARY, Type.Kind.DECIMAL, Type.Kind.STRUCT)
        .contains(SparkTypeConverter.toCodec(type).kind());
  }

  private static boolean canBeEmpty(DataType type) {
    return List.of(Type.STRING, Type.BINARY).contains(SparkTypeConverter.toCodec(type));
  }

  private static ColumnDefinition toColumn(Column column, LegacyTableDefinition legacyTable) {
    ImmutableBytes family = ImmutableBytes.of(column.family().orElseThrow());
    if (!(column.type().orElse(null) instanceof MapType map)) {
      return new ColumnDefinition(family, ImmutableBytes.of(column.qualifier()), false);
    }
    if (!(map.keyType() instanceof StringType) || map.valueType() instanceof MapType) {
      throw new IllegalArgumentException(
          ("Option catalog.columns.%s is a map of versions, which Cellcast returns as rows."
                  + " Declare the type of one version, set versions=all, and set sparkField to"
                  + " '_timestamp BIGINT'.")
              .formatted(column.name()));
    }
    if (legacyTable.columns().stream()
            .filter(other -> other.family().equals(column.family()))
            .count()
        > 1) {
      throw new IllegalArgumentException(
          ("Option catalog.columns.%1$s maps the entire column family '%2$s', but a MAP in"
                  + " Cellcast excludes the cells of other fields. To accept that, set"
                  + " column.%1$s=%2$s:*")
              .formatted(column.name(), family));
    }
    return new ColumnDefinition(family, ImmutableBytes.EMPTY, true);
  }

  /** Sets the codec options whose defaults would give other values than hbase-spark and SHC do. */
  private static void setCompatibilityOptions(
      LegacyTableDefinition legacyTable, TranslationContext context) {
    List<DataType> types =
        legacyTable.columns().stream().flatMap(column -> column.type().stream()).toList();
    // The only SHC version that supports maps is also the only one that preserves empty strings.
    if (types.stream().noneMatch(MapType.class::isInstance)) {
      legacyTable.columns().stream()
          .filter(column -> !column.isKey() && !column.codec().equals(LegacyTableDefinition.AVRO))
          .filter(column -> column.type().filter(FieldTranslator::canBeEmpty).isPresent())
          .forEach(column -> context.setIfAbsent(column.codec() + ".emptyAsNull", true));
    } else {
      legacyTable.columns().stream()
          .filter(column -> !column.isKey() && column.codec().equals(LegacyTableDefinition.PHOENIX))
          .forEach(column -> context.setIfAbsent("codec." + column.name() + ".emptyAsNull", false));
    }
    if (types.contains(DataTypes.DateType) || types.contains(DataTypes.TimestampType)) {
      context.setIfAbsent("bytes.unit", "millis");
      context.setIfAbsent("bytes.calendar", "hybrid");
      if (!context.isSet(MappingOptions.TIME_ZONE.name())) {
        context.setIfAbsent("bytes.timeZone", ZoneId.systemDefault());
      }
    }
  }
}
