package io.cellcast.migrate;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.OptionScope;
import io.cellcast.mapping.SparkTypeConverter;
import io.cellcast.mapping.TableMapping;
import io.cellcast.migrate.LegacyTableDefinition.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Translates a catalog's Avro columns, each of which names the option that contains its schema. */
final class AvroColumnTranslator {
  /** The option name in both connectors' examples. Jobs often set it even if no column is Avro. */
  private static final String DEFAULT_SCHEMA_OPTION = "avroSchema";

  // Both connectors ignore logical types, and return a timestamp or decimal as its underlying
  // number or bytes.
  private static final Pattern LOGICAL_TYPE = Pattern.compile("\"logicalType\"(?=\\s*+:)");

  private AvroColumnTranslator() {}

  /**
   * Returns the type of each Avro column, so that it can be declared at its position in the schema.
   */
  static Map<String, DataType> translate(
      LegacyTableDefinition legacyTable, TranslationContext context) {
    List<Column> columns =
        legacyTable.columns().stream().filter(column -> column.schemaOption().isPresent()).toList();
    ConnectorOptions originalOptions = context.toOptions();
    columns.forEach(column -> context.consume(column.schemaOption().orElseThrow()));
    context.consume(DEFAULT_SCHEMA_OPTION);
    if (columns.isEmpty()) {
      return Map.of();
    }
    columns.forEach(column -> setAvroCodec(column, originalOptions, context));

    TableMapping mapping =
        TableMapping.of(
            context.toOptions().filter(AvroColumnTranslator::isAvroLayoutOption),
            new StructType(),
            context.createFileCache(),
            context.getSession());
    Map<String, DataType> types = new HashMap<>();
    for (Column column : columns) {
      DataType type = mapping.getField(column.name()).type();
      if (!SparkTypeConverter.toCodec(type).isNested()
          && !legacyTable.isShc()
          && originalOptions.getRaw(MappingOptions.CODEC_PREFIX + column.name()) == null) {
        throw new IllegalArgumentException(
            ("Option catalog.columns.%1$s has the non-nested Avro schema %2$s, which SHC"
                    + " stores as Avro and hbase-spark as plain bytes. For SHC data, set"
                    + " codec.%1$s=avro. For hbase-spark data, replace \"avro\" with \"type\":"
                    + " \"%2$s\".")
                .formatted(column.name(), type.simpleString()));
      }
      types.put(column.name(), type);
    }
    return types;
  }

  private static void setAvroCodec(
      Column column, ConnectorOptions originalOptions, TranslationContext context) {
    String codecOption = MappingOptions.CODEC_PREFIX + column.name();
    context.setIfAbsent(codecOption, LegacyTableDefinition.AVRO);
    String explicitCodec = originalOptions.getRaw(codecOption);
    if ((explicitCodec != null
            && !explicitCodec.strip().equalsIgnoreCase(LegacyTableDefinition.AVRO))
        || context.isSet(codecOption + ".schema")
        || context.isSet(codecOption + ".schemaFile")) {
      return;
    }
    String schema = originalOptions.getRaw(column.schemaOption().orElseThrow());
    if (schema == null) {
      throw new IllegalArgumentException(
          ("Option catalog.columns.%s refers to option '%s' for its Avro schema, but that"
                  + " option is not set")
              .formatted(column.name(), column.schemaOption().orElseThrow()));
    }
    context.setIfAbsent(
        codecOption + ".schema", LOGICAL_TYPE.matcher(schema).replaceAll("\"ignoredLogicalType\""));
  }

  /** False for the legacy options that are still to be translated, which a mapping rejects. */
  private static boolean isAvroLayoutOption(String name) {
    return OptionScope.isFieldOption(name)
        || name.matches("(?i)table|sparkField|rowkey|codec|avro\\..*");
  }
}
