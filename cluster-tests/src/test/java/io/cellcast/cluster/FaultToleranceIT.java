package io.cellcast.cluster;

import static io.cellcast.cluster.TableFixtures.buildRowsQuery;
import static io.cellcast.cluster.TableFixtures.buildViewSql;
import static io.cellcast.cluster.TableFixtures.getExpectedRows;
import static org.apache.hadoop.hbase.HConstants.CATALOG_FAMILY;
import static org.apache.hadoop.hbase.HConstants.SERVER_QUALIFIER;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.cluster.SparkDriverMain.RequestType;
import io.cellcast.sandbox.SparkRuntime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/**
 * Injects each fault while four jobs wait at a {@link TaskBarrier}: a scan in the middle of a
 * region, a write after its first batch, and a bulk load and a throttled copy by lookup join after
 * listing the regions.
 */
class FaultToleranceIT {
  private static final int ROW_COUNT = 24_000;
  private static final int SCAN_BARRIER_ROW_ID = 100;
  private static final int WRITE_BARRIER_ROW_ID = 9000;

  private static SecureCluster cluster;
  private static TableFixtures tables;
  private static AsyncAdmin admin;
  private static SparkDriverClient spark;
  private static ServerName firstServer;
  private static Process secondServerProcess;

  private final List<TableName> affectedTables = new ArrayList<>();
  private final List<TaskBarrier> barriers = new ArrayList<>();

  @BeforeAll
  static void startClusterAndSpark() throws Exception {
    cluster = SecureCluster.getShared();
    tables = cluster.tables;
    admin = tables.admin;
    firstServer = Iterables.getOnlyElement(admin.getRegionServers().get());
    secondServerProcess = cluster.sandbox.addRegionServer();
    Map<String, String> settings =
        new TreeMap<>(SparkDriverClient.prefixKeys("spark.hadoop.", cluster.clientOptions));
    // Small responses, so that most of a region is unread when the fault is injected.
    settings.put("spark.hadoop.hbase.client.scanner.caching", "500");
    spark = SparkDriverClient.startOnCluster(cluster, "faults", SparkRuntime.V3_5, settings);
  }

  @AfterAll
  static void stopSparkAndSecondServer() throws Exception {
    spark.close();
    killSecondServer(awaitSecondServer());
  }

  @Test
  void toleratesRegionSplit() throws Throwable {
    runJobsWithFault(
        "split",
        firstServer,
        () -> {
          for (TableName table : affectedTables) {
            admin
                .splitRegion(
                    tables.listRegions(table).get(0).getRegionName(), Bytes.toBytes(10_000))
                .get();
            Polling.waitUntil(table + " has split", () -> tables.listRegions(table).size() == 3);
          }
        });
  }

  @Test
  void toleratesRegionMerge() throws Throwable {
    runJobsWithFault(
        "merge",
        firstServer,
        () -> {
          for (TableName table : affectedTables) {
            admin
                .mergeRegions(
                    tables.listRegions(table).stream().map(RegionInfo::getRegionName).toList(),
                    false)
                .get();
            Polling.waitUntil(table + " has merged", () -> tables.listRegions(table).size() == 1);
          }
        });
  }

  @Test
  void toleratesRegionMove() throws Throwable {
    ServerName target = awaitSecondServer();
    runJobsWithFault(
        "move",
        firstServer,
        () -> {
          for (TableName table : affectedTables) {
            tables.moveRegions(table, target);
          }
        });
  }

  @Test
  void toleratesFlush() throws Throwable {
    runJobsWithFault(
        "flush",
        firstServer,
        () -> {
          for (TableName table : affectedTables) {
            admin.flush(table).get();
          }
        });
  }

  /** The jobs resume immediately, while HBase is still recovering. */
  @Test
  void toleratesRegionServerCrash() throws Throwable {
    ServerName server = awaitSecondServer();
    runJobsWithFault("server", server, () -> killSecondServer(server));
    secondServerProcess = cluster.sandbox.addRegionServer();
  }

  /** A suspended scan renews its lease, so the lease expires only if the whole JVM is paused. */
  @Test
  void toleratesScannerLeaseExpiry() throws Throwable {
    runJobsWithFault(
        "lease",
        firstServer,
        () -> {
          signalExecutor("STOP");
          try {
            Polling.waitUntil(
                "the lease has expired", () -> cluster.sandbox.getOpenScannerCount() == 0);
          } finally {
            signalExecutor("CONT");
          }
        });
  }

  @Test
  void toleratesExecutorCrash() throws Throwable {
    runJobsWithFault(
        "executor",
        firstServer,
        () -> {
          ProcessHandle executor = ProcessHandle.of(getExecutorPid()).orElseThrow();
          executor.destroyForcibly();
          executor.onExit().get();
        });
  }

