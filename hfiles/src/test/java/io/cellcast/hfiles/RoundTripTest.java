package io.cellcast.hfiles;

import static io.cellcast.testing.TestCluster.collectSorted;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Writes random rows of every type by mutations and by bulk load, and reads them with Spark and
 * with the HBase client.
 */
class RoundTripTest {
  private static final int ROW_COUNT = 300;
  private static final StructType SCALAR_FIELDS =
      StructType.fromDDL(
          "yes BOOLEAN, i1 TINYINT, i2 SMALLINT, i4 INT, i8 BIGINT, f4 FLOAT, f8 DOUBLE,"
              + " cents DECIMAL(9,2), huge DECIMAL(38,10), word STRING, raw BINARY, day DATE,"
              + " moment TIMESTAMP, wall TIMESTAMP_NTZ");
  private static final StructType RECORD =
      StructType.fromDDL(
          "n INT, word STRING, list ARRAY<DOUBLE>, dict MAP<STRING, BIGINT>, deep STRUCT<day: DATE>");
  private static final String AVRO_SCHEMA =
      """
      {"type": "record", "name": "R", "fields": [
        {"name": "word", "type": ["null", "string"]}, {"name": "n", "type": ["null", "int"]},
        {"name": "list", "type": ["null", {"type": "array", "items": ["null", "double"]}]},
        {"name": "dict", "type": ["null", {"type": "map", "values": ["null", "long"]}]},
        {"name": "deep", "type": ["null", {"type": "record", "name": "D", "fields": [
          {"name": "day", "type": ["null", {"type": "int", "logicalType": "date"}]}]}]}]}
      """;

  private final Random random = new Random(20_250_601);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void roundTripsRandomRows(boolean isBulkLoad, @TempDir Path stagingDirectory) {
    TestTable table = TestTable.ofMissingTable();
    Map<String, String> options =
        table.buildOptions(
            "rowkey=id, '/', name",
            "splitKeys=\\x00\\x00\\x00\\x40, \\x80",
            "bulkLoad=" + isBulkLoad,
            "stagingDir=" + stagingDirectory,
            "codec.avro=avro",
            "avro.schema=" + AVRO_SCHEMA,
            "codec.json=json",
            "column.cells=m:*");
    StructType schema =
        StructType.fromDDL("id INT, name STRING, cells MAP<STRING, FLOAT>")
            .add("avro", RECORD)
            .add("json", RECORD);
    for (String codec : List.of("bytes", "text", "phoenix", "json")) {
      for (StructField field : SCALAR_FIELDS.fields()) {
        schema = schema.add(codec + "_" + field.name(), field.dataType());
        options.put("codec." + codec + "_" + field.name(), codec);
      }
    }
    List<Row> written = new ArrayList<>();
    for (int i = 0; i < ROW_COUNT; i++) {
      Object[] values = generateFieldValues(schema);
      values[0] = i - ROW_COUNT / 2;
      values[1] = generateValue(DataTypes.StringType);
      values[2] = generateValue(schema.fields()[2].dataType());
      written.add(RowFactory.create(values));
    }
    Dataset<Row> dataFrame = TestCluster.getSpark().createDataFrame(written, schema);
    dataFrame.write().format("hbase").options(options).save();

    Dataset<Row> read =
        TestCluster.getSpark().read().format("hbase").schema(schema).options(options).load();
    assertThat(collectSorted(read.selectExpr("to_json(struct(*))")))
        .isEqualTo(collectSorted(dataFrame.selectExpr("to_json(struct(*))")));
    for (Row row : dataFrame.collectAsList()) {
      table.withClient(client -> checkCells(row, client));
    }
  }

