package io.cellcast.codec.avro;

import static io.cellcast.codec.schema.WireWriter.beginLength;
import static io.cellcast.codec.schema.WireWriter.endZigZagLength;
import static io.cellcast.codec.schema.WireWriter.writeFixed32;
import static io.cellcast.codec.schema.WireWriter.writeFixed64;
import static io.cellcast.codec.schema.WireWriter.writeZigZag;

import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.Type.Kind;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.schema.ExactNumberConverter;
import io.cellcast.codec.schema.TypePath;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Creates the encoders of primitive and logical types. */
final class ScalarEncoders {
  private ScalarEncoders() {}

  static Encoder plan(ScalarSchema scalar, TypePath typePath) {
    Schema schema = scalar.schema();
    ExactNumberConverter numbers = new ExactNumberConverter(typePath, scalar.toString());
    boolean logical = scalar.isLogicalAt(typePath);
    if (logical && scalar.getLogicalKind() == Kind.DECIMAL) {
      return createDecimalEncoder(schema, scalar.getDecimalType(), numbers);
    }
    if (logical && scalar.isMillis()) {
      return createMillisEncoder(typePath);
    }
    return switch (schema.getType()) {
      case BOOLEAN -> (value, out) -> out.write(value.getBoolean() ? 1 : 0);
      case INT -> (value, out) -> writeZigZag(numbers.toInt(value), out);
      case LONG -> (value, out) -> writeZigZag(numbers.toLong(value), out);
      case FLOAT ->
          (value, out) -> writeFixed32(Float.floatToRawIntBits(numbers.toFloat(value)), out);
      case DOUBLE ->
          (value, out) -> writeFixed64(Double.doubleToRawLongBits(numbers.toDouble(value)), out);
      case ENUM -> createEnumEncoder(schema, typePath);
      case FIXED -> createFixedEncoder(schema.getFixedSize(), typePath);
      default -> ScalarEncoders::writeLengthPrefixed;
    };
  }

  static void writeLengthPrefixed(byte[] bytes, CellBuffer out) {
    writeZigZag(bytes.length, out);
    out.write(bytes);
  }

  static void writeLengthPrefixed(ValueSource value, CellBuffer out) {
    int index = beginLength(out);
    value.appendBytes(out);
    endZigZagLength(index, out);
  }

  private static Encoder createMillisEncoder(TypePath typePath) {
    return (value, out) -> {
      long micros = value.getLong();
      if (micros % ScalarReaders.MICROS_PER_MILLI != 0) {
        throw typePath.createValueException(
            "is finer than the schema's milliseconds: use date_trunc first");
      }
      writeZigZag(micros / ScalarReaders.MICROS_PER_MILLI, out);
    };
  }

  private static Encoder createEnumEncoder(Schema schema, TypePath typePath) {
    return (value, out) -> {
      String name = value.getString();
      if (!schema.hasEnumSymbol(name)) {
        throw typePath.createValueException(
            "is '%s', which is not one of %s"
                .formatted(name, TypePath.formatNames(schema.getEnumSymbols())));
      }
      writeZigZag(schema.getEnumOrdinal(name), out);
    };
  }

  private static Encoder createFixedEncoder(int size, TypePath typePath) {
    return (value, out) -> {
      byte[] bytes = value.getBytes();
      if (bytes.length != size) {
        throw typePath.createValueException(
            "has " + bytes.length + " bytes, but the schema's fixed size is " + size);
      }
      out.write(bytes);
    };
  }

  private static Encoder createDecimalEncoder(
      Schema schema, LogicalTypes.Decimal decimal, ExactNumberConverter numbers) {
    return (value, out) -> {
      BigDecimal number = numbers.toDecimal(value);
      BigDecimal scaled = number.setScale(decimal.getScale(), RoundingMode.DOWN);
      if (scaled.compareTo(number) != 0 || scaled.precision() > decimal.getPrecision()) {
        throw numbers.createInexactException(number);
      }
      byte[] bytes = scaled.unscaledValue().toByteArray();
      if (schema.getType() == Schema.Type.FIXED) {
        for (int i = bytes.length; i < schema.getFixedSize(); i++) {
          out.write(bytes[0] >> 7);
        }
        out.write(bytes);
      } else {
        writeLengthPrefixed(bytes, out);
      }
    };
  }
}
