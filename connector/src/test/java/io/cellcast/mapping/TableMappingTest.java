package io.cellcast.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.JobOptions;
import io.cellcast.config.ReadConfig;
import io.cellcast.config.ScanBounds;
import io.cellcast.config.SchemaFileCache;
import io.cellcast.config.SessionContext;
import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableMappingTest {
  private static ScanBounds parseBounds(String... options) {
    return ReadConfig.parse(
            ConnectorOptions.of(new TestTable("t").buildOptions(options)), SessionContext.capture())
        .bounds();
  }

  private static TableMapping parseMapping(String... options) {
    Map<String, String> optionMap = new TestTable("t").buildOptions(options);
    return TableMapping.of(
        ConnectorOptions.of(optionMap),
        new StructType(),
        new SchemaFileCache(Configuration::new),
        SessionContext.capture());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
          rowky=a                     # Did you mean 'rowkey'?
          columnFamily=d              # Did you mean 'family'?
          COMPRESSION=GZ              # Did you mean 'familyCompression'?
          bloomFilter=ROW             # Did you mean 'familyBloomFilter'?
          maxRowsPerSecond=10.000     # not an integer
          maxBytesPerSecond=1.5m      # '1.5m' is not a positive integer
          charset=GBK                 # Did you mean 'text.charset'?
          colum.a=x                   # Did you mean 'column.a'?
          text.charst=GBK             # Did you mean 'charset'?
          codec.n.units=days          # Did you mean 'unit'?
          column.nn=x                 # Did you mean 'n'?
          codec=txet                  # json, ordered, phoenix, text
          codec.nn=text               # The declared fields are [a, n, b]
          mode=lenient                # failfast, permissive
          table=a b                   # Invalid HBase table name
          sparkField=a STRIN          # sparkField
          sparkField=a INT, A INT     # Duplicate field name
          sparkField=a ARRAY<INT>     # Field a cannot use codec bytes
          sparkField=m MAP<STRING,INT> # set column.m to 'cf:*'
          sparkField=i INTERVAL YEAR  # Unsupported type
          sparkField=_rowkey STRING   # Declare it as BINARY
          column.a=d:*                # MAP<STRING
          column.a=d:x00x01           # r'\\x80'
          column.a=d:\\xZZ            # two hex digits
          rowkey=a, b                 # a separator
          rowkey=a, '|, b             # Invalid option rowkey at
          rowkey=c                    # not among the fields [a, n, b]
          rowkey=n, N                 # twice
          rowkey=n(8)                 # stores INT in 4
          rowkey=a(0)                 # a length of 0
          versions=0                  # Expected a positive integer
          minTimestamp=03/04/2024     # as epoch milliseconds or
          minTimestamp=9999999999999999999 # as epoch milliseconds or
          numPartitions=many          # not an integer
          path=other                  # Set only one of them
          """)
  void rejectsInvalidOptionWithHint(String option, String message) {
    assertThatThrownBy(() -> parseMapping("sparkField=a STRING, n INT, b STRING", option))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void parsesNumbersAsUsersTypeThem() {
    ConnectorOptions options =
        ConnectorOptions.of(Map.of("maxRowsPerSecond", "10000.0", "maxBytesPerSecond", "5 MiB"));
    assertThat(options.find(JobOptions.MAX_ROWS_PER_SECOND)).contains(10_000);
    assertThat(options.find(JobOptions.MAX_BYTES_PER_SECOND)).contains(5L << 20);
  }

  @Test
  void normalizesCaseWhitespaceAndQuotes() {
    TableMapping mapping =
        parseMapping(
            "path=default:t",
            "SPARKFIELD=\uFEFF (\r\n  Id int ,\r\n  `a.b` string, name STRING ) ",
            "RowKey= 'u_' ,ID ( 4 ), \"|\" , 'it''s', `a.b` ",
            "Column.NAME= d : Full\\x20Name ",
            "CODEC.id= Text ",
            "codec.a.b=text",
            "codec.a.b.CHARSET=utf-8");
    assertThat(mapping.rowKey()).hasToString("'u_', Id(4), '|it's', a.b");
    assertThat(mapping.getField("name").location()).hasToString("d:Full Name");
    assertThat(mapping.fields())
        .extracting(field -> mapping.bindCodec(field).name())
        .containsExactly("text", "text", "bytes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1709164800000",
        "2024-02-29",
        "2024-02-29T00:00Z",
        "2024-02-29 01:00:00+01:00",
        " 2024-02-29t01:00:00.000 +0100 "
      })
  void parsesEachTimestampFormat(String time) {
    assertThat(parseBounds("minTimestamp=" + time, "timeZone=utc").minTimestamp())
        .isEqualTo(1_709_164_800_000L);
  }

  @Test
  void keyFieldsIgnoreUnsupportedDefaultCodec() {
    assertThat(parseMapping("sparkField=k STRING, v INT", "rowkey=k", "codec=json").fields())
        .extracting(FieldMapping::codec)
        .containsExactly("bytes", "json");
  }

  @Test
  void rejectsConflictingFieldDeclarations() {
    ConnectorOptions options = ConnectorOptions.of(Map.of("table", "t", "sparkField", "a INT"));
    assertThatThrownBy(
            () ->
                TableMapping.of(
                    options,
                    StructType.fromDDL("a STRING"),
                    new SchemaFileCache(Configuration::new),
                    SessionContext.capture()))
        .hasMessageContaining("Declare the fields only once");
  }

  @Test
  void preservesWhitespaceBytesInBinaryOptions() {
    TableMapping mapping = parseMapping("sparkField=a STRING", "column.a=d:\0 ");
    ScanBounds bounds = parseBounds("startRow=\0\0\0\n", "stopRow=user\u001F");
    assertThat(bounds.startRow()).hasToString("\\x00\\x00\\x00\\x0A");
    assertThat(bounds.stopRow()).hasToString("user\\x1F");
    assertThat(mapping.getField("a").location()).hasToString("d:\\x00 ");
    assertThat(parseBounds("stopRow= user\r\n").stopRow()).hasToString("user");
    assertThatThrownBy(() -> parseBounds("stopRow=\0\0\0\310")).hasMessageContaining("raw string");
    for (String salted : List.of("\n", "\nuser")) {
      assertThatThrownBy(() -> parseBounds("stopRow=" + salted))
          .hasMessageContainingAll("stopRow", "r'\\x0A'");
    }
  }

  @Test
  void treatsOutOfRangeTimestampsAsUnbounded() {
    assertThat(parseBounds("minTimestamp=-999999999-01-01", "maxTimestamp=+999999999-01-01"))
        .isEqualTo(parseBounds());
  }
}
