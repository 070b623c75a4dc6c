package io.cellcast.migrate;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.cellcast.codec.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableList;
import org.jspecify.annotations.Nullable;

/**
 * Parses options whose values are JSON objects, and looks up their properties regardless of letter
 * case. Each {@code path} parameter names {@code object} in error messages.
 */
final class JsonOptions {
  private static final int MAX_DEPTH = 20;

  /** The parts of Jackson's messages that only a caller of its API can act on. */
  private static final String JACKSON_API_HINTS = "Source: .*?; |: enable `.*";

  // Lenient where the input is unambiguous, as in Python's str(dict) and manually edited JSON.
  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
                  .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                  .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .build())
          .disable(JsonNodeFeature.READ_NULL_PROPERTIES)
          .build();

  /** Reports numbers and booleans as strings, so that a qualifier {@code 1.10} keeps its text. */
  private static final class ScalarsAsTextParser extends JsonParserDelegate {
    ScalarsAsTextParser(JsonParser parser) {
      super(parser);
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
      JsonToken token = super.nextToken();
      return token != null && (token.isNumeric() || token.isBoolean())
          ? JsonToken.VALUE_STRING
          : token;
    }

    @Override
    public @Nullable String nextFieldName() throws IOException {
      return delegate.nextFieldName();
    }
  }

  private JsonOptions() {}

  /**
   * Parses {@code value} into an object that has no null properties.
   *
   * @param isSecret whether a syntax error gives only its position, and quotes no input
   */
  static JsonNode parse(String optionName, String value, boolean isSecret) {
    String json = value.replaceFirst("^\\uFEFF", "");
    try (JsonParser parser = new ScalarsAsTextParser(MAPPER.createParser(json))) {
      try {
        return readRoot(json, parser);
      } catch (JsonProcessingException e) {
        JsonLocation location =
            e.getLocation() != null ? e.getLocation() : parser.currentLocation();
        throw new IllegalArgumentException(
            "Option %s is not valid JSON near line %d, column %d%s"
                .formatted(
                    optionName,
                    location.getLineNr(),
                    location.getColumnNr(),
                    isSecret
                        ? ""
                        : ": " + e.getOriginalMessage().replaceAll(JACKSON_API_HINTS, "")));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode readRoot(String json, JsonParser parser) throws IOException {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      throw new JsonParseException(parser, "it must be an object, starting with {");
    }
    JsonNode root = MAPPER.readTree(parser);
    // hbase-spark and SHC stop parsing here, so a working job can have surplus closing braces.
    if (!json.substring((int) parser.currentLocation().getCharOffset()).matches("[\\s}]*+")) {
      throw new JsonParseException(parser, "the object ends here, but the text goes on");
    }
    return root;
  }

  static List<String> getPropertyNames(JsonNode object) {
    return ImmutableList.copyOf(object.fieldNames());
  }

  static Optional<String> findText(JsonNode object, String path, String name) {
    return findProperty(object, path, name, JsonNode::isTextual, "a string")
        .map(JsonNode::textValue);
  }

  static String getText(JsonNode object, String path, String name) {
    return findText(object, path, name).orElseThrow(() -> createMissingError(object, path, name));
  }

  static JsonNode getObject(JsonNode object, String path, String name) {
    return findProperty(object, path, name, JsonNode::isObject, "an object")
        .orElseThrow(() -> createMissingError(object, path, name));
  }

  private static Optional<JsonNode> findProperty(
      JsonNode object, String path, String name, Predicate<JsonNode> typeTest, String typeName) {
    JsonNode value = object.get(name);
    if (value == null) {
      List<String> names = getPropertyNames(object);
      int index = Names.indexOf(name, names);
      value = index < 0 ? null : object.get(names.get(index));
    }
    if (value != null && !typeTest.test(value)) {
      throw new IllegalArgumentException("Option %s.%s must be %s".formatted(path, name, typeName));
    }
    return Optional.ofNullable(value);
  }

  private static IllegalArgumentException createMissingError(
      JsonNode object, String path, String name) {
    return new IllegalArgumentException(
        "Option %s needs \"%s\", but has only %s".formatted(path, name, getPropertyNames(object)));
  }
}
