package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestWriter.appendQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options {@code generated.<field>} and {@code saltBuckets}. */
class GeneratedKeyTest {
  private static final String HASH_OPTIONS =
      "OPTIONS (rowkey \"h(4), '_', id\", generated.h 'substr(md5(id), 1, 4)', codec 'text')";

  @Test
  void hiddenHashPrefixIsWrittenAndLookedUp() {
    TestTable table = createTable("(id STRING, n INT) " + HASH_OPTIONS);
    runSql(table, "INSERT INTO $t VALUES ('u1001', 5), ('u1003', 7)");
    assertThat(table.scanCells()).containsExactly("4b84_u1001 cf:n=5", "88e2_u1003 cf:n=7");
    runSql(table, "INSERT INTO $t SELECT concat('x', id), id FROM range(500)");
    assertQuery(
        table, "SELECT * FROM $t WHERE id IN ('u1001', 'x7', 'none')", 3, "u1001 | 5", "x7 | 7");
    assertQuery(
        table, "SELECT n FROM VALUES ('x1'), ('x2'), ('x') p(id) JOIN $t USING (id)", 3, "1", "2");
    assertThat(runSql(table, "SELECT id FROM $t WHERE id LIKE 'u%'"))
        .containsExactly("u1001", "u1003");
    runSql(table, "DELETE FROM $t WHERE id = 'u1001'");
    assertThat(runSql(table, "SELECT count(*) FROM $t")).containsExactly("501");
    assertRejected(table, "INSERT INTO $t VALUES (NULL, 1)")
        .hasStackTraceContaining("key field id");
  }

  @Test
  void declaredFieldIsComputedOrVerified() {
    TestTable table =
        createTable(
            "(t STRING, b INT, id INT, n INT) OPTIONS (rowkey \"t, '|', b(2), id(3)\", generated.b 'pmod(id, 12)', codec 'text')");
    runSql(table, "INSERT INTO $t VALUES ('a', NULL, 13, 1), ('a', 11, 23, 2)");
    assertThat(table.scanCells()).containsExactly("a|01013 cf:n=1", "a|11023 cf:n=2");
    assertRejected(table, "INSERT INTO $t VALUES ('a', 2, 13, 1)")
        .hasStackTraceContaining("differs from that of generated.b");
    runSql(table, "INSERT INTO $t SELECT 'b', NULL, id, 0 FROM range(600)");
    assertQuery(
        table,
        "SELECT b, id FROM $t WHERE t = 'b' AND id BETWEEN 23 AND 24",
        14,
        "0 | 24",
        "11 | 23");
    assertQuery(table, "SELECT id FROM $t WHERE t = 'b' ORDER BY id DESC LIMIT 1", 24, "599");
    assertQuery(table, "SELECT id FROM $t WHERE t = 'b' AND id = 13 AND b = 2", 0);
  }

  @Test
  void insertColumnListMayOmitDeclaredField() {
    TestTable table = createTable("(h STRING, id STRING, n INT) " + HASH_OPTIONS);
    runSql(table, "INSERT INTO $t (n, id) VALUES (5, 'u1001')");
    String view = "CREATE TEMPORARY VIEW $name (h STRING, id STRING, n INT) USING hbase ";
    runSql(table, view + HASH_OPTIONS.replace("codec", "table '$name', codec"));
    runSql(table, "INSERT INTO $name (id, n) VALUES ('u1002', 6)");
    runSql(table, "DROP VIEW $name");
    assertThat(table.scanCells()).containsExactly("4b84_u1001 cf:n=5", "b645_u1002 cf:n=6");
  }

