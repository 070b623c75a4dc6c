package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.io.IOException;
import java.util.Base64;

/** Converts a BINARY to and from a Base64 string. */
final class BinaryConverter extends JsonConverter {
  BinaryConverter() {
    super(Type.BINARY);
  }

  @Override
  void read(ReusableJsonParser in, JsonToken token, ValueSink out) throws IOException {
    requireToken(JsonToken.VALUE_STRING, token);
    byte[] bytes;
    try {
      bytes = Base64.getDecoder().decode(in.getText().replace("\r", "").replace("\n", ""));
    } catch (IllegalArgumentException e) {
      throw new BadCellException("expected a Base64 string for BINARY", e);
    }
    out.putBytes(bytes, 0, bytes.length);
  }

  @Override
  void write(ValueSource value, JsonGenerator out) throws IOException {
    out.writeBinary(value.getBytes());
  }
}
