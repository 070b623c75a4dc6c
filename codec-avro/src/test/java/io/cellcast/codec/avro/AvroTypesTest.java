package io.cellcast.codec.avro;

import static io.cellcast.codec.avro.AvroFields.arraySchema;
import static io.cellcast.codec.avro.AvroFields.createAvroField;
import static io.cellcast.codec.avro.AvroFields.createStruct;
import static io.cellcast.codec.avro.AvroFields.decimalSchema;
import static io.cellcast.codec.avro.AvroFields.fieldSchema;
import static io.cellcast.codec.avro.AvroFields.logicalSchema;
import static io.cellcast.codec.avro.AvroFields.parseHex;
import static io.cellcast.codec.avro.AvroFields.recordSchema;
import static io.cellcast.codec.avro.AvroFields.toJson;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.TestField;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compatibility of schemas, declared types and values. */
class AvroTypesTest {
  private static final String ORDER =
      recordSchema(
          "Order",
          fieldSchema("id", "'long'"),
          fieldSchema("note", "['string','null']"),
          fieldSchema(
              "lines",
              arraySchema(recordSchema("Line", fieldSchema("sku", "'string'"))),
              "[{'sku':'x'}]"));

  private static void assertBindFails(TestField field, String... parts) {
    assertThatIllegalArgumentException().isThrownBy(field::bound).withMessageContainingAll(parts);
  }

