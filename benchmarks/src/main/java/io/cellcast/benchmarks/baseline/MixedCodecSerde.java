package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.BenchmarkDataset.Field;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.RowFactory;

/**
 * Stores the fields alternately as Bytes and text cells, and again as one JSON and one Avro cell.
 */
public final class MixedCodecSerde implements BaselineSerde {
  public static final String JSON_FIELD = "j";

  private static final List<Field> FIELDS = BenchmarkDataset.FIELDS;
  private static final byte[] JSON_QUALIFIER = Bytes.toBytes(JSON_FIELD);

  private final CellPerFieldSerde[] cellSerdes = {new BytesSerde(FIELDS), new TextSerde(FIELDS)};
  private final byte[][] qualifiers =
      FIELDS.stream().map(field -> Bytes.toBytes(field.name())).toArray(byte[][]::new);
  private final JsonSerde jsonSerde = new JsonSerde(FIELDS);
  private final AvroSerde avroSerde = new AvroSerde(FIELDS);

  @Override
  public Object[] readValues(Result result) throws IOException {
    Object[] values = new Object[qualifiers.length + 2];
    for (int i = 0; i < qualifiers.length; i++) {
      values[i] =
          cellSerdes[i % 2].decode(FIELDS.get(i).type(), result.getValue(FAMILY, qualifiers[i]));
    }
    values[qualifiers.length] =
        RowFactory.create(jsonSerde.decode(result.getValue(FAMILY, JSON_QUALIFIER)));
    values[qualifiers.length + 1] = RowFactory.create(avroSerde.readValues(result));
    return values;
  }

  @Override
  public Put toPut(String key, Object[] values) throws IOException {
    Put put =
        avroSerde.toPut(key, values).addColumn(FAMILY, JSON_QUALIFIER, jsonSerde.encode(values));
    for (int i = 0; i < qualifiers.length; i++) {
      put.addColumn(
          FAMILY, qualifiers[i], cellSerdes[i % 2].encode(FIELDS.get(i).type(), values[i]));
    }
    return put;
  }
}
