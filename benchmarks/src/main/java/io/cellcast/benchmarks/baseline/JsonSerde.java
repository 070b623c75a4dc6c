package io.cellcast.benchmarks.baseline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cellcast.benchmarks.BenchmarkDataset.Field;
import java.io.IOException;
import java.util.List;

/** Uses Jackson's tree model. */
public final class JsonSerde extends SingleCellSerde {
  private final ObjectMapper mapper = new ObjectMapper();
  private final Field[] fields;

  public JsonSerde(List<Field> fields) {
    this.fields = fields.toArray(Field[]::new);
  }

  @Override
  Object[] decode(byte[] cell) throws IOException {
    JsonNode object = mapper.readTree(cell);
    Object[] values = new Object[fields.length];
    for (int i = 0; i < values.length; i++) {
      JsonNode value = object.get(fields[i].name());
      values[i] =
          switch (fields[i].type()) {
            case STRING -> value.textValue();
            case INT -> value.intValue();
            case LONG -> value.longValue();
            case DOUBLE -> value.doubleValue();
          };
    }
    return values;
  }

  @Override
  byte[] encode(Object[] values) throws IOException {
    ObjectNode object = mapper.createObjectNode();
    for (int i = 0; i < values.length; i++) {
      String name = fields[i].name();
      switch (fields[i].type()) {
        case STRING -> object.put(name, (String) values[i]);
        case INT -> object.put(name, (int) values[i]);
        case LONG -> object.put(name, (long) values[i]);
        case DOUBLE -> object.put(name, (double) values[i]);
      }
    }
    return mapper.writeValueAsBytes(object);
  }
}
