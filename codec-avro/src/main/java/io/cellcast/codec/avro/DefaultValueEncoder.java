package io.cellcast.codec.avro;

import static io.cellcast.codec.schema.WireWriter.writeFixed32;
import static io.cellcast.codec.schema.WireWriter.writeFixed64;
import static io.cellcast.codec.schema.WireWriter.writeZigZag;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.schema.TypePath;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.util.internal.Accessor;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a field's default value as a datum. Avro's own encoder has no size limit, although nested
 * defaults can double in size at each level.
 */
final class DefaultValueEncoder {
  private static final int MAX_WORK = 1_000_000;

  private final CellBuffer out = new CellBuffer();
  private int valueCount;

  private DefaultValueEncoder() {}

  /** Empty if the field has no default, or one that is invalid or too large. */
  static Optional<byte[]> encode(Schema.Field field) {
    DefaultValueEncoder encoder = new DefaultValueEncoder();
    return encoder.write(field.schema(), Accessor.defaultValue(field), 0)
        ? Optional.of(encoder.out.toByteArray())
        : Optional.empty();
  }

  private boolean write(Schema schema, @Nullable JsonNode json, int depth) {
    if (json == null
        || depth > TypePath.MAX_DEPTH
        || ++valueCount + out.size() > MAX_WORK
        || !matchesSchema(schema, json)) {
      return false;
    }
    switch (schema.getType()) {
      case UNION -> {
        return writeUnion(schema, json, depth);
      }
      case RECORD, ARRAY, MAP -> {
        return writeChildren(schema, json, depth + 1);
      }
      case BOOLEAN -> out.write(json.booleanValue() ? 1 : 0);
      case INT, LONG -> writeZigZag(json.longValue(), out);
      case FLOAT -> writeFixed32(Float.floatToRawIntBits(json.floatValue()), out);
      case DOUBLE -> writeFixed64(Double.doubleToRawLongBits(json.doubleValue()), out);
      case ENUM -> writeZigZag(schema.getEnumOrdinal(json.textValue()), out);
      case STRING -> ScalarEncoders.writeLengthPrefixed(json.textValue().getBytes(UTF_8), out);
      case BYTES -> ScalarEncoders.writeLengthPrefixed(json.textValue().getBytes(ISO_8859_1), out);
      case FIXED -> out.write(json.textValue().getBytes(ISO_8859_1));
      case NULL -> {}
    }
    return true;
  }

  private static boolean matchesSchema(Schema schema, JsonNode json) {
    return switch (schema.getType()) {
      case UNION -> true;
      case NULL -> json.isNull();
      case BOOLEAN -> json.isBoolean();
      case INT -> json.canConvertToExactIntegral() && json.canConvertToInt();
      case LONG -> json.canConvertToExactIntegral() && json.canConvertToLong();
      case FLOAT, DOUBLE -> json.isNumber();
      case STRING -> json.isTextual();
      case ENUM -> json.isTextual() && schema.hasEnumSymbol(json.textValue());
      case BYTES -> isBytes(json);
      case FIXED -> isBytes(json) && json.textValue().length() == schema.getFixedSize();
      case ARRAY -> json.isArray();
      case RECORD, MAP -> json.isObject();
    };
  }

  private static boolean isBytes(JsonNode json) {
    return json.isTextual() && ISO_8859_1.newEncoder().canEncode(json.textValue());
  }

  private boolean writeUnion(Schema schema, JsonNode json, int depth) {
    int start = out.size();
    for (int i = 0; i < schema.getTypes().size(); i++) {
      writeZigZag(i, out);
      if (write(schema.getTypes().get(i), json, depth)) {
        return true;
      }
      out.truncate(start);
    }
    return false;
  }

  private boolean writeChildren(Schema schema, JsonNode json, int depth) {
    boolean valid = true;
    if (schema.getType() == Schema.Type.RECORD) {
      for (Schema.Field field : schema.getFields()) {
        JsonNode explicitValue = json.get(field.name());
        valid &=
            write(
                field.schema(),
                explicitValue != null ? explicitValue : Accessor.defaultValue(field),
                depth);
      }
      return valid;
    }
    if (!json.isEmpty()) {
      writeZigZag(json.size(), out);
    }
    if (json.isArray()) {
      for (JsonNode element : json) {
        valid &= write(schema.getElementType(), element, depth);
      }
    }
    for (Map.Entry<String, JsonNode> entry : json.properties()) {
      ScalarEncoders.writeLengthPrefixed(entry.getKey().getBytes(UTF_8), out);
      valid &= write(schema.getValueType(), entry.getValue(), depth);
    }
    out.write(0);
    return valid;
  }
}
