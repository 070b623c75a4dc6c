package io.cellcast.spark.write;

import static io.cellcast.testing.TestWriter.appendQuery;
import static io.cellcast.testing.TestWriter.saveQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestTable;
import java.util.List;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hbase.thirdparty.com.google.common.base.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteErrorTest {
  private static final TestTable TABLE = TestTable.create("cf");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          string(NULL) id, 1 v; rowkey=id; id = NULL&cannot be NULL
          '' id, 1 v; rowkey=id; id = ''&key is empty
          repeat('k', 40000) id, 1 v; rowkey=id; id = 'kkk&40000 bytes
          'a/b' site, 2 n, 1 v; rowkey=site, '/', n; key field site&separator '/'&site = 'a/b'
          'a:' site, 2 n, 1 v; rowkey=site, '::', n; key field site&separator '::'
          'abc' site, 2 n, 1 v; rowkey=site(2), n; key field site&3 bytes
          'a' id, X'62' _rowkey, 1 v; rowkey=id; differs from _rowkey
          X'62' _rowkey; rowkey='u', id&sparkField=id STRING; does not match rowkey
          1 v; rowkey=id&sparkField=id STRING, v INT; missing the columns [id]
          'p' id, string(X'C328') v; rowkey=id; row 'p'&field v&UTF-8
          'p' id, concat(string(X'FF'), repeat('a', 8)) v; rowkey=id; row 'p'&field v&UTF-8
          'p' id, concat(repeat('a', 12), string(X'FF'), repeat('a', 12)) v; rowkey=id; field v&UTF-8
          'p' id, concat(repeat('a', 31), string(X'C3')) v; rowkey=id; row 'p'&field v&UTF-8
          'p' id, array(string(X'FF')) v; rowkey=id&codec=json; row 'p'&field v&UTF-8
          'p' id, '€' v; rowkey=id&codec=text&text.charset=ISO-8859-1; row 'p'&field v
          'p' id, repeat('x', 11000000) v; rowkey=id; row 'p'&field v&keyvalue.maxsize
          'p' id, 300 v; rowkey=id&sparkField=id STRING, v TINYINT; row 'p'&field v&'300'&TINYINT
          'p' id, 'long' v; rowkey=id&sparkField=id STRING, v VARCHAR(3); field v&VARCHAR(3)
          'p' id, '3' v; rowkey=id&sparkField=id STRING, v INT; field v&STRING&cast
          'p' id, 3 vv; rowkey=id&sparkField=id STRING, v INT; column 'vv'&Did you mean 'v'
          'p' id, struct(1 b) v; rowkey=id&codec=json&sparkField=id STRING, v STRUCT<a: INT>; field 'b'&[a]
          'p' id, 1 v, 2 V; rowkey=id; Duplicate field name
          'p' id, 'x' name; rowkey=id&column.nmae=cf:n; column.nmae&Did you mean 'column.name'
          'p' id, 1 count; rowkey=id&codec.cont=text; Did you mean 'codec.count'
          'p' id, 1 v, map('v', 2) m; rowkey=id&column.m=cf:*; field m&entry 'v'&mapped to field v
          'p' id, map('', '') m; rowkey=id&column.m=cf:*; field m&reserved for row markers
          'p' id, 1 v, 5L _timestamp; rowkey=id; nulls=skip&nulls=erase
          'p' id, 1 v, -5L _timestamp; rowkey=id&nulls=skip; field _timestamp&-5
          'p' id, 1 v, timestamp_micros(1500) _timestamp; rowkey=id&nulls=skip; date_trunc
          'p' id, 1 v; rowkey=id&family=zz; no column family 'zz'
          """)
  void rejectsInvalidDataFrameWithCause(String columns, String options, String expectedMessage) {
    assertThatThrownBy(() -> appendQuery(TABLE, "SELECT " + columns, options.split("&")))
        .satisfies(
            failure ->
                assertThat(Throwables.getStackTraceAsString(failure))
                    .contains(expectedMessage.split("&")));
    assertThat(TABLE.scanCells()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      value = {
        "truncate=false; truncate=true",
        "startRow=a; startRow",
        "maxTimestamp=5; maxTimestamp",
        "snapshot=s; snapshot",
        "rowkey='u_', id; leading 'u_'"
      })
  void rejectsPartialOverwrite(String option, String expectedMessage) {
    assertThatThrownBy(
            () ->
                saveQuery(
                    TABLE, "overwrite", "SELECT 'p' id, 1 v", "rowkey=id", "truncate=true", option))
        .hasMessageContaining(expectedMessage);
  }

  @Test
  void rejectsBinaryNumbersInTextColumn() {
    TestTable table = TestTable.create("cf").put("p", "cf:year=1999");
    assertThatThrownBy(() -> appendQuery(table, "SELECT 'q' id, 2001 year", "rowkey=id"))
        .hasMessageContainingAll("year", "text");
    assertThat(table.scanCells()).containsExactly("p cf:year=1999");
  }

  @Test
  void taskFailsIfHBaseRejectsMutation() {
    TestTable readOnly =
        TestTable.create(
            List.of(),
            table ->
                table.setReadOnly(true).setColumnFamily(ColumnFamilyDescriptorBuilder.of("cf")));
    assertThatThrownBy(() -> appendQuery(readOnly, "SELECT 'p' id, 1 v", "rowkey=id"))
        .hasStackTraceContaining("Cannot write to table '" + readOnly + "'");
  }
}
