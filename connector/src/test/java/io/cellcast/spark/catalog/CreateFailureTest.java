package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.readStoredJson;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static io.cellcast.spark.catalog.CatalogSql.tableExists;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.junit.jupiter.api.Test;

/** Failed and concurrent CREATE statements, and a catalog before its first one. */
class CreateFailureTest {
  @Test
  void failedCreateLeavesNoTable() {
    // A read-only mappings table rejects the last step of CREATE TABLE.
    TestTable mappings = TestTable.create("m");
    TestTable.withAdmin(
        admin ->
            admin
                .modifyTableAsync(
                    TableDescriptorBuilder.newBuilder(admin.getDescriptor(mappings.tableName()))
                        .setReadOnly(true)
                        .build())
                .get());
    TestTable table = TestTable.ofMissingTable();
    TestCluster.runInSession(
        getCatalogSettings(mappings),
        session ->
            assertRejected(table, "CREATE TABLE $t (s STRING)").hasMessageContaining("read only"));
    assertThat(tableExists(table)).isFalse();
  }

  @Test
  void concurrentCreateIfNotExistsSucceeds() throws Exception {
    TestTable table = TestTable.ofMissingTable();
    runConcurrently(table, "CREATE TABLE IF NOT EXISTS $t (s STRING)");
    assertThat(readStoredJson(table)).isNotNull();
    assertThat(tableExists(table)).isTrue();

    runConcurrently(table, "CREATE NAMESPACE IF NOT EXISTS hbase.$name");
    assertThat(runSql(table, "SHOW NAMESPACES IN hbase")).contains(table.name());
  }

  private static void runConcurrently(TestTable table, String statement) throws Exception {
    runSql(table, "SHOW NAMESPACES IN hbase");
    Callable<List<String>> task = () -> runSql(table, statement);
    ExecutorService executor = Executors.newCachedThreadPool();
    try {
      for (Future<List<String>> result : executor.invokeAll(List.of(task, task, task))) {
        result.get();
      }
    } finally {
      executor.shutdown();
    }
  }

  @Test
  void missingMappingsTableLogsNoWarning() {
    TestTable table = TestTable.create("d").put("a", "d:n=1");
    TestTable mappings = TestTable.ofMissingTable();
    StringWriter log = new StringWriter();
    Appender appender = WriterAppender.newBuilder().setName("test").setTarget(log).build();
    appender.start();
    Logger logger =
        (Logger) LogManager.getLogger("org.apache.hadoop.hbase.client.AsyncNonMetaRegionLocator");
    TestCluster.getSpark();
    logger.addAppender(appender);
    logger.setLevel(Level.WARN);
    try {
      TestCluster.runInSession(
          getCatalogSettings(mappings),
          session -> assertThat(runSql(table, "SELECT d['n'] FROM $t")).containsExactly("1"));
    } finally {
      logger.removeAppender(appender);
      logger.setLevel(Level.OFF);
    }
    assertThat(log.toString()).doesNotContain(mappings.name());
  }

  private static Map<String, String> getCatalogSettings(TestTable mappings) {
    return Map.of(
        "spark.sql.catalog.hbase",
        CatalogSql.CATALOG_CLASS,
        "spark.sql.catalog.hbase.mappingTable",
        mappings.name());
  }
}