  /** Simulates the interval after a split in which hbase:meta lists a region with no server. */
  @Test
  void bulkLoadWaitsForRegionsToOpen() throws Exception {
    TableName table = tables.createTable("opening", 5);
    spark.runSql(buildViewSql("opening", table, Map.of("bulkLoad", "true")));
    RegionInfo region = tables.listRegions(table).get(0);
    var meta = tables.connection.getTable(TableName.META_TABLE_NAME);
    Result location = meta.get(new Get(region.getRegionName())).get();
    Function<byte[], Put> createLocationPut =
        server -> new Put(location.getRow()).addColumn(CATALOG_FAMILY, SERVER_QUALIFIER, server);

    TaskBarrier barrier = new TaskBarrier(RunDirectories.createEmptyDirectory("barriers/opening"));
    Future<List<String>> load =
        spark.sendRequestAsync(
            RequestType.SQL,
            "INSERT INTO opening " + buildRowsQuery(10) + " WHERE " + barrier.toSqlCondition(0));
    Polling.waitUntil("the load is at its barrier", () -> load.isDone() || barrier.isReached());
    meta.put(createLocationPut.apply(new byte[0])).get();
    barrier.releaseTasks();
    Polling.waitUntil(
        "the load has been rejected",
        () -> load.isDone() || spark.readLog().contains("Waiting for the regions of opening"));
    meta.put(createLocationPut.apply(location.getValue(CATALOG_FAMILY, SERVER_QUALIFIER))).get();
    load.get();
    assertThat(spark.readLog().contains("Waiting for the regions of opening")).isTrue();
    assertThat(tables.scanRows(table)).isEqualTo(getExpectedRows(10));
  }

  private void runJobsWithFault(String name, ServerName host, Executable fault) throws Throwable {
    TableName scanned = tables.createPopulatedTable(name + "_scanned", ROW_COUNT);
    TableName written = tables.createTable(name + "_written", ROW_COUNT / 2);
    TableName loaded = tables.createTable(name + "_loaded", ROW_COUNT / 2);
    TableName joined = tables.createTable(name + "_joined", ROW_COUNT / 2);
    affectedTables.addAll(List.of(scanned, written, loaded, joined));
    for (TableName table : affectedTables) {
      tables.moveRegions(table, host);
      barriers.add(new TaskBarrier(RunDirectories.createEmptyDirectory("barriers/" + table)));
    }
    spark.runSql(buildViewSql("scanned", scanned, Map.of("numPartitions", "2")));
    spark.runSql(buildViewSql("written", written, Map.of()));
    spark.runSql(buildViewSql("loaded", loaded, Map.of("bulkLoad", "true")));
    spark.runSql(buildViewSql("probed", scanned, Map.of("lookupJoin", "always")));
    spark.runSql(buildViewSql("joined", joined, Map.of("maxRowsPerSecond", "50000")));
    String rows = buildRowsQuery(ROW_COUNT) + " WHERE ";
    Future<List<String>> jobs =
        spark.sendRequestAsync(
            RequestType.CONCURRENT_SQL,
            "SELECT * FROM scanned WHERE " + barriers.get(0).toSqlCondition(SCAN_BARRIER_ROW_ID),
            "INSERT INTO written " + rows + barriers.get(1).toSqlCondition(WRITE_BARRIER_ROW_ID),
            "INSERT INTO loaded " + rows + barriers.get(2).toSqlCondition(WRITE_BARRIER_ROW_ID),
            "INSERT INTO joined SELECT probed.* FROM (SELECT int(id) id FROM range(0, %d, 1, 2) WHERE %s) JOIN probed USING (id)"
                .formatted(ROW_COUNT, barriers.get(3).toSqlCondition(WRITE_BARRIER_ROW_ID)));
    try {
      Polling.waitUntil(
          "the jobs are at their barriers",
          () -> jobs.isDone() || barriers.stream().allMatch(TaskBarrier::isReached));
      if (!jobs.isDone()) {
        fault.execute();
      }
    } finally {
      for (TaskBarrier barrier : barriers) {
        barrier.releaseTasks();
      }
    }
    assertThat(jobs.get()).isEqualTo(getExpectedRows(ROW_COUNT));
    assertThat(tables.scanRows(written)).isEqualTo(getExpectedRows(ROW_COUNT));
    assertThat(tables.scanRows(loaded)).isEqualTo(getExpectedRows(ROW_COUNT));
    assertThat(tables.scanRows(joined)).isEqualTo(getExpectedRows(ROW_COUNT));
  }

  private long getExecutorPid() {
    return barriers.get(0).listWaitingPids().get(0);
  }

  private void signalExecutor(String name) throws Exception {
    // Uses the shell builtin, since a minimal system may have no kill executable.
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + getExecutorPid()).start();
    assertThat(kill.waitFor()).isZero();
  }

  private static ServerName awaitSecondServer() throws Exception {
    Polling.waitUntil("two servers are up", () -> admin.getRegionServers().get().size() == 2);
    ServerName server =
        admin.getRegionServers().get().stream()
            .filter(name -> !name.equals(firstServer))
            .findFirst()
            .orElseThrow();
    // A region server registers with the master before it accepts requests.
    Polling.waitUntil(server + " accepts requests", () -> admin.getRegions(server).get() != null);
    return server;
  }

  /** Also deletes the server's znode, as HBase's scripts do, to avoid the session timeout. */
  private static void killSecondServer(ServerName server) throws Exception {
    secondServerProcess.destroyForcibly().waitFor();
    Map<String, String> address = cluster.sandbox.getClientOptions();
    ZooKeeper zooKeeper = new ZooKeeper(address.get("hbase.zookeeper.quorum"), 60_000, event -> {});
    try {
      zooKeeper.delete(address.get("zookeeper.znode.parent") + "/rs/" + server, -1);
    } catch (KeeperException.NoNodeException expected) {
      // On a slow machine, the ZooKeeper session has already expired.
    } finally {
      zooKeeper.close();
    }
    Polling.waitUntil(
        server + " is deregistered", () -> !admin.getRegionServers().get().contains(server));
  }
}