  @Test
  void saltedTableIsSplitAndReadByBucket() {
    TestTable table =
        createTable(
            "(device STRING, seq INT) OPTIONS (rowkey \"device, '|', seq(2)\", saltBuckets '4', codec 'text')");
    assertThat(TestTable.<Integer>withAdmin(admin -> admin.getRegions(table.tableName()).size()))
        .isEqualTo(4);
    runSql(table, "INSERT INTO $t SELECT concat('d', id div 50), id % 50 FROM range(2000)");
    assertQuery(table, "SELECT * FROM $t WHERE device = 'd7' AND seq = 3", 1, "d7 | 3");
    assertQuery(table, "SELECT count(*) FROM $t WHERE device = 'd7'", 50, "50");
    assertQuery(
        table, "SELECT seq FROM $t WHERE device = 'd7' ORDER BY seq DESC LIMIT 2", 16, "48", "49");
    assertQuery(
        table, "SELECT count(*) FROM VALUES ('d1') p(device) JOIN $t USING (device)", 54, "50");
    assertQuery(table, "SELECT min(seq), max(seq) FROM $t WHERE device = 'd7'", 24, "0 | 49");
    assertThat(runSql(table, "SELECT count(DISTINCT device) FROM $t")).containsExactly("40");
    assertThat(runSql(table, "SELECT count(*) FROM $t WHERE seq = 3")).containsExactly("40");

    assertRejected(table, "ALTER TABLE $t SET TBLPROPERTIES (saltBuckets '2')")
        .hasMessageContaining("saltBuckets=2");
    assertRejected(table, "ALTER TABLE $t SET TBLPROPERTIES (saltBuckets '8')")
        .hasMessageContaining("saltBuckets=8");
  }

  @Test
  void saltCoversLiteralsAndRawKeysAreVerified() {
    TestTable table = TestTable.ofMissingTable();
    String[] options = {
      "rowkey='a', k", "saltBuckets=4", "codec=text", "sparkField=k STRING, n INT"
    };
    appendQuery(table, "SELECT 'b' k, 1 n", options);
    appendQuery(table, "SELECT X'0061' _rowkey, 2 n", options);
    assertThat(table.scanCells()).containsExactly("\\x00a cf:n=2", "\\x02ab cf:n=1");
    assertThat(collectSorted(table.createReader(options).load())).containsExactly(" | 2", "b | 1");
    assertThatThrownBy(() -> appendQuery(table, "SELECT X'016162' _rowkey, 2 n", options))
        .hasStackTraceContaining("saltBuckets=4 gives 2");
  }

  @Test
  void storedKeysThatDifferAreRejected() {
    TestTable table =
        TestTable.create("cf").put("4b84_u1001", "cf:n=5").put("ffff_u1002", "cf:n=6");
    String[] options = {
      "rowkey=h(4), '_', id",
      "generated.h=substr(md5(id), 1, 4)",
      "codec=text",
      "sparkField=id STRING, n INT"
    };
    assertThatThrownBy(() -> table.createReader(options).load().where("id = 'u1002'").collect())
        .hasMessageContainingAll("generated.h", "ffff_u1002", "b645");
    assertThatThrownBy(() -> appendQuery(table, "SELECT 'u1' id, 1 n", options))
        .hasMessageContaining("ffff_u1002");
    assertThatThrownBy(
            () -> table.createReader(options).option("validateMapping", false).load().collect())
        .hasStackTraceContaining("ffff_u1002");
    assertThat(
            collectSorted(
                table
                    .createReader(options)
                    .option("validateMapping", false)
                    .option("mode", "PERMISSIVE")
                    .load()))
        .containsExactly("u1001 | 5");
  }

  @Test
  void onlyFailFastScansSampleGeneratedFields() {
    TestTable table = createTable("(id STRING, n INT) " + HASH_OPTIONS);
    runSql(table, "INSERT INTO $t SELECT concat('x', id), 0 FROM range(1100)");
    table.put("zzzz_stray", "cf:n=1");
    runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (validateMapping 'false')");
    assertThat(runSql(table, "SELECT max(concat(n, id)) FROM $t")).containsExactly("1stray");
    assertRejected(table, "UPDATE $t SET n = 2 WHERE n = 1").hasStackTraceContaining("generated.h");
    assertThat(table.scanCells()).hasSize(1101).endsWith("zzzz_stray cf:n=1");
    assertThat(
            table
                .createReader(
                    "rowkey=h(4), '_', id",
                    "generated.h=substr(md5(id), 1, 4)",
                    "sparkField=id STRING, n STRING",
                    "validateMapping=false",
                    "mode=PERMISSIVE")
                .load()
                .count())
        .isEqualTo(1100);

    // The 1,152nd key is sampled.
    IntStream.range(0, 51).forEach(index -> table.put("zzzz_stray" + index, "cf:n=1"));
    assertRejected(table, "SELECT max(concat(n, id)) FROM $t")
        .hasStackTraceContaining("zzzz_stray");
  }

