package io.cellcast.sampling;

import static io.cellcast.testing.TestCluster.collectSorted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadValidationTest {
  private static final int ROW_COUNT = 400;
  private static final TestTable TABLE = createTable();

  private static TestTable createTable() {
    TestTable table =
        TestTable.create(List.of("200"), "cf", "m")
            .put(IntStream.range(0, ROW_COUNT).mapToObj(ReadValidationTest::createRow).toList())
            .put("000", "m:city=oslo", "cf:zip\\xE2\\x80\\x8B=1", "cf:Tag_a=1", "cf:\\x80\\x0B=1")
            .put("001", "cf:addr1=x", "cf:lat=1", "cf:late=")
            .put("010", "cf:year=?!?!")
            .put("210", "cf:second_region=2024")
            .put("377", "cf:late=2024", "cf:y_2024=2024");
    TestTable.withAdmin(
        admin -> {
          admin.flush(table.tableName());
          return table;
        });
    return table;
  }

  private static Put createRow(int index) {
    Put put = new Put(Bytes.toBytes("%03d".formatted(index)));
    addCell(put, "score", Bytes.toBytes("s"));
    addCell(put, "year", Bytes.toBytes(Integer.toString(1900 + index)));
    addCell(put, "mostly_null", Bytes.toBytes(index % 4 == 0 ? "2024" : "null"));
    addCell(put, "counter", Bytes.toBytes('0' + index % 10));
    addCell(put, "age", new byte[] {(byte) (45 + index % 15)});
    // Starts at the bytes of "0000".
    addCell(put, "serial", Bytes.toBytes(0x30303030 + index));
    if (index >= 300) {
      addCell(put, "late_serial", Bytes.toBytes(0x30303030 + index - 300));
      addCell(put, "late_year", Bytes.toBytes(Integer.toString(1900 + index)));
    }
    return put;
  }

  private static void addCell(Put put, String qualifier, byte[] value) {
    put.addColumn(Bytes.toBytes("cf"), Bytes.toBytes(qualifier), value);
  }

  private static Dataset<Row> load(String fields, String options) {
    return TABLE.load(fields, options.split("&", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          year INT; family=cf; codec.year=text&codec.year=bytes&99 of 100
          mostly_null INT; family=cf; codec.mostly_null=text
          score STRING, late INT; family=cf; codec.late=text&'2024'
          score STRING, late INT; mode=PERMISSIVE; codec.late=text
          score STRING, late_year INT; family=cf; codec.late_year=text&100 of 100
          score STRING, second_region INT; family=cf; codec.second_region=text&sampled rows
          years MAP<STRING, INT>; column.years=cf:y_*; codec.years=text
          uid STRING, score STRING; family=cf; rowkey=uid&column.uid=cf:uid
          k STRING, scoer STRING; rowkey=k; column.scoer=cf:score&column.scoer=cf:scoer
          k STRING, scores STRING; rowkey=k; column.scores=cf:score
          k STRING, city STRING; rowkey=k; column.city=m:city
          k STRING, zip STRING; rowkey=k; column.zip=cf:zip\\xE2\\x80\\x8B
          s STRING; column.s=cf:Score; column.s=cf:score&validateMapping=false
          s STRING; column.s=cf.score; column.s=cf:score
          s STRING; column.s=m.city; column.s=m:city
          s STRING; column.s=m：city; column.s=m:city
          s STRING; column.s=cf:sco\\xC2\\xADre; column.s=cf:score
          tags MAP<STRING, STRING>; column.tags=cf:tag_*; cf:Tag_a&column.tags
          score STRING; minTimestamp=1740787200; minTimestamp=1740787200000&milliseconds&ISO-8601
          score STRING; maxTimestamp= 20250301; maxTimestamp=20250301&milliseconds
          """)
  void rejectsMappingUnlessValidationIsDisabled(String fields, String options, String expected) {
    assertThatThrownBy(() -> load(fields, options).collect())
        .hasMessageContaining(TABLE.name())
        .hasMessageContainingAll(expected.split("&", -1));
    assertThat(load(fields, options + "&VALIDATEMAPPING=False").collectAsList())
        .hasSize(options.startsWith("maxTimestamp") ? 0 : ROW_COUNT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          counter INT, age TINYINT, serial INT, late_serial INT; family=cf
          score STRING, absent INT, addr STRING, addr2 STRING, lot STRING; family=cf
          score STRING, scores STRING, city STRING, c STRING; column.c=m:city
          score STRING, city STRING, others MAP<STRING, BINARY>; column.others=m:*
          k STRING, scores STRING, others MAP<BINARY, BINARY>; rowkey=k&column.others=cf:*
          scoer STRING, city STRING; column.scoer=cf:scoer&column.city=cf:city
          score STRING, upper STRING; column.upper=cf:SCORE
          absent STRING, _rowkey BINARY; family=cf
          encoded STRING; column.encoded=cf:\\x80\\x0C
          year INT, late INT; codec=bytes
          score STRING; minTimestamp=999
          score STRING; minTimestamp=1970-01-02
          """)
  void acceptsOrdinaryMapping(String fields, String options) {
    assertThat(load(fields, options).collectAsList()).hasSize(ROW_COUNT);
  }

  @ParameterizedTest
  @CsvSource({"late = 2024", "late < 3000", "late IN (2024) AND k = '377'"})
  void pushedFilterDoesNotBypassTaskValidation(String condition) {
    assertThatThrownBy(() -> load("k STRING, late INT", "rowkey=k").where(condition).count())
        .hasMessageContaining("codec.late=text");
  }

  @Test
  void suggestsStoredColumnForMissingFamily() {
    assertThatThrownBy(() -> load("c STRING", "column.c=M:city").count())
        .hasMessageContainingAll("no column family 'M'", "column.c=m:city");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '~',
      value = {"stopRow='1'", "startRow=\"1\"", "startRow=b'1'", "startRow=0&stopRow='1'"})
  void rejectsQuotedKeyBoundWithoutSampling(String options) {
    assertThatThrownBy(() -> load("score STRING", options + "&validateMapping=false").count())
        .hasMessageContainingAll("wrapped in quotes", "\\x27");
  }

  @Test
  void acceptsEscapedQuotesAndTimeBoundsOfOlderVersions() {
    TestTable table =
        TestTable.create("cf").putAt(2000, "'a'", "cf:v=old").put("'a'", "cf:v=current");
    assertThat(collectSorted(table.load("v STRING", "maxTimestamp=3000", "startRow=\\x27a\\x27")))
        .containsExactly("old");
  }

  @Test
  void ignoresRowMarkersAndResamplesAnEmptyTable() {
    TestTable table = TestTable.create("cf");
    Dataset<Row> unvalidated = table.load("k INT, v STRING", "rowkey=k");
    assertThat(unvalidated.count()).isZero();
    table.put("0042", "cf:=", "cf:_cellcast=");
    assertThatThrownBy(() -> unvalidated.where("k = 42").count())
        .hasMessageContaining("codec.k=text");
    assertThat(collectSorted(table.load("v INT", "minTimestamp=5000"))).containsExactly("NULL");
  }
}
