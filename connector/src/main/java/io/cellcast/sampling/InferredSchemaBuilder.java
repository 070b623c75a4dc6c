package io.cellcast.sampling;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Type;
import io.cellcast.mapping.ColumnDefinition;
import io.cellcast.mapping.FieldLocation.ColumnLocation;
import io.cellcast.mapping.FieldLocation.ColumnPrefix;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableDefinition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Expresses inferred fields as a Spark schema and as the options of a table definition.
 *
 * @param explicit the user's options and declared fields
 */
record InferredSchemaBuilder(
    TableDefinition explicit, List<InferredField> inferredFields, int sampledRowCount) {
  /** Adds the options that the inferred fields need, and as few as possible. */
  TableDefinition completeDefinition(TableDefinition definition, ImmutableBytes defaultFamily) {
    TableDefinition completed =
        defaultFamily.equals(definition.getDefaultFamily())
            ? definition
            : definition.withFamily(defaultFamily);
    // A default codec would also apply to declared and hidden fields that were not inferred.
    if (explicit.codec() == null
        && explicit.schema().isEmpty()
        && explicit.fields().keySet().stream().noneMatch(explicit::isHiddenKeyField)) {
      completed = findMostCommonCodec().map(completed::withCodec).orElse(completed);
    }
    for (InferredField field : inferredFields) {
      if (needsCodecOption(field, completed)) {
        completed =
            completed.withField(
                field.name(), options -> options.withCodec(field.selection().codec()));
      }
      if (field.location() instanceof ColumnLocation location
          && needsColumnOption(field.name(), location, completed)) {
        ColumnDefinition column =
            new ColumnDefinition(
                location.family(), location.qualifier(), location instanceof ColumnPrefix);
        completed = completed.withField(field.name(), options -> options.withColumn(column));
      }
    }
    return completed;
  }

  private Optional<String> findMostCommonCodec() {
    return inferredFields.stream()
        .filter(field -> explicit.getField(field.name()).codec() == null)
        .collect(groupingBy(field -> field.selection().codec(), TreeMap::new, counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  /**
   * An explicit default codec lets HBase filter a sparse numeric field. A declared field keeps the
   * implicit one, which is also the selection if no codec decodes it, so that validation checks it.
   */
  private boolean needsCodecOption(InferredField field, TableDefinition definition) {
    boolean isInferredNumber =
        definition.codec() == null
            && !explicit.isDeclared(field.name())
            && !List.of(Type.STRING, Type.BINARY).contains(field.selection().type());
    return definition.getField(field.name()).codec() == null
        && (isInferredNumber
            || !field.selection().codec().equalsIgnoreCase(definition.getDefaultCodec()));
  }

  private static boolean needsColumnOption(
      String name, ColumnLocation location, TableDefinition definition) {
    ColumnDefinition column =
        requireNonNullElse(
            definition.getField(name).column(),
            new ColumnDefinition(null, ImmutableBytes.of(name), false));
    return !location
            .family()
            .equals(requireNonNullElse(column.family(), definition.getDefaultFamily()))
        || !location.qualifier().equals(column.qualifier())
        || (location instanceof ColumnPrefix) != column.isPrefix();
  }

  /** The declared fields keep their positions, and the inferred ones follow. */
  StructType createSchema(boolean hasBinaryKey, boolean isVersioned) {
    Map<String, StructField> fields = new LinkedHashMap<>();
    Stream.of(explicit.schema().fields()).forEach(field -> fields.put(field.name(), field));
    if (hasBinaryKey && !explicit.isDeclaredIgnoringCase(FieldMapping.ROWKEY)) {
      fields.put(
          FieldMapping.ROWKEY,
          DataTypes.createStructField(FieldMapping.ROWKEY, DataTypes.BinaryType, true)
              .withComment("row key"));
    }
    for (InferredField inferred : inferredFields) {
      StructField field =
          fields.getOrDefault(
              inferred.name(), DataTypes.createStructField(inferred.name(), inferred.type(), true));
      fields.put(
          field.name(),
          field.getComment().isDefined() ? field : field.withComment(formatComment(inferred)));
    }
    if (isVersioned && !explicit.isDeclaredIgnoringCase(FieldMapping.TIMESTAMP)) {
      fields.put(
          FieldMapping.TIMESTAMP,
          DataTypes.createStructField(FieldMapping.TIMESTAMP, DataTypes.LongType, true));
    }
    return DataTypes.createStructType(List.copyOf(fields.values()));
  }

  /** Has no backslash, which Spark does not escape when it prints a comment as SQL. */
  private String formatComment(InferredField field) {
    String column = "row key";
    if (field.location() instanceof ColumnLocation location) {
      column = location.toString();
    }
    return "%s, codec %s: %s (values: %d, sampled rows: %d)"
        .formatted(
            column,
            field.selection().codec(),
            field.selection().evidence(),
            field.valueCount(),
            sampledRowCount)
        .replaceAll("\\\\x(\\p{XDigit}{2})", "<$1>")
        .replace("\\", "<5C>");
  }
}
