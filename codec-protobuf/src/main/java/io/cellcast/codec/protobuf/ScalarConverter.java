package io.cellcast.codec.protobuf;

import static io.cellcast.codec.schema.WireWriter.beginLength;
import static io.cellcast.codec.schema.WireWriter.endLength;
import static io.cellcast.codec.schema.WireWriter.writeFixed32;
import static io.cellcast.codec.schema.WireWriter.writeFixed64;
import static io.cellcast.codec.schema.WireWriter.writeVarint;
import static io.cellcast.codec.schema.WireWriter.writeZigZag;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.schema.ExactNumberConverter;
import io.cellcast.codec.schema.TypePath;
import io.cellcast.codec.schema.WireReader;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Reads and writes numbers, booleans, strings and bytes. A single class reads all of them, so that
 * the JIT can inline the call in {@link FieldReader}.
 */
record ScalarConverter(FieldDescriptor.Type type) implements ValueReader {
  private static final long MAX_UINT32 = 0xFFFFFFFFL;
  private static final BigDecimal TWO_TO_THE_64 = new BigDecimal(BigInteger.TWO.pow(Long.SIZE));

  /** Truncates a longer varint to its low 32 bits, as the wire format specifies. */
  static int readInt32(WireReader in) {
    return (int) in.readVarint();
  }

  @Override
  public void read(WireReader in, ValueSink out) {
    switch (type) {
      case BOOL -> out.putBoolean(in.readVarint() != 0);
      case INT32, ENUM -> out.putLong(readInt32(in));
      case INT64 -> out.putLong(in.readVarint());
      case SINT32 -> out.putLong(CodedInputStream.decodeZigZag32(readInt32(in)));
      case SINT64 -> out.putLong(in.readZigZag());
      case UINT32 -> out.putLong(in.readVarint() & MAX_UINT32);
      case UINT64 -> putUnsigned(in.readVarint(), out);
      case SFIXED32 -> out.putLong(in.readFixed32());
      case SFIXED64 -> out.putLong(in.readFixed64());
      case FIXED32 -> out.putLong(in.readFixed32() & MAX_UINT32);
      case FIXED64 -> putUnsigned(in.readFixed64(), out);
      case FLOAT -> out.putDouble(Float.intBitsToFloat(in.readFixed32()));
      case DOUBLE -> out.putDouble(Double.longBitsToDouble(in.readFixed64()));
      default -> in.copy(in.readVarint(), out);
    }
  }

  private static void putUnsigned(long bits, ValueSink out) {
    if (bits >= 0) {
      out.putLong(bits);
    } else {
      out.putDecimal(BigDecimal.valueOf(bits).add(TWO_TO_THE_64));
    }
  }

  static Encoder createEncoder(FieldDescriptor field, TypePath typePath) {
    ExactNumberConverter converter =
        new ExactNumberConverter(typePath, FieldDescriptors.getTypeName(field));
    return switch (field.getType()) {
      case BOOL -> (value, out) -> out.write(value.getBoolean() ? 1 : 0);
      case INT32 -> (value, out) -> writeVarint(converter.toInt(value), out);
      case INT64 -> (value, out) -> writeVarint(converter.toLong(value), out);
      case SINT32 -> (value, out) -> writeZigZag(converter.toInt(value), out);
      case SINT64 -> (value, out) -> writeZigZag(converter.toLong(value), out);
      case UINT32 -> (value, out) -> writeVarint(converter.toLong(value, 0, MAX_UINT32), out);
      case UINT64 -> (value, out) -> writeVarint(toUnsignedLongBits(converter, value), out);
      case SFIXED32 -> (value, out) -> writeFixed32(converter.toInt(value), out);
      case SFIXED64 -> (value, out) -> writeFixed64(converter.toLong(value), out);
      case FIXED32 ->
          (value, out) -> writeFixed32((int) converter.toLong(value, 0, MAX_UINT32), out);
      case FIXED64 -> (value, out) -> writeFixed64(toUnsignedLongBits(converter, value), out);
      case FLOAT ->
          (value, out) -> writeFixed32(Float.floatToRawIntBits(converter.toFloat(value)), out);
      case DOUBLE ->
          (value, out) -> writeFixed64(Double.doubleToRawLongBits(converter.toDouble(value)), out);
      default ->
          (value, out) -> {
            int lengthOffset = beginLength(out);
            value.appendBytes(out);
            endLength(lengthOffset, out);
          };
    };
  }

  private static long toUnsignedLongBits(ExactNumberConverter converter, ValueSource value) {
    BigDecimal number = converter.toDecimal(value);
    if (number.signum() < 0
        || number.compareTo(TWO_TO_THE_64) >= 0
        || (number.scale() > 0 && number.stripTrailingZeros().scale() > 0)) {
      throw converter.createInexactException(number);
    }
    return number.longValue();
  }
}
