package io.cellcast.spark.write;

import static io.cellcast.testing.Polling.waitUntil;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.HBaseCatalog;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.MutationSender;
import io.cellcast.hbase.Throttle;
import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import io.cellcast.testing.TestWriter;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.quotas.QuotaSettingsFactory;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;
import org.apache.hadoop.hbase.quotas.ThrottleType;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Faults on a second cluster, while the session's settings address the shared one. It enforces
 * quotas, rejects oversized batches and some admin calls, and loses its HMaster in the last test.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterFaultToleranceTest {
  private static final String BOOTSTRAP_SERVERS = "hbase.client.bootstrap.servers";

  private static ForkedHBaseCluster sandbox;
  private static AsyncConnection connection;
  private static AsyncAdmin admin;

  @BeforeAll
  static void startCluster() throws Exception {
    sandbox =
        ForkedHBaseCluster.start(
            HBaseVersion.V2_5,
            Map.of(
                "hbase.quota.enabled",
                "true",
                "hbase.table.sanity.checks",
                "false",
                "hbase.quota.refresh.period",
                "200",
                "hbase.rpc.rows.size.threshold.reject",
                "true",
                "hbase.coprocessor.master.classes",
                "io.cellcast.sandbox.server.MasterFaultInjector"),
            List.of(),
            List.of());
    Configuration conf = HBaseConfiguration.create();
    sandbox.getClientOptions().forEach(conf::set);
    connection = ConnectionFactory.createAsyncConnection(conf).get();
    admin = connection.getAdmin();
  }

  @AfterAll
  static void stopCluster() throws IOException {
    try {
      connection.close();
    } finally {
      sandbox.close();
    }
  }

  @Test
  void bootstrapServersAloneOverrideTheSessionsQuorum() throws Exception {
    TestTable local = createOnSecondCluster(TestTable.create("cf"));
    String server = admin.getRegionServers().get().iterator().next().getAddress().toString();
    TestWriter.appendQuery(
        local, "SELECT 'a' k, 'x' v", "rowkey=k", BOOTSTRAP_SERVERS + "=" + server);
    assertThat(local.scanCells()).isEmpty();
    assertThat(countRows(local)).isOne();
  }

  @Test
  void quorumOptionOverridesSessionRegistryAndClientQuorum() throws Exception {
    TestTable local = createOnSecondCluster(TestTable.create("cf"));
    String server =
        TestTable.withAdmin(
            shared -> shared.getRegionServers().iterator().next().getAddress() + "");
    String quorum = ForkedHBaseCluster.getShared().getClientOptions().get("hbase.zookeeper.quorum");
    TestCluster.runInSession(
        Map.of("spark.hadoop.hbase.client.zookeeper.quorum", quorum),
        session -> appendRows(local, "SELECT 1L id, 'x' v"));
    TestCluster.runInSession(
        Map.of(
            "spark.hadoop." + BOOTSTRAP_SERVERS,
            server,
            "spark.hadoop.hbase.client.registry.impl",
            "org.apache.hadoop.hbase.client.RpcConnectionRegistry"),
        session -> appendRows(local, "SELECT 2L id, 'x' v"));
    assertThat(local.scanCells()).isEmpty();
    assertThat(countRows(local)).isEqualTo(2);
  }

  @Test
  void catalogAddressDoesNotOverrideReadOrWriteAddress() {
    TestTable table = TestTable.create("cf").put("a", "cf:v=shared");
    String server =
        TestTable.withAdmin(
            shared -> shared.getRegionServers().iterator().next().getAddress() + "");
    runInCatalog(
        session -> {
          session.sql("CREATE TABLE " + table + " (v STRING, k STRING) OPTIONS (rowkey 'k')");
          var rows = session.read().option(BOOTSTRAP_SERVERS, server).table(table.name());
          assertThat(TestCluster.collectSorted(rows)).containsExactly("shared | a");
          assertThatThrownBy(
                  () -> rows.writeTo(table.name()).option(BOOTSTRAP_SERVERS, server).append())
              .hasMessageContaining("this write's connection options specify " + BOOTSTRAP_SERVERS);
        });
  }

  /** Each task's first batch exceeds the whole limit. HBase estimates 100 bytes for a mutation. */
  @ParameterizedTest
  @CsvSource({"REQUEST_NUMBER, 1000", "WRITE_SIZE, 100000"})
  void appendCompletesUnderAQuota(ThrottleType type, long limit) throws Exception {
    TestTable table = createOnSecondCluster(TestTable.ofMissingTable());
    applyQuota(table, type, limit, SECONDS);
    appendRows(
        table,
        "SELECT id, 'x' v FROM range(0, 2400, 1, 2)",
        "hbase.client.operation.timeout=20000");
    assertThat(countRows(table)).isEqualTo(2400);
  }

  @Test
  void exhaustedQuotaIsNamedInErrors() throws Exception {
    TestTable table = createOnSecondCluster(TestTable.ofMissingTable());
    applyQuota(table, ThrottleType.WRITE_NUMBER, 5, DAYS);
    assertThatThrownBy(() -> appendRows(table, "SELECT id, 'x' v FROM range(0, 20, 1, 1)"))
        .hasStackTraceContaining("number of write requests exceeded")
        .hasStackTraceContaining("throttle quota");

    applyQuota(table, ThrottleType.READ_SIZE, 1, DAYS);
    String[] options = getOptions("hbase.client.retries.number=1", "hbase.client.pause=10");
    assertThatThrownBy(() -> table.load("id BIGINT, v STRING", options).collectAsList())
        .hasStackTraceContaining("read size limit exceeded")
        .hasStackTraceContaining("throttle quota");
  }

  @Test
  void rowsWithTtlAndNullsStayWithinTheServersActionLimit() throws Exception {
    TestTable table = createOnSecondCluster(TestTable.ofMissingTable());
    appendRows(
        table,
        "SELECT id, 'x' v, string(NULL) w FROM range(0, 2600, 1, 1)",
        "ttl=3600",
        "hbase.client.retries.number=1");
    assertThat(countRows(table)).isEqualTo(2600);
  }

  @Test
  void writeBufferLimitsTheBatchSize() throws Exception {
    TestTable table = createOnSecondCluster(TestTable.ofMissingTable());
    appendRows(table, "SELECT id, 'x' v FROM range(2)");
    try (MutationSender sender =
        new MutationSender(
            createTableClient(table, Map.of("hbase.client.write.buffer", "1")),
            "delete from",
            Throttle.createUnlimited())) {
      sender.add(new Delete(Bytes.toBytes(0L)));
      waitUntil("the Delete is applied without a flush", () -> countRows(table) == 1);
    }
  }

  @Test
  void missingCompressionIsRejectedWithoutSanityChecks() throws Exception {
    TestTable table = TestTable.ofMissingTable();

    assertThatThrownBy(() -> appendRows(table, "SELECT 1L id, 'x' v", "familyCompression=LZO"))
        .hasMessageContaining("cannot load the codec");
    assertThat(admin.tableExists(table.tableName()).get()).isFalse();
  }

  @Test
  void failedTruncateLeavesTheTableEnabled() throws Exception {
    TestTable table = createOnSecondCluster(new TestTable("protected_overwrite"));
    assertThatThrownBy(() -> new Overwrite(createTableClient(table)).replaceTable(() -> {}))
        .hasMessageContaining("injected failure");
    assertThat(admin.isTableEnabled(table.tableName()).get()).isTrue();
  }

  @Test
  void failedCtasCleanupLeavesTableWritable() throws Exception {
    TestTable table = new TestTable("protected_select");
    String statement =
        "CREATE TABLE %s OPTIONS (rowkey 'id') AS SELECT id, string(raise_error('boom')) v FROM range(1)";
    runInCatalog(
        session ->
            assertThatThrownBy(() -> session.sql(statement.formatted(table)))
                .hasStackTraceContaining("boom"));
    assertThat(admin.isTableEnabled(table.tableName()).get()).isTrue();
    assertThat(admin.getDescriptor(table.tableName()).get().isReadOnly()).isFalse();
  }

  @Test
  void catalogWorksWithoutTheListNamespacesRpc() {
    runInCatalog(
        session -> {
          session.sql("CREATE NAMESPACE shop");
          session.sql("CREATE TABLE shop.items (s STRING)");
          assertThat(TestCluster.collectSorted(session.sql("SHOW NAMESPACES")))
              .contains("default", "shop");
          assertThatThrownBy(() -> session.sql("CREATE TABLE nowhere.items (s STRING)"))
              .hasMessageContaining("SCHEMA_NOT_FOUND");
        });
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void readsAppendsAndDeletesWorkWithoutTheMaster() throws Exception {
    TestTable table = TestTable.ofMissingTable();
    runInCatalog(
        session ->
            session.sql("CREATE TABLE " + table + " (id BIGINT, v STRING) OPTIONS (rowkey 'id')"));
    admin.stopMaster().get();
    AsyncAdmin probe = connection.getAdminBuilder().setMaxAttempts(1).build();
    waitUntil(
        "the HMaster is down",
        () -> probe.getDescriptor(table.tableName()).handle((found, e) -> e != null).get());

    appendRows(table, "SELECT id, concat('v', id) v FROM range(3)");
    assertThat(
            TestCluster.collectSorted(
                table.load("id BIGINT, v STRING", getOptions()).where("v > 'v0'")))
        .containsExactly("1 | v1", "2 | v2");
    runInCatalog(
        session -> {
          session.sql("USE second.default");
          session.sql("INSERT INTO " + table + " VALUES (3, 'v3')");
          session.sql("DELETE FROM " + table + " WHERE id < 2");
          assertThat(TestCluster.collectSorted(session.table(table.name())))
              .containsExactly("2 | v2", "3 | v3");
          assertThatThrownBy(() -> session.table("absent"))
              .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
        });
    assertThatThrownBy(
            () -> table.createReader().options(sandbox.getClientOptions()).load().count())
        .hasMessageContaining("HMaster");
  }

  private static TestTable createOnSecondCluster(TestTable table) throws IOException {
    sandbox.runShellCommand("create '%s', 'cf'".formatted(table));
    return table;
  }

  private static String[] getOptions(String... extraOptions) {
    return Stream.of(
            sandbox.getClientOptions().entrySet().stream().map(Object::toString),
            Stream.of("rowkey=id"),
            Stream.of(extraOptions))
        .flatMap(options -> options)
        .toArray(String[]::new);
  }

  private static void appendRows(TestTable table, String query, String... extraOptions) {
    TestWriter.appendQuery(table, query, getOptions(extraOptions));
  }

  private static int countRows(TestTable table) throws Exception {
    return connection.getTable(table.tableName()).scanAll(new Scan()).get().size();
  }

  private static HBaseTableClient createTableClient(TestTable table) {
    return createTableClient(table, Map.of());
  }

  private static HBaseTableClient createTableClient(
      TestTable table, Map<String, String> extraOptions) {
    TestCluster.getSpark();
    ConnectorOptions options = ConnectorOptions.of(sandbox.getClientOptions()).with(extraOptions);
    return new HBaseTableClient(
        ConnectionSpec.of(options, SessionContext.capture()), table.tableName());
  }

  private static void runInCatalog(Consumer<SparkSession> statements) {
    Map<String, String> settings = new HashMap<>();
    settings.put("spark.sql.defaultCatalog", "second");
    settings.put("spark.sql.catalog.second", HBaseCatalog.class.getName());
    sandbox
        .getClientOptions()
        .forEach((name, value) -> settings.put("spark.sql.catalog.second." + name, value));
    TestCluster.runInSession(settings, statements);
  }

  /** Sets a quota, and waits until the region server rejects a batch that exceeds it. */
  private static void applyQuota(TestTable table, ThrottleType type, long limit, TimeUnit unit)
      throws Exception {
    waitUntil(
        "the HMaster accepts quotas",
        () ->
            admin
                .setQuota(QuotaSettingsFactory.throttleTable(table.tableName(), type, limit, unit))
                .handle((ignored, failure) -> failure == null)
                .get());
    AsyncTable<?> client = connection.getTableBuilder(table.tableName()).setMaxAttempts(1).build();
    List<Row> probes =
        IntStream.range(0, 1100)
            .mapToObj(index -> Bytes.toBytes("probe" + index))
            .<Row>map(key -> type == ThrottleType.READ_SIZE ? new Get(key) : new Delete(key))
            .toList();
    waitUntil(
        "the quota is enforced",
        () -> {
          try {
            client.batchAll(probes).get();
            return false;
          } catch (ExecutionException e) {
            assertThat(e).hasStackTraceContaining(RpcThrottlingException.class.getName());
            return true;
          }
        });
  }
}
