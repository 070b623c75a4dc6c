package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.cellcast.codec.Type;
import io.cellcast.codec.spelling.NumberTypeInference;
import io.cellcast.codec.spelling.Utf8Validator;
import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Infers the type of the JSON values at one path. Values with no common type are a STRING, which
 * reads any value as its JSON text.
 */
final class JsonTypeNode {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_NODE_COUNT = 10_000;
  private static final int MAX_STRUCT_FIELDS = 500;
  private static final int MAX_SPARSE_STRUCT_FIELDS = 50;
  private static final int MAX_FIELD_NAME_LENGTH = 256;

  private enum ValueKind {
    BOOLEAN,
    NUMBER,
    STRING,
    ARRAY,
    OBJECT
  }

  private final JsonTypeNode root;
  private final int depth;
  private final Set<ValueKind> kinds = EnumSet.noneOf(ValueKind.class);
  private final NumberTypeInference numbers = new NumberTypeInference();
  private final Map<String, JsonTypeNode> fields = new LinkedHashMap<>();
  private @Nullable JsonTypeNode element;
  private boolean hasSkippedKeys;
  private long objectCount;
  private long keyCount;

  /** The size of the whole tree. Only the root counts it. */
  private int nodeCount;

  JsonTypeNode() {
    root = this;
    depth = 0;
  }

  private JsonTypeNode(JsonTypeNode parent) {
    root = parent.root;
    depth = parent.depth + 1;
    root.nodeCount++;
  }

  /** Consumes the value that starts at the parser's current token. */
  void addValue(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isBoolean()) {
      kinds.add(ValueKind.BOOLEAN);
    } else if (token.isNumeric()) {
      kinds.add(ValueKind.NUMBER);
      numbers.addValue(parser.getText());
    } else if (token == JsonToken.START_ARRAY && depth < MAX_DEPTH) {
      addArray(parser);
    } else if (token == JsonToken.START_OBJECT && depth < MAX_DEPTH) {
      addObject(parser);
    } else if (token != JsonToken.VALUE_NULL) {
      kinds.add(ValueKind.STRING);
      parser.skipChildren();
    }
  }

  private void addArray(JsonParser parser) throws IOException {
    kinds.add(ValueKind.ARRAY);
    if (element == null) {
      element = new JsonTypeNode(this);
    }
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      element.addValue(parser);
    }
  }

  private void addObject(JsonParser parser) throws IOException {
    kinds.add(ValueKind.OBJECT);
    objectCount++;
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      keyCount++;
      parser.nextToken();
      if (fields.containsKey(key)
          || (fields.size() < MAX_STRUCT_FIELDS && root.nodeCount < MAX_NODE_COUNT)) {
        fields.computeIfAbsent(key, unused -> new JsonTypeNode(this)).addValue(parser);
      } else {
        hasSkippedKeys = true;
        parser.skipChildren();
      }
    }
  }

  Type getType() {
    if (kinds.size() != 1) {
      return Type.STRING;
    }
    return switch (kinds.iterator().next()) {
      case BOOLEAN -> Type.BOOLEAN;
      case NUMBER -> numbers.getType().orElse(Type.STRING);
      case STRING -> Type.STRING;
      case ARRAY -> Type.array(element == null ? Type.STRING : element.getType());
      case OBJECT -> getObjectType();
    };
  }

  private Type getObjectType() {
    List<Type.Field> typedFields =
        fields.entrySet().stream()
            .map(field -> new Type.Field(field.getKey(), field.getValue().getType()))
            .toList();
    if (hasFieldNames()) {
      return Type.struct(typedFields);
    }
    List<Type> valueTypes = typedFields.stream().map(Type.Field::type).distinct().toList();
    return Type.map(
        Type.STRING, valueTypes.size() == 1 && !hasSkippedKeys ? valueTypes.get(0) : Type.STRING);
  }

  /** False if the keys are data, or if Spark could not select each of them as a struct field. */
  private boolean hasFieldNames() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(fields.keySet());
    boolean isSparse =
        fields.size() > MAX_SPARSE_STRUCT_FIELDS && keyCount * 10 < objectCount * fields.size();
    return !fields.isEmpty()
        && !hasSkippedKeys
        && !isSparse
        && names.size() == fields.size()
        && names.stream().allMatch(JsonTypeNode::isFieldName);
  }

  private static boolean isFieldName(String key) {
    return !key.isEmpty()
        && key.length() <= MAX_FIELD_NAME_LENGTH
        && Utf8Validator.isWellFormed(key)
        && key.chars().noneMatch(Character::isISOControl);
  }
}