  @Test
  void expressionSeesStoredValuesAndNoSessionState() {
    TestTable table = TestTable.ofMissingTable();
    String[] options = {
      "rowkey=day(8), h(2), at",
      "generated.day=date_format(at, 'yyyyMMdd')",
      "generated.h=substr(md5(string(at)), 1, 2)",
      "codec.day=text"
    };
    String timestamp = "TIMESTAMP '2024-12-31 23:30:00Z'";
    TestCluster.runInSession(
        Map.of("spark.sql.session.timeZone", "Asia/Tokyo"),
        spark -> {
          spark.udf().register("md5", (String text) -> "zz", DataTypes.StringType);
          appendQuery(table, "SELECT NULL day, %s at, 1 n".formatted(timestamp), options);
        });
    assertThat(table.scanCells())
        .singleElement()
        .asString()
        .startsWith("20241231")
        .doesNotContain("zz");
    TestCluster.runInSession(
        Map.of("spark.sql.session.timeZone", "America/Lima"),
        spark ->
            assertThat(
                    collectSorted(
                        table
                            .load("at TIMESTAMP, n INT", options)
                            .where("at = " + timestamp)
                            .select("n")))
                .containsExactly("1"));
  }

  @Test
  void bothZerosAndNaNAreFound() {
    TestTable table =
        createTable(
            "(x DOUBLE, n INT) OPTIONS (rowkey 'h, x', generated.h 'cast(sign(x) AS INT) + hash(x)', saltBuckets '3')");
    runSql(
        table, "INSERT INTO $t VALUES (0D, 1), (double('-0.0'), 2), (double('NaN'), 3), (1D, 4)");
    assertThat(runSql(table, "SELECT n FROM $t WHERE x = 0")).containsExactly("1", "2");
    assertThat(runSql(table, "SELECT n FROM $t WHERE x IN (double('NaN'), 1)"))
        .containsExactly("3", "4");
  }

  @Test
  void mappingIsStoredRenamedAndRecreated() {
    TestTable table =
        createTable(
            "(id STRING, n INT) " + HASH_OPTIONS.replace("codec", "saltBuckets '2', codec"));
    assertThat(CatalogSql.readStoredJson(table))
        .startsWith("{\"version\":1,")
        .endsWith(
            "\"options\":{\"codec\":\"text\",\"generated.h\":\"substr(md5(id), 1, 4)\",\"rowkey\":\"h(4), '_', id\",\"saltBuckets\":\"2\"}}");
    runSql(table, "INSERT INTO $t VALUES ('u1001', 5)");
    assertThat(runSql(table, "DESCRIBE $t")).noneMatch(row -> row.startsWith("h "));
    runSql(table, "ALTER TABLE $t RENAME COLUMN id TO uid");
    assertRejected(table, "ALTER TABLE $t RENAME COLUMN n TO h").hasMessageContaining("rowkey");
    runSql(table, "ALTER TABLE $t ADD COLUMN h STRING");
    runSql(table, "ALTER TABLE $t RENAME COLUMN h TO digest");
    String statement = runSql(table, "SHOW CREATE TABLE $t").get(0);
    runSql(table, "DROP TABLE $t");
    runSql(table, statement);
    assertThat(runSql(table, "SELECT * FROM $t WHERE uid = 'u1001'"))
        .containsExactly("u1001 | 5 | 4b84");
    assertRejected(
            table, "ALTER TABLE $t SET TBLPROPERTIES ('generated.digest' 'left(sha1(uid), 4)')")
        .hasMessageContaining("4b84_u1001");
  }

