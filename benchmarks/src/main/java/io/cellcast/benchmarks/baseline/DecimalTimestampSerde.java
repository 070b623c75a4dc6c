package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset.Field;
import io.cellcast.benchmarks.BenchmarkDataset.FieldType;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** Stores DOUBLE fields as decimals and BIGINT fields as timestamps. */
public final class DecimalTimestampSerde extends BytesSerde {
  private static final long CENTURY_MILLIS = 100 * 365 * 86_400_000L;

  public DecimalTimestampSerde(List<Field> fields) {
    super(fields);
  }

  @Override
  Object decode(FieldType type, byte[] cell) {
    return switch (type) {
      case DOUBLE -> Bytes.toBigDecimal(cell);
      case LONG -> new Timestamp(Bytes.toLong(cell));
      default -> super.decode(type, cell);
    };
  }

  @Override
  byte[] encode(FieldType type, Object value) {
    return switch (type) {
      case DOUBLE -> Bytes.toBytes(BigDecimal.valueOf((double) value));
      case LONG -> Bytes.toBytes(Math.floorMod((long) value, CENTURY_MILLIS));
      default -> super.encode(type, value);
    };
  }
}
