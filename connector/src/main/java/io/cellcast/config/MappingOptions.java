package io.cellcast.config;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Option;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.spark.sql.types.StructType;

/**
 * The options that define where fields are stored and how they are encoded, for both reads and
 * writes.
 */
public final class MappingOptions {
  /** What one Spark row represents. */
  public enum Layout {
    ROWS,
    CELLS
  }

  public static final String COLUMN_PREFIX = "column.";
  public static final String CODEC_PREFIX = "codec.";
  public static final String GENERATED_PREFIX = "generated.";
  public static final List<String> FIELD_PREFIXES =
      List.of(COLUMN_PREFIX, CODEC_PREFIX, GENERATED_PREFIX);
  public static final String DEFAULT_CODEC = "bytes";
  public static final ImmutableBytes DEFAULT_FAMILY = ImmutableBytes.of("cf");

  public static final Option<TableName> TABLE =
      Option.of(
          "table",
          "`name` or `namespace:name`. It can also be the argument of `load` or `save`.",
          MappingOptions::parseTableName);
  public static final Option<StructType> SPARK_FIELD =
      Option.of(
          "sparkField",
          "The fields as Spark DDL, instead of `.schema(...)` or a SQL column list.",
          MappingOptions::parseSchema);
  public static final Option<Boolean> INFER_SCHEMA =
      Option.flag(
          "inferSchema",
          "[Infers](inference.md) the fields, columns, types and codecs that the other options leave open, from a sample of the table.");

  public static final Option<Layout> LAYOUT =
      Option.choice(
              "layout",
              "`rows` gives one Spark row per HBase row, and `cells` [one per cell](cell-layout.md).",
              Layout.class)
          .withDefault("rows");
  public static final Option<String> ROWKEY =
      Option.text(
          "rowkey",
          "The parts of the row key, in order: fields, each with an optional `(length)`, and"
              + " quoted literals.");
  public static final Option<Integer> SALT_BUCKETS =
      Option.integer(
          "saltBuckets",
          "Puts one hidden byte before the row key, as Phoenix's `SALT_BUCKETS` does. A table that the write creates gets a region for each bucket.",
          2,
          256);
  public static final Option<ImmutableBytes> FAMILY =
      Option.of(
              "family",
              "The default column family, for fields that do not set one.",
              MappingOptions::parseFamily)
          .withDefault(DEFAULT_FAMILY.toString());
  public static final Option<String> CODEC =
      Option.of(
              "codec",
              "The default codec, for fields that do not set one. Row key fields use `bytes` if"
                  + " this codec does not support row keys.",
              name -> name)
          .withDefault(DEFAULT_CODEC);
  public static final Option<ZoneId> TIME_ZONE =
      Option.timeZone("The default `timeZone` of every codec.");
  public static final List<Option<?>> ALL =
      List.of(
          TABLE, SPARK_FIELD, INFER_SCHEMA, LAYOUT, ROWKEY, SALT_BUCKETS, FAMILY, CODEC, TIME_ZONE);

  private MappingOptions() {}

  /**
   * The table name, from {@code table} or from {@code path}, which is how Spark passes the argument
   * of load or save.
   */
  public static TableName getTableName(ConnectorOptions options) {
    Optional<TableName> tableOption = options.find(TABLE);
    String pathOption = options.getRaw("path");
    if (tableOption.isEmpty()
        && (pathOption == null ? options.getRaw("provider") != null : pathOption.contains(":/"))) {
      throw new IllegalArgumentException(
          "Missing required option 'table'. Spark's session catalog does not forward the"
              + " options of saveAsTable, writeTo or toTable. Use CREATE TABLE ... OPTIONS,"
              + " save(), start() or io.cellcast.HBaseCatalog.");
    }
    // A metastore also passes its warehouse directory as path. A table name has no slash.
    Optional<TableName> pathArgument =
        Optional.ofNullable(pathOption)
            .filter(path -> tableOption.isEmpty() || !(path.contains("/") || path.isBlank()))
            .map(name -> parseTableName(name.strip()));
    if (tableOption.isPresent() && pathArgument.isPresent() && !tableOption.equals(pathArgument)) {
      throw new IllegalArgumentException(
          "Option table is '%s', but the argument of load or save is '%s'. Set only one of them."
              .formatted(tableOption.get(), pathArgument.get()));
    }
    return tableOption
        .or(() -> pathArgument)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Missing required option 'table'. Expected 'name' or 'namespace:name'."));
  }

  public static ImmutableBytes parseFamily(String text) {
    ImmutableBytes family = ByteEscaper.parse(text);
    ColumnFamilyDescriptorBuilder.isLegalColumnFamilyName(family.bytes());
    return family;
  }

  private static TableName parseTableName(String text) {
    try {
      return TableName.valueOf(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Invalid HBase table name '%s'. Expected 'name' or 'namespace:name'.".formatted(text), e);
    }
  }

  private static StructType parseSchema(String text) {
    boolean isParenthesized = text.startsWith("(") && text.endsWith(")");
    try {
      return StructType.fromDDL(isParenthesized ? text.substring(1, text.length() - 1) : text);
    } catch (Exception e) { // Scala throws its checked ParseException undeclared.
      throw new IllegalArgumentException(
          "Expected Spark DDL, such as 'id BIGINT, name STRING'. " + e.getMessage(), e);
    }
  }
}
