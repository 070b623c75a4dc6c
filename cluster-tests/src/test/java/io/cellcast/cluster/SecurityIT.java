package io.cellcast.cluster;

import static io.cellcast.cluster.SecureCluster.READER;
import static io.cellcast.cluster.SecureCluster.WRITER;
import static io.cellcast.cluster.TableFixtures.buildRowsQuery;
import static io.cellcast.cluster.TableFixtures.buildViewSql;
import static io.cellcast.cluster.TableFixtures.getExpectedRows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.cluster.SparkDriverMain.RequestType;
import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.SparkRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.Permission.Action;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests Kerberos and access control, with an executor that has no Kerberos ticket. */
class SecurityIT {
  private static final int ROW_COUNT = 200;
  private static final String SECRET = "hunter2-do-not-print";

  @Nested
  class Spark35 extends SecurityTestBase {
    Spark35() {
      super(SparkRuntime.V3_5, "s35");
    }

    /** Runs on one Spark only, since the HBase client exhausts its retries on these errors. */
    @Test
    void reportsInvalidSecuritySettings() throws IOException {
      spark.runSql(
          buildSecureViewSql("plain", sharedTable, "hbase.security.authentication", "simple"));
      String unknownPrincipal = "nobody/localhost@EXAMPLE.COM";
      spark.runSql(
          buildSecureViewSql(
              "misnamed",
              sharedTable,
              "hbase.master.kerberos.principal",
              unknownPrincipal,
              "hbase.regionserver.kerberos.principal",
              unknownPrincipal));
      assertThat(
              spark.sendRequest(
                  RequestType.FAILING_SQL, "SELECT * FROM plain", "SELECT * FROM misnamed"))
          .satisfiesExactly(
              plain -> assertThat(plain).contains("set hbase.security.authentication=kerberos"),
              misnamed -> assertThat(misnamed).contains("the servers' principals"));
    }
  }

