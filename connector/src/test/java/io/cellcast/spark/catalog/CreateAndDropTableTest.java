package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.createMappedTable;
import static io.cellcast.spark.catalog.CatalogSql.readStoredJson;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static io.cellcast.spark.catalog.CatalogSql.tableExists;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.junit.jupiter.api.Test;

class CreateAndDropTableTest {
  @Test
  void unmappedTableExposesColumnFamilies() {
    TestTable table = TestTable.create("d").put("a", "d:n=1");
    runSql(table, "INSERT INTO $t VALUES (binary('b'), map('n', binary('2')))");
    assertThat(runSql(table, "SELECT _rowkey, d['n'] FROM hbase.$name"))
        .containsExactly("a | 1", "b | 2");

    TestTable.withAdmin(
        admin ->
            admin
                .addColumnFamilyAsync(table.tableName(), ColumnFamilyDescriptorBuilder.of("e"))
                .get());
    assertThat(runSql(table, "SELECT size(e) FROM $t")).containsExactly("0", "0");

    assertRejected(table, "DROP TABLE $t PURGE").hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
    assertRejected(table, "ALTER TABLE $t ADD COLUMN s STRING").hasMessageContaining("no mapping");
    assertRejected(table, "SELECT * FROM $t_absent")
        .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
    assertRejected(table, "SELECT * FROM hbase.a.b.`c d`")
        .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
  }

  @Test
  void dropRemovesMappingAndPurgeRemovesData() {
    TestTable table = createMappedTable();
    assertRejected(table, "CREATE TABLE $t (k STRING)").hasMessageContaining("ALREADY_EXISTS");
    runSql(table, "CREATE TABLE IF NOT EXISTS $t (other STRING)");
    runSql(table, "INSERT INTO $t VALUES ('b', 2)");
    TestCluster.runInSession(
        Map.of("spark.sql.catalog.hbase", CatalogSql.CATALOG_CLASS),
        session ->
            assertThat(runSql(table, "SELECT *, _rowkey FROM $t"))
                .containsExactly("a | 1 | a", "b | 2 | b"));

    runSql(table, "DROP TABLE $t");
    runSql(table, "DROP TABLE IF EXISTS $t PURGE");
    assertThat(table.scanCells()).containsExactly("a d:n=1", "b d:n=2");

    runSql(table, "CREATE TABLE $t (_rowkey BINARY)");
    runSql(table, "DROP TABLE $t PURGE");
    assertThat(tableExists(table)).isFalse();
    assertThat(readStoredJson(table)).isNull();
  }

  @Test
  void showCreateTableRoundTrips() {
    TestTable table = TestTable.ofMissingTable();
    runSql(
        table,
        "CREATE TABLE $t (k STRING COMMENT 'who', n INT) USING hbase COMMENT 'people'"
            + " OPTIONS (rowkey 'k', column.n r'e:N\\x01', splitKeys 'm')");
    assertThat(TestTable.<List<RegionInfo>>withAdmin(admin -> admin.getRegions(table.tableName())))
        .hasSize(2);
    assertThat(runSql(table, "DESCRIBE $t")).containsExactly("k | string | who", "n | int | NULL");

    String stored = readStoredJson(table);
    String statement = runSql(table, "SHOW CREATE TABLE $t").get(0);
    assertThat(statement).contains("people", "e:N");
    runSql(table, "DROP TABLE $t");
    runSql(table, statement);
    assertThat(readStoredJson(table)).isEqualTo(stored);
  }

  @Test
  void rejectsPlaceholdersFromShowCreateTable() {
    TestTable table = TestTable.ofMissingTable();
    runSql(table, "CREATE TABLE $t (url STRING) OPTIONS (column.url 'u')");
    String statement = runSql(table, "SHOW CREATE TABLE $t").get(0);
    runSql(table, "DROP TABLE $t");
    assertRejected(table, statement)
        .hasMessageContaining("Option column.url has the value that SHOW CREATE TABLE");
    assertRejected(
            table,
            "CREATE TABLE $t OPTIONS (codec.p 'avro', avro.schemaFile 'stored:20ab1f56fdfc7eb4')")
        .hasMessageContainingAll("avro.schemaFile", "the file's path");
  }

