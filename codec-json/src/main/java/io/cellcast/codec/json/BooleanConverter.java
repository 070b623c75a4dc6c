package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.LiteralParser;
import java.io.IOException;

/** Converts a BOOLEAN to and from {@code true} or {@code false}. */
final class BooleanConverter extends JsonConverter {
  private static final ReusableJsonParser.TextReader QUOTED_READER =
      createQuotedReader(
          (bytes, offset, length, out) ->
              out.putBoolean(LiteralParser.parseBoolean(bytes, offset, offset + length)));

  BooleanConverter() {
    super(Type.BOOLEAN);
  }

  @Override
  void read(ReusableJsonParser in, JsonToken token, ValueSink out) throws IOException {
    if (token.isBoolean()) {
      out.putBoolean(token == JsonToken.VALUE_TRUE);
    } else {
      requireToken(JsonToken.VALUE_STRING, token);
      in.readString(QUOTED_READER, out);
    }
  }

  @Override
  void write(ValueSource value, JsonGenerator out) throws IOException {
    out.writeBoolean(value.getBoolean());
  }
}
