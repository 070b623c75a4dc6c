package io.cellcast.sampling;

import static java.util.stream.Collectors.joining;

import io.cellcast.codec.Option;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.OptionScope;
import io.cellcast.config.OptionValidator;
import io.cellcast.config.ReadOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The result of {@code inferSchema}.
 *
 * @param schema the declared and the inferred fields
 * @param inferredOptions the options that those fields need besides the explicit ones
 */
public record InferredSchema(StructType schema, ConnectorOptions inferredOptions) {
  private static final List<Option<?>> REPLACED_OPTIONS =
      List.of(MappingOptions.INFER_SCHEMA, MappingOptions.SPARK_FIELD, ReadOptions.SAMPLE_ROWS);

  /**
   * Returns the options that declare this mapping together with {@link #schema}, without inference.
   */
  public ConnectorOptions applyTo(ConnectorOptions explicitOptions) {
    return explicitOptions
        .filter(
            name ->
                REPLACED_OPTIONS.stream().noneMatch(option -> option.name().equalsIgnoreCase(name)))
        .with(inferredOptions.asMap());
  }

  /**
   * Returns the SQL that declares this mapping, with secrets redacted.
   *
   * @param objectType {@code TABLE} or {@code TEMPORARY VIEW}
   */
  public String toStatement(String objectType, ConnectorOptions explicitOptions) {
    TableName table = MappingOptions.getTableName(explicitOptions);
    Map<String, String> options =
        new LinkedHashMap<>(Map.of(MappingOptions.TABLE.name(), table.getNameAsString()));
    applyTo(explicitOptions)
        .filter(
            name ->
                !OptionScope.SPARK.contains(name)
                    && !name.equalsIgnoreCase(MappingOptions.TABLE.name()))
        .asMap()
        .forEach(
            (name, value) -> {
              boolean isRedacted =
                  OptionScope.isRedacted(name) && inferredOptions.getRaw(name) == null;
              options.put(name, isRedacted ? OptionValidator.REDACTED : value);
            });
    return "CREATE %s `%s` (\n  %s)\nUSING hbase OPTIONS (\n  %s)"
        .formatted(
            objectType,
            table.getQualifierAsString().replaceAll("\\W", "_"),
            Stream.of(schema.fields()).map(StructField::toDDL).collect(joining(",\n  ")),
            options.entrySet().stream()
                .map(option -> quote(option.getKey()) + " = " + quote(option.getValue()))
                .collect(joining(",\n  ")));
  }

  private static String quote(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
