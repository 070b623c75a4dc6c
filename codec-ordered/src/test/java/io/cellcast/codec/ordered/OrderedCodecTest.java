package io.cellcast.codec.ordered;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import io.cellcast.codec.testing.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Order;
import org.apache.hadoop.hbase.util.OrderedBytes;
import org.apache.hadoop.hbase.util.PositionedByteRange;
import org.apache.hadoop.hbase.util.SimplePositionedMutableByteRange;
import org.junit.jupiter.api.Test;

class OrderedCodecTest extends CodecContract {
  /** Writes a value with OrderedBytes, and returns its length. */
  private interface HBaseWriter {
    int write(PositionedByteRange target, Object value, Order order);
  }

  private record Column(Sample sample, HBaseWriter writer, Order order) {}

  private static final HBaseWriter INT32 =
      (target, value, order) -> OrderedBytes.encodeInt32(target, ((Long) value).intValue(), order);
  private static final HBaseWriter INT64 =
      (target, value, order) -> OrderedBytes.encodeInt64(target, (Long) value, order);

  private static List<Column> createColumns() {
    List<Column> columns = new ArrayList<>();
    addColumns(
        columns,
        Sample.of(createField(Type.BOOLEAN)),
        (target, value, order) ->
            OrderedBytes.encodeInt8(target, (byte) ((Boolean) value ? 1 : 0), order));
    addColumns(
        columns,
        Sample.of(createField(Type.TINYINT)),
        (target, value, order) ->
            OrderedBytes.encodeInt8(target, ((Long) value).byteValue(), order));
    addColumns(
        columns,
        Sample.of(createField(Type.SMALLINT)),
        (target, value, order) ->
            OrderedBytes.encodeInt16(target, ((Long) value).shortValue(), order));
    addColumns(columns, Sample.of(createField(Type.INT)), INT32);
    addColumns(columns, Sample.of(createField(Type.DATE).with("unit", "days")), INT32);
    addColumns(columns, Sample.of(createField(Type.BIGINT)), INT64);
    addColumns(columns, Sample.of(createField(Type.INTERVAL)), INT64);
    addColumns(columns, Sample.of(createField(Type.INT).with("encoding", "int64")), INT64);
    addColumns(
        columns,
        Sample.of(createField(Type.TIMESTAMP), random -> (random.nextLong() >> 16) * 1000),
        (target, value, order) -> INT64.write(target, (Long) value / 1000, order));
    addColumns(
        columns,
        Sample.of(createField(Type.FLOAT)),
        (target, value, order) ->
            OrderedBytes.encodeFloat32(target, ((Double) value).floatValue(), order));
    addColumns(
        columns,
        Sample.of(createField(Type.DOUBLE)),
        (target, value, order) -> OrderedBytes.encodeFloat64(target, (Double) value, order));
    addColumns(
        columns,
        Sample.of(createField(Type.BIGINT).with("encoding", "numeric")),
        (target, value, order) -> OrderedBytes.encodeNumeric(target, (long) (Long) value, order));
    for (Type type : List.of(Type.FLOAT, Type.DOUBLE)) {
      addColumns(
          columns,
          Sample.of(
              createField(type).with("encoding", "numeric"),
              random -> (Double) Values.random(type, random) + 0.0),
          (target, value, order) ->
              OrderedBytes.encodeNumeric(target, (double) (Double) value, order));
    }
    for (int scale : new int[] {0, 1, 2, 19, 37, 38}) {
      Type type = Type.decimal(38, scale);
      addColumns(
          columns,
          Sample.of(
              createField(type),
              random ->
                  ((BigDecimal) Values.random(type, random))
                      .round(new MathContext(1 + random.nextInt(31), RoundingMode.DOWN))
                      .setScale(scale, RoundingMode.UNNECESSARY)),
          (target, value, order) -> OrderedBytes.encodeNumeric(target, (BigDecimal) value, order));
    }
    addColumns(
        columns,
        Sample.of(createField(Type.STRING), OrderedCodecTest::generateText),
        (target, value, order) -> OrderedBytes.encodeString(target, (String) value, order));
    addColumns(
        columns,
        Sample.of(createField(Type.BINARY)),
        (target, value, order) ->
            OrderedBytes.encodeBlobVar(target, Bytes.getBytes((ByteBuffer) value), order));
    addColumns(
        columns,
        Sample.of(
            createField(Type.BINARY).with("encoding", "blob-copy"),
            random -> ByteBuffer.wrap(generateText(random).getBytes(UTF_8))),
        (target, value, order) ->
            OrderedBytes.encodeBlobCopy(target, Bytes.getBytes((ByteBuffer) value), order));
    return columns;
  }

