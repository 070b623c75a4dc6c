package io.cellcast.codec.json;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Type;
import io.cellcast.codec.schema.TypePath;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Builds the converter tree for a field's type, and rejects types that JSON cannot represent. */
final class JsonConverterFactory {
  private final Binding binding;
  private final JsonConverter rootConverter;
  private boolean hasCaseOnlyDuplicates;

  JsonConverterFactory(Binding binding) {
    this.binding = binding;
    this.rootConverter = createConverter(binding.requireType(), binding.field(), 0);
  }

  JsonConverter getRootConverter() {
    return rootConverter;
  }

  /**
   * Returns false if two field names differ only in case: after pruning one, the other would match
   * its key.
   */
  boolean prunesFields() {
    return !hasCaseOnlyDuplicates;
  }

  private JsonConverter createConverter(Type type, String path, int depth) {
    if (type.isNested() && depth == TypePath.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "the type exceeds the maximum nesting depth of " + depth + " levels");
    }
    return switch (type.kind()) {
      case BOOLEAN -> new BooleanConverter();
      case TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> new NumberConverter(type);
      case FLOAT, DOUBLE -> new FloatConverter(type);
      case STRING -> new StringConverter();
      case BINARY -> new BinaryConverter();
      case DATE, TIMESTAMP, TIMESTAMP_NTZ -> new DateTimeConverter(binding, type);
      case INTERVAL ->
          throw new IllegalArgumentException(
              path
                  + " is an INTERVAL, which the json codec does not support: declare a numeric type or STRING");
      case ARRAY ->
          new ArrayConverter(type, createConverter(type.element(), path + ".element", depth + 1));
      case MAP -> {
        if (!type.key().equals(Type.STRING)) {
          throw new IllegalArgumentException(
              "%s has %s keys, but JSON object keys are strings: declare STRING"
                  .formatted(path, type.key()));
        }
        yield new MapConverter(type, createConverter(type.value(), path + ".value", depth + 1));
      }
      case STRUCT -> createStructConverter(type, path, depth);
    };
  }

  private JsonConverter createStructConverter(Type type, String path, int depth) {
    List<String> names = type.fields().stream().map(Type.Field::name).toList();
    if (Set.copyOf(names).size() < names.size()) {
      throw new IllegalArgumentException(
          path + " has duplicate field names: rename one of " + names);
    }
    Set<String> caseInsensitiveNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    caseInsensitiveNames.addAll(names);
    hasCaseOnlyDuplicates |= caseInsensitiveNames.size() < names.size();
    return new StructConverter(
        type,
        type.fields().stream()
            .map(field -> createConverter(field.type(), path + "." + field.name(), depth + 1))
            .toList());
  }
}
