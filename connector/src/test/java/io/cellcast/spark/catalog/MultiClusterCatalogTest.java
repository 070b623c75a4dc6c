package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.createMappedTable;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.security.PrivilegedAction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The catalog {@code second} addresses a separate cluster with access control. */
class MultiClusterCatalogTest {
  private static final String ACCESS_CONTROLLER =
      "org.apache.hadoop.hbase.security.access.AccessController";
  private static ForkedHBaseCluster secondCluster;

  @BeforeAll
  static void startCluster() {
    secondCluster =
        ForkedHBaseCluster.start(
            HBaseVersion.V2_5,
            Map.of(
                "hbase.security.authorization", "true",
                "hbase.coprocessor.master.classes", ACCESS_CONTROLLER,
                "hbase.coprocessor.region.classes", ACCESS_CONTROLLER),
            List.of(),
            List.of());
  }

  @AfterAll
  static void stopCluster() {
    secondCluster.close();
  }

  private static Map<String, String> buildCatalogSettings(String mappingTable) {
    Map<String, String> settings = new HashMap<>();
    settings.put("spark.sql.catalog.hbase", CatalogSql.CATALOG_CLASS);
    settings.put("spark.sql.catalog.second", CatalogSql.CATALOG_CLASS);
    settings.put("spark.sql.catalog.second.mappingTable", mappingTable);
    secondCluster
        .getClientOptions()
        .forEach((name, value) -> settings.put("spark.sql.catalog.second." + name, value));
    return settings;
  }

  @Test
  void queriesSameTableNameOnTwoClusters() {
    TestTable table = createMappedTable().put("b", "d:n=2");
    TestCluster.runInSession(
        buildCatalogSettings("maps"),
        session -> {
          runSql(
              table,
              "CREATE TABLE second.$name OPTIONS (rowkey 'k', family 'd', codec 'text')"
                  + " AS SELECT k, n * 10 n FROM $t WHERE k = 'a'");
          assertThat(runSql(table, "SELECT * FROM $t LEFT JOIN second.$name USING (k)"))
              .containsExactly("a | 1 | 10", "b | 2 | NULL");
          runSql(table, "DELETE FROM $t WHERE k IN (SELECT k FROM second.$name)");
          runSql(table, "DROP TABLE second.$name PURGE");
        });
    assertThat(table.scanCells()).containsExactly("b d:n=2");
  }

  @Test
  void readsWithoutPermissionToCreateMappingsTable() throws IOException {
    TestTable table = new TestTable("guarded");
    secondCluster.runShellCommand("create 'guarded', 'cf'");
    secondCluster.runShellCommand("put 'guarded', 'a', 'cf:s', 'x'");
    // Listing a table's families takes CREATE on that table.
    grantToReader(table.name(), Permission.Action.READ, Permission.Action.CREATE);
    runAsReader(
        () -> {
          assertThat(runSql(table, "SHOW TABLES IN second"))
              .containsExactly("default | guarded | false");
          assertThat(runSql(table, "SELECT cf['s'] FROM second.guarded")).containsExactly("x");
          assertRejected(table, "CREATE TABLE second.guarded (s STRING)")
              .hasMessageContaining("permission");
        });

    TestCluster.runInSession(
        buildCatalogSettings("guarded_maps"),
        session -> runSql(table, "CREATE TABLE second.guarded (s STRING)"));
    grantToReader(table.name(), Permission.Action.READ);
    grantToReader("guarded_maps", Permission.Action.READ);
    runAsReader(
        () -> {
          assertThat(runSql(table, "SELECT * FROM second.guarded")).containsExactly("x");
          assertRejected(table, "DROP TABLE second.guarded").hasMessageContaining("permission");
        });
  }

  private static void grantToReader(String table, Permission.Action... actions) throws IOException {
    Configuration conf = HBaseConfiguration.create();
    secondCluster.getClientOptions().forEach(conf::set);
    try (Connection hbase = ConnectionFactory.createConnection(conf)) {
      Permission permission =
          Permission.newBuilder(TableName.valueOf(table)).withActions(actions).build();
      hbase.getAdmin().grant(new UserPermission("reader", permission), false);
    }
  }

  private static void runAsReader(Runnable statements) {
    TestCluster.getSpark();
    UserGroupInformation.createUserForTesting("reader", new String[0])
        .doAs(
            (PrivilegedAction<Void>)
                () -> {
                  TestCluster.runInSession(
                      buildCatalogSettings("guarded_maps"), session -> statements.run());
                  return null;
                });
  }
}
