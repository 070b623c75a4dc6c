package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset.Field;
import io.cellcast.benchmarks.BenchmarkDataset.FieldType;
import java.util.List;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/** Base class for formats that store each field in its own cell. */
abstract class CellPerFieldSerde implements BaselineSerde {
  private final FieldType[] types;
  private final byte[][] qualifiers;

  CellPerFieldSerde(List<Field> fields) {
    types = fields.stream().map(Field::type).toArray(FieldType[]::new);
    qualifiers = fields.stream().map(field -> Bytes.toBytes(field.name())).toArray(byte[][]::new);
  }

  abstract Object decode(FieldType type, byte[] cell);

  abstract byte[] encode(FieldType type, Object value);

  @Override
  public final Object[] readValues(Result result) {
    Object[] values = new Object[types.length];
    for (int i = 0; i < values.length; i++) {
      byte[] cell = result.getValue(FAMILY, qualifiers[i]);
      if (cell != null) {
        values[i] = decode(types[i], cell);
      }
    }
    return values;
  }

  @Override
  public final Put toPut(String key, Object[] values) {
    Put put = new Put(Bytes.toBytes(key));
    for (int i = 0; i < values.length; i++) {
      if (values[i] != null) {
        put.addColumn(FAMILY, qualifiers[i], encode(types[i], values[i]));
      }
    }
    return put;
  }
}
