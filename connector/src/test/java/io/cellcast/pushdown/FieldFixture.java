package io.cellcast.pushdown;

import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.types.OrderedBlobVar;
import org.apache.hadoop.hbase.types.OrderedBytesBase;
import org.apache.hadoop.hbase.types.OrderedFloat64;
import org.apache.hadoop.hbase.types.OrderedInt32;
import org.apache.hadoop.hbase.types.OrderedNumeric;
import org.apache.hadoop.hbase.types.OrderedString;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Order;
import org.apache.hadoop.hbase.util.PositionedByteRange;
import org.apache.hadoop.hbase.util.SimplePositionedMutableByteRange;
import org.apache.hbase.thirdparty.com.google.common.base.Splitter;

/**
 * A SQL type and codec, with edge-case values that are encoded independently of Cellcast.
 *
 * @param length the declared length as a key part, or 0
 * @param values the encoded bytes by SQL literal
 * @param absentLiterals SQL literals that are never stored
 */
record FieldFixture(
    String type,
    Map<String, String> options,
    int length,
    boolean isFixedWidth,
    Map<String, byte[]> values,
    List<String> absentLiterals) {
  private static final List<Integer> INTS =
      List.of(Integer.MIN_VALUE, -256, -2, -1, 0, 1, 2, 124, 255, 256, Integer.MAX_VALUE);
  private static final List<Long> LONGS =
      List.of(Long.MIN_VALUE, -1L, 0L, 1L, 255L, 1L << 40, Long.MAX_VALUE);
  private static final List<Double> DOUBLES =
      List.of(
          Double.NEGATIVE_INFINITY,
          -1.5,
          -Double.MIN_VALUE,
          -0.0,
          0.0,
          1.5,
          2.0,
          Double.POSITIVE_INFINITY,
          Double.NaN,
          Double.longBitsToDouble(0xFFF8000000000000L));
  private static final List<String> STRINGS =
      List.of("", "a", "ab", "ab}", "abc", "a.*", "b", "é", "\uD7FF", "\uFFFF", "😀", "a\n");
  private static final List<Long> MILLIS =
      List.of(-86_400_000L, -1L, 0L, 1L, 1000L, 1_700_000_000_123L);
  private static final List<String> ABSENT_STRINGS =
      List.of("'a|'", "'ab|c'", "'aa'", "'zzz'", "'a-'", "cast(X'FF' AS STRING)");
  private static final List<String> ABSENT_TIMESTAMPS =
      List.of("timestamp_micros(500)", "timestamp_micros(-500)", "timestamp_micros(1000500)");

  static final List<FieldFixture> ALL =
      List.of(
          of(
              "INT",
              "bytes",
              0,
              true,
              INTS,
              n -> "int('" + n + "')",
              Bytes::toBytes,
              "7",
              "-7",
              "3000000000",
              "1.5"),
          of(
              "BIGINT",
              "bytes",
              0,
              true,
              LONGS,
              n -> "bigint('" + n + "')",
              Bytes::toBytes,
              "7",
              "-7"),
          of(
              "TINYINT",
              "bytes",
              0,
              true,
              List.of(-128, -1, 0, 1, 127),
              n -> "tinyint(" + n + ")",
              n -> new byte[] {n.byteValue()},
              "5",
              "300"),
          of(
              "BIGINT",
              "bytes reversed=true",
              0,
              true,
              List.of(0L, 1L, 255L, 1L << 40, Long.MAX_VALUE),
              n -> n + "L",
              n -> Bytes.toBytes(Long.MAX_VALUE - n),
              "7",
              "-7"),
          of(
              "DOUBLE",
              "bytes",
              0,
              true,
              DOUBLES,
              FieldFixture::toDoubleLiteral,
              Bytes::toBytes,
              "1D",
              "-1D"),
          of(
              "FLOAT",
              "bytes",
              0,
              true,
              List.of(-1.5f, -0.0f, 0.0f, 0.1f, Float.NaN),
              n -> "float('" + n + "')",
              Bytes::toBytes,
              "0.1D",
              "float(1)"),
          of("BOOLEAN", "bytes", 0, true, List.of(true, false), String::valueOf, Bytes::toBytes),
          of(
              "DECIMAL(6,2)",
              "bytes",
              0,
              false,
              List.of("-1.50", "0.00", "1.50", "300.00"),
              n -> "cast(" + n + " AS DECIMAL(6,2))",
              n -> Bytes.toBytes(new BigDecimal(n)),
              "1.5",
              "1.505"),
          of(
              "TIMESTAMP",
              "bytes",
              0,
              true,
              MILLIS,
              n -> "timestamp_millis(" + n + ")",
              Bytes::toBytes,
              ABSENT_TIMESTAMPS.toArray(String[]::new)),
          of(
              "TIMESTAMP",
              "bytes unit=seconds",
              0,
              true,
              List.of(-1L, 0L, 1L, 2L),
              n -> "timestamp_seconds(" + n + ")",
              Bytes::toBytes,
              ABSENT_TIMESTAMPS.toArray(String[]::new)),
          of(
              "DATE",
              "bytes",
              0,
              true,
              List.of(-1L, 0L, 19_782L),
              n -> "date_from_unix_date(" + n + ")",
              n -> Bytes.toBytes(n * 86_400_000L),
              "DATE '2000-01-01'"),
          of(
              "STRING",
              "bytes",
              0,
              false,
              STRINGS,
              FieldFixture::toStringLiteral,
              Bytes::toBytes,
              ABSENT_STRINGS.toArray(String[]::new)),
          of(
              "STRING",
              "text",
              0,
              false,
              STRINGS,
              FieldFixture::toStringLiteral,
              Bytes::toBytes,
              ABSENT_STRINGS.toArray(String[]::new)),
          of(
              "STRING",
              "bytes",
              1,
              true,
              List.of("0", "1", "a", "|"),
              FieldFixture::toStringLiteral,
              Bytes::toBytes,
              "''",
              "'aa'",
              "'5'"),
          of(
              "STRING",
              "bytes",
              3,
              true,
              List.of("abc", "abd", "a|c", "aé", "zzz"),
              FieldFixture::toStringLiteral,
              Bytes::toBytes,
              "''",
              "'ab'",
              "'abcd'",
              "'b'"),
          of(
              "BINARY",
              "bytes",
              0,
              false,
              List.of("", "00", "0000", "7F", "80", "FF", "FFFF", "FF00"),
              hex -> "X'" + hex + "'",
              HexFormat.of()::parseHex,
              "X'01'",
              "X'FFFFFF'"),
          of(
              "INT",
              "text",
              0,
              false,
              List.of(-10, -3, 0, 9, 10, 100),
              String::valueOf,
              n -> Bytes.toBytes(n.toString()),
              "5"),
          of(
              "INT",
              "text",
              3,
              true,
              List.of(0, 9, 10, 100, 999),
              String::valueOf,
              n -> Bytes.toBytes("%03d".formatted(n)),
              "-5",
              "1000",
              "-1000"),
          of(
              "INT",
              "phoenix",
              0,
              true,
              INTS,
              n -> "int('" + n + "')",
              n -> Bytes.toBytes(n ^ Integer.MIN_VALUE),
              "7"));

  /** Strings in which a byte of a multi-byte character equals a separator byte. */
  static final List<FieldFixture> MULTI_BYTE =
      List.of(
          createText("GBK", "東", "東京", "京東", "北京"),
          createText("Big5", "四", "四會", "會", "北"),
          createText("Shift_JIS", "ポ", "ポスト", "竹", "東"),
          createText("ISO-2022-JP", "日", "日本", "万", "本日"),
          createText("UTF-16LE", "米", "米国", "国"));

  /** Phoenix's key parts, ascending and descending. */
  static final List<FieldFixture> PHOENIX =
      List.of(
          createVarchar(false),
          createVarchar(false),
          createVarchar(true),
          createDecimal(false),
          createDecimal(true),
          createInteger(false),
          createInteger(true));

  /** The self-delimiting encodings of OrderedBytes in both directions, each with a stored NULL. */
  static final List<FieldFixture> ORDERED =
      Stream.of(Order.values())
          .flatMap(
              order ->
                  Stream.of(
                      createOrdered(
                          "INT",
                          order == Order.ASCENDING
                              ? OrderedInt32.ASCENDING
                              : OrderedInt32.DESCENDING,
                          INTS,
                          n -> "int('" + n + "')",
                          "7",
                          "-7"),
                      createOrdered(
                          "DOUBLE",
                          order == Order.ASCENDING
                              ? OrderedFloat64.ASCENDING
                              : OrderedFloat64.DESCENDING,
                          DOUBLES,
                          FieldFixture::toDoubleLiteral,
                          "1D",
                          "-1D"),
                      createOrdered(
                          "STRING",
                          order == Order.ASCENDING
                              ? OrderedString.ASCENDING
                              : OrderedString.DESCENDING,
                          STRINGS,
                          FieldFixture::toStringLiteral,
                          "'aa'",
                          "'zzz'",
                          "'a\\u0000'"),
                      createOrdered(
                          "DECIMAL(6,2)",
                          order == Order.ASCENDING
                              ? OrderedNumeric.ASCENDING
                              : OrderedNumeric.DESCENDING,
                          Stream.of("-123.45", "-1", "-0.01", "0", "0.5", "1", "1.5", "100")
                              .<Number>map(BigDecimal::new)
                              .toList(),
                          n -> "cast(" + n + " AS DECIMAL(6,2))",
                          "1.25",
                          "1.505"),
                      createOrdered(
                          "BINARY",
                          order == Order.ASCENDING
                              ? OrderedBlobVar.ASCENDING
                              : OrderedBlobVar.DESCENDING,
                          Stream.of("", "00", "0000", "01", "FF")
                              .map(HexFormat.of()::parseHex)
                              .toList(),
                          bytes -> "X'" + HexFormat.of().formatHex(bytes) + "'",
                          "X'0001'")))
          .toList();

  /** Reversed and epoch encodings, which the tables of {@link #ORDERED} also use. */
  static final List<FieldFixture> REVERSED =
      List.of(
          of(
              "STRING",
              "bytes reversed=true",
              0,
              false,
              STRINGS,
              FieldFixture::toStringLiteral,
              text -> Bytes.toBytes(new StringBuilder(text).reverse().toString()),
              "'ba'"),
          of(
              "TIMESTAMP",
              "text unit=seconds reversed=true",
              0,
              true,
              List.of(0L, 1L, 2L, 1_700_000_000L),
              n -> "timestamp_seconds(" + n + ")",
              n -> Bytes.toBytes(Long.toString(Long.MAX_VALUE - n)),
              ABSENT_TIMESTAMPS.toArray(String[]::new)),
          of(
              "TIMESTAMP",
              "bytes width=4",
              0,
              true,
              List.of(0L, 1L, 2L, 4_000_000_000L),
              n -> "timestamp_seconds(" + n + ")",
              n -> Bytes.toBytes(n.intValue()),
              ABSENT_TIMESTAMPS.toArray(String[]::new)));

  private static <T> FieldFixture createOrdered(
      String type,
      OrderedBytesBase<T> hbaseType,
      List<T> values,
      Function<T, String> literalFormatter,
      String... absentLiterals) {
    FieldFixture fixture =
        of(
            type,
            "ordered descending=" + (hbaseType.getOrder() == Order.DESCENDING),
            0,
            false,
            values,
            literalFormatter,
            value -> {
              PositionedByteRange target = new SimplePositionedMutableByteRange(64);
              return Bytes.head(target.getBytes(), hbaseType.encode(target, value));
            },
            absentLiterals);
    fixture
        .values()
        .put("cast(NULL AS " + type + ")", new byte[] {hbaseType.getOrder().apply((byte) 0x05)});
    return fixture;
  }

  boolean isSelfDelimiting() {
    return "ordered".equals(options.get(""));
  }

  private static FieldFixture createText(String charset, String... texts) {
    List<String> values = new ArrayList<>(List.of("", "a", "ab"));
    values.addAll(List.of(texts));
    return of(
        "STRING",
        "text charset=" + charset,
        0,
        false,
        values,
        FieldFixture::toStringLiteral,
        text -> text.getBytes(Charset.forName(charset)),
        "'a|'",
        "'😀'",
        "'aa'");
  }

  private static FieldFixture createVarchar(boolean descending) {
    return of(
        "STRING",
        "phoenix descending=" + descending,
        0,
        false,
        List.of("a", "ab", "b", "é"),
        FieldFixture::toStringLiteral,
        text -> invertIf(descending, Bytes.toBytes(text)),
        "''",
        "'aa'");
  }

  private static FieldFixture createDecimal(boolean descending) {
    Map<String, String> hexByValue =
        Map.of("-123.45", "3D644E3866", "0", "80", "100", "C202", "123.45", "C202182E");
    return of(
        "DECIMAL(6,2)",
        "phoenix descending=" + descending,
        0,
        false,
        hexByValue.keySet().stream().sorted().toList(),
        n -> "cast(" + n + " AS DECIMAL(6,2))",
        n -> invertIf(descending, HexFormat.of().parseHex(hexByValue.get(n))),
        "1.5");
  }

  private static FieldFixture createInteger(boolean descending) {
    return of(
        "INT",
        "phoenix descending=" + descending,
        0,
        true,
        List.of(Integer.MIN_VALUE, -1, 0, 256, Integer.MAX_VALUE),
        n -> "int('" + n + "')",
        n -> invertIf(descending, Bytes.toBytes(n ^ Integer.MIN_VALUE)),
        "7");
  }

  private static byte[] invertIf(boolean descending, byte[] bytes) {
    for (int i = 0; descending && i < bytes.length; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
    return bytes;
  }

  boolean isDescending() {
    return "true".equals(options.get(".descending"));
  }

  private static <T> FieldFixture of(
      String type,
      String codec,
      int length,
      boolean isFixedWidth,
      List<T> values,
      Function<T, String> literalFormatter,
      Function<T, byte[]> encoder,
      String... absentLiterals) {
    Map<String, String> options = new HashMap<>();
    for (String token : Splitter.on(' ').split(codec)) {
      int equalsIndex = token.indexOf('=');
      options.put(
          equalsIndex < 0 ? "" : "." + token.substring(0, equalsIndex),
          token.substring(equalsIndex + 1));
    }
    Map<String, byte[]> stored = new LinkedHashMap<>();
    values.forEach(value -> stored.put(literalFormatter.apply(value), encoder.apply(value)));
    return new FieldFixture(type, options, length, isFixedWidth, stored, List.of(absentLiterals));
  }

  // The NaN with its sign bit set gets a literal of its own, so that both are stored.
  private static String toDoubleLiteral(double value) {
    return Double.isNaN(value) && Double.doubleToRawLongBits(value) < 0
        ? "double('nan')"
        : "double('" + value + "')";
  }

  private static String toStringLiteral(String text) {
    return "'" + text + "'";
  }

  String pickStoredLiteral(Random random) {
    return List.copyOf(values.keySet()).get(random.nextInt(values.size()));
  }

  String pickLiteral(Random random) {
    return absentLiterals.isEmpty() || random.nextInt(4) > 0
        ? pickStoredLiteral(random)
        : absentLiterals.get(random.nextInt(absentLiterals.size()));
  }

  /** Returns the SQL literal that an empty cell decodes to. */
  String getEmptyCellLiteral() {
    if (isSelfDelimiting()) {
      return "NULL";
    }
    return type.equals("STRING") ? "''" : type.equals("BINARY") ? "X''" : "NULL";
  }
}
