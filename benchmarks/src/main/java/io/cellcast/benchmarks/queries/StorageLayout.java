package io.cellcast.benchmarks.queries;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.BenchmarkDataset.Field;
import io.cellcast.benchmarks.baseline.AvroSerde;
import io.cellcast.benchmarks.baseline.BaselineSerde;
import io.cellcast.benchmarks.baseline.BytesSerde;
import io.cellcast.benchmarks.baseline.CompositeKeySerde;
import io.cellcast.benchmarks.baseline.DecimalTimestampSerde;
import io.cellcast.benchmarks.baseline.MixedCodecSerde;
import io.cellcast.benchmarks.baseline.NestedAvroSchema;
import io.cellcast.benchmarks.baseline.NestedAvroSerde;
import io.cellcast.benchmarks.baseline.QualifierMapSerde;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How a table stores its field values, with the matching schema, serde and options. */
enum StorageLayout {
  CELLS,
  AVRO,
  TYPED,
  COMPOSITE_KEY,
  MAP,
  NESTED_AVRO,
  MIXED;

  private static final String RECORD = BenchmarkDataset.RECORD_FIELD;

  BaselineSerde createSerde(List<Field> fields) {
    return switch (this) {
      case CELLS -> new BytesSerde(fields);
      case AVRO -> new AvroSerde(fields);
      case TYPED -> new DecimalTimestampSerde(fields);
      case COMPOSITE_KEY -> new CompositeKeySerde();
      case MAP -> new QualifierMapSerde();
      case NESTED_AVRO -> new NestedAvroSerde();
      case MIXED -> new MixedCodecSerde();
    };
  }

  /** Returns the DDL of the values that {@link #createSerde} reads. */
  String toDdl(List<Field> fields) {
    String flat = BenchmarkDataset.toDdl(fields);
    return switch (this) {
      case CELLS -> flat;
      case AVRO -> BenchmarkDataset.toRecordDdl(fields);
      case TYPED -> flat.replace("DOUBLE", "DECIMAL(12,6)").replace("LONG", "TIMESTAMP");
      case COMPOSITE_KEY -> flat + ", id STRING, part INT, at BIGINT";
      case MAP -> "m MAP<STRING, STRING>";
      case NESTED_AVRO -> RECORD + " " + NestedAvroSchema.DDL;
      case MIXED ->
          "%s, %s STRUCT<%s>, %s"
              .formatted(
                  flat, MixedCodecSerde.JSON_FIELD, flat, BenchmarkDataset.toRecordDdl(fields));
    };
  }

  /** Returns SQL expressions that together reference every field of {@link #toDdl}. */
  String toSelectList(List<Field> fields) {
    String flat = BenchmarkDataset.joinNames("", fields);
    return switch (this) {
      case CELLS, TYPED -> flat;
      case AVRO -> BenchmarkDataset.joinNames(RECORD + ".", fields);
      case COMPOSITE_KEY -> flat + ", id, part, at";
      case MAP -> "map_keys(m), map_values(m)";
      case NESTED_AVRO -> RECORD;
      case MIXED -> String.join(", ", flat, MixedCodecSerde.JSON_FIELD, RECORD);
    };
  }

  Map<String, String> buildCellcastOptions() {
    Map<String, String> options =
        new HashMap<>(Map.of("rowkey", "id", "family", BenchmarkDataset.FAMILY));
    if (this == AVRO || this == NESTED_AVRO || this == MIXED) {
      options.put("codec." + RECORD, "avro");
      options.put(
          "avro.schema",
          this == NESTED_AVRO
              ? "" + NestedAvroSchema.AVRO
              : BenchmarkDataset.toAvroSchema(BenchmarkDataset.FIELDS));
    }
    if (this == COMPOSITE_KEY) {
      options.put("rowkey", "id, '|', part, at");
    } else if (this == MAP) {
      options.put("column.m", BenchmarkDataset.FAMILY + ":*");
    } else if (this == MIXED) {
      options.put("codec." + MixedCodecSerde.JSON_FIELD, "json");
      for (int i = 1; i < BenchmarkDataset.FIELDS.size(); i += 2) {
        options.put("codec." + BenchmarkDataset.FIELDS.get(i).name(), "text");
      }
    }
    return options;
  }
}
