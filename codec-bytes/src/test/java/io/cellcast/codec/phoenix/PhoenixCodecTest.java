package io.cellcast.codec.phoenix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import io.cellcast.codec.testing.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.phoenix.schema.SortOrder;
import org.apache.phoenix.schema.types.PDataType;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class PhoenixCodecTest extends CodecContract {
  /** A Phoenix type, and a field that reads it. */
  private record Column(String name, Sample sample) {
    PDataType<?> phoenixType() {
      return PDataType.fromSqlTypeName(name.replaceAll("\\(.*", ""));
    }
  }

  private static List<Column> createColumns() {
    List<Column> columns = new ArrayList<>();
    columns.add(createDefaultColumn("BOOLEAN", Type.BOOLEAN));
    columns.add(createDefaultColumn("TINYINT", Type.TINYINT));
    columns.add(createDefaultColumn("SMALLINT", Type.SMALLINT));
    columns.add(createDefaultColumn("INTEGER", Type.INT));
    columns.add(createDefaultColumn("BIGINT", Type.BIGINT));
    columns.add(createDefaultColumn("FLOAT", Type.FLOAT));
    columns.add(createDefaultColumn("DOUBLE", Type.DOUBLE));
    // An empty value is NULL in Phoenix, so it does not round-trip.
    columns.add(
        new Column(
            "VARCHAR",
            Sample.of(
                TestField.of("phoenix", Type.STRING), r -> Values.random(Type.STRING, r) + "a")));
    columns.add(
        new Column(
            "VARBINARY",
            Sample.of(
                TestField.of("phoenix", Type.BINARY),
                r ->
                    ByteBuffer.wrap(
                        BigInteger.valueOf(r.nextLong() >> r.nextInt(64)).toByteArray()))));
    for (int scale : new int[] {0, 1, 2, 19, 37, 38}) {
      columns.add(createDefaultColumn("DECIMAL", Type.decimal(38, scale)));
    }
    columns.add(createExplicitColumn("UNSIGNED_TINYINT", Type.TINYINT, r -> r.nextLong(128)));
    columns.add(createExplicitColumn("UNSIGNED_SMALLINT", Type.INT, r -> r.nextLong(1 << 15)));
    columns.add(createExplicitColumn("UNSIGNED_INT", Type.BIGINT, r -> r.nextLong(1L << 31)));
    columns.add(createExplicitColumn("UNSIGNED_LONG", Type.BIGINT, r -> r.nextLong() >>> 1));
    for (Type type : List.of(Type.FLOAT, Type.DOUBLE)) {
      columns.add(
          createExplicitColumn(
              "UNSIGNED_" + type, type, r -> Math.abs((Double) Values.random(type, r))));
    }
    columns.add(
        createExplicitColumn("CHAR(6)", Type.STRING, r -> Integer.toString(r.nextInt() >>> 8, 36)));
    columns.add(
        createExplicitColumn(
            "BINARY(8)", Type.BINARY, r -> ByteBuffer.allocate(8).putLong(0, r.nextLong())));
    for (String sign : List.of("", "UNSIGNED_")) {
      long first = sign.isEmpty() ? -50_000 : 0;
      long micros = 86_400_000_000L;
      columns.add(createExplicitColumn(sign + "DATE", Type.DATE, r -> r.nextLong(first, 50_000)));
      columns.add(
          createExplicitColumn(sign + "TIMESTAMP", Type.DATE, r -> r.nextLong(first, 50_000)));
      columns.add(
          createExplicitColumn(
              sign + "TIME", Type.TIMESTAMP_NTZ, r -> r.nextLong(86_400_000) * 1000));
      columns.add(
          createExplicitColumn(
              sign + "TIMESTAMP",
              Type.TIMESTAMP,
              r -> r.nextLong(first * micros, 50_000 * micros)));
    }
    return columns;
  }

  @Override
  protected List<Sample> samples() {
    return Stream.concat(createColumns().stream(), createDescendingColumns())
        .map(Column::sample)
        .toList();
  }

  private static Stream<Column> createDescendingColumns() {
    return createColumns().stream()
        .filter(column -> !column.name.equals("BOOLEAN"))
        .map(
            column ->
                new Column(
                    column.name,
                    Sample.of(
                        column.sample.field().with("descending", "true").asKey(OptionalInt.empty()),
                        column.sample.values())));
  }

  @TestFactory
  Stream<DynamicTest> descendingEncodingMatchesPhoenix() {
    return createDescendingColumns()
        .map(
            column ->
                dynamicTest(
                    column.sample.field().toString(),
                    () -> assertMatchesPhoenix(column, SortOrder.DESC)));
  }

  @TestFactory
  Stream<DynamicTest> ascendingEncodingMatchesPhoenix() {
    return createColumns().stream()
        .map(
            column ->
                dynamicTest(
                    column.sample.field().toString(),
                    () -> assertMatchesPhoenix(column, SortOrder.ASC)));
  }

  private static void assertMatchesPhoenix(Column column, SortOrder order) {
    TestField field = column.sample.field();
    PDataType<?> phoenix = column.phoenixType();
    Random random = new Random(7);
    for (int round = 0; round < 2000; round++) {
      Object value = column.sample.values().apply(random);
      byte[] expected =
          phoenix.toBytes(toJdbcValue(value, field.type(), phoenix.getJavaClass()), order);
      if (column.name.startsWith("CHAR")) {
        expected = phoenix.pad(expected, 6, order);
      }
      assertThat(field.encode(value)).as("%s", value).isEqualTo(expected);
      assertThat(field.decode(expected)).isEqualTo(value);
    }
  }

  private static Object toJdbcValue(Object value, Type type, Class<?> jdbcClass) {
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return bytes;
    }
    if (!java.util.Date.class.isAssignableFrom(jdbcClass)) {
      return value;
    }
    Instant time =
        Instant.EPOCH.plus(
            (Long) value, type.equals(Type.DATE) ? ChronoUnit.DAYS : ChronoUnit.MICROS);
    if (jdbcClass == Timestamp.class) {
      return Timestamp.from(time);
    }
    return jdbcClass == Time.class ? new Time(time.toEpochMilli()) : new Date(time.toEpochMilli());
  }

  @Test
  void longestNegativeDecimalHasNoTerminator() {
    BigDecimal longest = new BigDecimal("-" + "9".repeat(37) + ".9");
    assertThat(TestField.of("phoenix", Type.decimal(38, 1)).encode(longest))
        .hasSize(21)
        .isEqualTo(PDataType.fromSqlTypeName("DECIMAL").toBytes(longest));
  }

  @Test
  void reportsCauseOfDecodeFailure() {
    assertDecodeFails(createField("unsigned_int", Type.INT), "80000001", "signed INTEGER");
    assertDecodeFails(createField("DATE", Type.DATE), "8000000000000001", "codec.f.type=DATE");
    assertDecodeFails(createField("TIMESTAMP", Type.TIMESTAMP), "8000000000000001", "DATE or TIME");
    assertDecodeFails(
        createField("TIMESTAMP", Type.TIMESTAMP), "800000000000000100000001", "microsecond");
    assertDecodeFails(
        createField("DATE", Type.TIMESTAMP), "0000018000000000", "check codec.f.type");
    assertDecodeFails(createField("decimal (5, 1)", Type.decimal(5, 1)), "c10201", "DECIMAL");
    assertDecodeFails(createField("CHAR(2)", Type.STRING), "c3a9", "ASCII");
  }

  @Test
  void rejectsUnrepresentableValues() {
    assertEncodeFails(createField("UNSIGNED_INT", Type.INT), -1L);
    assertEncodeFails(createField("SMALLINT", Type.INT), 32_768L);
    assertEncodeFails(createField("UNSIGNED_DOUBLE", Type.DOUBLE), -1.0);
    assertEncodeFails(createField("DATE", Type.TIMESTAMP), 1L);
    assertEncodeFails(createField("BINARY(2)", Type.BINARY), ByteBuffer.allocate(1));
    for (String text : List.of("abc", "é", "a ")) {
      assertEncodeFails(createField("CHAR(2)", Type.STRING), text);
    }
  }

  @Test
  void emptyCellIsNullUnlessEmptyAsNullIsFalse() {
    for (TestField field :
        List.of(
            createField("VARCHAR", Type.STRING),
            createField("CHAR(2)", Type.STRING),
            createField("VARBINARY", Type.BINARY),
            createField("BINARY(2)", Type.BINARY))) {
      assertThat(field.decode(new byte[0])).as("%s", field).isNull();
      assertThat(field.with("emptyAsNull", "false").decode(new byte[0]))
          .as("%s", field)
          .isNotNull();
    }
  }

  @Test
  void rejectsIncompatibleTypes() {
    assertThatThrownBy(
            createField("BOOLEAN", Type.BOOLEAN)
                    .with("descending", "true")
                    .asKey(OptionalInt.empty())
                ::bound)
        .hasMessageContaining("DESC BOOLEAN");
    assertThatThrownBy(createField("UINT", Type.INT)::bound).hasMessageContaining("UNSIGNED_INT");
    assertThatThrownBy(createField("CHAR", Type.STRING)::bound).hasMessageContaining("CHAR(n)");
    assertThatThrownBy(createField("DATE", Type.INT)::bound).hasMessageContaining("TIMESTAMP");
    assertThatThrownBy(createField("DECIMAL(5)", Type.decimal(5, 1))::bound)
        .hasMessageContaining("declare DECIMAL(5,0)");
  }

  private static void assertDecodeFails(TestField field, String hex, String message) {
    assertThatThrownBy(() -> field.decode(HexFormat.of().parseHex(hex)))
        .isInstanceOf(BadCellException.class)
        .hasMessageContaining(message);
  }

  private static void assertEncodeFails(TestField field, Object value) {
    assertThatThrownBy(() -> field.encode(value)).hasMessageContaining("cannot hold");
  }

  private static Column createDefaultColumn(String name, Type type) {
    return new Column(name, Sample.of(TestField.of("phoenix", type)));
  }

  private static Column createExplicitColumn(
      String name, Type type, Function<Random, Object> values) {
    return new Column(name, Sample.of(createField(name, type), values));
  }

  private static TestField createField(String name, Type type) {
    return TestField.of("phoenix", type).with("type", name);
  }
}