  private static Result checkCells(Row row, Table client) throws IOException {
    Result stored =
        client.get(
            new Get(
                Bytes.add(Bytes.toBytes(row.getInt(0)), Bytes.toBytes("/" + row.getString(1)))));
    Function<String, byte[]> cell =
        name -> stored.getValue(Bytes.toBytes("cf"), Bytes.toBytes(name));
    Map<String, Function<byte[], Object>> readers =
        Map.of(
            "bytes_yes", Bytes::toBoolean,
            "bytes_i2", Bytes::toShort,
            "bytes_i4", Bytes::toInt,
            "bytes_i8", Bytes::toLong,
            "bytes_f4", Bytes::toFloat,
            "bytes_f8", Bytes::toDouble,
            "bytes_huge", Bytes::toBigDecimal,
            "bytes_word", Bytes::toString,
            "bytes_moment", bytes -> new java.sql.Timestamp(Bytes.toLong(bytes)),
            "text_i8", bytes -> Long.parseLong(Bytes.toString(bytes)));
    readers.forEach(
        (name, reader) ->
            assertThat(Optional.ofNullable(cell.apply(name)).map(reader).orElse(null))
                .as(name)
                .isEqualTo(row.getAs(name)));
    if (row.getAs("avro") instanceof Row struct) {
      GenericRecord datum =
          new GenericDatumReader<GenericRecord>(new Schema.Parser().parse(AVRO_SCHEMA))
              .read(null, DecoderFactory.get().binaryDecoder(cell.apply("avro"), null));
      assertThat(datum.get("n")).isEqualTo(struct.get(0));
      assertThat(Objects.toString(datum.get("word"), null)).isEqualTo(struct.get(1));
    }
    if (row.getAs("json") instanceof Row struct) {
      Map<?, ?> tree = new ObjectMapper().readValue(cell.apply("json"), Map.class);
      assertThat(tree.get("n")).isEqualTo(struct.get(0));
      assertThat(tree.get("word")).isEqualTo(struct.get(1));
    }
    return stored;
  }

  private Object[] generateFieldValues(StructType struct) {
    return Stream.of(struct.fields())
        .map(field -> generateNullableValue(field.dataType()))
        .toArray();
  }

  private Object generateNullableValue(DataType type) {
    return random.nextInt(4) == 0 ? null : generateValue(type);
  }

  private Object generateValue(DataType type) {
    if (type instanceof StructType struct) {
      return RowFactory.create(generateFieldValues(struct));
    } else if (type instanceof ArrayType array) {
      return Stream.generate(() -> generateNullableValue(array.elementType()))
          .limit(random.nextInt(4))
          .toArray();
    } else if (type instanceof MapType map) {
      // One entry, since cells are returned in qualifier order.
      return new scala.collection.immutable.Map.Map1<>(
          generateValue(map.keyType()), generateValue(map.valueType()));
    } else if (type instanceof DecimalType decimal) {
      BigInteger digits = new BigInteger(random.nextInt(decimal.precision() * 3), random);
      return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), decimal.scale());
    }
    long number = random.nextLong() >> random.nextInt(Long.SIZE);
    Instant time = Instant.ofEpochMilli(number % 2_000_000_000_000L);
    return switch (type.sql()) {
      case "BOOLEAN" -> number % 2 == 0;
      case "TINYINT" -> (byte) number;
      case "SMALLINT" -> (short) number;
      case "INT" -> (int) number;
      case "BIGINT" -> number;
      case "FLOAT" -> Float.intBitsToFloat(random.nextInt() & ~(1 << 23));
      case "DOUBLE" -> Double.longBitsToDouble(random.nextLong() & ~(1L << 52));
      case "STRING" -> List.of("plain", "é\"\\", "表😀", "a\nb").get(random.nextInt(4)) + number;
      case "BINARY" -> BigInteger.valueOf(number).toByteArray();
      case "DATE" -> java.sql.Date.valueOf(LocalDate.ofInstant(time, ZoneOffset.UTC));
      case "TIMESTAMP" -> java.sql.Timestamp.from(time);
      default -> LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    };
  }
}
