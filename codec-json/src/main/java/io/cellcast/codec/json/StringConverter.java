package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.io.IOException;

/** Converts a STRING. As in Spark's JSON reader, a non-string value is read as its JSON text. */
final class StringConverter extends JsonConverter {
  StringConverter() {
    super(Type.STRING);
  }

  @Override
  void read(ReusableJsonParser in, JsonToken token, ValueSink out) throws IOException {
    if (token != JsonToken.VALUE_STRING) {
      in.readRawValue(StringConverter::putUtf8, out);
    } else if (!in.tryReadUnescapedString(StringConverter::putUtf8, out)) {
      out.putString(in.getText());
    }
  }

  private static void putUtf8(byte[] bytes, int offset, int length, ValueSink out) {
    out.putBytes(bytes, offset, length);
  }

  @Override
  void write(ValueSource value, JsonGenerator out) throws IOException {
    byte[] text = value.getBytes();
    out.writeUTF8String(text, 0, text.length);
  }
}