  @Test
  void sessionCatalogTableIsWrittenAndRead() {
    TestTable table = TestTable.ofMissingTable();
    runSql(
        table,
        "CREATE TABLE $name (id STRING, n INT) USING hbase "
            + HASH_OPTIONS.replace("codec", "table '$name', saltBuckets '2', codec"));
    runSql(table, "INSERT INTO $name VALUES ('u1001', 5), ('u1002', 6)");
    assertQuery(table, "SELECT * FROM $name WHERE id = 'u1001'", 5, "u1001 | 5");
    runSql(table, "DROP TABLE $name");
  }

  @Test
  void streamWritesGeneratedKeys(@TempDir Path directory) throws Exception {
    TestTable table = TestTable.ofMissingTable();
    StreamingQuery query =
        TestCluster.getSpark()
            .readStream()
            .schema("id STRING, n INT")
            .csv(createInput(directory))
            .writeStream()
            .format("hbase")
            .options(
                table.buildOptions(
                    "rowkey=h(4), '_', id", "generated.h=substr(md5(id), 1, 4)", "codec=text"))
            .option("checkpointLocation", directory.resolve("checkpoint").toString())
            .trigger(Trigger.AvailableNow())
            .start();
    query.awaitTermination();
    assertThat(table.scanCells()).containsExactly("4b84_u1001 cf:n=5");
  }

  @Test
  void singleRegionWithMoreBucketsIsRejected() {
    TestTable table = TestTable.create("cf");
    appendQuery(table, "SELECT id, 1 n FROM range(1000)", "rowkey=id", "saltBuckets=4");
    assertThatThrownBy(
            () ->
                table
                    .load("id BIGINT, n INT", "rowkey=id", "saltBuckets=2")
                    .where("id = 1")
                    .collect())
        .hasMessageContainingAll("lookups would miss", "saltBuckets=2");
  }

  @Test
  void schemaIsInferredBehindSaltAndGeneratedField() {
    TestTable table = TestTable.ofMissingTable();
    String[] options = {
      "rowkey=b, '|', id", "generated.b=pmod(id, 7)", "saltBuckets=2", "codec=text"
    };
    appendQuery(table, "SELECT id, 'x' s FROM range(20)", options);
    assertThat(
            collectSorted(
                table.createReader(options).option("inferSchema", true).load().where("id = 10")))
        .containsExactly("10 | x");
  }

  @Test
  void invalidOptionsAreRejected() {
    TestTable table = TestTable.ofMissingTable();
    Map.of(
            "saltBuckets '4'",
            "Set option rowkey",
            "rowkey 'id', saltBuckets '257'",
            "256",
            "rowkey 'id', saltBuckets '4', numRegions '8'",
            "conflicts with saltBuckets",
            "rowkey 'id', generated.n 'id'",
            "Only key fields can be generated",
            "rowkey 'h, id', generated.h 'n'",
            "'n' is not among the fields of rowkey",
            "rowkey 'g, h, id', generated.h 'id', generated.g 'h'",
            "not generated",
            "rowkey 'id', generatd.h 'id'",
            "Did you mean 'generated.h'")
        .forEach(
            (options, message) ->
                assertRejected(table, "CREATE TABLE $t (id INT, n INT) OPTIONS (" + options + ")")
                    .hasMessageContaining(message));
    assertThat(CatalogSql.tableExists(table)).isFalse();
  }

  private static String createInput(Path directory) throws IOException {
    Path input = Files.createDirectory(directory.resolve("input"));
    Files.writeString(input.resolve("rows.csv"), "u1001,5\n");
    return input.toString();
  }

  private static TestTable createTable(String definition) {
    TestTable table = TestTable.ofMissingTable();
    runSql(table, "CREATE TABLE $t " + definition);
    return table;
  }

  private static void assertQuery(
      TestTable table, String query, int maxReadCount, String... expectedRows) {
    // The first run also samples the table. HBase counts an empty get or scan as one read.
    assertThat(runSql(table, query)).as(query).containsExactly(expectedRows);
    assertThat(table.countReadsDuring(() -> runSql(table, query)).total())
        .as(query)
        .isLessThanOrEqualTo(maxReadCount);
  }
}
