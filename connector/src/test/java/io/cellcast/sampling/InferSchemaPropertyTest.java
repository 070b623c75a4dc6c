package io.cellcast.sampling;

import static io.cellcast.testing.TestCluster.runInSession;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestTable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Writes random typed tables, infers their mappings, and compares every value with the written one.
 */
class InferSchemaPropertyTest {
  private static final int ROW_COUNT = 60;
  private static final int COLUMN_COUNT = 16;
  private static final List<String> WORDS =
      List.of(
          "oslo",
          "007",
          "12",
          "1e5",
          "true",
          "2025-03-01",
          "{\"a\":1}",
          " pad ",
          "東京",
          "it's \"so\"",
          "a\\b");

  /** A type, the codecs that can write it, and a generator of its values. */
  private record ColumnType(DataType type, List<String> codecs, Supplier<Object> values) {}

  private static <T> T pickElement(Random random, List<T> elements) {
    return elements.get(random.nextInt(elements.size()));
  }

  private static ColumnType createScalarType(Random random) {
    List<String> bytesOrText = List.of("bytes", "text");
    List<String> text = List.of("text");
    int shift = random.nextInt(56);
    int scale = random.nextInt(20);
    int bitCount = 1 + random.nextInt(120);
    double magnitude = Math.pow(10, random.nextInt(20) - 8);
    return pickElement(
        random,
        List.of(
            new ColumnType(DataTypes.LongType, bytesOrText, () -> random.nextLong() >> shift),
            new ColumnType(
                DataTypes.IntegerType, bytesOrText, () -> random.nextInt() >> (shift % 24)),
            new ColumnType(DataTypes.ShortType, bytesOrText, () -> (short) random.nextInt()),
            new ColumnType(
                DataTypes.DoubleType, bytesOrText, () -> random.nextGaussian() * magnitude),
            new ColumnType(
                DataTypes.FloatType, bytesOrText, () -> (float) random.nextGaussian() * 100),
            new ColumnType(DataTypes.StringType, bytesOrText, () -> pickElement(random, WORDS)),
            new ColumnType(DataTypes.BooleanType, text, random::nextBoolean),
            new ColumnType(
                DataTypes.createDecimalType(38, scale),
                text,
                () -> new BigDecimal(new BigInteger(bitCount, random), scale))));
  }

  private static ColumnType createJsonType(Random random, int depth) {
    Supplier<ColumnType> children =
        () ->
            depth < 2 && random.nextInt(3) == 0
                ? createJsonType(random, depth + 1)
                : createScalarType(random);
    List<String> json = List.of("json");
    if (random.nextBoolean()) {
      ColumnType element = children.get();
      return new ColumnType(
          DataTypes.createArrayType(element.type()),
          json,
          () -> Stream.generate(element.values()).limit(random.nextInt(4)).toArray());
    }
    List<ColumnType> fields = Stream.generate(children).limit(1 + random.nextInt(3)).toList();
    return new ColumnType(createStructType(fields), json, () -> createRow(random, fields));
  }

  private static ColumnType createColumnType(Random random) {
    return switch (random.nextInt(10)) {
      case 0, 1, 2 -> createJsonType(random, 0);
      case 3 ->
          new ColumnType(
              DataTypes.DateType,
              List.of("text"),
              () -> LocalDate.ofEpochDay(random.nextInt(40_000)));
      case 4 ->
          new ColumnType(
              DataTypes.TimestampType,
              List.of("text"),
              () -> Instant.EPOCH.plus(random.nextLong(4L << 50), ChronoUnit.MICROS));
      case 5 ->
          new ColumnType(
              DataTypes.BinaryType,
              List.of("bytes"),
              () -> new BigInteger(1 + random.nextInt(100), random).toByteArray());
      default -> createScalarType(random);
    };
  }

  private static StructType createStructType(List<ColumnType> fields) {
    return DataTypes.createStructType(
        IntStream.range(0, fields.size())
            .mapToObj(i -> DataTypes.createStructField("f" + i, fields.get(i).type(), true))
            .toList());
  }

  private static Row createRow(Random random, List<ColumnType> fields) {
    return RowFactory.create(
        fields.stream()
            .map(field -> random.nextInt(6) == 0 ? null : field.values().get())
            .toArray());
  }

  /** Equal for equal values of any numeric type, and for structs whose fields differ in order. */
  private static @Nullable Object normalizeValue(@Nullable Object value) {
    if (value instanceof Number number) {
      return new BigDecimal(number.toString()).stripTrailingZeros();
    } else if (value instanceof byte[] bytes) {
      return Bytes.toStringBinary(bytes);
    } else if (value instanceof scala.collection.Seq<?> elements) {
      return IntStream.range(0, elements.size())
          .mapToObj(i -> normalizeValue(elements.apply(i)))
          .toList();
    } else if (value instanceof Row row) {
      Map<String, @Nullable Object> fields = new TreeMap<>();
      IntStream.range(0, row.size())
          .filter(i -> !row.isNullAt(i))
          .forEach(i -> fields.put(row.schema().fieldNames()[i], normalizeValue(row.get(i))));
      return fields;
    }
    return value;
  }

  private static List<@Nullable Object> collectNormalized(Dataset<Row> rows) {
    return rows.collectAsList().stream()
        .sorted(comparing(row -> row.<String>getAs("rowkey")))
        .map(InferSchemaPropertyTest::normalizeValue)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void readsBackEveryValue(long seed) {
    Random random = new Random(seed);
    List<ColumnType> columns =
        Stream.generate(() -> createColumnType(random)).limit(COLUMN_COUNT).toList();
    TestTable table = TestTable.create(List.of("2", "4"), "d", "m");
    Map<String, String> options = table.buildOptions("rowkey=rowkey");
    for (int i = 0; i < COLUMN_COUNT; i++) {
      options.put("codec.f" + i, pickElement(random, columns.get(i).codecs()));
      options.put("column.f" + i, pickElement(random, List.of("d:f", "m:f")) + i);
    }
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < ROW_COUNT; i++) {
      Row values = createRow(random, columns);
      String key = "%02d".formatted(i);
      rows.add(
          RowFactory.create(
              IntStream.rangeClosed(0, COLUMN_COUNT)
                  .mapToObj(index -> index < COLUMN_COUNT ? values.get(index) : key)
                  .toArray()));
    }
    runInSession(
        Map.of(
            "spark.sql.datetime.java8API.enabled",
            "true",
            "spark.sql.session.timeZone",
            "Europe/Oslo"),
        spark -> {
          Dataset<Row> written =
              spark.createDataFrame(
                  rows, createStructType(columns).add("rowkey", DataTypes.StringType));
          written.write().format("hbase").options(options).mode("append").save();
          assertThat(collectNormalized(table.createReader("inferSchema=true").load()))
              .isEqualTo(collectNormalized(written));
        });
  }
}
