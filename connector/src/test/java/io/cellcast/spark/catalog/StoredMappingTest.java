package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.createMappedTable;
import static io.cellcast.spark.catalog.CatalogSql.readStoredJson;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredMappingTest {
  private static final String PET_SCHEMA =
      "{\"type\":\"record\",\"name\":\"Pet\",\"fields\":[{\"name\":\"age\",\"type\":\"int\"}]}";

  /** Existing clusters store this format, so the fixture must never change. */
  @Test
  void readsFormatVersion1() throws IOException {
    TestTable table = TestTable.create("d").put("rex", "d:pet=\\x00\\x00\\x00\\x00\\x07\\x06");
    storeMappingJson(table, Files.readString(Path.of("src/test/resources/mapping-format-1.json")));
    assertThat(runSql(table, "SELECT name, pet.age FROM $t")).containsExactly("rex | 3");
    assertThat(runSql(table, "DESCRIBE EXTENDED $t"))
        .contains("name | string | as called", "Comment | Our pets | ");
  }

  @Test
  void mappingStoredWithoutConfluentBytesCanBeUpgraded(@TempDir Path directory) throws IOException {
    Path schema = Files.writeString(directory.resolve("7.avsc"), "\"bytes\"");
    TestTable table = TestTable.create("cf").put("r", "cf:b=\\x00\\x00\\x00\\x00\\x07\\x02a");
    runSql(
        table,
        ("CREATE TABLE $t (k STRING, b BINARY) OPTIONS (rowkey 'k', codec.b 'avro',"
                + " avro.framing 'confluent', avro.confluentBytes 'raw', avro.schemaFile '%s',"
                + " avro.writerSchemas '%s')")
            .formatted(schema, directory));
    storeMappingJson(
        table,
        readStoredJson(table).replaceAll("(?i)\"avro.confluentBytes\"\\s*:\\s*\"raw\",", ""));
    Files.delete(schema);
    assertRejected(table, "SELECT * FROM $t").hasMessageContaining("codec.b.confluentBytes");

    runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (codec.b.confluentBytes 'length-prefixed')");
    assertThat(runSql(table, "SELECT hex(b) FROM $t")).containsExactly("61");
  }

  @Test
  void storesSchemaFileContents(@TempDir Path directory) throws IOException {
    Path schema = Files.writeString(directory.resolve("7.avsc"), PET_SCHEMA);
    TestTable table = TestTable.create("cf").put("rex", "cf:pet=\\x00\\x00\\x00\\x00\\x07\\x06");
    runSql(
        table,
        ("CREATE TABLE $t (k STRING) OPTIONS (rowkey 'k', codec.pet 'avro', avro.framing 'confluent',"
                + " codec.pet.schemaFile '%s', avro.writerSchemas '%s')")
            .formatted(schema, directory));
    Files.writeString(
        schema, PET_SCHEMA.replace("}]", "},{\"name\":\"legs\",\"type\":\"int\",\"default\":4}]"));
    assertThat(readStoredJson(table)).doesNotContain(directory.toString(), "zookeeper");

    runSql(table, runSql(table, "SHOW CREATE TABLE $t").get(0).replace("CREATE", "REPLACE"));
    runSql(table, "ALTER TABLE $t RENAME COLUMN pet TO animal");
    assertThat(runSql(table, "SELECT * FROM $t")).containsExactly("rex | [3]");
    assertRejected(table, "ALTER TABLE $t ADD COLUMN animal.legs INT").hasMessageContaining("legs");

    runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (codec.animal.schemaFile '" + schema + "')");
    Files.delete(schema);
    runSql(table, "ALTER TABLE $t ADD COLUMN animal.legs INT");
    assertThat(runSql(table, "SELECT * FROM $t")).containsExactly("rex | [3,4]");
  }

  @Test
  void insertsAfterSchemaFileIsDeleted(@TempDir Path directory) throws IOException {
    Path schema = Files.writeString(directory.resolve("pet.avsc"), PET_SCHEMA);
    TestTable table = TestTable.create("cf");
    runSql(
        table,
        "CREATE TABLE $t (k STRING, pet STRUCT<age: INT>) OPTIONS (rowkey 'k', codec 'avro',"
            + (" avro.schemaFile '" + schema + "')"));
    Files.delete(schema);
    runSql(table, "INSERT INTO $t VALUES ('rex', named_struct('age', 3))");
    assertThat(table.scanCells()).containsExactly("rex cf:pet=\\x06");
  }

  @Test
  void reportsAndDropsUnreadableMapping() {
    TestTable table = createMappedTable();
    storeMappingJson(table, "{\"version\": 2, \"layout\": []}");
    assertRejected(table, "SELECT * FROM $t").hasMessageContainingAll("format 2", "Upgrade");
    for (String corrupted : List.of("{\"version\": 1, \"fields\": [", "{}", "7")) {
      storeMappingJson(table, corrupted);
      assertRejected(table, "SELECT * FROM $t").hasMessageContaining("corrupt");
    }
    runSql(table, "DROP TABLE $t");
    assertThat(runSql(table, "SELECT d['n'] FROM $t")).containsExactly("1");
  }

  @Test
  void neverExposesCatalogSecrets() {
    TestTable table = createMappedTable();
    TestCluster.runInSession(
        Map.of(
            "spark.sql.catalog.hbase",
            CatalogSql.CATALOG_CLASS,
            "spark.sql.catalog.hbase.hbase.client.pin",
            "hunter2",
            "spark.sql.catalog.typo",
            CatalogSql.CATALOG_CLASS,
            "spark.sql.catalog.typo.hbse.client.pin",
            "hunter2"),
        session -> {
          runSql(table, "ALTER TABLE $t ADD COLUMN password STRING");
          runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (codec.password 'bytes')");
          for (String statement :
              List.of(
                  "DESCRIBE EXTENDED $t",
                  "SHOW CREATE TABLE $t",
                  "EXPLAIN EXTENDED SELECT * FROM $t",
                  "EXPLAIN EXTENDED INSERT INTO $t VALUES ('b', 2, 'c')",
                  "EXPLAIN EXTENDED DELETE FROM $t WHERE n = 1")) {
            assertThat(runSql(table, statement).toString())
                .contains(table.name())
                .doesNotContain("hunter2");
          }
          assertRejected(table, "SHOW TABLES IN typo")
              .hasMessageContaining("hbse.client.pin")
              .hasMessageNotContaining("hunter2");
        });
    assertThat(readStoredJson(table)).doesNotContain("hunter2");
  }

  private static void storeMappingJson(TestTable table, String json) {
    TestCluster.getSpark();
    new MappingStore(
            new HBaseTableClient(
                ConnectionSpec.of(ConnectorOptions.of(Map.of()), SessionContext.capture()),
                "cellcast_mappings"))
        .createIfMissing();
    new TestTable("cellcast_mappings").put("default:" + table, "m:json=" + json);
  }
}