  private static void addColumns(List<Column> columns, Sample sample, HBaseWriter writer) {
    columns.add(new Column(sample, writer, Order.ASCENDING));
    columns.add(
        new Column(
            Sample.of(sample.field().with("descending", "true"), sample.values()),
            writer,
            Order.DESCENDING));
  }

  private static String generateText(Random random) {
    return ((String) Values.random(Type.STRING, random)).replace("\0", "");
  }

  private static TestField createField(Type type) {
    return TestField.of("ordered", type);
  }

  @Override
  protected List<Sample> samples() {
    return createColumns().stream().map(Column::sample).toList();
  }

  @Test
  void encodingMatchesOrderedBytesAndEndsWhereItDoes() {
    Random random = new Random(9);
    for (Column column : createColumns()) {
      TestField field = column.sample.field();
      for (int round = 0; round < 500; round++) {
        Object value = column.sample.values().apply(random);
        byte[] buffer = new byte[1 << 12];
        byte[] expected =
            Arrays.copyOf(
                buffer,
                column.writer.write(
                    new SimplePositionedMutableByteRange(buffer), value, column.order));
        assertThat(field.encode(value)).as("%s: %s", field, value).isEqualTo(expected);
        assertThat(field.decode(expected)).as("%s", field).isEqualTo(value);
        field
            .bound()
            .getSelfDelimitingKeyFormat()
            .ifPresent(
                format -> {
                  assertThat(format.findEnd(buffer, 0, buffer.length)).isEqualTo(expected.length);
                  assertThat(format.findEnd(buffer, 0, expected.length - 1)).isEqualTo(-1);
                });
      }
    }
  }

  @Test
  void nullAndEmptyCellsAreNull() {
    for (Column column : createColumns()) {
      TestField field = column.sample.field();
      byte[] buffer = new byte[2];
      PositionedByteRange target = new SimplePositionedMutableByteRange(buffer);
      byte[] expected =
          Arrays.copyOf(
              buffer,
              field.toString().contains("blob-copy")
                  ? OrderedBytes.encodeBlobCopy(target, null, column.order)
                  : OrderedBytes.encodeNull(target, column.order));
      assertThat(field.decode(expected)).isNull();
      assertThat(field.decode(new byte[0])).isNull();
      field
          .bound()
          .getSelfDelimitingKeyFormat()
          .ifPresent(format -> assertThat(format.encodeNull()).isEqualTo(expected));
    }
  }

  @Test
  void rejectsValuesThatWouldNotRoundTrip() {
    assertThatThrownBy(
            () -> createField(Type.decimal(38, 0)).encode(new BigDecimal("1".repeat(32))))
        .hasMessageContaining("31 significant digits");
    assertThatThrownBy(() -> createField(Type.STRING).encode("a\0"))
        .hasMessageContaining("zero byte");
    assertThatThrownBy(() -> createField(Type.INT).with("encoding", "int8").encode(128L))
        .hasMessageContaining("int8 cannot hold 128");
    assertThatThrownBy(createField(Type.STRING).with("encoding", "numeric")::bound)
        .hasMessageContaining("one of [string]");
  }

  @Test
  void detectsAColumnThatAlsoHasNulls() {
    byte[] nullCell = {0x05};
    TestField field = createField(Type.INT);
    assertThat(field.bound().detectFormat(List.of(nullCell, field.encode(7L)))).isPresent();
    assertThat(field.bound().detectFormat(List.of(nullCell))).isEmpty();
  }

  @Test
  void suggestsTheStoredEncodingAndDirection() {
    assertThat(createField(Type.INT).bound().suggestFix(HexFormat.of().parseHex("E7F1")))
        .contains("set codec.f.encoding=numeric and codec.f.descending=true");
    assertThat(createField(Type.INT).bound().detectFormat(List.of("+1234".getBytes(UTF_8))))
        .isEmpty();
  }
}
