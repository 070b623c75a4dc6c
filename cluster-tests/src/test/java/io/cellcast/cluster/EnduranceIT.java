package io.cellcast.cluster;

import static io.cellcast.cluster.TableFixtures.buildRowsQuery;
import static io.cellcast.cluster.TableFixtures.buildViewSql;
import static io.cellcast.cluster.TableFixtures.getExpectedRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.cluster.SparkDriverMain.RequestType;
import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.sandbox.SparkRuntime;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Tests a long-running application for resource leaks, and for its errors after HBase stops. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class EnduranceIT {
  private static final int ROW_COUNT = 24_000;
  private static final int QUERY_COUNT = 1000;

  private static ForkedHBaseCluster hbase;
  private static SparkDriverClient spark;
  private static TableName table;

  @BeforeAll
  static void startHBaseAndSpark() throws Exception {
    spark = SparkDriverClient.startLocal("endurance", SparkRuntime.V3_5);
    // With a one-hour lease, a leaked scanner stays open and is detected.
    Map<String, String> longLeaseSettings =
        Map.of("hbase.client.scanner.timeout.period", "3600000");
    hbase = ForkedHBaseCluster.start(HBaseVersion.V2_5, longLeaseSettings, List.of(), List.of());
    try (TableFixtures tables = new TableFixtures(hbase.getClientOptions())) {
      table = tables.createPopulatedTable("numbers", ROW_COUNT);
    }
    Map<String, String> options = new TreeMap<>(hbase.getClientOptions());
    options.put("hbase.client.scanner.caching", "500");
    spark.runSql(buildViewSql("numbers", table, options));
  }

  @AfterAll
  static void stopHBaseAndSpark() throws IOException {
    hbase.close();
    spark.close();
  }

  @Test
  @Order(1)
  void queriesLeakNoScannersConnectionsOrThreads() throws Exception {
    // Avoids compiling a generated class for each query.
    spark.runSql("SET spark.sql.codegen.wholeStage=false");
    spark.runSql("SET spark.sql.codegen.factoryMode=NO_CODEGEN");
    for (int i = 0; i < QUERY_COUNT; i++) {
      if (i % 25 == 0) {
        TaskBarrier barrier =
            new TaskBarrier(RunDirectories.createEmptyDirectory("barriers/cancel" + i));
        String query = "SELECT * FROM numbers WHERE id < 12000 AND " + barrier.toSqlCondition(100);
        assertThat(
                spark
                    .sendRequest(RequestType.CANCEL_QUERY, barrier.directory().toString(), query)
                    .toString())
            .contains("cancelled");
      } else if (i % 25 == 1) {
        // Spark stops reading in the middle of a scan.
        assertThat(spark.runSql("SELECT id FROM numbers WHERE hash(a) % 2 = 0 LIMIT 1")).hasSize(1);
      } else if (i % 2 == 0) {
        assertThat(spark.runSql("SELECT a FROM numbers WHERE id = " + i)).containsExactly("a" + i);
      } else {
        assertThat(spark.runSql("SELECT * FROM numbers WHERE id BETWEEN 0 AND 9"))
            .isEqualTo(getExpectedRows(10));
      }
    }
    // ZooKeeper's client adds two threads to the connection's own.
    assertThat(listThreadNames("ReadOnlyZKClient")).hasSizeBetween(1, 3);
    Polling.waitUntil("every scanner is closed", () -> hbase.getOpenScannerCount() == 0);
    // Only Spark's threads and HBase's JVM-wide event loop and timers may remain.
    Polling.waitUntil(
        "no connection or unnamed pool is left",
        () -> listThreadNames("ReadOnlyZKClient|AsyncConn|hconnection|Thread-|pool-").isEmpty());
    assertThat(spark.runSql("SELECT count(*) FROM numbers")).containsExactly("" + ROW_COUNT);
  }

  private static List<String> listThreadNames(String prefixes) throws IOException {
    return spark.sendRequest(RequestType.LIST_THREADS).stream()
        .filter(name -> name.matches("(" + prefixes + ").*"))
        .toList();
  }

  @Test
  @Order(2)
  void jobsReportAddressWhenHBaseIsUnavailable() throws Exception {
    Map<String, String> fastFailOptions = new TreeMap<>(hbase.getClientOptions());
    fastFailOptions.put("hbase.client.retries.number", "2");
    fastFailOptions.put("hbase.client.operation.timeout", "40000");
    spark.runSql(buildViewSql("written", table, fastFailOptions));
    // A separate connection, so that region lookups do not queue behind those of the write batch.
    fastFailOptions.put("hbase.client.scanner.caching", "500");
    spark.runSql(buildViewSql("scanned", table, fastFailOptions));
    fastFailOptions.put("bulkLoad", "true");
    fastFailOptions.put(
        "stagingDir", RunDirectories.createEmptyDirectory("staging").toUri().toString());
    spark.runSql(buildViewSql("loaded", table, fastFailOptions));
    TaskBarrier loadBarrier =
        new TaskBarrier(RunDirectories.createEmptyDirectory("barriers/down-load"));
    TaskBarrier readBarrier =
        new TaskBarrier(RunDirectories.createEmptyDirectory("barriers/down-read"));
    TaskBarrier writeBarrier =
        new TaskBarrier(RunDirectories.createEmptyDirectory("barriers/down-write"));
    Future<List<String>> jobs =
        spark.sendRequestAsync(
            RequestType.FAILING_SQL,
            "SELECT * FROM scanned WHERE id BETWEEN 0 AND 11999 AND "
                + readBarrier.toSqlCondition(100),
            "INSERT INTO written "
                + buildRowsQuery(ROW_COUNT)
                + " WHERE "
                + writeBarrier.toSqlCondition(9000),
            "INSERT INTO loaded "
                + buildRowsQuery(ROW_COUNT)
                + " WHERE "
                + loadBarrier.toSqlCondition(9000));
    Polling.waitUntil(
        "the jobs are at their barriers",
        () ->
            jobs.isDone()
                || Stream.of(readBarrier, writeBarrier, loadBarrier)
                    .allMatch(TaskBarrier::isReached));
    hbase.close();
    readBarrier.releaseTasks();
    writeBarrier.releaseTasks();
    loadBarrier.releaseTasks();

    String address =
        " table 'numbers' at hbase.zookeeper.quorum="
            + fastFailOptions.get("hbase.zookeeper.quorum");
    assertThat(jobs.get().toString())
        .contains(
            "Cannot read" + address,
            "Cannot write to" + address,
            "HBase did not load all the files into numbers");
    assertThatThrownBy(() -> spark.runSql("SELECT * FROM numbers"))
        .hasMessageContaining(fastFailOptions.get("hbase.zookeeper.quorum"));
  }
}
