package io.cellcast.sampling;

import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestCluster.getSpark;
import static io.cellcast.testing.TestCluster.runInSession;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.cellcast.HBaseCatalog;
import io.cellcast.errors.MissingTableException;
import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferSchemaTest {
  private static final TestTable PEOPLE =
      TestTable.create(List.of("b"), "d", "m")
          .put(
              "a1",
              "d:age=36",
              "d:name=ada",
              "d:zip=0150",
              "m:name=Ada L",
              "m:doc={\"n\":1}",
              "m:tag_x=1")
          .put(
              "b2",
              "d:age=41",
              "d:name=bob",
              "d:zip=7000",
              "d:visits=\\x00\\x00\\x00\\x07",
              "m:tag_y=2")
          .put("c3", "d:_cellcast=", "d:=");
  private static final TestTable VALUES = TestTable.create("cf");
  private static final AtomicInteger NEXT_ROW = new AtomicInteger(100);

  private static Dataset<Row> loadInferred(TestTable table, String... options) {
    return table.createReader(options).option("inferSchema", " True").load();
  }

  private static String formatSchema(Dataset<Row> dataFrame) {
    return Stream.of(dataFrame.schema().fields())
        .map(field -> field.name() + " " + field.dataType().catalogString())
        .collect(joining(", "));
  }

  private static void runInCatalog(Consumer<SparkSession> test) {
    runInSession(Map.of("spark.sql.catalog.hbase", HBaseCatalog.class.getName()), test);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          0&-9223372036854775808&; bigint
          1&9223372036854775808; decimal(38,0)
          19.90&-0.05; decimal(18,2)
          1&0.125; decimal(18,5)
          1.5e3&2&NaN; double
          1e3&9007199254740993; string
          1e999; string
          123456789012345678901234567890123456789; string
          7&007; string
          +4912345; string
          1&null; string
          true&FALSE; boolean
          2025-03-01; date
          2025-02-30; string
          2025-03-01&2025-03-01T09:30:00.25+01:00; timestamp
          2025-03-01 09:30:00.000000001; string
          Malmö&tab\\x09; string
          &; string
          {"a":1,"b":[1.5]}&{"c":{"d":true},"a":null}&null; struct<a:bigint,b:array<decimal(18,1)>,c:struct<d:boolean>>
          {"a":1}&{"a":"x"}; struct<a:string>
          {"a":1,"A":2}; map<string,bigint>
          {}; map<string,string>
          []&[[1]]; array<array<bigint>>
          {"a":1,"a":2}; string
          {"a":1}&[1]; string
          {"a":1} x; string
          \\x00&\\xFF; tinyint
          \\x00\\x01; smallint
          \\x00\\x00\\x00\\x00&\\xFF\\xFF\\xFF\\xFF; int
          \\x67\\xC2\\x4E\\x00; int
          \\x3B\\x9A\\xCA\\x01&\\x3B\\x9A\\xCA\\x02; int
          \\x00\\x00\\x00\\x00&\\xC0\\x20\\x00\\x00; float
          \\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00; bigint
          \\x18\\x28\\x84\\x8D\\x3A\\x1B\\x00\\x00; bigint
          \\x3F\\xF8\\x00\\x00\\x00\\x00\\x00\\x00; double
          \\x00\\x01&\\x00\\x01\\x02\\x03; binary
          \\x00\\x01\\x02; binary
          oslo&rome&bern&k\\xF6ln; binary
          """)
  void infersTypeOfCells(String cells, String expectedType) {
    String prefix = "r" + NEXT_ROW.getAndIncrement();
    String[] values = cells.split("&", -1);
    for (int i = 0; i < values.length; i++) {
      VALUES.put(prefix + i, "cf:v=" + values[i]);
    }
    Dataset<Row> inferred = loadInferred(VALUES, "startRow=" + prefix, "stopRow=" + prefix + "z");
    assertThat(formatSchema(inferred)).isEqualTo("rowkey string, v " + expectedType);
    assertThat(inferred.collectAsList()).hasSize(values.length);
  }

  @Test
  void infersFieldsOfAllFamiliesAndRegions() {
    Dataset<Row> people = loadInferred(PEOPLE);
    assertThat(formatSchema(people))
        .isEqualTo(
            "rowkey string, age bigint, d_name string, visits int, zip string, doc struct<n:bigint>, m_name string, tag_x bigint, tag_y bigint");
    assertThat(collectSorted(people.select("rowkey", "age", "visits", "zip", "doc.n")))
        .containsExactly(
            "a1 | 36 | NULL | 0150 | 1",
            "b2 | 41 | 7 | 7000 | NULL",
            "c3 | NULL | NULL | NULL | NULL");
    assertThat(people.schema().apply("age").getComment().get())
        .isEqualTo("d:age, codec text: whole numbers as text (values: 2, sampled rows: 3)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          sparkField=AGE INT, m_name BINARY; typeof(age), age, m_name; int | 36 | Ada L
          sparkField=zip INT&codec.zip=text; zip; 150
          sparkField=name STRING&family=m; name, d_name; Ada L | ada
          sparkField=doc STRUCT<n: INT>; typeof(doc.n), doc.n; int | 1
          sparkField=m MAP<STRING, STRING>; m.name, name; Ada L | ada
          column.years=age; typeof(years), years; bigint | 36
          column.tags=m:tag_*; typeof(tags), tags.x; map<string,bigint> | 1
          codec.age=bytes&codec.doc=text; typeof(age), doc; string | {"n":1}
          codec=bytes; typeof(age), typeof(visits); string | int
          text.nullValue=36; typeof(age), age; bigint | NULL
          text.nullValues=0150,none; typeof(zip), zip; bigint | NULL
          rowkey=region(1), id; region, typeof(id); a | string
          rowkey=region(1), id&codec.id=text; typeof(id), id; bigint | 1
          rowkey=region(1), id&sparkField=id INT; id; 1
          rowkey='a', id&sampleRows=1; id, age; 1 | 36
          rowkey=_rowkey; _rowkey, age; a1 | 36
          versions=all; age, _timestamp > 0; 36 | true
          """)
  void prefersExplicitOptions(String options, String columns, String expectedFirstRow) {
    Dataset<Row> people = loadInferred(PEOPLE, options.split("&", -1));
    assertThat(
            collectSorted(
                people
                    .where("string(_rowkey) = 'a1'")
                    .selectExpr("inline(array(struct(" + columns + ")))")))
        .containsExactly(expectedFirstRow);
  }

  @Test
  void infersCodecTypeFromSchemaOption() {
    TestTable table =
        TestTable.create("cf").put("\\x00\\x01", "cf:a.b=12", "cf:n=\\x02", "cf:day=01/03/2025");
    Dataset<Row> inferred =
        loadInferred(
            table,
            "codec.a.b=bytes",
            "codec.n=avro",
            "codec.n.schema=\"long\"",
            "codec.day.dateFormat=dd/MM/yyyy");
    assertThat(formatSchema(inferred)).isEqualTo("_rowkey binary, a.b string, day date, n bigint");
    assertThat(collectSorted(inferred)).containsExactly("\\x00\\x01 | 12 | 2025-03-01 | 1");
  }

  @Test
  void keepsSaltAndGeneratedKeyFieldHidden() {
    TestTable table = TestTable.ofMissingTable();
    String[] keyOptions = {"rowkey=h(4), id", "generated.h=hash(id)", "saltBuckets=4"};
    getSpark()
        .sql("SELECT concat('u', id) id, string(id) n FROM range(20)")
        .write()
        .format("hbase")
        .options(table.buildOptions(keyOptions))
        .mode("append")
        .save();
    Dataset<Row> inferred = loadInferred(table, keyOptions);
    assertThat(formatSchema(inferred)).isEqualTo("id string, n bigint");
    assertThat(collectSorted(inferred.where("id = 'u7'"))).containsExactly("u7 | 7");
  }

  @Test
  void mapsOpenEndedFamilies() {
    TestTable table = TestTable.create("fixed", "tags", "times");
    for (int row = 0; row < 30; row++) {
      table.put("r" + row, "tags:user" + row + "=" + row, "times:\\x00\\x%02X=x".formatted(row));
    }
    table.put(
        "r0",
        IntStream.range(0, 200)
            .mapToObj(column -> "fixed:c" + column + "=1")
            .toArray(String[]::new));
    Dataset<Row> inferred = loadInferred(table);
    assertThat(inferred.columns()).hasSize(203);
    assertThat(formatSchema(inferred))
        .endsWith("tags map<string,bigint>, times map<binary,string>");
    assertThat(
            collectSorted(inferred.where("rowkey = 'r7'").selectExpr("tags.user7", "size(times)")))
        .containsExactly("7 | 1");
  }

  @Test
  void statementsRecreateTheTableForAnyQualifier() {
    List<String> qualifiers =
        List.of(
            "",
            " pad ",
            "Name",
            "name",
            "name_2",
            "_rowkey",
            "_timestamp",
            "rowkey",
            "a b",
            "a.b",
            "a`b",
            "it's",
            "x*",
            "x\\x3Ay",
            "\\x5C",
            "\\x5C'",
            "\\xFF\\x00",
            "名前");
    TestTable table = TestTable.create("d", "e").put("k", "e:other=\\x00\\x01");
    qualifiers.forEach(
        qualifier -> table.put("k", "d:" + qualifier + "=" + qualifiers.indexOf(qualifier)));
    runInCatalog(
        spark -> {
          Dataset<Row> inferred = loadInferred(table);
          List<String> rows = collectSorted(inferred);
          assertThat(inferred.columns())
              .containsExactly(
                  "rowkey",
                  "d",
                  "pad",
                  "Name",
                  "_",
                  "_'",
                  "d__rowkey",
                  "d__timestamp",
                  "a b",
                  "a.b",
                  "a`b",
                  "it's",
                  "name_3",
                  "name_2",
                  "d_rowkey",
                  "x*",
                  "x:y",
                  "名前",
                  "xFFx00",
                  "other");
          assertThat(rows)
              .containsExactly(
                  "k | 0 | 1 | 2 | 14 | 15 | 5 | 6 | 8 | 9 | 10 | 11 | 3 | 4 | 7 | 12 | 13 | 17 | 16 | 1");

          String name = "hbase.default." + table;
          spark.sql("CREATE TABLE " + name + " OPTIONS (inferSchema 'true', sampleRows 10)");
          String statement = spark.sql("SHOW CREATE TABLE " + name).first().getString(0);
          assertThat(statement).doesNotContain("inferSchema", "sampleRows");
          spark.sql("DROP TABLE " + name);
          spark.sql(statement);
          assertThat(spark.sql("SHOW CREATE TABLE " + name).first().getString(0))
              .isEqualTo(statement);
          assertThat(collectSorted(spark.table(name))).isEqualTo(rows);

          String message =
              catchThrowable(
                      () ->
                          spark.sql(
                              "CREATE TABLE own USING hbase OPTIONS (inferSchema 'true', table '"
                                  + table
                                  + "')"))
                  .getMessage();
          assertThat(message).contains("Spark's own catalog");
          spark.sql(
              message
                  .substring(message.indexOf("CREATE TABLE"))
                  .replace("CREATE TABLE", "CREATE TEMPORARY VIEW"));
          assertThat(spark.table(table.name()).schema()).isEqualTo(inferred.schema());
          assertThat(collectSorted(spark.table(table.name()))).isEqualTo(rows);
        });
  }

  @Test
  void statementRedactsClientSettings() {
    assertThatThrownBy(
            () ->
                getSpark()
                    .sql(
                        "CREATE TABLE own USING hbase OPTIONS (inferSchema 'true', conf.fs.key 'hunter2', table '"
                            + PEOPLE
                            + "')"))
        .hasMessageContaining("'conf.fs.key' = '*********(redacted)'")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void keepsTheMappingForLaterQueriesAndWrites() {
    TestTable table = TestTable.create("d").put("a", "d:n=1");
    runInCatalog(
        spark -> {
          String name = "hbase.default." + table;
          spark.sql(
              "CREATE TEMPORARY VIEW v USING hbase OPTIONS (inferSchema 'true', table '"
                  + table
                  + "')");
          spark.sql("INSERT INTO v VALUES ('b', 2)");
          spark
              .sql("SELECT 'c' rowkey, 3 n")
              .write()
              .format("hbase")
              .options(table.buildOptions("inferSchema=true"))
              .mode("append")
              .save();
          assertThat(table.scanCells()).containsExactly("a d:n=1", "b d:n=2", "c d:n=3");

          spark.sql("CREATE TABLE " + name + " OPTIONS (inferSchema 'true')");
          table.put("a", "d:added=true");
          assertThat(spark.table(name).columns()).containsExactly("rowkey", "n");
          assertThatThrownBy(() -> spark.read().option("inferSchema", true).table(name).collect())
              .hasMessageContaining("Set it in CREATE TABLE");
          spark.sql("ALTER TABLE " + name + " SET TBLPROPERTIES (inferSchema 'true')");
          assertThat(collectSorted(spark.table(name)))
              .containsExactly("a | 1 | true", "b | 2 | NULL", "c | 3 | NULL");

          table.put("d", "d:n=many");
          assertThatThrownBy(() -> spark.table("v").collect())
              .hasMessageContainingAll("d:n", "many");
        });
  }

  @Test
  void rejectsTableThatItCannotInfer() {
    assertThatThrownBy(() -> loadInferred(TestTable.ofMissingTable()))
        .isInstanceOf(MissingTableException.class)
        .hasMessageContaining("inferSchema");
    assertThatThrownBy(() -> loadInferred(PEOPLE, "startRow=z"))
        .hasMessageContainingAll("no rows", PEOPLE.name());
    assertThatThrownBy(() -> loadInferred(PEOPLE, "codec.aeg=text")).hasMessageContaining("aeg");
    assertThatThrownBy(() -> loadInferred(PEOPLE, "sampleRows=0"))
        .hasMessageContaining("sampleRows");
    assertThatThrownBy(
            () ->
                getSpark()
                    .readStream()
                    .format("hbase")
                    .options(PEOPLE.buildOptions("inferSchema=true"))
                    .load())
        .hasMessageContainingAll("restarts", "age BIGINT");
    TestTable phoenix =
        TestTable.create("0").put("r", "0:_0=x", "0:N=\\x80\\x00\\x00\\x01", "0:S=s");
    assertThatThrownBy(() -> loadInferred(phoenix)).hasMessageContaining("codec=phoenix");
    assertThat(collectSorted(loadInferred(phoenix, "codec=phoenix", "sparkField=N INT")))
        .containsExactly("1 | r | s");
  }
}
