package io.cellcast.benchmarks.baseline;

import io.cellcast.benchmarks.BenchmarkDataset.Field;
import io.cellcast.benchmarks.BenchmarkDataset.FieldType;
import java.util.List;
import org.apache.phoenix.schema.types.PDataType;
import org.apache.phoenix.schema.types.PDouble;
import org.apache.phoenix.schema.types.PInteger;
import org.apache.phoenix.schema.types.PLong;
import org.apache.phoenix.schema.types.PVarchar;

/** Uses Phoenix's {@link PDataType}. */
public final class PhoenixSerde extends CellPerFieldSerde {
  public PhoenixSerde(List<Field> fields) {
    super(fields);
  }

  @Override
  Object decode(FieldType type, byte[] cell) {
    return toPhoenixType(type).toObject(cell);
  }

  @Override
  byte[] encode(FieldType type, Object value) {
    return toPhoenixType(type).toBytes(value);
  }

  private static PDataType<?> toPhoenixType(FieldType type) {
    return switch (type) {
      case STRING -> PVarchar.INSTANCE;
      case INT -> PInteger.INSTANCE;
      case LONG -> PLong.INSTANCE;
      case DOUBLE -> PDouble.INSTANCE;
    };
  }
}
