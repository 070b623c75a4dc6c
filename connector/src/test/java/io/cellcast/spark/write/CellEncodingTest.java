package io.cellcast.spark.write;

import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestWriter.appendQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestTable;
import org.junit.jupiter.api.Test;

/** Verifies the cells that a DataFrame write stores, with the HBase client. */
class CellEncodingTest {
  private static final String TRIP_SCHEMA_OPTION =
      "codec.at.schema={\"type\":\"record\",\"name\":\"Trip\",\"fields\":["
          + "{\"name\":\"from\",\"type\":\"string\"},{\"name\":\"to\",\"type\":[\"null\",\"string\"],\"default\":null}]}";

  @Test
  void encodesWithDeclaredTypeAndCodec() {
    TestTable table = TestTable.ofMissingTable();
    appendQuery(
        table,
        "SELECT 300L small, 'p' id, -77 spelled, 2 price, 'ab' code",
        "sparkField=id STRING, spelled INT, small SMALLINT, price DECIMAL(4,1), code CHAR(3), absent INT",
        "rowkey=id",
        "codec.spelled=text");
    assertThat(table.scanCells())
        .containsExactly(
            "p cf:code=ab  cf:price=\\x00\\x00\\x00\\x01\\x14 cf:small=\\x01, cf:spelled=-77");
  }

  @Test
  void matchesStructFieldsByName() {
    TestTable table = TestTable.ofMissingTable();
    String[] inferred = {"rowkey=id", "codec.at=avro", TRIP_SCHEMA_OPTION};
    appendQuery(table, "SELECT 'a' id, named_struct('to', 'Z', 'from', 'Y') at", inferred);
    appendQuery(table, "SELECT 'b' id, named_struct('to', NULL, 'from', 'Y') at", inferred);
    appendQuery(
        table,
        "SELECT 'c' id, named_struct('TO', 'Z', 'from', 7) at",
        "sparkField=id STRING",
        "rowkey=id",
        "codec.at=avro",
        TRIP_SCHEMA_OPTION);
    assertThat(table.scanCells())
        .containsExactly(
            "a cf:at=\\x02Y\\x02\\x02Z", "b cf:at=\\x02Y\\x00", "c cf:at=\\x027\\x02\\x02Z");
  }

  @Test
  void partialWriteDeletesNullColumnsAndPreservesOthers() {
    TestTable table =
        TestTable.create("cf", "x").put("p", "cf:a=0", "cf:b=stays", "x:c=1", "cf:at=1");
    table.put("p", "x:c=2");
    appendQuery(
        table,
        "SELECT NULL c, 'fresh' a, NULL at, 'p' id",
        "rowkey=id",
        "column.c=x:c",
        "column.other=x:o",
        "codec.at=avro",
        TRIP_SCHEMA_OPTION);
    assertThat(table.scanCells()).containsExactly("p cf:a=fresh cf:b=stays");

    appendQuery(
        table,
        "SELECT 'p' id, string(NULL) a UNION ALL SELECT 'q', NULL",
        "rowkey=id",
        "nulls=skip");
    assertThat(table.scanCells()).containsExactly("p cf:a=fresh cf:b=stays");
  }

  @Test
  void writesRowMarkerForRowWithoutValues() {
    TestTable table = TestTable.create("a", "b");
    String fields = "id STRING, n INT, m MAP<STRING, INT>";
    String[] mapping = {"sparkField=" + fields, "rowkey=id", "column.n=b:n", "column.m=b:*"};
    appendQuery(table, "SELECT 'p' id, int(NULL) n", mapping);
    appendQuery(table, "SELECT 'q' id", mapping);
    appendQuery(table, "SELECT 'r' id", "rowkey=id");

    assertThat(table.scanCells())
        .containsExactly("p b:_cellcast=", "q b:_cellcast=", "r a:_cellcast=");
    assertThat(collectSorted(table.createReader(mapping).load().selectExpr("id", "n", "size(m)")))
        .containsExactly("p | NULL | 0", "q | NULL | 0");
  }

