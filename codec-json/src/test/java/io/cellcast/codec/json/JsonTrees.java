package io.cellcast.codec.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates random types, and converts their values to and from Jackson trees. */
final class JsonTrees {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final List<String> NAMES =
      List.of("a", "Id", "名", "q\"\\", "😀", "rather_long_name");
  private static final List<Type> SCALARS =
      Stream.concat(Values.PLAIN_TYPES.stream(), Values.TIME_TYPES.stream()).toList();

  private JsonTrees() {}

  static Type generateType(Random random, int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(6)) {
      case 0 -> SCALARS.get(random.nextInt(SCALARS.size()));
      case 1 -> Type.array(generateType(random, depth - 1));
      case 2 -> Type.map(Type.STRING, generateType(random, depth - 1));
      default ->
          Type.struct(
              NAMES.stream()
                  .filter(name -> random.nextInt(3) > 0)
                  .map(name -> new Type.Field(name, generateType(random, random.nextInt(depth))))
                  .toList());
    };
  }

  /** Converts {@code value} to a tree. Shuffles each struct's keys and adds undeclared keys. */
  static JsonNode toTree(Type type, Object value, Random random) {
    if (value == null) {
      return NODES.nullNode();
    }
    return switch (type.kind()) {
      case BOOLEAN -> NODES.booleanNode((Boolean) value);
      case FLOAT -> NODES.numberNode(((Double) value).floatValue());
      case DOUBLE -> NODES.numberNode((Double) value);
      case DECIMAL -> NODES.numberNode((BigDecimal) value);
      case STRING -> NODES.textNode((String) value);
      case BINARY -> {
        byte[] bytes = new byte[((ByteBuffer) value).remaining()];
        ((ByteBuffer) value).duplicate().get(bytes);
        yield NODES.binaryNode(bytes);
      }
      case DATE -> NODES.textNode(LocalDate.ofEpochDay((Long) value).toString());
      case TIMESTAMP -> NODES.textNode(toInstant(value).toString());
      case TIMESTAMP_NTZ ->
          NODES.textNode(LocalDateTime.ofInstant(toInstant(value), ZoneOffset.UTC).toString());
      case ARRAY -> {
        ArrayNode array = NODES.arrayNode();
        ((List<?>) value).forEach(element -> array.add(toTree(type.element(), element, random)));
        yield array;
      }
      case MAP -> {
        ObjectNode object = NODES.objectNode();
        ((Map<?, ?>) value)
            .forEach((k, v) -> object.set((String) k, toTree(type.value(), v, random)));
        yield object;
      }
      case STRUCT -> toObjectNode(type.fields(), (List<?>) value, random);
      default -> NODES.numberNode((Long) value);
    };
  }

  private static JsonNode toObjectNode(List<Type.Field> fields, List<?> values, Random random) {
    List<Integer> order =
        IntStream.range(0, fields.size()).boxed().collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(order, random);
    ObjectNode object = NODES.objectNode();
    for (int i : order) {
      if (random.nextInt(4) == 0) {
        object.putArray("other" + random.nextInt(3)).add("]}\"").addObject().put("a", 1.5);
      }
      object.set(fields.get(i).name(), toTree(fields.get(i).type(), values.get(i), random));
    }
    return object;
  }

  static Object fromTree(Type type, JsonNode node) throws IOException {
    if (node.isNull() || node.isMissingNode()) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> node.booleanValue();
      case FLOAT -> (double) Float.parseFloat(node.asText());
      case DOUBLE -> Double.parseDouble(node.asText());
      case DECIMAL -> node.decimalValue().setScale(type.scale());
      case STRING -> node.textValue();
      case BINARY -> ByteBuffer.wrap(node.binaryValue());
      case DATE -> LocalDate.parse(node.textValue()).toEpochDay();
      case TIMESTAMP -> toMicros(Instant.parse(node.textValue()));
      case TIMESTAMP_NTZ ->
          toMicros(LocalDateTime.parse(node.textValue()).toInstant(ZoneOffset.UTC));
      case ARRAY -> {
        List<Object> elements = new ArrayList<>();
        for (JsonNode element : node) {
          elements.add(fromTree(type.element(), element));
        }
        yield elements;
      }
      case MAP -> {
        Map<String, Object> entries = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
          entries.put(entry.getKey(), fromTree(type.value(), entry.getValue()));
        }
        yield entries;
      }
      case STRUCT -> {
        List<Object> values = new ArrayList<>();
        for (Type.Field field : type.fields()) {
          values.add(fromTree(field.type(), node.path(field.name())));
        }
        yield values;
      }
      default -> node.longValue();
    };
  }

  private static Instant toInstant(Object micros) {
    return Instant.EPOCH.plus((Long) micros, ChronoUnit.MICROS);
  }

  private static long toMicros(Instant instant) {
    // At the minimum timestamp both operations overflow, and the overflows cancel.
    return instant.getEpochSecond() * 1_000_000 + instant.getLong(ChronoField.MICRO_OF_SECOND);
  }
}
