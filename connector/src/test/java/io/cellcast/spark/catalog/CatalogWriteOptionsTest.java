package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.createMappedTable;
import static io.cellcast.spark.catalog.CatalogSql.readStoredJson;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests DataFrame writes to a catalog table that specify write options. */
class CatalogWriteOptionsTest {
  @BeforeAll
  static void registerCatalog() {
    TestCluster.getSpark().conf().set("spark.sql.catalog.hbase", CatalogSql.CATALOG_CLASS);
  }

  private static DataFrameWriter<Row> createWriter(
      TestTable table, String query, String... options) {
    return TestCluster.getSpark()
        .sql(query)
        .write()
        .format("hbase")
        .options(table.buildOptions(options));
  }

  @Test
  void saveAsTableStoresLayoutOptions(@TempDir Path directory) throws Exception {
    Path schema =
        Files.writeString(directory.resolve("p.avsc"), "{\"type\": \"array\", \"items\": \"int\"}");
    TestTable table = TestTable.ofMissingTable();
    String[] options = {
      "rowkey=id",
      "codec=text",
      "codec.p=avro",
      "avro.schemaFile=" + schema,
      "splitKeys=m",
      "ttl=900"
    };
    for (String id : List.of("a", "z")) {
      createWriter(table, "SELECT '" + id + "' id, 12 n, array(7) p", options)
          .mode("append")
          .saveAsTable("hbase." + table);
    }
    assertThat(runSql(table, "SELECT id, n, p[0] FROM $t"))
        .containsExactly("a | 12 | 7", "z | 12 | 7");
    assertThat(readStoredJson(table)).doesNotContain("ttl");
    assertThat(table.withClient(client -> client.getRegionLocator().getStartKeys()).length)
        .isEqualTo(2);
  }

  @Test
  void declaredFieldsDefineNewTableSchema() throws Exception {
    TestTable table = TestTable.ofMissingTable();
    TestCluster.getSpark()
        .sql("SELECT 1 n, 'a' id")
        .writeTo("hbase." + table)
        .option("rowkey", "id")
        .option("sparkField", "id STRING, n BIGINT, later STRING")
        .create();
    assertThat(runSql(table, "SELECT *, typeof(n) FROM $t"))
        .containsExactly("a | 1 | NULL | bigint");
  }

  @Test
  void rejectsWriteOptionsThatConflictWithTable() {
    TestTable table = createMappedTable();
    for (String option :
        List.of(
            "codec=bytes", "column.n=m", "rowkey=n", "table=other", "zookeeper.znode.parent=/x")) {
      assertThatThrownBy(
              () ->
                  createWriter(table, "SELECT 'b' k, 2 n", option)
                      .mode("append")
                      .saveAsTable("hbase." + table))
          .hasMessageContaining(option.split("=", 2)[0]);
    }
    createWriter(
            table, "SELECT 'a' k, int(NULL) n", "Codec=text", "nulls=skip", "hbase.client.pause=50")
        .insertInto("hbase." + table);
    assertThat(table.scanCells()).containsExactly("a d:n=1");
  }

  @Test
  void streamRequiresStoredLayoutOptions(@TempDir Path checkpoint) throws Exception {
    TestTable table = TestTable.ofMissingTable();
    var stream =
        TestCluster.getSpark()
            .readStream()
            .format("rate-micro-batch")
            .option("rowsPerBatch", 2)
            .load()
            .selectExpr("value AS id")
            .writeStream()
            .format("hbase")
            .option("rowkey", "id")
            .option("checkpointLocation", checkpoint.toString())
            .trigger(Trigger.AvailableNow());
    assertThatThrownBy(() -> stream.toTable("hbase." + table).awaitTermination())
        .hasMessageContainingAll("rowkey", "ALTER TABLE");

    runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (rowkey 'id')");
    stream.toTable("hbase." + table).awaitTermination();
    assertThat(runSql(table, "SELECT id FROM $t")).startsWith("0", "1");
  }

  @Test
  void rejectsSaveAsTableInSessionCatalog() {
    TestTable table = TestTable.ofMissingTable();
    assertThatThrownBy(
            () -> createWriter(table, "SELECT 'a' k", "rowkey=k").saveAsTable(table.name()))
        .hasMessageContaining("does not forward the options of saveAsTable");
  }
}
