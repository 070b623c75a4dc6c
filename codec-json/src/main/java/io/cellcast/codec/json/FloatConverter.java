package io.cellcast.codec.json;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.FloatLiteralParser;
import io.cellcast.codec.spelling.TextAbbreviator;
import java.io.IOException;

/**
 * Converts a FLOAT or DOUBLE. NaN and infinity are strings, because JSON numbers cannot represent
 * them.
 */
final class FloatConverter extends JsonConverter {
  private final boolean isFloat;
  private final ReusableJsonParser.TextReader numberReader = this::parseNumber;
  private final ReusableJsonParser.TextReader quotedReader = createQuotedReader(this::parseQuoted);

  FloatConverter(Type type) {
    super(type);
    isFloat = type.equals(Type.FLOAT);
  }

  @Override
  void read(ReusableJsonParser in, JsonToken token, ValueSink out) throws IOException {
    if (token.isNumeric()) {
      in.readRawValue(numberReader, out);
    } else {
      requireToken(JsonToken.VALUE_STRING, token);
      in.readString(quotedReader, out);
    }
  }

  private void parseNumber(byte[] bytes, int offset, int length, ValueSink out) {
    double parsed =
        isFloat
            ? JavaFloatParser.parseFloat(bytes, offset, length)
            : JavaDoubleParser.parseDouble(bytes, offset, length);
    out.putDouble(FloatLiteralParser.requireInRange(parsed, type, bytes, offset, length));
  }

  private void parseQuoted(byte[] bytes, int offset, int length, ValueSink out) {
    if (!FloatLiteralParser.isDecimalLiteral(bytes, offset, length)) {
      out.putDouble(FloatLiteralParser.parseNonFinite(bytes, offset, length));
      return;
    }
    try {
      parseNumber(bytes, offset, length, out);
    } catch (NumberFormatException e) {
      throw new BadCellException(TextAbbreviator.quote(bytes, offset, length) + " is not a number");
    }
  }

  @Override
  void write(ValueSource value, JsonGenerator out) throws IOException {
    if (isFloat) {
      out.writeNumber((float) value.getDouble());
    } else {
      out.writeNumber(value.getDouble());
    }
  }
}
