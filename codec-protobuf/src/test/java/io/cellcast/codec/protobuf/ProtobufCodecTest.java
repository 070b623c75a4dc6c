package io.cellcast.codec.protobuf;

import static io.cellcast.codec.protobuf.TestDescriptors.createRootField;
import static io.cellcast.codec.protobuf.TestDescriptors.createStruct;
import static io.cellcast.codec.protobuf.TestDescriptors.formatField;
import static io.cellcast.codec.protobuf.TestDescriptors.formatMapField;
import static io.cellcast.codec.protobuf.TestDescriptors.formatMessage;
import static io.cellcast.codec.protobuf.TestDescriptors.formatOptionalField;
import static io.cellcast.codec.protobuf.TestDescriptors.parseFile;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.TestField;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests encodings that protobuf-java never writes, and values that a message cannot represent. */
class ProtobufCodecTest {
  private static final String SIZE =
      "enum_type { name: 'Size' value { name: 'S' number: 0 } value { name: 'L' number: 1 } }";

  private static TestField createField(String syntax, String... fields) {
    return createRootField(parseFile(syntax, formatMessage("Root", fields) + SIZE));
  }

  private static byte[] parseHex(String cell) {
    return HexFormat.of().parseHex(cell.replace(" ", ""));
  }

  @Test
  void decodesEmptyCellAsDefaults() {
    TestField proto3Field =
        createField(
            "proto3",
            formatOptionalField("STRING", "s", 1),
            formatOptionalField(".t.Size", "e", 2),
            formatField("REPEATED", "INT32", "r", 3, ""),
            formatField("OPTIONAL", "INT32", "o", 4, "proto3_optional: true oneof_index: 0"),
            "oneof_decl { name: '_o' }");
    assertThat(proto3Field.decode(parseHex(""))).isEqualTo(asList("", "S", List.of(), null));
    assertThat(proto3Field.encode(asList("", "S", null, 0))).isEqualTo(parseHex("2000"));
    TestField proto2Field =
        createField(
            "proto2",
            formatOptionalField("STRING", "s", 1),
            formatField("OPTIONAL", "SINT32", "n", 2, "default_value: '-5'"),
            formatField("OPTIONAL", ".t.Size", "e", 3, "default_value: 'L'"));
    assertThat(proto2Field.decode(parseHex(""))).isEqualTo(asList(null, -5L, "L"));
  }

  @Test
  void readsPackedAndUnpackedValuesAmongUnknownFields() {
    TestField field = createField("proto3", formatField("REPEATED", "INT32", "r", 1, ""));
    assertThat(field.decode(parseHex("0801 0a020203 1b 0809 2324 1c 1500000000 0a00 0804")))
        .isEqualTo(List.of(List.of(1L, 2L, 3L, 4L)));
  }

  @Test
  void readsReorderedAndIncompleteMapEntries() {
    TestField field = createField("proto3", formatMapField("STRING", "INT32", "m", 1));
    assertThat(field.decode(parseHex("0a05 1007 0a0161  0a03 0a0162  0a02 1009  0a05 0a0161 1008")))
        .isEqualTo(List.of(Map.of("a", 8L, "b", 0L, "", 9L)));
  }

  @Test
  void preservesUnknownNumbersOnlyInOpenEnums() {
    String[] fields = {
      formatOptionalField(".t.Size", "e", 1),
      formatField("REPEATED", ".t.Size", "r", 2, ""),
      formatMapField("INT32", ".t.Size", "m", 3)
    };
    byte[] cell = parseHex("0807 12020701 1a0408011007");
    String unknownName = "UNKNOWN_ENUM_VALUE_Size_7";
    Object expectedOpenValue =
        List.of(unknownName, List.of(unknownName, "L"), Map.of(1L, unknownName));
    assertThat(createField("proto3", fields).decode(cell)).isEqualTo(expectedOpenValue);
    assertThat(createField("proto3", fields).encode(expectedOpenValue)).isEqualTo(cell);
    assertThat(createField("proto2", fields).decode(cell))
        .isEqualTo(asList(null, List.of("L"), Map.of()));
    TestField numbers = createField("proto3", fields).withType(createStruct("e", Type.INT));
    assertThat(numbers.decode(cell)).isEqualTo(List.of(7L));
    assertThat(numbers.encode(List.of(7))).isEqualTo(parseHex("0807"));
  }

