package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset.Field;
import io.cellcast.benchmarks.BenchmarkDataset.FieldType;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** Uses HBase's {@link Bytes}. */
public class BytesSerde extends CellPerFieldSerde {
  public BytesSerde(List<Field> fields) {
    super(fields);
  }

  @Override
  Object decode(FieldType type, byte[] cell) {
    return switch (type) {
      case STRING -> Bytes.toString(cell);
      case INT -> Bytes.toInt(cell);
      case LONG -> Bytes.toLong(cell);
      case DOUBLE -> Bytes.toDouble(cell);
    };
  }

  @Override
  byte[] encode(FieldType type, Object value) {
    return switch (type) {
      case STRING -> Bytes.toBytes((String) value);
      case INT -> Bytes.toBytes((int) value);
      case LONG -> Bytes.toBytes((long) value);
      case DOUBLE -> Bytes.toBytes((double) value);
    };
  }
}
