package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Converts a STRUCT to and from a JSON object. A case-insensitive key match is used only if the
 * object has no exact match.
 */
final class StructConverter extends JsonConverter {
  private final JsonConverter[] fieldConverters;
  private final SerializedString[] names;
  private final FieldNameMatcher nameMatcher;

  /** By field index, whether the current object contains the exact key. */
  private final boolean[] hasExactMatch;

  /** By field index, the last case-insensitive match in the current object. */
  private final FieldNameMatcher.@Nullable Key[] caseInsensitiveMatches;

  StructConverter(Type type, List<JsonConverter> fieldConverters) {
    super(type);
    List<String> fieldNames = type.fields().stream().map(Type.Field::name).toList();
    this.fieldConverters = fieldConverters.toArray(JsonConverter[]::new);
    names = fieldNames.stream().map(SerializedString::new).toArray(SerializedString[]::new);
    nameMatcher = new FieldNameMatcher(fieldNames);
    hasExactMatch = new boolean[names.length];
    caseInsensitiveMatches = new FieldNameMatcher.Key[names.length];
  }

  @Override
  void read(ReusableJsonParser in, JsonToken token, ValueSink out) throws IOException {
    beginNested(JsonToken.START_OBJECT, token, out);
    Arrays.fill(hasExactMatch, false);
    boolean hasInexactKey = false;
    @Nullable BadCellException[] deferredErrors = null;
    for (FieldNameMatcher.Key key = nameMatcher.readNextKey(in, nameMatcher.startSentinel);
        key != null;
        key = nameMatcher.readNextKey(in, key)) {
      if (key.isExact) {
        hasExactMatch[key.fieldIndex] = true;
        fieldConverters[key.fieldIndex].readNullable(in, in.nextToken(), out.field(key.fieldIndex));
      } else if (key.fieldIndex < 0 || hasExactMatch[key.fieldIndex]) {
        in.nextToken();
        in.skipChildren();
      } else {
        if (!hasInexactKey) {
          Arrays.fill(caseInsensitiveMatches, null);
          hasInexactKey = true;
        }
        BadCellException error = readCaseInsensitiveMatch(in, key, out.field(key.fieldIndex));
        if (error != null) {
          deferredErrors =
              deferredErrors != null
                  ? deferredErrors
                  : new BadCellException[fieldConverters.length];
          deferredErrors[key.fieldIndex] = error;
        }
      }
    }
    for (int i = 0; deferredErrors != null && i < deferredErrors.length; i++) {
      BadCellException error = deferredErrors[i];
      if (error != null && !hasExactMatch[i]) {
        throw new BadCellException("for " + names[i] + ", " + error.getMessage(), error);
      }
    }
  }

  /** Returns the value's error, if any. The caller throws it only if no exact key follows. */
  @SuppressWarnings("ReferenceEquality")
  private @Nullable BadCellException readCaseInsensitiveMatch(
      ReusableJsonParser in, FieldNameMatcher.Key key, ValueSink out) throws IOException {
    FieldNameMatcher.Key previousKey = caseInsensitiveMatches[key.fieldIndex];
    caseInsensitiveMatches[key.fieldIndex] = key;
    JsonStreamContext objectContext = in.getParsingContext();
    try {
      fieldConverters[key.fieldIndex].readNullable(in, in.nextToken(), out);
    } catch (BadCellException e) {
      while (in.getParsingContext() != objectContext) {
        in.nextToken();
      }
      return e;
    }
    return previousKey == null || previousKey.name.equals(key.name)
        ? null
        : new BadCellException(
            "both \"%s\" and \"%s\" match case-insensitively: declare the field with the exact case of one key"
                .formatted(previousKey.name, key.name));
  }

  /** Omits NULL fields, as Spark's JSON writer does. */
  @Override
  void write(ValueSource value, JsonGenerator out) throws IOException {
    out.writeStartObject();
    for (int i = 0; i < fieldConverters.length; i++) {
      ValueSource field = value.field(i);
      if (!field.isNull()) {
        out.writeFieldName(names[i]);
        fieldConverters[i].write(field, out);
      }
    }
    out.writeEndObject();
  }
}
