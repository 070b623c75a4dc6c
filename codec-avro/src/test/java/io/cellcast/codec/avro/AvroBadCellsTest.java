package io.cellcast.codec.avro;

import static io.cellcast.codec.avro.AvroFields.arraySchema;
import static io.cellcast.codec.avro.AvroFields.createAvroField;
import static io.cellcast.codec.avro.AvroFields.createStruct;
import static io.cellcast.codec.avro.AvroFields.decimalSchema;
import static io.cellcast.codec.avro.AvroFields.fieldSchema;
import static io.cellcast.codec.avro.AvroFields.parseHex;
import static io.cellcast.codec.avro.AvroFields.recordSchema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.TestField;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cells and schemas that could exhaust memory, stack or CPU time. */
class AvroBadCellsTest {
  private static final String HUGE_VARINT = "feffffffffffffff7f";

  private static void assertDecodeFails(TestField field, String cell, String reason) {
    assertThatThrownBy(() -> field.decode(parseHex(cell)))
        .isInstanceOf(BadCellException.class)
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'double' | 0000 | truncated",
        "'int' | 0202 | 1 trailing bytes",
        "'int' | 8080808010 | not a valid Avro INT",
        "'long' | ffffffffffffffffff7f | more than 64 bits",
        "'boolean' | 02 | not a valid Avro BOOLEAN",
        "'string' | feffffff0f61 | length 2147483647",
        "'bytes' | 01 | length -1",
        "'string' | 02ff | UTF-8",
        "['null','int'] | 04 | no index 2",
        "{'type':'array','items':'int'} | feffffff0f00 | 2147483647 items",
        "{'type':'array','items':'int'} | 01 04 0202 00 | longer than its items",
        "{'type':'array','items':'null'} | ffffffffffffffffff01 00 00 | more than the limit",
        "{'type':'long','logicalType':'timestamp-millis'} | feffffffffffffff7f | BIGINT"
      })
  void rejectsMalformedCell(String schema, String cell, String reason) {
    assertDecodeFails(createAvroField(schema), cell, reason);
  }

  @Test
  void reportsFieldPathAndValidatesSkippedLengths() {
    TestField field =
        createAvroField(
            recordSchema("R", fieldSchema("a", recordSchema("S", fieldSchema("b", "'string'")))));
    assertDecodeFails(field, "02ff", "a: b: the text");
    assertDecodeFails(field.withType(Type.struct(List.of())), "0461", "truncated");
  }

  @Test
  void limitsZeroLengthItems() {
    TestField field =
        createAvroField(
            recordSchema(
                "R",
                fieldSchema("all", arraySchema(recordSchema("E"))),
                fieldSchema("n", "'int'")));
    assertThat(field.decode(parseHex("0400 02")))
        .isEqualTo(List.of(List.of(List.of(), List.of()), 1L));
    assertDecodeFails(field, HUGE_VARINT + "00 02", "more than the limit");
    assertDecodeFails(field, "80897a".repeat(100) + "00 02", "more than the limit");
    assertThat(field.withType(createStruct("n", Type.INT)).decode(parseHex(HUGE_VARINT + "00 02")))
        .isEqualTo(List.of(1L));
  }

  @Test
  void rejectsOversizedDecimal() {
    assertDecodeFails(
        createAvroField(decimalSchema(9, 2)), "80897a" + "11".repeat(1_000_000), "too large");
  }

  @Test
  void rejectsNestingBeyond100Levels() {
    TestField list =
        createAvroField(
                recordSchema(
                    "Node", fieldSchema("n", "'int'"), fieldSchema("next", "['null','Node']")))
            .with("maxRecursion", "1");
    assertThat(list.decode(parseHex("0202".repeat(99) + "0200"))).isEqualTo(List.of(1L));
    assertDecodeFails(list, "0202".repeat(100) + "0200", "100 levels");
    assertDecodeFails(
        createAvroField(recordSchema("Loop", fieldSchema("l", "'Loop'"))).with("maxRecursion", "1"),
        "00",
        "levels");
  }

  @Test
  void exponentialSchemaRequiresDeclaredType() {
    String doubling = recordSchema("R0", fieldSchema("nothing", "'null'", "null"));
    for (int level = 1; level <= 60; level++) {
      String again = "'R" + (level - 1) + "'";
      doubling =
          recordSchema(
              "R" + level, fieldSchema("a", doubling, "{}"), fieldSchema("b", again, "{}"));
    }
    TestField field =
        createAvroField(
            recordSchema("Top", fieldSchema("tree", doubling, "{}"), fieldSchema("n", "'int'")));
    assertThatThrownBy(field::bound).hasMessageContaining("100000 fields");
    TestField narrow = field.withType(createStruct("n", Type.INT));
    assertThat(narrow.decode(parseHex("02"))).isEqualTo(List.of(1L));
    assertThatThrownBy(() -> narrow.bound().encoder()).hasMessageContaining("omits the field tree");
  }
}
