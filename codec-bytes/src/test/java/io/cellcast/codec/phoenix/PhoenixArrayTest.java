package io.cellcast.codec.phoenix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import io.cellcast.codec.testing.Values;
import java.lang.reflect.Array;
import java.sql.Date;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.phoenix.schema.types.PArrayDataType;
import org.apache.phoenix.schema.types.PDataType;
import org.junit.jupiter.api.Test;

class PhoenixArrayTest extends CodecContract {
  private static final TestField STRINGS = TestField.of("phoenix", Type.array(Type.STRING));

  /** An array type in Phoenix and in Spark, and the conversion of an element to its JDBC class. */
  private record ArrayColumn(
      PDataType<?> elementType, Sample sample, Function<Object, Object> toJdbcValue) {
    byte[] encodeWithPhoenix(Object value) {
      List<?> elements = (List<?>) value;
      Object[] array =
          elements.stream()
              .map(element -> element == null ? null : toJdbcValue.apply(element))
              .toArray(size -> (Object[]) Array.newInstance(elementType.getJavaClass(), size));
      return PDataType.fromTypeId(elementType.getSqlType() + PDataType.ARRAY_TYPE_BASE)
          .toBytes(PArrayDataType.instantiatePhoenixArray(elementType, array));
    }
  }

  private static List<ArrayColumn> createColumns() {
    return List.of(
        createColumn("BOOLEAN", Type.BOOLEAN, Random::nextBoolean, value -> value),
        createColumn(
            "INTEGER",
            Type.INT,
            random -> (long) random.nextInt(),
            value -> ((Long) value).intValue()),
        createColumn(
            "UNSIGNED_LONG", Type.BIGINT, random -> random.nextLong() >>> 1, value -> value),
        createColumn("DOUBLE", Type.DOUBLE, Random::nextGaussian, value -> value),
        createColumn(
            "DATE",
            Type.DATE,
            random -> random.nextLong(40_000),
            value -> new Date((Long) value * 86_400_000)),
        createColumn(
            "VARCHAR",
            Type.STRING,
            random -> random.nextInt(3) == 0 ? null : "é" + Values.random(Type.STRING, random),
            value -> value),
        createColumn(
            "DECIMAL",
            Type.decimal(20, 2),
            random -> random.nextInt(3) == 0 ? null : Values.random(Type.decimal(20, 2), random),
            value -> value));
  }

  private static ArrayColumn createColumn(
      String name,
      Type type,
      Function<Random, Object> elements,
      Function<Object, Object> toJdbcValue) {
    TestField field = TestField.of("phoenix", Type.array(type)).with("type", name + " ARRAY");
    return new ArrayColumn(
        PDataType.fromSqlTypeName(name),
        Sample.of(
            field,
            random ->
                IntStream.range(0, 1 + random.nextInt(6))
                    .mapToObj(i -> elements.apply(random))
                    .toList()),
        toJdbcValue);
  }

  @Override
  protected List<Sample> samples() {
    return createColumns().stream().map(ArrayColumn::sample).toList();
  }

  @Test
  void encodingMatchesPhoenix() {
    Random random = new Random(5);
    for (ArrayColumn column : createColumns()) {
      for (int round = 0; round < 300; round++) {
        assertMatchesPhoenix(column, column.sample.values().apply(random));
      }
    }
  }

  @Test
  void longNullRunsAndFourByteOffsetsMatchPhoenix() {
    ArrayColumn column = createColumn("VARCHAR", Type.STRING, random -> "", value -> value);
    for (int nullCount : new int[] {254, 255, 256, 510, 600}) {
      List<String> elements = new ArrayList<>(Collections.nCopies(nullCount, null));
      elements.add("a");
      assertMatchesPhoenix(column, elements);
    }
    for (int length : new int[] {32_767, 65_533, 65_534, 70_000}) {
      assertMatchesPhoenix(column, List.of("a".repeat(length), "b"));
    }
  }

  private static void assertMatchesPhoenix(ArrayColumn column, Object value) {
    byte[] expected = column.encodeWithPhoenix(value);
    assertThat(column.sample.field().encode(value)).isEqualTo(expected);
    assertThat(column.sample.field().decode(expected)).isEqualTo(value);
  }

  @Test
  void wrongOffsetsAndCountsAreBadCells() {
    for (String offsetsAndTrailer :
        List.of(
            "8001 FFFF 00000007 00000002",
            "8001 0000 00000007 00000002",
            "8003 8001 00000007 00000002",
            "8001 8002 00000007 00000002",
            "8001 8003 7FFFFFFF 00000002",
            "8001 8003 00000007 7FFFFFFF",
            "8001 8003 00000007 80000000")) {
      byte[] cell =
          HexFormat.of().parseHex("61006263000000" + offsetsAndTrailer.replace(" ", "") + "01");
      assertThatThrownBy(() -> STRINGS.decode(cell))
          .hasMessageContaining("not a valid Phoenix array");
    }
  }

  @Test
  void rejectsElementsThatWouldNotRoundTrip() {
    assertThatThrownBy(() -> STRINGS.withType(Type.array(Type.INT)).encode(Arrays.asList(1L, null)))
        .hasMessageContaining("NULL at index 1");
    assertThatThrownBy(() -> STRINGS.encode(List.of("\0a")))
        .hasMessageContaining("read back as NULL");
    assertThatThrownBy(STRINGS.withType(Type.array(Type.BINARY))::bound)
        .hasMessageContaining("BINARY(n)");
  }

  @Test
  void emptyArrayIsAnEmptyCell() {
    assertThat(STRINGS.encode(List.of())).isEmpty();
    assertThat(STRINGS.decode(new byte[0])).isNull();
    assertThat(STRINGS.with("emptyAsNull", "false").decode(new byte[0])).isEqualTo(List.of());
  }
}
