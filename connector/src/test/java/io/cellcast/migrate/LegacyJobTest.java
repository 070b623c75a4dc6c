package io.cellcast.migrate;

import static io.cellcast.migrate.LegacyCatalogs.KEY_COLUMN;
import static io.cellcast.migrate.LegacyCatalogs.buildCatalogOption;
import static io.cellcast.migrate.LegacyCatalogs.buildColumnJson;
import static io.cellcast.migrate.LegacyCatalogs.buildKeyPartJson;
import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestCluster.getSpark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Jobs of hbase-spark and SHC, with only their format changed. */
class LegacyJobTest {
  @Test
  void filtersAndRoundTripsDatesAndTimestamps() {
    TestTable table =
        TestTable.create("d")
            .put(
                "early",
                "d:day=" + encodeEpochMillis("2019-06-04T00:00:00Z"),
                "d:at=" + encodeEpochMillis("2019-06-05T00:00:00Z"))
            .put(
                "late",
                "d:day=" + encodeEpochMillis("2019-06-05T00:00:00Z"),
                "d:at=" + encodeEpochMillis("2019-06-05T00:00:00.007Z"));
    String[] columns = {
      KEY_COLUMN, buildColumnJson("day", "date"), buildColumnJson("at", "timestamp")
    };
    Dataset<Row> late =
        loadDataFrame(buildCatalogOption(table, "key", columns), "timeZone=UTC")
            .where("day > DATE '2019-06-04' AND at > TIMESTAMP '2019-06-05 00:00:00'");
    assertThat(collectSorted(late.selectExpr("id", "string(day)", "string(at)")))
        .containsExactly("late | 2019-06-05 | 2019-06-05 00:00:00.007");
    TestTable copy = TestTable.ofMissingTable();
    createWriter(late, buildCatalogOption(copy, "key", columns), "timeZone=UTC").save();
    assertThat(copy.scanCells()).isEqualTo(table.scanCells().subList(1, 2));
  }

  @Test
  void upsertsAndRejectsOverwriteWithoutTruncate() {
    TestTable table = TestTable.create("d").put("old", "d:word=stays");
    String catalog =
        buildCatalogOption(
            table,
            "key",
            KEY_COLUMN,
            buildColumnJson("word", "string"),
            buildColumnJson("n", "int"));
    createWriter(getSpark().sql("VALUES ('old', NULL), ('new', 'one') t(id, word)"), catalog)
        .save();
    createWriter(getSpark().sql("SELECT 'two' word, 'next' id"), catalog).mode("ignore").save();
    assertThatThrownBy(
            createWriter(getSpark().sql("SELECT 'x' id, 1 n"), catalog).mode("overwrite")::save)
        .hasMessageContaining("truncate");
    assertThat(table.scanCells())
        .containsExactly("new d:word=one", "next d:word=two", "old d:word=stays");
  }

  @Test
  void rejectsRowKeyWithUnknownColumn() {
    assertThatThrownBy(
            () ->
                loadDataFrame(
                    buildCatalogOption(
                        TestTable.ofMissingTable(),
                        "id",
                        KEY_COLUMN,
                        buildColumnJson("w", "string"))))
        .hasMessageContainingAll("'id'", "[key]");
  }

  @Test
  void insertsIntoViewAndReadsEmptyCellAsNull() {
    TestTable table = TestTable.create("d").put("a", "d:word=", "d:n=1234");
    loadDataFrame(
            "hbase.table=" + table,
            "hbase.columns.mapping=id STRING :key, word STRING d:word, n INT d:n")
        .createOrReplaceTempView("listed");
    getSpark().sql("INSERT INTO listed VALUES ('b', 'bee', 2)");
    assertThat(TestCluster.runSql("SELECT * FROM listed"))
        .containsExactly("a | NULL | 825373492", "b | bee | 2");
    assertThat(TestCluster.runSql("SELECT id FROM listed WHERE word IS NULL")).containsExactly("a");
    for (String condition :
        List.of("word IS NOT NULL", "word < 'c'", "word <> 'c'", "word >= ''", "word LIKE '%'")) {
      assertThat(TestCluster.runSql("SELECT id FROM listed WHERE " + condition))
          .containsExactly("b");
    }
    assertThat(TestCluster.runSql("SELECT id FROM listed WHERE word = ''")).isEmpty();
    for (String condition : List.of("NOT word <=> ''", "word IS NULL OR word = 'bee'")) {
      assertThat(TestCluster.runSql("SELECT id FROM listed WHERE " + condition))
          .containsExactly("a", "b");
    }
  }

