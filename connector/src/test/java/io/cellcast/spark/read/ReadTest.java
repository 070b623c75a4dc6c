package io.cellcast.spark.read;

import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestCluster.runSql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadTest {
  @Test
  void resolvesEveryFormatName() {
    TestTable table = TestTable.create("cf").put("r", "cf:city=Oslo");
    for (String name : List.of("hbase", "cellcast", "io.cellcast", "io.cellcast.DefaultSource")) {
      assertThat(
              collectSorted(
                  TestCluster.getSpark()
                      .read()
                      .format(name)
                      .schema("city STRING")
                      .load(table.name())))
          .containsExactly("Oslo");
    }
  }

  @Test
  void readsEveryScalarType() {
    TestTable table = TestTable.create("cf");
    table.put(
        "r",
        "cf:b=true",
        "cf:t=-1",
        "cf:s=-2",
        "cf:i=3",
        "cf:l=4",
        "cf:f=0.5",
        "cf:d=1e2",
        "cf:m=1.5",
        "cf:big=12345678901234567890.5",
        "cf:wide=2",
        "cf:u=é",
        "cf:day=2020-01-02",
        "cf:ts=2020-01-02T03:04:05Z",
        "cf:ntz=2020-01-02 03:04:05",
        "cf:c=ab");
    Dataset<Row> dataFrame =
        table.load(
            "b BOOLEAN, t TINYINT, s SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE, m DECIMAL(4,2), big DECIMAL(30,1), wide DECIMAL(30,1), u STRING, day DATE, ts TIMESTAMP, ntz TIMESTAMP_NTZ, c CHAR(3)",
            "codec=text");
    assertThat(collectSorted(dataFrame))
        .containsExactly(
            "true | -1 | -2 | 3 | 4 | 0.5 | 100.0 | 1.50 | 12345678901234567890.5 | 2.0 | é | 2020-01-02 | 2020-01-02 03:04:05.0 | 2020-01-02T03:04:05 | ab ");
  }

  @Test
  void projectionPreservesRowSet() {
    TestTable table = TestTable.create("f", "g", "h");
    table
        .put("both", "f:a=a long value that is most of the row", "g:b=y")
        .put("onlyA", "f:a=x")
        .put("onlyB", "g:b=")
        .put("other", "f:z=1")
        .put("unmapped", "h:q=1");
    Dataset<Row> dataFrame =
        table.load("k STRING, a STRING, b STRING", "rowkey=k", "family=f", "column.b=g:b");
    assertThat(dataFrame.count()).isEqualTo(4);
    assertThat(collectSorted(dataFrame.select("k", "b")))
        .containsExactly("both | y", "onlyA | NULL", "onlyB | ", "other | NULL");
    assertThat(collectSorted(dataFrame.where("b IS NULL").select("k")))
        .containsExactly("onlyA", "other");
    assertThat(collectSorted(dataFrame.where("b = 'y'").select("k"))).containsExactly("both");
    assertThat(table.load("k STRING", "rowkey=k").count()).isEqualTo(5);
  }

  @Test
  void mapsTwoFieldsToOneLongQualifier() {
    TestTable table =
        TestTable.create("cf")
            .put("r", "cf:a_long_name_1_that_ends_alike=12", "cf:a_long_name_2_that_ends_alike=34");
    Dataset<Row> dataFrame =
        table.load(
            "n INT, raw BINARY",
            "codec.n=text",
            "column.n=a_long_name_1_that_ends_alike",
            "column.raw=a_long_name_1_that_ends_alike");
    assertThat(collectSorted(dataFrame)).containsExactly("12 | 12");
  }

  @Test
  void decodesOnlyProjectedNestedFields() {
    TestTable table =
        TestTable.create("cf")
            .put("r", "cf:j={\"a\":[{\"x\":1,\"y\":\"bad\"}],\"m\":{\"k\":2},\"n\":\"bad\"}");
    Dataset<Row> dataFrame =
        table.load(
            "j STRUCT<a: ARRAY<STRUCT<x: INT, y: INT>>, m: MAP<STRING, INT>, n: INT>",
            "codec=json");
    assertThat(collectSorted(dataFrame.selectExpr("j.a.x[0]", "j.m['k']")))
        .containsExactly("1 | 2");
    assertThatThrownBy(dataFrame::collect).hasMessageContaining("cf:j");
  }

  @Test
  void readsQualifiersIntoMaps() {
    TestTable table = TestTable.create("m");
    table.put("r1", "m:=", "m:name=n", "m:t_a=\\x3F\\xC0\\x00\\x00", "m:x=y").put("r2", "m:name=o");
    Dataset<Row> dataFrame =
        table.load(
            "name STRING, t MAP<STRING, FLOAT>, rest MAP<STRING, STRING>",
            "family=m",
            "column.t=t_*",
            "column.rest=m:*");
    assertThat(collectSorted(dataFrame.selectExpr("name", "to_json(t)", "to_json(rest)")))
        .containsExactly("n | {\"a\":1.5} | {\"x\":\"y\"}", "o | {} | {}");
    assertThat(collectSorted(dataFrame.selectExpr("to_json(rest)")))
        .containsExactly("{\"x\":\"y\"}", "{}");
    assertThat(collectSorted(dataFrame.selectExpr("size(t)"))).containsExactly("0", "1");
  }

  @Test
  void readsFamiliesAsMapsWithoutSchema() {
    TestTable table =
        TestTable.create("a", "b").put("r", "a:é=1", "a:\\x80\\x0B=2", "a:\\x5Cx80=3");
    assertThat(
            collectSorted(
                table
                    .createReader()
                    .load()
                    .selectExpr("_rowkey", "concat_ws(',', map_keys(a))", "size(b)")))
        .containsExactly("r | \\x5Cx80,\\x80\\x0B,é | 0");
    assertThatThrownBy(() -> table.load("m MAP<STRING, BINARY>", "column.m=a:*").collect())
        .hasMessageContaining("MAP<BINARY");
    assertThat(
            collectSorted(
                table
                    .load("m MAP<STRING, BINARY>", "column.m=a:*", "mode=permissive")
                    .selectExpr("size(m)")))
        .containsExactly("2");
  }

  @Test
  void readsOlderVersionsAndTimestamps() {
    TestTable table =
        TestTable.create("cf")
            .putAt(10, "r", "cf:a=first", "cf:b=once")
            .putAt(20, "r", "cf:a=second")
            .putAt(30, "r", "cf:a=third")
            .putAt(40, "r", "cf:z=unmapped")
            .putAt(50, "s", "cf:z=unmapped");
    String fields = "a STRING, b STRING";
    assertThat(collectSorted(table.load(fields).select("b", "_timestamp", "_rowkey")))
        .containsExactly("NULL | NULL | s", "once | 30 | r");
    assertThat(collectSorted(table.load(fields).where("a = 'first'"))).isEmpty();
    assertThat(
            collectSorted(
                table.load(fields, "minTimestamp=11", "maxTimestamp=1970-01-01 00:00:00.030Z")))
        .containsExactly("second | NULL");
    assertThat(collectSorted(table.load(fields + ", _timestamp BIGINT", "versions=ALL")))
        .containsExactly(
            "NULL | NULL | NULL", "first | once | 10", "second | NULL | 20", "third | NULL | 30");
    assertThat(collectSorted(table.load(fields, "versions=all").where("a = 'first'")))
        .containsExactly("first | once");
    assertThat(table.load(fields, "versions=2", "stopRow=s").count()).isEqualTo(3);
    assertThat(
            collectSorted(table.load("_timestamp TIMESTAMP").selectExpr("unix_millis(_timestamp)")))
        .containsExactly("40", "50");
  }

  @Test
  void parsesTextTimestampsInQuerySessionTimeZone() {
    TestTable table = TestTable.create("cf").put("r", "cf:t=1970-01-01 02:00:00");
    TestCluster.runInSession(
        Map.of(),
        spark -> {
          Dataset<Row> dataFrame = table.load("t TIMESTAMP", "codec=text");
          spark.conf().set("spark.sql.session.timeZone", "+02:00");
          assertThat(collectSorted(dataFrame.selectExpr("unix_seconds(t)"))).containsExactly("0");
          assertThat(
                  collectSorted(
                      table
                          .load("t TIMESTAMP", "codec=text", "timeZone=+01:00")
                          .selectExpr("unix_seconds(t)")))
              .containsExactly("3600");
        });
  }

  @Test
  void derivesFieldFromCodecSchema(@TempDir Path directory) throws IOException {
    Path schema = Files.writeString(directory.resolve("n.avsc"), "\"long\"");
    TestTable table = TestTable.create("cf").put("r", "cf:n=\\x54");
    runSql(
        "CREATE TEMPORARY VIEW implied USING hbase OPTIONS (table '%s', codec.n 'avro', codec.n.schemaFile '%s')"
            .formatted(table, schema));
    Files.delete(schema);
    assertThat(runSql("SELECT n FROM implied")).containsExactly("42");
  }
}