  private static void assertEncodeFails(TestField field, Object value, String reason) {
    assertThatThrownBy(() -> field.encode(value))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "['int','null','long'] | BIGINT",
        "['double','float'] | DOUBLE",
        "['int','null','double'] | STRUCT<member0: INT, member1: DOUBLE>",
        "[{'type':'int','logicalType':'date'},'long'] | STRUCT<member0: DATE, member1: BIGINT>",
        "{'type':'long','logicalType':'time-micros'} | BIGINT",
        "{'type':'string','logicalType':'date'} | STRING",
        "{'type':'bytes','logicalType':'decimal','precision':2,'scale':5} | BINARY",
        "{'type':'long','spark.sql.catalyst.type':'interval day to second'} | INTERVAL DAY TO SECOND",
        "'null' | STRING"
      })
  void mapsTypesAsSparkDoes(String schema, String type) {
    assertThat(createAvroField(schema).type()).hasToString(type);
  }

  @ParameterizedTest
  @CsvSource({"63, 7E", "64, 8001", "8191, FE7F", "8192, 808001"})
  void encodesLengthAsMinimalVarint(int length, String prefix) {
    String text = "a".repeat(length);
    String lengthPrefixed = prefix + "61".repeat(length);
    assertThat(createAvroField("'string'").encode(text)).isEqualTo(parseHex(lengthPrefixed));
    assertThat(createAvroField("{'type':'map','values':'string'}").encode(Map.of(text, text)))
        .isEqualTo(parseHex("02" + lengthPrefixed + lengthPrefixed + "00"));
  }

  @Test
  void numericUnionReadsBothBranchesAndWritesTheWider() {
    TestField field = createAvroField("['int','long']");
    assertThat(field.decode(parseHex("0002"))).isEqualTo(1L);
    assertThat(field.encode(1)).isEqualTo(parseHex("0202"));
  }

  @Test
  void writesOmittedFieldsAsDefaultsOrNulls() {
    TestField field = createAvroField(ORDER).withType(createStruct("ID", Type.INT));
    assertThat(field.encode(List.of(3))).isEqualTo(parseHex("06 02 02027800"));
    assertThatThrownBy(
            () ->
                createAvroField(ORDER)
                    .withType(createStruct("note", Type.STRING))
                    .bound()
                    .encoder())
        .hasMessageContaining("f omits the field id");
  }

  @Test
  void reportsPathOfIncompatibleType() {
    TestField field = createAvroField(ORDER);
    Type incompatible = createStruct("lines", Type.array(createStruct("sku", Type.INT)));
    assertBindFails(field.withType(incompatible), "f.lines.element.sku", "INT", "string");
    assertBindFails(field.withType(createStruct("nope", Type.INT)), "f.nope", "[id, note, lines]");
    assertBindFails(field.withType(createStruct("id", Type.TIMESTAMP)), "f.id", "long");
    assertBindFails(
        createAvroField(recordSchema("R", fieldSchema("n", decimalSchema(50, 2)))),
        "f.n",
        "BINARY");
  }

  @Test
  void logicalTypesCanBeDeclaredAsPhysicalTypes() {
    TestField millis = createAvroField(logicalSchema("long", "timestamp-millis"));
    assertThat(millis.withType(Type.BIGINT).decode(parseHex("04"))).isEqualTo(2L);
    TestField wide = createAvroField(decimalSchema(50, 2));
    assertThat(wide.withType(Type.BINARY).decode(parseHex("0207")))
        .isEqualTo(ByteBuffer.wrap(parseHex("07")));
    assertThat(wide.withType(Type.decimal(5, 3)).decode(parseHex("02ff")))
        .isEqualTo(new BigDecimal("-0.010"));
  }

  @Test
  void convertsNumbersOnlyWhenExact() {
    TestField literal = createAvroField("'double'").withType(Type.decimal(30, 1));
    assertThat(literal.encode(new BigDecimal("0.1")))
        .isEqualTo(createAvroField("'double'").encode(0.1));
    assertThat(createAvroField(decimalSchema(4, 2)).withType(Type.DOUBLE).encode(0.07))
        .isEqualTo(parseHex("0207"));
    assertEncodeFails(literal, new BigDecimal("12345678901234567890.1"), "double");
    assertEncodeFails(createAvroField("'float'").withType(Type.DOUBLE), 0.1, "float");
    assertEncodeFails(createAvroField("'int'").withType(Type.BIGINT), 1L << 31, "int");
    assertEncodeFails(createAvroField("'long'").withType(Type.DOUBLE), 1.5, "long");
    assertEncodeFails(createAvroField(decimalSchema(4, 2)).withType(Type.INT), 100, "decimal(4,2)");
  }

  @Test
  void rejectsUnrepresentableValues() {
    assertEncodeFails(createAvroField(ORDER), asList(null, "", List.of()), "f.id is NULL");
    assertEncodeFails(
        createAvroField(logicalSchema("long", "timestamp-millis")), 1500, "milliseconds");
    assertEncodeFails(createAvroField("{'type':'enum','name':'E','symbols':['A']}"), "a", "[A]");
    assertEncodeFails(
        createAvroField("{'type':'fixed','name':'F','size':2}"), ByteBuffer.allocate(3), "3 bytes");
    assertEncodeFails(createAvroField("['int','string']"), List.of(1, "one"), "2 members");
  }

  @Test
  void expandsRecursionToConfiguredOrDeclaredDepth() {
    TestField list =
        createAvroField(
            recordSchema(
                "Node", fieldSchema("n", "'int'"), fieldSchema("next", "['null','Node']")));
    assertBindFails(list, "f.next", "codec.f.maxRecursion");
    byte[] cell = parseHex("0202 0402 0600");
    assertThat(list.with("maxRecursion", "2").decode(cell)).isEqualTo(List.of(1L, List.of(2L)));
    assertThat(
            list.withType(createStruct("next", createStruct("next", createStruct("n", Type.INT))))
                .decode(cell))
        .isEqualTo(List.of(List.of(List.of(3L))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void readsSchemaFilesWithBomAndCrlf(String charset, @TempDir Path directory) throws IOException {
    String text = "\uFEFF" + toJson(ORDER).replace(",", ",\r\n");
    Path file = Files.writeString(directory.resolve("o.avsc"), text, Charset.forName(charset));
    assertThat(TestField.of("avro", null).with("schemaFile", file.toString()).type())
        .isEqualTo(createAvroField(ORDER).type());
  }

  @Test
  void rejectsMissingOrInvalidSchema() {
    assertBindFails(TestField.of("avro", null), "codec.f.schemaFile");
    assertBindFails(createAvroField("order.avsc"), "a path goes in schemaFile");
    assertBindFails(createAvroField(arraySchema("'strng'")), "strng");
    assertBindFails(createAvroField("[".repeat(100_000)), "nesting");
  }
}