  @Test
  void appliesShcTableTimestampAndVersionOptions() {
    TestTable table = TestTable.ofMissingTable();
    String catalog =
        buildCatalogOption(
            "'name': '" + table + "', 'tableCoder': 'PrimitiveType'",
            "key",
            KEY_COLUMN,
            buildColumnJson("w", "string"));
    for (int time : List.of(10, 20, 30)) {
      Dataset<Row> dataFrame = getSpark().sql("SELECT 'k' id, 'at " + time + "' w");
      createWriter(dataFrame, catalog, "newtable=4", "maxVersions=3", "timestamp=" + time).save();
    }
    assertThat(TestTable.<List<RegionInfo>>withAdmin(admin -> admin.getRegions(table.tableName())))
        .hasSize(4);
    assertThat(collectSorted(loadDataFrame(catalog, "maxVersions=3"))).containsExactly("k | at 30");
    assertThat(collectSorted(loadDataFrame(catalog, "timestamp=10"))).containsExactly("k | at 10");
    assertThat(collectSorted(loadDataFrame(catalog, "minStamp=0", "maxStamp=30")))
        .containsExactly("k | at 20");
    assertThat(collectSorted(loadDataFrame(catalog, "maxVersions=2", "mergeToLatest=false")))
        .containsExactly("k | at 20", "k | at 30");
  }

  @Test
  void preservesShcPhoenixAndFamilyMapEncoding() {
    TestTable table = TestTable.ofMissingTable();
    String catalog =
        buildCatalogOption(
            "'name': '" + table + "', 'tableCoder': 'Phoenix'",
            "key:n",
            KEY_COLUMN,
            buildKeyPartJson("n", "short"),
            "'flags': {'cf': 'd', 'col': '', 'type': 'map<string, boolean>'}");
    createWriter(getSpark().sql("SELECT 'to' id, -2S n, map('p', true) flags"), catalog).save();
    assertThat(table.scanCells()).containsExactly("to\\x00\\x7F\\xFE d:p=\\x01");
    assertThat(
            collectSorted(
                loadDataFrame(catalog, "restrictive=FAMILY").selectExpr("id", "n", "flags.p")))
        .containsExactly("to | -2 | true");
  }

  @Test
  void preservesEmptyStringsInShcPhoenixMap() {
    TestTable table = TestTable.create("d").put("r", "d:p=");
    String catalog =
        buildCatalogOption(
            "'name': '" + table + "', 'tableCoder': 'Phoenix'",
            "key",
            KEY_COLUMN,
            "'notes': {'cf': 'd', 'col': '', 'type': 'map<string, string>'}");
    assertThat(
            collectSorted(
                loadDataFrame(catalog, "restrictive=FAMILY").selectExpr("length(notes.p)")))
        .containsExactly("0");
  }

  @Test
  void supportsShcAvroRowKey() {
    TestTable table = TestTable.ofMissingTable();
    String[] options = {
      buildCatalogOption(
          table,
          "key",
          "'id': {'cf': 'rowkey', 'col': 'key', 'avro': 's'}",
          buildColumnJson("w", "string")),
      "s={\"type\": \"record\", \"name\": \"K\", \"fields\": [{\"name\": \"n\", \"type\": \"int\"}]}"
    };
    createWriter(getSpark().sql("SELECT named_struct('n', 3) id, 'x' w"), options).save();
    assertThat(table.scanCells()).containsExactly("\\x06 d:w=x");
    assertThat(collectSorted(loadDataFrame(options).where("id.n = 3"))).containsExactly("[3] | x");
  }

  private static String encodeEpochMillis(String time) {
    return Bytes.toStringBinary(Bytes.toBytes(Instant.parse(time).toEpochMilli()));
  }

  private static Dataset<Row> loadDataFrame(String... options) {
    return getSpark().read().format("hbase").options(LegacyCatalogs.parseOptions(options)).load();
  }

  private static DataFrameWriter<Row> createWriter(Dataset<Row> dataFrame, String... options) {
    return dataFrame.write().format("hbase").options(LegacyCatalogs.parseOptions(options));
  }
}
