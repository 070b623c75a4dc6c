package io.cellcast.benchmarks.queries;

import static java.util.stream.Collectors.joining;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.BenchmarkDataset.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds table mappings in hbase-spark's JSON catalog format. */
public final class HBaseSparkCatalog {
  private HBaseSparkCatalog() {}

  static boolean supportsQuery(BenchmarkQuery query) {
    boolean isSupportedLayout =
        query.table.layout == StorageLayout.CELLS || query.table.layout == StorageLayout.AVRO;
    // hbase-spark reads only online tables, so it runs a snapshot query only as the reference for a
    // goal.
    return isSupportedLayout
        && !query.isPlanOnly()
        && query != BenchmarkQuery.DELETE
        && !(query.table.isSnapshot() && query.goal.isEmpty());
  }

  static Map<String, String> buildOptions(BenchmarkTable benchmarkTable) {
    Map<String, String> options = new HashMap<>();
    if (benchmarkTable.layout == StorageLayout.AVRO) {
      options.put(
          "catalog",
          of(
              benchmarkTable.tableName,
              formatColumn(BenchmarkDataset.RECORD_FIELD, "avro", "avroSchema")));
      options.put("avroSchema", BenchmarkDataset.toAvroSchema(BenchmarkDataset.FIELDS));
    } else {
      options.put("catalog", of(benchmarkTable.tableName, benchmarkTable.variant.getFields()));
    }
    return options;
  }

  /** Returns the catalog JSON of a table with one cell per field. */
  public static String of(String table, List<Field> fields) {
    return of(
        table,
        fields.stream()
            .map(field -> formatColumn(field.name(), "type", field.type().name()))
            .collect(joining(", ")));
  }

  private static String of(String table, String columns) {
    return """
        {"table": {"namespace": "default", "name": "%s"}, "rowkey": "id",
         "columns": {"id": {"cf": "rowkey", "col": "id", "type": "string"}, %s}}
        """
        .formatted(table, columns);
  }

  private static String formatColumn(String name, String key, String value) {
    return "\"%1$s\": {\"cf\": \"%2$s\", \"col\": \"%1$s\", \"%3$s\": \"%4$s\"}"
        .formatted(name, BenchmarkDataset.FAMILY, key, value);
  }
}
