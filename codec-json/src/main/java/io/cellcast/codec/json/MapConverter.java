package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.schema.ValueBudget;
import java.io.IOException;

/** Converts a MAP with STRING keys to and from a JSON object. */
final class MapConverter extends JsonConverter {
  private final JsonConverter valueConverter;
  private final int entryWidth;

  MapConverter(Type type, JsonConverter valueConverter) {
    super(type);
    this.valueConverter = valueConverter;
    entryWidth = 1 + ValueBudget.widthOf(valueConverter.type);
  }

  @Override
  void read(ReusableJsonParser in, JsonToken token, ValueSink out) throws IOException {
    beginNested(JsonToken.START_OBJECT, token, out);
    for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
      in.budget.spend(1, entryWidth);
      out.nextKey().putString(key);
      valueConverter.readNullable(in, in.nextToken(), out.nextValue());
    }
  }

  @Override
  void write(ValueSource value, JsonGenerator out) throws IOException {
    out.writeStartObject();
    for (int i = 0, size = value.size(); i < size; i++) {
      out.writeFieldName(value.key(i).getString());
      valueConverter.writeNullable(value.value(i), out);
    }
    out.writeEndObject();
  }
}