  @Test
  void invalidMappingIsNotStored() {
    createMappedTable();
    TestTable table = TestTable.create("cf").put("a", "cf:n=2024");
    Map.of(
            "(n INT)", "text",
            "(n STRING) OPTIONS (family 'x')", "no column family 'x'",
            "(n STRING) OPTIONS (rowkye 'n')", "Did you mean 'rowkey'",
            "(n STRING) OPTIONS (table 'other')", "Remove the option table",
            "(n STRING) OPTIONS (zookeeper.znode.parent '/x')", "spark.sql.catalog.hbase.zookeeper",
            "(n STRING) USING parquet", "USING hbase",
            "(n STRING) PARTITIONED BY (n)", "splitKeys",
            "(n STRING) LOCATION 'there'", "LOCATION",
            "OPTIONS (codec 'text')", "declares no columns")
        .forEach(
            (definition, expectedMessage) ->
                assertRejected(table, "CREATE TABLE $t " + definition)
                    .hasMessageContaining(expectedMessage));
    assertThat(readStoredJson(table)).isNull();
    assertRejected(table, "CREATE TABLE hbase.nowhere.t (n INT)")
        .hasMessageContaining("SCHEMA_NOT_FOUND");
    assertRejected(table, "CREATE TABLE hbase.cellcast_mappings (n INT)")
        .hasMessageContaining("stores the catalog's mappings");
  }

  @Test
  void replaceChangesOnlyTheMapping() {
    TestTable table = createMappedTable();
    assertRejected(table, "REPLACE TABLE $t (n INT) OPTIONS (family 'x')")
        .hasMessageContaining("'x'");
    assertRejected(table, "REPLACE TABLE $t OPTIONS (rowkey 'k', truncate 'true') AS SELECT 'z' k")
        .hasMessageContaining("writes only to a new table");
    assertThat(runSql(table, "SELECT * FROM $t")).containsExactly("a | 1");

    runSql(table, "CREATE OR REPLACE TABLE $t (n STRING) OPTIONS (family 'd')");
    assertThat(runSql(table, "SELECT *, typeof(n) FROM $t")).containsExactly("1 | string");
  }

  @Test
  void ctasRequiresNewTable() {
    TestTable table = TestTable.ofMissingTable();
    String select = " TABLE $t OPTIONS (rowkey 'k', codec 'text') AS SELECT 'a' k, 7 n";
    runSql(table, "CREATE OR REPLACE" + select);
    assertThat(runSql(table, "SELECT * FROM $t")).containsExactly("a | 7");

    runSql(table, "DROP TABLE $t");
    assertRejected(table, "CREATE" + select.replace("7", "8"))
        .hasMessageContaining("writes only to a new table");
    assertThat(table.scanCells()).containsExactly("a cf:n=7");
    assertThat(readStoredJson(table)).isNull();
  }

  @Test
  void failedCtasDropsTableOnlyIfEmpty() {
    TestTable table = TestTable.ofMissingTable();
    String failingStatement =
        "CREATE TABLE $t OPTIONS (rowkey 'id') AS"
            + " SELECT id, if(id = %d, raise_error('boom'), 'x') s FROM range(0, 9000, 1, 1)";
    assertRejected(table, failingStatement.formatted(0)).hasStackTraceContaining("boom");
    assertThat(tableExists(table)).isFalse();

    assertRejected(table, failingStatement.formatted(8999)).hasStackTraceContaining("boom");
    assertThat(table.scanCells()).isNotEmpty();
    assertThat(readStoredJson(table)).isNull();
  }

  @Test
  void managesHBaseNamespaces() {
    TestTable table = createMappedTable();
    runSql(table, "CREATE NAMESPACE hbase.shop");
    runSql(table, "CREATE NAMESPACE IF NOT EXISTS hbase.shop");
    runSql(table, "CREATE TABLE hbase.shop.$name (s STRING)");
    assertThat(runSql(table, "SHOW NAMESPACES IN hbase")).contains("default", "shop");
    assertThat(runSql(table, "SHOW TABLES IN hbase.shop"))
        .containsExactly("shop | " + table + " | false");
    assertThat(runSql(table, "SHOW TABLES IN hbase"))
        .contains("default | " + table + " | false")
        .noneMatch(row -> row.contains("cellcast_mappings"));

    assertRejected(table, "DROP NAMESPACE hbase.shop CASCADE").hasMessageContaining("PURGE");
    runSql(table, "DROP TABLE hbase.shop.$name PURGE");
    runSql(table, "DROP NAMESPACE hbase.shop");
    assertRejected(table, "SHOW TABLES IN hbase.shop").hasMessageContaining("SCHEMA_NOT_FOUND");
    assertThat(runSql(table, "SELECT * FROM $t")).containsExactly("a | 1");
  }

  @Test
  void cachedTableIsUsedAndRefreshedAfterWrites() {
    TestTable table = createMappedTable();
    runSql(table, "CACHE TABLE $t");
    assertThat(table.countReadsDuring(() -> runSql(table, "SELECT * FROM $t")).total()).isZero();
    runSql(table, "INSERT INTO $t VALUES ('b', 2)");
    runSql(table, "DELETE FROM $t WHERE n = 1");
    assertThat(runSql(table, "SELECT * FROM $t")).containsExactly("b | 2");
    runSql(table, "UNCACHE TABLE $t");
  }
}