  @Test
  void requiresStructForNanosecondPrecision() {
    TestField field =
        createField("proto3", formatOptionalField(".google.protobuf.Timestamp", "at", 1));
    byte[] cell = parseHex("0a04 0801 1005");
    assertThatThrownBy(() -> field.decode(cell)).hasMessageContainingAll("at: ", "STRUCT<seconds");
    assertThat(field.withType(createStruct("at", createStruct("nanos", Type.INT))).decode(cell))
        .isEqualTo(List.of(List.of(5L)));
    assertThatThrownBy(() -> field.encode(List.of(Long.MAX_VALUE))).hasMessageContaining("range");
  }

  @ParameterizedTest
  @CsvSource({
    "0801 12, truncated",
    "0801 12ffffffff0761, length 2147483647",
    "0801 7affffffffffffffffff01, length -1",
    "08ffffffffffffffffffff01, more than 64 bits",
    "0801 00, invalid tag",
    "0801 7c, invalid tag",
    "0801 7b0801, truncated",
    "0801 1201ff, 's: the text is not valid UTF-8'",
    "0801 1001, 's: wire type 0 does not match field type string'",
    "120161, 'id: required field is missing'"
  })
  void rejectsMalformedCells(String cell, String reason) {
    TestField field =
        createField(
            "proto2",
            formatField("REQUIRED", "INT32", "id", 1, ""),
            formatOptionalField("STRING", "s", 2));
    assertThatThrownBy(() -> field.decode(parseHex(cell)))
        .isInstanceOf(BadCellException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void rejectsExcessiveNestingInSkippedFields() {
    TestField field =
        createField(
                "proto3",
                formatOptionalField(".t.Root", "next", 1),
                formatOptionalField("INT32", "n", 2))
            .with("maxRecursion", "2");
    ByteString cell = ByteString.fromHex("1001");
    for (int level = 0; level < 100; level++) {
      cell = BytesValue.of(cell).toByteString();
    }
    assertThat(field.decode(cell.toByteArray())).isEqualTo(List.of(List.of(0L), 0L));
    byte[] deeper = BytesValue.of(cell).toByteArray();
    assertThatThrownBy(() -> field.decode(deeper)).hasMessageContaining("100 levels");
    assertThatThrownBy(() -> field.decode(parseHex("7b".repeat(1_000_000))))
        .hasMessageContaining("100 levels");
  }

  @Test
  void rejectsCellExceedingValueLimit() {
    String[] wide =
        IntStream.rangeClosed(1, 500)
            .mapToObj(i -> formatOptionalField("INT64", "f" + i, i))
            .toArray(String[]::new);
    TestField field =
        createRootField(
            parseFile(
                "proto2",
                formatMessage("Root", formatField("REPEATED", ".t.Wide", "all", 1, ""))
                    + formatMessage("Wide", wide)));
    assertThatThrownBy(() -> field.decode(parseHex("0a00".repeat(200_000))))
        .isInstanceOf(BadCellException.class)
        .hasMessageContaining("more than the limit");
  }

  @Test
  void rejectsUnrepresentableValues() {
    TestField field =
        createField(
            "proto2",
            formatField("REQUIRED", "UINT32", "id", 1, ""),
            formatField("REPEATED", ".t.Size", "r", 2, ""),
            formatField("OPTIONAL", "BOOL", "a", 3, "oneof_index: 0"),
            formatField("OPTIONAL", "BOOL", "b", 4, "oneof_index: 0"),
            "oneof_decl { name: 'pick' }");
    Map.of(
            "f.id is NULL", asList(null, null, null, null),
            "f.id is -1", asList(-1, null, null, null),
            "f.r.element is NULL", asList(1, asList("S", null), null, null),
            "'XL', which is not one of [S, L]", asList(1, List.of("XL"), null, null),
            "2 members of the oneof pick", asList(1, null, true, false))
        .forEach(
            (reason, value) ->
                assertThatThrownBy(() -> field.encode(value))
                    .isInstanceOf(BadValueException.class)
                    .hasMessageContaining(reason));
    assertThatThrownBy(() -> field.withType(createStruct("a", Type.BOOLEAN)).bound().encoder())
        .hasMessageContaining("is missing the required field id");
  }
}
