package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.LiteralParser;
import java.io.IOException;

/** Converts an integer or DECIMAL without an intermediate double. */
final class NumberConverter extends JsonConverter {
  private static final ReusableJsonParser.TextReader QUOTED_READER =
      createQuotedReader(NumberConverter::parseDecimal);

  private final boolean isDecimal;

  NumberConverter(Type type) {
    super(type);
    isDecimal = type.kind() == Type.Kind.DECIMAL;
  }

  @Override
  void read(ReusableJsonParser in, JsonToken token, ValueSink out) throws IOException {
    if (token == JsonToken.VALUE_NUMBER_INT
        && in.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      out.putLong(in.getLongValue());
    } else if (token.isNumeric()) {
      in.readRawValue(NumberConverter::parseDecimal, out);
    } else if (token == JsonToken.VALUE_STRING) {
      in.readString(QUOTED_READER, out);
    } else {
      throw createMismatchException(token);
    }
  }

  private static void parseDecimal(byte[] bytes, int offset, int length, ValueSink out) {
    out.putDecimal(LiteralParser.parseDecimal(bytes, offset, offset + length));
  }

  @Override
  void write(ValueSource value, JsonGenerator out) throws IOException {
    if (isDecimal) {
      out.writeNumber(value.getDecimal());
    } else {
      out.writeNumber(value.getLong());
    }
  }
}