  @Nested
  class Spark40 extends SecurityTestBase {
    Spark40() {
      super(SparkRuntime.V4_0, "s40");
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class SecurityTestBase {
    private final SparkRuntime runtime;
    private final String prefix;
    private SecureCluster cluster;
    private TableFixtures tables;
    SparkDriverClient spark;
    TableName sharedTable;

    SecurityTestBase(SparkRuntime runtime, String prefix) {
      this.runtime = runtime;
      this.prefix = prefix;
    }

    /**
     * Only options and a catalog address the secure cluster. The session's default is unsecured.
     */
    @BeforeAll
    void startSpark() throws Exception {
      cluster = SecureCluster.getShared();
      tables = cluster.tables;
      Map<String, String> settings =
          new TreeMap<>(
              SparkDriverClient.prefixKeys("spark.sql.catalog.secured.", cluster.clientOptions));
      settings.put("spark.sql.catalog.secured", "io.cellcast.HBaseCatalog");
      settings.put("spark.sql.catalog.secured.mappingTable", prefix + "_mappings");
      settings.put("spark.sql.catalog.secured.hbase.rpc.tls.keystore.password", SECRET);
      settings.putAll(
          SparkDriverClient.prefixKeys(
              "spark.hadoop.", ForkedHBaseCluster.getShared().getClientOptions()));
      spark = SparkDriverClient.startOnCluster(cluster, prefix, runtime, settings);

      sharedTable = tables.createPopulatedTable(prefix + "_shared", ROW_COUNT);
      cluster.grantPermission(READER, Permission.newBuilder(sharedTable).withActions(Action.READ));
      spark.runSql(buildSecureViewSql("shared", sharedTable));
      try (TableFixtures unsecuredTables =
          new TableFixtures(ForkedHBaseCluster.getShared().getClientOptions())) {
        spark.runSql(
            buildViewSql(
                "open", unsecuredTables.createPopulatedTable(prefix, ROW_COUNT), Map.of()));
      }
      assertThat(spark.runSql("SELECT * FROM open")).isEqualTo(getExpectedRows(ROW_COUNT));
    }

    /** The directory now contains the plans, errors and debug logs of every test. */
    @AfterAll
    void stopSparkAndAssertNoSecretOrSnapshotRemains() throws Exception {
      spark.close();
      assertThat(tables.admin.listSnapshots(Pattern.compile("cellcast-temporary-.*")).get())
          .isEmpty();
      try (Stream<Path> files = Files.walk(spark.directory)) {
        List<Path> written =
            files
                .filter(file -> Files.isRegularFile(file) && !file.toString().endsWith(".jar"))
                .toList();
        assertThat(written).anyMatch(file -> file.endsWith("stderr"));
        for (Path file : written) {
          assertThat(
                  Files.readAllLines(file, ISO_8859_1).stream()
                      .filter(line -> line.contains(SECRET)))
              .as("%s", file)
              .isEmpty();
        }
      }
    }

    String buildSecureViewSql(String name, TableName table, String... extraOptions) {
      Map<String, String> options = new TreeMap<>(cluster.clientOptions);
      options.put("hbase.rpc.tls.keystore.password", SECRET);
      for (int i = 0; i < extraOptions.length; i += 2) {
        options.put(extraOptions[i], extraOptions[i + 1]);
      }
      return buildViewSql(name, table, options);
    }

    @Test
    void readsWithoutExecutorTicket() throws IOException {
      assertThat(spark.runSql("SELECT has_ticket() FROM range(1)")).containsExactly("false");
      assertThat(spark.runSql("SELECT * FROM shared")).isEqualTo(getExpectedRows(ROW_COUNT));
      assertThat(spark.runSql("SELECT a FROM shared WHERE id IN (3, 150)"))
          .containsExactly("a3", "a150");
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void writesAndBulkLoadsRows(String bulkLoad) throws Exception {
      TableName table = tables.createTable(prefix + "_written_" + bulkLoad, ROW_COUNT / 2);
      spark.runSql(buildSecureViewSql("written", table, "bulkLoad", bulkLoad));
      spark.runSql("INSERT INTO written " + buildRowsQuery(ROW_COUNT));
      assertThat(tables.scanRows(table)).isEqualTo(getExpectedRows(ROW_COUNT));
    }

    @Test
    void overwritesTable() throws Exception {
      TableName table = tables.createPopulatedTable(prefix + "_replaced", ROW_COUNT);
      spark.runSql(buildSecureViewSql("replaced", table, "truncate", "true"));
      spark.runSql("INSERT OVERWRITE replaced " + buildRowsQuery(7));
      assertThat(tables.scanRows(table)).isEqualTo(getExpectedRows(7));
    }

    @Test
    void readsSnapshot() throws Exception {
      tables.admin.snapshot(prefix, sharedTable).get();
      spark.runSql(buildSecureViewSql("frozen", sharedTable, "snapshot", prefix));
      assertThat(spark.runSql("SELECT * FROM frozen")).isEqualTo(getExpectedRows(ROW_COUNT));
    }

    @Test
    void readsTemporarySnapshotAndChanges() throws Exception {
      TableName table = tables.createPopulatedTable(prefix + "_changed", ROW_COUNT);
      List<String> stream =
          new ArrayList<>(
              List.of(
                  "/user/" + prefix + "_checkpoint",
                  "table=" + table,
                  "rowkey=id",
                  "codec=bytes",
                  "sparkField=id INT, a STRING",
                  "column.a=a:v"));
      cluster.clientOptions.forEach((name, value) -> stream.add(name + "=" + value));
      String[] streamArguments = stream.toArray(String[]::new);
      assertThat(spark.sendRequest(RequestType.STREAM_AVAILABLE_NOW, streamArguments))
          .hasSize(ROW_COUNT)
          .contains("7,a7,insert");
      tables.admin.snapshot(prefix + "_before", table).get();
      tables.connection.getTable(table).delete(new Delete(Bytes.toBytes(ROW_COUNT - 1))).get();

      assertThat(spark.sendRequest(RequestType.STREAM_AVAILABLE_NOW, streamArguments))
          .containsExactly("199,a199,delete");
      spark.runSql(
          buildSecureViewSql(
              "changes", table, "temporarySnapshot", "true", "changesSince", prefix + "_before"));
      assertThat(spark.runSql("SELECT * FROM changes")).containsExactly("199,a199,b199,delete");
      spark.runSql(buildSecureViewSql("current", sharedTable, "temporarySnapshot", "true"));
      assertThat(spark.runSql("SELECT * FROM current")).isEqualTo(getExpectedRows(ROW_COUNT));
      assertThatThrownBy(
              () -> spark.sendRequest(RequestType.SQL_AS_USER, READER, "SELECT * FROM current"))
          .hasMessageContaining("requires the ADMIN permission");
    }

    @Test
    void runsCatalogStatements() throws IOException {
      spark.runSql(
          "CREATE TABLE secured.default.%s_listed (id INT, a STRING, b STRING) OPTIONS (rowkey 'id')"
              .formatted(prefix));
      String table = "secured.default." + prefix + "_listed";
      spark.runSql("INSERT INTO " + table + " " + buildRowsQuery(ROW_COUNT));
      spark.runSql("DELETE FROM " + table + " WHERE id >= 5");
      assertThat(spark.runSql("SELECT * FROM " + table)).isEqualTo(getExpectedRows(5));
      assertThat(spark.runSql("DESCRIBE EXTENDED " + table).toString()).doesNotContain(SECRET);
    }

    @Test
    void readsWithDelegationTokensOnly() throws IOException {
      assertThat(spark.sendRequest(RequestType.SQL_WITH_TOKENS, "SELECT * FROM shared"))
          .isEqualTo(getExpectedRows(ROW_COUNT));
    }

    @Test
    void queryRequiresOnlyReadPermission() throws IOException {
      assertThat(spark.sendRequest(RequestType.SQL_AS_USER, READER, "SELECT * FROM shared"))
          .isEqualTo(getExpectedRows(ROW_COUNT));
      assertThat(
              spark.sendRequest(
                  RequestType.SQL_AS_USER, READER, "SELECT count(*) FROM shared WHERE a = 'a7'"))
          .containsExactly("1");
    }

    @Test
    void inferenceRequiresOnlyReadPermission() throws IOException {
      spark.sendRequest(
          RequestType.SQL_AS_USER,
          READER,
          buildSecureViewSql("inferred", sharedTable, "inferSchema", "true"));
      assertThat(spark.sendRequest(RequestType.SQL_AS_USER, READER, "SELECT * FROM inferred"))
          .isEqualTo(getExpectedRows(ROW_COUNT));
    }

    @Test
    void appendRequiresOnlyWritePermission() throws Exception {
      TableName table = tables.createTable(prefix + "_appended", ROW_COUNT / 2);
      cluster.grantPermission(WRITER, Permission.newBuilder(table).withActions(Action.WRITE));
      spark.runSql(buildSecureViewSql("appended", table));
      spark.sendRequest(
          RequestType.SQL_AS_USER, WRITER, "INSERT INTO appended " + buildRowsQuery(ROW_COUNT));
      spark.sendRequest(
          RequestType.SQL_AS_USER, WRITER, "INSERT INTO appended VALUES (0, 'kept', NULL)");
      assertThat(tables.scanRows(table)).hasSize(ROW_COUNT).startsWith("0,kept", "1,a1,b1");
    }

    /**
     * The owner's cached connections, on driver and executor, must not be reused for other users.
     */
    @Test
    void accessDeniedErrorNamesPermission() throws Exception {
      spark.runSql("SELECT * FROM shared");
      spark.runSql(buildSecureViewSql("bulk", sharedTable, "bulkLoad", "true"));
      String row = " VALUES (1, 'x', 'y')";
      assertDenied(WRITER, "SELECT * FROM shared", "READ");
      assertDenied(READER, "INSERT INTO shared" + row, "WRITE");
      assertDenied(READER, "INSERT INTO bulk" + row, "CREATE");
      assertThat(tables.scanRows(sharedTable)).isEqualTo(getExpectedRows(ROW_COUNT));
    }

    private void assertDenied(String user, String statement, String permission) {
      assertThatThrownBy(() -> spark.sendRequest(RequestType.SQL_AS_USER, user, statement))
          .hasMessageFindingMatch(
              "(?-s)Cannot .* table '%s'.*%s.*%s".formatted(sharedTable, user, permission))
          .hasMessageNotContaining("attempts=2")
          .hasMessageNotContaining(SECRET);
    }

    @Test
    void reportsMissingCredentialsOrSettings() throws IOException {
      assertThatThrownBy(
              () -> spark.sendRequest(RequestType.SQL_WITHOUT_CREDENTIALS, "SELECT * FROM shared"))
          .hasMessageContaining("user 'unauthenticated' has neither a ticket nor a token");
      spark.runSql(buildSecureViewSql("wrong", sharedTable, "hbase.master.kerberos.principal", ""));
      assertThatThrownBy(() -> spark.runSql("SELECT * FROM wrong"))
          .hasMessageContaining("set hbase.master.kerberos.principal and");
    }

    @Test
    void reusesConnectionsAndExchanges() throws IOException {
      spark.runSql("SELECT * FROM shared");
      List<String> before = listConnectionThreads();
      for (int i = 0; i < 3; i++) {
        spark.runSql(buildSecureViewSql("again", sharedTable));
        spark.runSql("SELECT * FROM again");
      }
      assertThat(listConnectionThreads()).isNotEmpty().isSubsetOf(before);

      spark.runSql("SET spark.sql.adaptive.enabled=false");
      String join = "SELECT /*+ MERGE(x) */ * FROM shared x JOIN shared y USING (id)";
      List<String> plan = spark.runSql("EXPLAIN " + join);
      spark.runSql("RESET spark.sql.adaptive.enabled");
      assertThat(plan.toString()).contains("ReusedExchange");
    }

    /**
     * Returns one uniquely named ZooKeeper thread per connection, on the driver and the executor.
     */
    private List<String> listConnectionThreads() throws IOException {
      return Stream.of(
              spark.sendRequest(RequestType.LIST_THREADS),
              spark.runSql("SELECT threads() FROM range(1)"))
          .flatMap(List::stream)
          .filter(name -> name.matches("ReadOnlyZKClient.*@0x\\w+"))
          .toList();
    }

    @Test
    void plansContainNoSecret() throws IOException {
      for (String statement :
          List.of(
              "SELECT * FROM shared",
              "INSERT INTO shared SELECT * FROM shared",
              buildSecureViewSql("v", sharedTable))) {
        for (String mode : List.of("EXTENDED", "FORMATTED")) {
          assertThat(spark.runSql("EXPLAIN " + mode + " " + statement).toString())
              .contains("Physical Plan")
              .doesNotContain(SECRET);
        }
      }
    }
  }
}
