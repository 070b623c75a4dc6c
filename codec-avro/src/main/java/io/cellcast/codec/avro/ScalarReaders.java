package io.cellcast.codec.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type.Kind;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.TypePath;
import io.cellcast.codec.schema.WireReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.avro.Schema;

/** Creates the readers of primitive and logical types. */
final class ScalarReaders {
  /** Exceeds what Spark's 38 digits need, and bounds the cost of BigDecimal arithmetic. */
  private static final int MAX_DECIMAL_BITS = 1024;

  static final int MICROS_PER_MILLI = 1000;

  private ScalarReaders() {}

  static ValueReader plan(ScalarSchema writer, ScalarSchema reader, TypePath typePath) {
    boolean logical = reader.isLogicalAt(typePath);
    // The writer's unit and scale apply; the reader's are used only if the writer has none.
    ScalarSchema effectiveSchema = writer.getUnit().isEmpty() ? reader : writer;
    boolean convertible =
        logical
            ? effectiveSchema.getLogicalKind() == reader.getLogicalKind()
            : reader.getUnit().isEmpty() || effectiveSchema.getUnit().equals(reader.getUnit());
    if (!convertible) {
      return SchemaResolver.createMismatchReader(writer, reader);
    }
    if (logical && effectiveSchema.getLogicalKind() == Kind.DECIMAL) {
      return createDecimalReader(writer.schema(), effectiveSchema.getDecimalType().getScale());
    }
    if (logical && effectiveSchema.isMillis()) {
      return ScalarReaders::readMillis;
    }
    return createPhysicalReader(writer.schema(), reader.schema());
  }

  private static ValueReader createPhysicalReader(Schema writer, Schema reader) {
    return switch (writer.getType()) {
      case BOOLEAN -> PrimitiveReader.BOOLEAN;
      case INT, LONG -> createIntegerReader(writer.getType(), reader.getType());
      case FLOAT -> PrimitiveReader.FLOAT;
      case DOUBLE -> PrimitiveReader.DOUBLE;
      case ENUM -> createEnumReader(writer, reader);
      case FIXED -> {
        int size = writer.getFixedSize();
        yield (in, out) -> in.copy(size, out);
      }
      default -> PrimitiveReader.BYTES;
    };
  }

  private static ValueReader createIntegerReader(Schema.Type writer, Schema.Type reader) {
    return switch (reader) {
      case FLOAT -> (in, out) -> out.putDouble((float) in.readZigZag());
      case DOUBLE -> (in, out) -> out.putDouble((double) in.readZigZag());
      default -> writer == Schema.Type.INT ? PrimitiveReader.INT : PrimitiveReader.LONG;
    };
  }

  private static void readMillis(WireReader in, ValueSink out) {
    long millis = in.readZigZag();
    if (millis > Long.MAX_VALUE / MICROS_PER_MILLI || millis < Long.MIN_VALUE / MICROS_PER_MILLI) {
      throw new BadCellException(
          millis + " milliseconds is out of range for a timestamp: declare it as BIGINT");
    }
    out.putLong(millis * MICROS_PER_MILLI);
  }

  private static ValueReader createEnumReader(Schema writer, Schema reader) {
    ValueReader[] symbols =
        writer.getEnumSymbols().stream()
            .map(name -> createSymbolReader(name, reader))
            .toArray(ValueReader[]::new);
    return (in, out) -> symbols[ValueReader.readIndex(in, symbols.length)].read(in, out);
  }

  private static ValueReader createSymbolReader(String writerSymbol, Schema reader) {
    String name = reader.hasEnumSymbol(writerSymbol) ? writerSymbol : reader.getEnumDefault();
    if (name == null) {
      return ValueReader.createFailing(
          "enum %s has no symbol %s: add it, or a default"
              .formatted(reader.getName(), writerSymbol));
    }
    byte[] text = name.getBytes(UTF_8);
    return (in, out) -> out.putBytes(text, 0, text.length);
  }

  private static ValueReader createDecimalReader(Schema writer, int scale) {
    if (writer.getType() != Schema.Type.FIXED) {
      return (in, out) -> readDecimal(in, in.readZigZag(), scale, out);
    }
    int size = writer.getFixedSize();
    return (in, out) -> readDecimal(in, size, scale, out);
  }

  private static void readDecimal(WireReader in, long length, int scale, ValueSink out) {
    int index = in.skip(length);
    int end = in.position();
    byte[] bytes = in.array();
    if (index == end) {
      throw new BadCellException("a decimal has no bytes");
    }
    // A wide fixed is sign-extended, so most of its values still fit a long.
    while (end - index > Long.BYTES && bytes[index] == bytes[index + 1] >> 7) {
      index++;
    }
    if (end - index <= Long.BYTES) {
      long unscaled = bytes[index];
      while (++index < end) {
        unscaled = unscaled << Byte.SIZE | (bytes[index] & 0xFF);
      }
      out.putDecimal(unscaled, scale);
    } else if (end - index <= MAX_DECIMAL_BITS / Byte.SIZE) {
      out.putDecimal(new BigDecimal(new BigInteger(bytes, index, end - index), scale));
    } else {
      throw new BadCellException("a decimal of " + length + " bytes is too large for Spark");
    }
  }
}
