package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset.Field;
import io.cellcast.benchmarks.BenchmarkDataset.FieldType;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.util.Order;
import org.apache.hadoop.hbase.util.OrderedBytes;
import org.apache.hadoop.hbase.util.PositionedByteRange;
import org.apache.hadoop.hbase.util.SimplePositionedMutableByteRange;

/** Uses HBase's {@link OrderedBytes}. */
public final class OrderedSerde extends CellPerFieldSerde {
  private static final int MAX_CELL_LENGTH = 256;

  private final PositionedByteRange source = new SimplePositionedMutableByteRange();

  public OrderedSerde(List<Field> fields) {
    super(fields);
  }

  @Override
  Object decode(FieldType type, byte[] cell) {
    source.set(cell);
    return switch (type) {
      case STRING -> OrderedBytes.decodeString(source);
      case INT -> OrderedBytes.decodeInt32(source);
      case LONG -> OrderedBytes.decodeInt64(source);
      case DOUBLE -> OrderedBytes.decodeFloat64(source);
    };
  }

  @Override
  byte[] encode(FieldType type, Object value) {
    PositionedByteRange target = new SimplePositionedMutableByteRange(MAX_CELL_LENGTH);
    int length =
        switch (type) {
          case STRING -> OrderedBytes.encodeString(target, (String) value, Order.ASCENDING);
          case INT -> OrderedBytes.encodeInt32(target, (int) value, Order.ASCENDING);
          case LONG -> OrderedBytes.encodeInt64(target, (long) value, Order.ASCENDING);
          case DOUBLE -> OrderedBytes.encodeFloat64(target, (double) value, Order.ASCENDING);
        };
    return Arrays.copyOf(target.getBytes(), length);
  }
}
