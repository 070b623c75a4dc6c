package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.LiteralParser;
import java.io.IOException;

/** Reads and writes one node of a field's type as JSON. */
abstract class JsonConverter {
  final Type type;

  JsonConverter(Type type) {
    this.type = type;
  }

  /** Reads the non-null value that starts at {@code token}, through its last token. */
  abstract void read(ReusableJsonParser in, JsonToken token, ValueSink out) throws IOException;

  /** Writes a value that is not NULL. */
  abstract void write(ValueSource value, JsonGenerator out) throws IOException;

  final void readNullable(ReusableJsonParser in, JsonToken token, ValueSink out)
      throws IOException {
    if (token == JsonToken.VALUE_NULL) {
      out.putNull();
    } else {
      read(in, token, out);
    }
  }

  final void writeNullable(ValueSource value, JsonGenerator out) throws IOException {
    if (value.isNull()) {
      out.writeNull();
    } else {
      write(value, out);
    }
  }

  /** Wraps a parser of the text inside a string, to trim that text and to read "" as NULL. */
  static ReusableJsonParser.TextReader createQuotedReader(ReusableJsonParser.TextReader parser) {
    return (bytes, offset, length, out) -> {
      if (length == 0) {
        out.putNull();
      } else {
        int start = LiteralParser.trimStart(bytes, offset, offset + length);
        parser.read(
            bytes, start, LiteralParser.trimEnd(bytes, start, offset + length) - start, out);
      }
    };
  }

  final void requireToken(JsonToken expected, JsonToken token) {
    if (token != expected) {
      throw createMismatchException(token);
    }
  }

  /**
   * Resets {@code out} and begins a nested value, because a duplicate key may already have set it.
   */
  final void beginNested(JsonToken expected, JsonToken token, ValueSink out) {
    requireToken(expected, token);
    out.putNull();
    out.begin();
  }

  final BadCellException createMismatchException(JsonToken token) {
    String actual =
        switch (token) {
          case START_OBJECT -> "an object";
          case START_ARRAY -> "an array";
          case VALUE_STRING -> "a string";
          case VALUE_TRUE, VALUE_FALSE -> "a boolean";
          default -> "a number";
        };
    return new BadCellException(
        "%s cannot hold %s: declare a type that matches the JSON value, or STRING"
            .formatted(type.kind(), actual));
  }
}
