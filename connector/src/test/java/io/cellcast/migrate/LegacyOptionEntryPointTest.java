package io.cellcast.migrate;

import static io.cellcast.migrate.LegacyCatalogs.KEY_COLUMN;
import static io.cellcast.migrate.LegacyCatalogs.buildCatalogOption;
import static io.cellcast.migrate.LegacyCatalogs.buildColumnJson;
import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestCluster.getSpark;
import static io.cellcast.testing.TestCluster.runSql;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.HBaseCatalog;
import io.cellcast.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests hbase-spark and SHC options in stored tables, catalogs and streams. */
class LegacyOptionEntryPointTest {
  @BeforeAll
  static void addCatalog() {
    getSpark().conf().set("spark.sql.catalog.moved", HBaseCatalog.class.getName());
  }

  @Test
  void readsAndWritesSessionCatalogTable() {
    TestTable table = TestTable.create("d").put("a", "d:word=stays");
    runSql(
        "CREATE TABLE "
            + table
            + " USING hbase"
            + buildOptionsClause(buildTableCatalogOption(table)));
    runSql("INSERT INTO " + table + " VALUES ('a', NULL, 1), ('b', 'bee', 2)");
    assertThat(runSql("SELECT * FROM " + table)).containsExactly("a | stays | 1", "b | bee | 2");
  }

  @Test
  void rejectsSchemaThatConflictsWithCatalogOption() {
    TestTable table = TestTable.create("d").put("a", "d:word=x");
    var reader =
        getSpark()
            .read()
            .format("hbase")
            .options(LegacyCatalogs.parseOptions(buildTableCatalogOption(table)));
    assertThat(collectSorted(reader.schema("id STRING, word STRING, n INT").load()))
        .containsExactly("a | x | NULL");
    assertThatThrownBy(() -> reader.schema("id STRING, word STRING, n BIGINT").load())
        .hasMessageContainingAll("catalog", "n INT", "n BIGINT");
  }

  @Test
  void hbaseCatalogStoresTranslatedOptions() {
    TestTable table = TestTable.ofMissingTable();
    String name = "moved.default." + table;
    runSql(
        "CREATE TABLE "
            + name
            + buildOptionsClause(buildTableCatalogOption(table), "maxVersions=2", "newtable=5"));
    for (String time : new String[] {"10", "20"}) {
      getSpark()
          .sql("SELECT 'a' id, 'at " + time + "' word, 1 n")
          .write()
          .option("timestamp", time)
          .insertInto(name);
    }
    assertThat(runSql("SELECT * FROM " + name)).containsExactly("a | at 20 | 1");
    assertThat(
            collectSorted(
                getSpark().read().option("minStamp", 0).option("maxStamp", 20).table(name)))
        .containsExactly("a | at 10 | 1");
    assertThat(runSql("SHOW TBLPROPERTIES " + name))
        .contains("rowkey | id", "column.word | d:word", "nulls | skip")
        .noneMatch(property -> property.startsWith("catalog"));

    String columnsMapping = "hbase.columns.mapping=id STRING :key, other STRING d:word";
    runSql(
        "CREATE OR REPLACE TABLE "
            + name
            + buildOptionsClause("hbase.table=" + table, columnsMapping));
    assertThat(runSql("SELECT other FROM " + name)).containsExactly("at 20");
    runSql("DELETE FROM " + name + " WHERE other = 'at 20'");
    assertThat(table.scanCells()).isEmpty();
  }

  @Test
  void hbaseCatalogRejectsUnstorableOptions() {
    TestTable table = TestTable.ofMissingTable();
    String name = "moved.default." + table;
    assertThatThrownBy(
            () ->
                runSql(
                    "CREATE TABLE "
                        + name
                        + "_b"
                        + buildOptionsClause(buildTableCatalogOption(table))))
        .hasMessageContaining("Option table='" + table + "' differs");
    String connection = "hbaseConfiguration={\"hbase.a.pin\": \"tulip\"}";
    assertThatThrownBy(
            () ->
                runSql(
                    "CREATE TABLE "
                        + name
                        + buildOptionsClause(buildTableCatalogOption(table), connection)))
        .hasMessageContaining("set spark.sql.catalog.moved.hbase.a.pin")
        .hasMessageNotContaining("tulip");

    runSql("CREATE TABLE " + name + buildOptionsClause(buildTableCatalogOption(table)));
    for (String option : new String[] {"catalog", "MINSTAMP", "hbase.spark.query.timestamp"}) {
      assertThatThrownBy(
              () -> runSql("ALTER TABLE " + name + " SET TBLPROPERTIES (" + option + " '1')"))
          .hasMessageContainingAll(option, "not translated in ALTER TABLE");
    }
    getSpark().conf().set("spark.sql.catalog.unmoved", HBaseCatalog.class.getName());
    getSpark().conf().set("spark.sql.catalog.unmoved.hbase.spark.config.location", "site.xml");
    assertThatThrownBy(() -> runSql("SHOW TABLES IN unmoved.default"))
        .hasMessageContainingAll("hbase.spark.config.location", "catalog unmoved");
  }

  @Test
  void streamWritesSubsetOfCatalogColumns(@TempDir Path directory) throws Exception {
    TestTable table = TestTable.create("d").put("a", "d:word=stays");
    Path inputDirectory = Files.createDirectory(directory.resolve("inbox"));
    Files.writeString(inputDirectory.resolve("first.csv"), "3,a\n");
    getSpark()
        .readStream()
        .schema("n BIGINT, id STRING")
        .csv(inputDirectory.toString())
        .writeStream()
        .format("hbase")
        .options(LegacyCatalogs.parseOptions(buildTableCatalogOption(table)))
        .option("checkpointLocation", directory.resolve("checkpoint").toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    assertThat(table.scanCells()).containsExactly("a d:n=\\x00\\x00\\x00\\x03 d:word=stays");
  }

  private static String buildTableCatalogOption(TestTable table) {
    return buildCatalogOption(
        table, "key", KEY_COLUMN, buildColumnJson("word", "string"), buildColumnJson("n", "int"));
  }

  private static String buildOptionsClause(String... options) {
    return LegacyCatalogs.parseOptions(options).entrySet().stream()
        .map(option -> "%s '%s'".formatted(option.getKey(), option.getValue()))
        .collect(joining(", ", " OPTIONS (", ")"));
  }
}
