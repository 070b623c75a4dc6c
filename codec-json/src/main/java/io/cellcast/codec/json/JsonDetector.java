package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.cellcast.codec.Binding;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.Type;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Recognizes cells that are all JSON objects, or all JSON arrays. */
final class JsonDetector implements FormatDetector {
  // Decoding would drop all values of a repeated key but the last.
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .build();

  @Override
  public Optional<Match> detect(Binding binding, List<byte[]> cells) {
    if (binding.declaredType().filter(type -> !type.isNested()).isPresent()) {
      return Optional.empty();
    }
    JsonTypeNode root = new JsonTypeNode();
    for (byte[] cell : cells) {
      try (JsonParser parser = FACTORY.createParser(cell)) {
        JsonToken token = parser.nextToken();
        if (token == null || !(token.isStructStart() || token == JsonToken.VALUE_NULL)) {
          return Optional.empty();
        }
        root.addValue(parser);
        if (parser.nextToken() != null) {
          return Optional.empty();
        }
      } catch (IOException e) {
        return Optional.empty();
      }
    }
    Type inferred = root.getType();
    String evidence = inferred.kind() == Type.Kind.ARRAY ? "JSON arrays" : "JSON objects";
    return inferred.isNested()
        ? Optional.of(new Match(binding.declaredType().orElse(inferred), Confidence.HIGH, evidence))
        : Optional.empty();
  }
}
