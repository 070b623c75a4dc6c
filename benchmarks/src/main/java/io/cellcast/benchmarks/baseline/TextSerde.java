package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset.Field;
import io.cellcast.benchmarks.BenchmarkDataset.FieldType;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** Uses {@code toString} and the JDK's number parsers. */
public final class TextSerde extends CellPerFieldSerde {
  public TextSerde(List<Field> fields) {
    super(fields);
  }

  @Override
  Object decode(FieldType type, byte[] cell) {
    String text = Bytes.toString(cell);
    return switch (type) {
      case STRING -> text;
      case INT -> Integer.parseInt(text);
      case LONG -> Long.parseLong(text);
      case DOUBLE -> Double.parseDouble(text);
    };
  }

  @Override
  byte[] encode(FieldType type, Object value) {
    return Bytes.toBytes(value.toString());
  }
}
