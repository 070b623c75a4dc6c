package io.cellcast.benchmarks.rows;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.BenchmarkDataset.Field;
import io.cellcast.benchmarks.DatasetVariant;
import io.cellcast.benchmarks.baseline.AvroSerde;
import io.cellcast.benchmarks.baseline.BaselineSerde;
import io.cellcast.benchmarks.baseline.BytesSerde;
import io.cellcast.benchmarks.baseline.GzipJsonSerde;
import io.cellcast.benchmarks.baseline.JsonSerde;
import io.cellcast.benchmarks.baseline.OrderedSerde;
import io.cellcast.benchmarks.baseline.PhoenixSerde;
import io.cellcast.benchmarks.baseline.ProtobufSerde;
import io.cellcast.benchmarks.baseline.TextSerde;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SchemaFileCache;
import io.cellcast.config.SessionContext;
import io.cellcast.mapping.TableMapping;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.codec.Codec;
import org.apache.hadoop.hbase.codec.KeyValueCodec;
import org.apache.spark.sql.types.StructType;

/** The measured cell formats. Each constant has the name of its codec. */
enum CellFormat {
  BYTES,
  TEXT,
  PHOENIX,
  AVRO,
  PROTOBUF,
  JSON,
  ORDERED,
  COMPRESSED;

  BaselineSerde createSerde(List<Field> fields) {
    return switch (this) {
      case BYTES -> new BytesSerde(fields);
      case TEXT -> new TextSerde(fields);
      case PHOENIX -> new PhoenixSerde(fields);
      case AVRO -> new AvroSerde(fields);
      case PROTOBUF -> new ProtobufSerde(fields);
      case JSON -> new JsonSerde(fields);
      case ORDERED -> new OrderedSerde(fields);
      case COMPRESSED -> new GzipJsonSerde(fields);
    };
  }

  boolean isRecord() {
    return this == AVRO || this == PROTOBUF || this == JSON || this == COMPRESSED;
  }

  /** Returns the DDL of {@code fields}, without the row key. */
  String toDdl(List<Field> fields) {
    return isRecord() ? BenchmarkDataset.toRecordDdl(fields) : BenchmarkDataset.toDdl(fields);
  }

  /**
   * Creates Cellcast's mapping for {@code ddl} from {@code baseOptions} and the codec's options.
   */
  TableMapping createMapping(String ddl, Map<String, String> baseOptions) {
    Map<String, String> options = new HashMap<>(baseOptions);
    options.putAll(Map.of("table", "sample", "family", BenchmarkDataset.FAMILY));
    options.put("codec", name().toLowerCase(Locale.ROOT));
    if (this == AVRO) {
      options.put("avro.schema", BenchmarkDataset.toAvroSchema(BenchmarkDataset.FIELDS));
    } else if (this == COMPRESSED) {
      options.putAll(Map.of("compressed.algorithm", "gzip", "compressed.inner", "json"));
    } else if (this == PROTOBUF) {
      options.put("protobuf.messageName", ProtobufSerde.MESSAGE_NAME);
      options.put("protobuf.descriptor", ProtobufSerde.encodeDescriptorSet());
    }
    return TableMapping.of(
        ConnectorOptions.of(options),
        StructType.fromDDL(ddl),
        new SchemaFileCache(Configuration::new),
        SessionContext.NONE);
  }

  /** Creates the first {@link Workload#ROW_COUNT} rows of {@code variant} as scan results. */
  Result[] createResults(DatasetVariant variant) throws IOException {
    BaselineSerde writer = createSerde(variant.getFields());
    Result[] results = new Result[Workload.ROW_COUNT];
    for (int row = 0; row < results.length; row++) {
      results[row] =
          roundTripThroughRpcCodec(
              writer.toPut(BenchmarkDataset.createKey(row), variant.generateValues(row)));
    }
    return results;
  }

  /** Returns cells with the same class and memory layout as those from the HBase client. */
  static Result roundTripThroughRpcCodec(Put put) throws IOException {
    ByteArrayOutputStream serialized = new ByteArrayOutputStream();
    Codec.Encoder encoder = new KeyValueCodec().getEncoder(serialized);
    for (Cell cell : put.getFamilyCellMap().firstEntry().getValue()) {
      encoder.write(cell);
    }
    Codec.Decoder decoder =
        new KeyValueCodec().getDecoder(new ByteArrayInputStream(serialized.toByteArray()));
    List<Cell> cells = new ArrayList<>();
    while (decoder.advance()) {
      cells.add(decoder.current());
    }
    return Result.create(cells);
  }
}