  @Test
  void lastWritePerKeyWinsAfterNull() {
    TestTable table = TestTable.ofMissingTable();
    // 4,000 keys fill a batch, so a key repeats both within a batch and across batches.
    appendQuery(
        table,
        "SELECT string(id div 2 % 5000) id, if(id % 2 = 0, NULL, id) n FROM range(0, 20000, 1, 1)",
        "rowkey=id");
    assertThat(
            collectSorted(
                table.load("id STRING, n BIGINT", "rowkey=id").selectExpr("count(n)", "min(n)")))
        .containsExactly("5000 | 10001");
  }

  @Test
  void encodesCompositeRowKey() {
    TestTable table = TestTable.ofMissingTable();
    appendQuery(
        table,
        "SELECT 'x' v, 5 seq, 'north' site, 'EU' zone",
        "rowkey='s#', zone(2), site, '::', seq(3)",
        "codec.seq=text");
    appendQuery(table, "SELECT X'00FF' _rowkey, 'y' v");
    assertThat(table.scanCells()).containsExactly("\\x00\\xFF cf:v=y", "s#EUnorth::005 cf:v=x");
  }

  @Test
  void writesMapEntriesAndDeletesNullEntries() {
    TestTable table = TestTable.create("g").put("p", "g:t_gone=1", "g:t_stays=2");
    appendQuery(
        table,
        "SELECT 'p' id, map('z', float(-2), 'gone', NULL, 'a', float(0.5)) m",
        "rowkey=id",
        "column.m=g:t_*",
        "codec.m=text");
    assertThat(table.scanCells()).containsExactly("p g:t_a=0.5 g:t_stays=2 g:t_z=-2.0");
  }

  @Test
  void copiesTableWithoutSchema() {
    TestTable source =
        TestTable.create("a", "b").put("\\x01k", "a:\\xFF\\x00=1", "a:\\x5Cx41=2", "b:é=");
    TestTable target = TestTable.ofMissingTable();
    source.createReader().load().write().format("hbase").save(target.name());
    assertThat(target.scanCells()).isEqualTo(source.scanCells());
  }

  @Test
  void fieldsSharingColumnRequireEqualValues() {
    TestTable table = TestTable.ofMissingTable();
    String[] mapping = {"rowkey=id", "column.raw=cf:word"};
    appendQuery(
        table,
        "SELECT * FROM VALUES ('p', 'A', X'41'), ('q', NULL, X'42') t(id, word, raw)",
        mapping);
    assertThatThrownBy(() -> appendQuery(table, "SELECT 'r' id, 'A' word, X'42' raw", mapping))
        .hasStackTraceContaining("different values for column cf:word");
    assertThat(table.scanCells()).containsExactly("p cf:word=A", "q cf:word=B");
  }

  @Test
  void rowTimestampOverridesCellTimeOption() {
    TestTable table = TestTable.create("cf");
    appendQuery(
        table,
        "SELECT id, v, timestamp_millis(t) _timestamp FROM VALUES ('p', 'b', 20), ('p', 'a', 10), ('q', 'c', NULL) t(id, v, t)",
        "rowkey=id",
        "nulls=skip",
        "cellTime=77");
    assertThat(
            collectSorted(
                table.load("id STRING, v STRING, _timestamp BIGINT", "rowkey=id", "versions=all")))
        .containsExactly("p | a | 10", "p | b | 20", "q | c | 77");
  }

  @Test
  void ttlAppliesToValuesButNotDeleteMarkers() {
    TestTable table = TestTable.create("cf").putAt(5, "p", "cf:old=1");
    String rows =
        "SELECT * FROM VALUES ('p', 'x', string(NULL), 10L), ('q', 'y', 'z', NULL) t(id, v, old, _timestamp)";
    appendQuery(table, rows, "rowkey=id", "nulls=erase", "ttl=3600");
    assertThat(table.scanCells()).containsExactly("q cf:old=z cf:v=y");
  }
}
