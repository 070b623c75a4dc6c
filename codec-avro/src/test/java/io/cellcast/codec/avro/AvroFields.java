package io.cellcast.codec.avro;

import io.cellcast.codec.Type;
import io.cellcast.codec.testing.TestField;
import java.util.HexFormat;
import java.util.List;

/** Builds test schemas, with single quotes in place of JSON's double quotes. */
final class AvroFields {
  private AvroFields() {}

  static TestField createAvroField(String schema) {
    return TestField.of("avro", null).with("schema", toJson(schema));
  }

  static String toJson(String schema) {
    return schema.replace('\'', '"');
  }

  static String recordSchema(String name, String... fields) {
    return "{'type':'record','name':'%s','fields':[%s]}".formatted(name, String.join(",", fields));
  }

  static String fieldSchema(String name, String type) {
    return "{'name':'%s','type':%s}".formatted(name, type);
  }

  static String fieldSchema(String name, String type, String defaultValue) {
    return "{'name':'%s','type':%s,'default':%s}".formatted(name, type, defaultValue);
  }

  static String arraySchema(String items) {
    return "{'type':'array','items':" + items + "}";
  }

  static String logicalSchema(String base, String name) {
    return "{'type':'%s','logicalType':'%s'}".formatted(base, name);
  }

  static String decimalSchema(int precision, int scale) {
    return "{'type':'bytes','logicalType':'decimal','precision':%d,'scale':%d}"
        .formatted(precision, scale);
  }

  static Type createStruct(String name, Type type) {
    return Type.struct(List.of(new Type.Field(name, type)));
  }

  static byte[] parseHex(String cell) {
    return HexFormat.of().parseHex(cell.replace(" ", ""));
  }
}
