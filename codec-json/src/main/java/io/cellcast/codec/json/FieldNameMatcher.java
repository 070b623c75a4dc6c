package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import io.cellcast.codec.Names;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Maps object keys to struct fields. Most cells have the same key order, so each key records its
 * successor, and the parser only compares bytes while that prediction holds.
 */
final class FieldNameMatcher {
  private static final int MAX_UNDECLARED_KEYS = 1024;
  private static final int MAX_CACHED_KEY_LENGTH = 256;

  /** An object key. {@code fieldIndex} is -1 if the struct has no matching field. */
  static final class Key {
    final SerializedString name;
    final int fieldIndex;
    final boolean isExact;
    private @Nullable Key predictedNext;

    private Key(String name, int fieldIndex, boolean isExact) {
      this.name = new SerializedString(name);
      this.fieldIndex = fieldIndex;
      this.isExact = isExact;
    }
  }

  /** The predecessor of an object's first key. */
  final Key startSentinel = new Key("", -1, false);

  private final List<String> fieldNames;
  private final Map<String, Key> keysByName = new HashMap<>();

  FieldNameMatcher(List<String> fieldNames) {
    this.fieldNames = fieldNames;
    for (int i = 0; i < fieldNames.size(); i++) {
      keysByName.put(fieldNames.get(i), new Key(fieldNames.get(i), i, true));
    }
  }

  /** Reads the next key, or returns null at the end of the object. */
  @Nullable Key readNextKey(ReusableJsonParser in, Key previous) throws IOException {
    Key expected = previous.predictedNext;
    if (expected == null) {
      in.nextToken();
    } else if (in.nextFieldName(expected.name)) {
      return expected;
    }
    if (in.currentToken() == JsonToken.END_OBJECT) {
      return null;
    }
    String name = in.currentName();
    Key key = keysByName.get(name);
    if (key == null) {
      key = new Key(name, Names.indexOf(name, fieldNames), false);
      if (!isCacheable(name)) {
        return key;
      }
      keysByName.put(name, key);
    }
    previous.predictedNext = key;
    return key;
  }

  private boolean isCacheable(String name) {
    // Jackson cannot encode an unpaired surrogate as UTF-8.
    return keysByName.size() < fieldNames.size() + MAX_UNDECLARED_KEYS
        && name.length() <= MAX_CACHED_KEY_LENGTH
        && name.chars().noneMatch(unit -> Character.isSurrogate((char) unit));
  }
}
