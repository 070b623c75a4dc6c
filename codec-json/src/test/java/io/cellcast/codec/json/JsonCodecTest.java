package io.cellcast.codec.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonCodecTest extends CodecContract {
  private final TestField item =
      createField(createStruct("id", Type.INT, "tags", Type.array(Type.STRING)));

  @Override
  protected List<Sample> samples() {
    Random random = new Random(5);
    return Stream.generate(() -> Sample.of(createField(JsonTrees.generateType(random, 3))))
        .limit(30)
        .toList();
  }

  @Test
  void acceptsByteOrderMarkAndSurroundingWhitespace() {
    assertThat(decodeJson(item, "\uFEFF {'id':1}\r\n")).isEqualTo(createRow(1L, null));
    assertThat(decodeJson(createField(Type.DOUBLE), " 1.5 ")).isEqualTo(1.5);
    assertThat(decodeJson(item, "null")).isNull();
  }

  @Test
  void usesLastValueOfDuplicateKey() {
    assertThat(decodeJson(item, "{'tags':['a'],'id':1,'tags':['b'],'id':null}"))
        .isEqualTo(createRow(null, createRow("b")));
    assertThat(decodeJson(createField(Type.map(Type.STRING, Type.INT)), "{'a':1,'a':2}"))
        .isEqualTo(Map.of("a", 2L));
  }

  @Test
  void prefersExactKeyToCaseInsensitiveMatch() {
    for (String cell :
        List.of("{'ID':1}", "{'ID':2,'id':1}", "{'id':1,'ID':2}", "{'ID':[{}],'Id':'x','id':1}")) {
      assertThat(decodeJson(item, cell)).as(cell).isEqualTo(createRow(1L, null));
    }
    assertDecodeFails(item, "both \"ID\" and \"Id\"", "{'ID':1,'Id':2}");
    assertDecodeFails(item, "is not a number", "{'ID':'x'}");
    TestField caseOnlyDuplicates = createField(createStruct("e", Type.INT, "E", Type.INT));
    assertThat(decodeJson(caseOnlyDuplicates, "{'E':1}")).isEqualTo(createRow(null, 1L));
    assertThat(caseOnlyDuplicates.bound().codec().prunesFields()).isFalse();
  }

  @Test
  void readsAnyValueAsRawJsonString() {
    assertThat(decodeJson(item, "{'tags':[1.50,true,{ 'a': [-1] },'\\u0041',null]}"))
        .isEqualTo(createRow(null, createRow("1.50", "true", "{ \"a\": [-1] }", "A", null)));
    assertThat(
            decodeJson(
                createField(createStruct("a", Type.STRING, "b", Type.STRING)), "{'a':-2e1,'b':[]}"))
        .isEqualTo(createRow("-2e1", "[]"));
  }

  @Test
  void roundTripsSpecialCharacterAtEveryOffset() {
    TestField text = createField(Type.STRING);
    for (int offset = 0; offset < 20; offset++) {
      for (String special : List.of("\"", "\\", "\n", "\u001F", "é")) {
        String value = "a".repeat(offset) + special + "b".repeat(19 - offset);
        byte[] cell = text.encode(value);
        assertThat(new String(cell, UTF_8)).doesNotContain("\n", "\u001F");
        assertThat(text.decode(cell)).isEqualTo(value);
      }
    }
  }

  @Test
  void readsNumbersWithoutRounding() {
    TestField money = createField(Type.decimal(22, 2));
    BigDecimal large = new BigDecimal("98765432109876543210.01");
    assertThat(decodeJson(money, large.toString())).isEqualTo(large);
    assertThat(decodeJson(money, "'" + large + "'")).isEqualTo(large);
    assertThat(decodeJson(item, "{'id':1.0e2}")).isEqualTo(createRow(100L, null));
    assertDecodeFails(
        item, "at /id, INT cannot hold", "{'id':1.5}", "{'id':1e999999999}", "{'id':'1.5'}");
    assertDecodeFails(createField(Type.FLOAT), "FLOAT cannot hold", "1e39", "1e-60", "'1e39'");
    assertDecodeFails(createField(Type.TIMESTAMP), "cannot hold a number", "1700000000");
  }

  @Test
  void reportsCauseOfMalformedCell() {
    assertDecodeFails(item, "truncated", "{'id':1", "{'tags':['a", "{'other':'a", "{'id");
    assertDecodeFails(item, "trailing bytes", "{} {}", "{}]", "null 1");
    assertDecodeFails(createField(Type.DOUBLE), "trailing bytes", "1 2");
    assertDecodeFails(
        item, "invalid JSON", "{id:1}", "{'id':01}", "{'id':NaN}", "{'tags':['\n']}", "{\0}\0");
    assertDecodeFails(item, "only whitespace", " \n");
    assertDecodeFails(item, "at /tags/1, STRING cannot hold", "{'tags':['a','\\ud800']}");
    assertDecodeFails(createField(Type.BINARY), "Base64", "'a b!'");
    assertThatThrownBy(() -> item.decode("{\"\u00C0\u0080\":1}".getBytes(ISO_8859_1)))
        .hasMessageContaining("UTF-8");
  }

  @Test
  void rejectsCellExceedingParserLimits() {
    assertThat(decodeJson(item, "{'x':" + "[".repeat(99) + "]".repeat(99) + "}"))
        .isEqualTo(createRow(null, null));
    assertDecodeFails(
        item, "exceeds a parser limit", "{'x':" + "[".repeat(100) + "]".repeat(100) + "}");
    assertDecodeFails(
        item,
        "exceeds a parser limit",
        "{'x':".repeat(1_000_000),
        "{'id':" + "1".repeat(5_000_000) + "}");
  }

  @Test
  void boundsMemoryForUniqueKeys() {
    String padding = "k".repeat(100_000);
    for (long id = 0; id < 2000; id++) {
      assertThat(decodeJson(item, "{'" + id + padding + "':0,'id':" + id + "}"))
          .isEqualTo(createRow(id, null));
    }
  }

  @Test
  void writesCompactlyWithoutNullFields() {
    assertThat(new String(item.encode(createRow(null, createRow("é", null))), UTF_8))
        .isEqualTo("{\"tags\":[\"é\",null]}");
  }

  @Test
  void appliesDateTimeOptions() {
    TestField times =
        createField(createStruct("day", Type.DATE, "at", Type.TIMESTAMP))
            .with("dateFormat", "dd/MM/yyyy")
            .with("timeZone", "+01:00");
    assertThat(decodeJson(times, "{'day':'02\\/01\\/1970','at':'1970-01-01 01:00'}"))
        .isEqualTo(createRow(1L, 0L));
    assertThat(new String(times.encode(createRow(1L, 0L)), UTF_8))
        .isEqualTo("{\"day\":\"02/01/1970\",\"at\":\"1970-01-01T01:00:00+01:00\"}");
  }

  @Test
  void rejectsCellExceedingValueLimit() {
    Type wide =
        Type.struct(
            IntStream.range(0, 1000).mapToObj(i -> new Type.Field("f" + i, Type.INT)).toList());
    assertDecodeFails(
        createField(Type.array(wide)), "more than the limit", "[" + "{},".repeat(100_000) + "{}]");
    String entries =
        IntStream.range(0, 10_000)
            .mapToObj(i -> "'" + i + "':null")
            .collect(joining(",", "{", "}"));
    assertDecodeFails(createField(Type.map(Type.STRING, wide)), "more than the limit", entries);
  }

  @Test
  void rejectsUnsupportedTypes() {
    assertThatThrownBy(
            createField(createStruct("a", Type.INT, "b", Type.map(Type.INT, Type.INT)))::bound)
        .hasMessageContaining("f.b has INT keys");
    assertThatThrownBy(createField(Type.array(Type.INTERVAL))::bound)
        .hasMessageContaining("f.element");
    assertThatThrownBy(createField(null)::bound).hasMessageContaining("declare the field");
  }

  private static void assertDecodeFails(TestField field, String message, String... cells) {
    for (String cell : cells) {
      assertThatThrownBy(() -> decodeJson(field, cell))
          .isInstanceOf(BadCellException.class)
          .hasMessageContaining(message);
    }
  }

  private static Object decodeJson(TestField field, String singleQuoted) {
    return field.decode(singleQuoted.replace('\'', '"').getBytes(UTF_8));
  }

  private static List<Object> createRow(Object... values) {
    return Arrays.asList(values);
  }

  private static Type createStruct(String first, Type firstType, String second, Type secondType) {
    return Type.struct(
        List.of(new Type.Field(first, firstType), new Type.Field(second, secondType)));
  }

  private static TestField createField(Type type) {
    return TestField.of("json", type);
  }
}
