package io.cellcast.decode;

import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;

/** Passes values in Spark's internal representation to codecs. */
public final class SparkValues {
  private SparkValues() {}

  /** Puts {@code value}, which has the simple {@code type}, into {@code sink}. */
  public static void putValue(Object value, Type type, ValueSink sink) {
    switch (type.kind()) {
      case BOOLEAN -> sink.putBoolean((Boolean) value);
      case FLOAT, DOUBLE -> sink.putDouble(((Number) value).doubleValue());
      case DECIMAL -> sink.putDecimal(((Decimal) value).toJavaBigDecimal());
      case STRING, BINARY -> {
        byte[] bytes = value instanceof UTF8String text ? text.getBytes() : (byte[]) value;
        sink.putBytes(bytes, 0, bytes.length);
      }
      default -> sink.putLong(((Number) value).longValue());
    }
  }
}
