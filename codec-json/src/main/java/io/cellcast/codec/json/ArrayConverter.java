package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.schema.ValueBudget;
import java.io.IOException;

/** Converts an ARRAY to and from a JSON array. */
final class ArrayConverter extends JsonConverter {
  private final JsonConverter elementConverter;
  private final int elementWidth;

  ArrayConverter(Type type, JsonConverter elementConverter) {
    super(type);
    this.elementConverter = elementConverter;
    elementWidth = ValueBudget.widthOf(elementConverter.type);
  }

  @Override
  void read(ReusableJsonParser in, JsonToken token, ValueSink out) throws IOException {
    beginNested(JsonToken.START_ARRAY, token, out);
    for (JsonToken next = in.nextToken(); next != JsonToken.END_ARRAY; next = in.nextToken()) {
      in.budget.spend(1, elementWidth);
      elementConverter.readNullable(in, next, out.nextElement());
    }
  }

  @Override
  void write(ValueSource value, JsonGenerator out) throws IOException {
    out.writeStartArray();
    for (int i = 0, size = value.size(); i < size; i++) {
      elementConverter.writeNullable(value.element(i), out);
    }
    out.writeEndArray();
  }
}
