package io.cellcast.codec.avro;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/** Parses and compares schemas. */
final class Schemas {
  private Schemas() {}

  static Schema parse(String source, byte[] json) {
    if (json.length == 0) {
      throw new IllegalArgumentException(source + " is empty");
    }
    try {
      // Like Avro's file reader, this accepts invalid names and defaults. Defaults are validated
      // when they are used, which also bounds the parsing time.
      return new Schema.Parser()
          .setValidate(false)
          .setValidateDefaults(false)
          .parse(new ByteArrayInputStream(json));
    } catch (IOException | RuntimeException e) {
      throw new IllegalArgumentException(
          source + " is not an Avro schema: " + getErrorMessage(e), e);
    }
  }

  private static String getErrorMessage(Exception e) {
    if (e.getCause() instanceof JsonProcessingException json) {
      JsonLocation location = json.getLocation();
      return json.getOriginalMessage()
          + (location == null ? "" : " (line " + location.getLineNr() + ")");
    }
    return String.valueOf(e.getMessage());
  }

  static List<String> getFieldNames(Schema record) {
    return record.getFields().stream().map(Schema.Field::name).toList();
  }

  /**
   * Whether both schemas decode the same bytes to the same values. A fingerprint ignores units and
   * scales.
   */
  static boolean haveSameEncoding(Schema left, Schema right) {
    return SchemaNormalization.toParsingForm(left).equals(SchemaNormalization.toParsingForm(right))
        && getScalarUnits(left).equals(getScalarUnits(right));
  }

  private static List<String> getScalarUnits(Schema schema) {
    List<String> units = new ArrayList<>();
    addScalarUnits(schema, new HashSet<>(), units);
    return units;
  }

  private static void addScalarUnits(Schema schema, Set<String> records, List<String> units) {
    switch (schema.getType()) {
      case RECORD -> {
        if (records.add(schema.getFullName())) {
          schema.getFields().forEach(field -> addScalarUnits(field.schema(), records, units));
        }
      }
      case UNION -> schema.getTypes().forEach(branch -> addScalarUnits(branch, records, units));
      case ARRAY -> addScalarUnits(schema.getElementType(), records, units);
      case MAP -> addScalarUnits(schema.getValueType(), records, units);
      default -> units.add(new ScalarSchema(schema).getUnit());
    }
  }
}
