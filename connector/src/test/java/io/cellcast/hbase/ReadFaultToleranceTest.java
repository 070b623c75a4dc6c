package io.cellcast.hbase;

import static io.cellcast.hbase.FaultInjectingFilter.SCANNER_LEASE;
import static io.cellcast.testing.TestTable.parseBytes;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.sandbox.ChildJvm;
import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.sandbox.LatencyProxy;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellScanner;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.ipc.HBaseRpcController;
import org.apache.hadoop.hbase.ipc.HBaseRpcControllerImpl;
import org.apache.hadoop.hbase.ipc.RpcControllerFactory;
import org.apache.hadoop.hbase.quotas.QuotaSettingsFactory;
import org.apache.hadoop.hbase.quotas.ThrottleType;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads from an HBase that has a latency proxy, a short scanner lease and quotas. */
@Timeout(60)
class ReadFaultToleranceTest {
  private static final int MAX_RESPONSE_BYTES = 4 << 20;

  private static LatencyProxy proxy;
  private static ForkedHBaseCluster sandbox;
  private static AsyncConnection connection;

  private final TableName tableName = TestTable.ofMissingTable().tableName();
  @TempDir private Path directory;

  @BeforeAll
  static void startSandbox() throws IOException {
    proxy = new LatencyProxy(Duration.ZERO);
    Map<String, String> settings = new HashMap<>(proxy.open());
    settings.put("hbase.client.scanner.timeout.period", "" + SCANNER_LEASE.toMillis());
    settings.put("hbase.server.scanner.max.result.size", "" + MAX_RESPONSE_BYTES);
    settings.put("hbase.quota.enabled", "true");
    settings.put("hbase.quota.refresh.period", "500");
    List<Path> serverJars = List.of(ChildJvm.getCodeLocation(FaultInjectingFilter.class));
    sandbox = ForkedHBaseCluster.start(HBaseVersion.V2_5, settings, List.of(), serverJars);
    Configuration conf = HBaseConfiguration.create();
    sandbox.getClientOptions().forEach(conf::set);
    connection = ConnectionFactory.createAsyncConnection(conf).join();
  }

  @AfterAll
  static void stopSandbox() throws IOException {
    connection.close();
    sandbox.close();
    proxy.close();
  }

  /** A scan that stays suspended would renew its lease indefinitely. */
  @AfterEach
  @Timeout(30)
  void checkScannersAreClosed() throws Exception {
    proxy.setRoundTripTime(Duration.ZERO);
    waitUntil(() -> sandbox.getOpenScannerCount() == 0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void resumingDuringLeaseRenewalLosesNoRow(boolean nextCallFails) throws Exception {
    createTable("a");
    List<String> keys = putRows(60, 1);
    if (nextCallFails) {
      putCells(keys.get(35) + "/a:fail");
    }
    HBaseTableClient table = createTableClient();
    // Caches the region's location and opens the socket.
    assertThat(readRows(new ResumingScanIterator(table, new Scan().setLimit(1)))).hasSize(1);
    Duration roundTripTime = Duration.ofMillis(600);
    proxy.setRoundTripTime(roundTripTime);

    List<String> actual = new ArrayList<>();
    try (RowIterator rows = new ResumingScanIterator(table, createScan().setCaching(10))) {
      actual.add(formatRow(rows.next()));
      // Two responses fill the queue. The renewal starts half a lease later, for one round trip.
      Thread.sleep(roundTripTime.toMillis() * 5 / 2 + SCANNER_LEASE.toMillis() / 2);
      proxy.setRoundTripTime(Duration.ZERO);
      actual.addAll(readRows(rows));
    }

    assertThat(actual).isEqualTo(formatKeys(keys));
  }

  @Test
  void slowConsumerReadsReversedScanUpToItsLimit() throws Exception {
    createTable("a");
    List<String> keys = new ArrayList<>(putRows(80, 1));
    Collections.reverse(keys);
    proxy.setRoundTripTime(Duration.ofMillis(100));
    Scan scan = new Scan().addFamily(parseBytes("a")).setReversed(true).setCaching(10).setLimit(65);

    List<String> actual = new ArrayList<>();
    try (RowIterator rows = new ResumingScanIterator(createTableClient(), scan)) {
      for (Cell[] row; (row = rows.next()) != null; ) {
        actual.add(formatRow(row));
        Thread.sleep(actual.size() % 40 == 1 ? 1300 : 0);
      }
    }

    assertThat(actual).isEqualTo(formatKeys(keys.subList(0, 65)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void cellScanResumesInsideARow(int versions) throws Exception {
    TableDescriptorBuilder descriptor = TableDescriptorBuilder.newBuilder(tableName);
    List<Put> puts = List.of(new Put(parseBytes("r1")), new Put(parseBytes("r2")));
    for (String family : List.of("a", "b")) {
      descriptor.setColumnFamily(
          ColumnFamilyDescriptorBuilder.newBuilder(parseBytes(family)).setMaxVersions(3).build());
      for (int i = 0; i < 600; i++) {
        puts.get(i % 2).addColumn(parseBytes(family), parseBytes("q" + i / 6), i, new byte[100]);
      }
    }
    connection.getAdmin().createTable(descriptor.build()).join();
    connection.getTable(tableName).putAll(puts).join();
    List<String> expected =
        connection.getTable(tableName).scanAll(new Scan().readVersions(versions)).join().stream()
            .flatMap(row -> row.listCells().stream())
            .map(cell -> CellUtil.toString(cell, true))
            .toList();
    int maxResponseBytes = 2000;
    Scan scan = new Scan().readVersions(versions).setMaxResultSize(maxResponseBytes);
    List<String> actual = new ArrayList<>();
    try (RowIterator parts = new CellScanIterator(createTableClient(), List.of(scan), null)) {
      int partCount = 0;
      for (Cell[] part; (part = parts.next()) != null; ) {
        assertThat(part.length).isLessThanOrEqualTo(maxResponseBytes / 100);
        Stream.of(part).map(cell -> CellUtil.toString(cell, true)).forEach(actual::add);
        // A lease renewal interrupts the scan, and then the scan that resumes it.
        partCount++;
        Thread.sleep(partCount == 1 || partCount == 5 ? SCANNER_LEASE.toMillis() * 2 / 3 : 0);
      }
    }
    assertThat(actual).isEqualTo(expected);
  }

  @Test
  void cellScanCopiesATableToAnotherCluster() {
    TestTable source =
        TestTable.create("a", "b").putAt(1, "r", "a:q=old", "b:=").putAt(2, "r", "a:q=new");
    Map<String, String> target = createOptions("layout=cells", "versions=all");
    source
        .createReader("layout=cells", "versions=all", "maxBytesPerSecond=1m")
        .load()
        .write()
        .format("hbase")
        .options(target)
        .save();
    assertThat(
            TestCluster.collectInOrder(
                TestCluster.getSpark().read().format("hbase").options(target).load()))
        .containsExactly("r | a | q | 2 | new", "r | a | q | 1 | old", "r | b |  | 1 | ");
    assertThat(connection.getAdmin().tableExists(tableName).join()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void flushDuringCellScanLosesNoCell(int resultsPerResponse) throws Exception {
    createTable("a", "b");
    putCells("r1/a:v", "r1/b:v", "r2/a:v", "r2/b:v");
    Scan scan = createScan().setCaching(resultsPerResponse);
    assertThat(
            readDuringFlush(() -> new CellScanIterator(createTableClient(), List.of(scan), null)))
        .containsExactly("r1/a:v r1/b:v", "r2/a:v r2/b:v");
  }

  @Test
  void closingSuspendedScanClosesItsScanner() throws Exception {
    createTable("a");
    putRows(100, 1);
    try (RowIterator rows =
        new ResumingScanIterator(createTableClient(), new Scan().setCaching(2))) {
      assertThat(rows.next()).isNotNull();
      waitUntil(() -> rows.getRpcCount() >= 3);
      assertThat(sandbox.getOpenScannerCount()).isPositive();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "r1/a:v r1/b:v r2/a:v, r1/a:v r1/b:v | r2/a:v",
    "r1/a:v r2/a:v r2/b:v, r1/a:v | r2/a:v r2/b:v",
    "r0/c:v r1/a:v r1/b:v, r0/c:v | r1/a:v r1/b:v"
  })
  void flushDuringScanMixesNoRows(String cells, String expected) throws Exception {
    createTable("a", "b", "c");
    putCells(cells.split(" "));
    assertThat(readDuringFlush(() -> new ResumingScanIterator(createTableClient(), createScan())))
        .containsExactly(expected.split(" \\| "));
  }

  @Test
  void flushDuringScanTruncatesNoRowAtItsLimit() throws Exception {
    createTable("a", "b");
    putCells("r1/a:v", "r1/b:v", "r2/a:v");
    assertThat(
            readDuringFlush(
                () -> new ResumingScanIterator(createTableClient(), createScan().setLimit(1))))
        .containsExactly("r1/a:v r1/b:v");
  }

  @Test
  void flushDuringScanReturnsNoRowPastItsStopRow() throws Exception {
    createTable("b");
    putCells("r1/b:v");
    Scan scan = createScan().addFamily(parseBytes("b")).withStopRow(parseBytes("r1"));
    assertThat(readDuringFlush(() -> new ResumingScanIterator(createTableClient(), scan)))
        .isEmpty();
  }

  @Test
  void onlySingleFamilyScansUseValueFiltersOnAffectedServers() {
    createTable("a", "b");
    putCells("r1/a:v", "r1/b:w");
    Dataset<Row> rows =
        TestCluster.getSpark()
            .read()
            .format("hbase")
            .options(
                createOptions(
                    "family=a",
                    "rowkey=k",
                    "column.w=b:w",
                    "sparkField=k STRING, v STRING, w STRING"))
            .load()
            .where("v = '1'");

    assertThat(rows.queryExecution().executedPlan().toString()).contains("ServerFilter: none");
    assertThat(TestCluster.collectSorted(rows)).containsExactly("r1 | 1 | 1");
    assertThat(rows.select("k").queryExecution().executedPlan().toString())
        .contains("ServerFilter: (a:v");
    assertThat(new HBaseAdminClient(createTableClient().connectionSpec()).fetchVersion())
        .startsWith("2.5.11");
  }

  @ParameterizedTest
  @CsvSource({
    "2.4.18, true",
    "2.5.11-hadoop3, true",
    "2.5.12, false",
    "2.6.2, true",
    "2.6.3-hadoop3, false",
    "2.7.0, false",
    "3.0.0-beta-1, true",
    "3.0.0, false",
    "Unknown, true"
  })
  void versionDeterminesWhetherFlushCanSplitRows(String version, boolean expected) {
    assertThat(ServerVersions.canSplitRowsOnFlush(version)).isEqualTo(expected);
  }

  @Test
  void getResultWithAnotherRowIsRejected() throws IOException {
    Cell first = new KeyValue(parseBytes("r0"), parseBytes("a"), parseBytes("v"), parseBytes("1"));
    Cell second = new KeyValue(parseBytes("r1"), parseBytes("b"), parseBytes("v"), parseBytes("1"));
    ResponseValidator.checkGetResult(new Cell[] {first}, parseBytes("r0"));
    for (Cell[] cells : new Cell[][] {{second}, {first, second}}) {
      assertThatThrownBy(() -> ResponseValidator.checkGetResult(cells, parseBytes("r0")))
          .isInstanceOf(UnreliableResponseException.class)
          .hasMessageContaining("'r1'");
    }
  }

  /** Flushes just before the scanner of family b seeks past a cell that the flush drops. */
  private List<String> readDuringFlush(Callable<RowIterator> reader) throws Exception {
    putCells("r0/b:block", "r0/b:deleted");
    Delete delete = new Delete(parseBytes("r0")).addColumns(parseBytes("b"), parseBytes("deleted"));
    connection.getTable(tableName).delete(delete).join();
    Future<List<String>> rows = startReading(reader);
    waitUntil(() -> Files.exists(directory.resolve(FaultInjectingFilter.BLOCKED_FILE)));
    connection.getAdmin().flush(tableName).join();
    Files.createFile(directory.resolve(FaultInjectingFilter.RELEASED_FILE));
    return rows.get();
  }

  @Test
  void scanResumesAtCursorWithoutConsumingRetries() throws Exception {
    createTable("a");
    putCells("r0/a:delay", "r1/a:fail", "r2/a:delay", "r3/a:fail", "r3/a:v");
    HBaseTableClient table = createTableClient("hbase.client.retries.number=0");

    assertThat(readRows(new ResumingScanIterator(table, createScan().addFamily(parseBytes("a")))))
        .containsExactly("r3/a:v");
    assertThat(readDelayLog()).containsExactly("r0", "r2");
  }

  @Test
  void operationTimeoutOfZeroDoesNotDisableRetries() throws Exception {
    createTable("a");
    putCells("r0/a:fail", "r0/a:v");
    HBaseTableClient table = createTableClient("hbase.client.operation.timeout=0");
    assertThat(readRows(new ResumingScanIterator(table, createScan()))).containsExactly("r0/a:v");
  }

  @Test
  void cursorOfSparseFamilySkipsNoRowOfAnother() throws Exception {
    createTable("a", "b");
    putCells("r0/a:delay", "r1/b:fail", "r2/b:v", "r3/a:v");
    assertThat(readRows(new ResumingScanIterator(createTableClient(), createScan())))
        .containsExactly("r2/b:v", "r3/a:v");
  }

  @Test
  void throttledSelectiveScansDoNotRestart() throws Exception {
    createTable("a", "b");
    putCells("r0/a:delay", "r1/b:delay", "r2/a:v");
    setQuota(ThrottleType.REQUEST_NUMBER, 2, List.of("r0", "r1", "r2"));

    List<Future<List<String>>> scans =
        Stream.generate(
                () ->
                    startReading(() -> new ResumingScanIterator(createTableClient(), createScan())))
            .limit(4)
            .toList();

    for (Future<List<String>> scan : scans) {
      assertThat(scan.get()).containsExactly("r2/a:v");
    }
    assertThat(readDelayLog()).hasSize(2 * scans.size());
  }

  @ParameterizedTest
  @CsvSource({"REQUEST_NUMBER, 200", "READ_SIZE, 300000"})
  void queriesCompleteUnderQuota(ThrottleType type, long limitPerSecond) throws Exception {
    createTable("a");
    List<String> keys = putRows(400, 1000);
    setQuota(type, limitPerSecond, keys);
    Dataset<Row> dataFrame =
        TestCluster.getSpark()
            .read()
            .format("hbase")
            .options(
                createOptions(
                    "family=a", "rowkey=k", "sparkField=k STRING, v BINARY", "lookupJoin=always"))
            .load();
    List<String> expected = keys.stream().map(key -> key + " | 1000").toList();

    assertThat(TestCluster.collectSorted(dataFrame.selectExpr("k", "length(v)")))
        .isEqualTo(expected);
    Dataset<Row> lookup = dataFrame.where(col("k").isin(keys.toArray()));
    assertThat(TestCluster.collectSorted(lookup.selectExpr("k", "length(v)"))).isEqualTo(expected);
    Dataset<Row> join =
        TestCluster.getSpark()
            .createDataset(keys, Encoders.STRING())
            .toDF("k")
            .join(dataFrame, "k");
    assertThat(TestCluster.collectSorted(join.selectExpr("k", "length(v)"))).isEqualTo(expected);
  }

  @Test
  void getsReadAheadBoundedBytesAfterSmallRows() throws Exception {
    createTable("a");
    List<String> keys = putRows(300, 1);
    int largeRowBytes = 1 << 20;
    List<String> largeKeys = keys.subList(8, 40);
    for (String key : largeKeys) {
      connection.getTable(tableName).put(createPut(key, largeRowBytes)).join();
    }
    List<String> actual = new ArrayList<>();
    try (RowIterator rows =
        new MultiGetRowIterator(createTableClient(), toImmutableBytes(keys), new Scan())) {
      while (actual.size() <= 8) {
        actual.add(formatRow(rows.next()));
      }
      // A row that was not read ahead shows its new cell.
      int index = 8 + MAX_RESPONSE_BYTES / largeRowBytes + 1;
      putCells(keys.get(index) + "/a:w");
      actual.addAll(readRows(rows));

      List<String> expected = new ArrayList<>(formatKeys(keys));
      expected.set(index, "%1$s/a:v %1$s/a:w".formatted(keys.get(index)));
      assertThat(actual).isEqualTo(expected);
    }
  }

  @Test
  void getsOfThousandSmallRowsTakeFiveRoundTrips() throws Exception {
    createTable("a");
    List<String> keys = putRows(1000, 100);
    RowIterator rows =
        new MultiGetRowIterator(createTableClient(), toImmutableBytes(keys), new Scan());
    assertThat(readRows(rows)).isEqualTo(formatKeys(keys));
    assertThat(rows.getRpcCount()).isEqualTo(5);
  }

  /** Throws an Error on the RPC thread, once, when a response's cells are decoded. */
  public static final class FailingControllerFactory extends RpcControllerFactory {
    static final AtomicBoolean FAIL_NEXT = new AtomicBoolean();

    public FailingControllerFactory(Configuration conf) {
      super(conf);
    }

    @Override
    public HBaseRpcController newController() {
      return new HBaseRpcControllerImpl() {
        @Override
        public CellScanner cellScanner() {
          CellScanner cells = super.cellScanner();
          if (cells != null && FAIL_NEXT.getAndSet(false)) {
            throw new OutOfMemoryError("injected");
          }
          return cells;
        }
      };
    }
  }

  @Test
  void errorOnRpcThreadDoesNotHangReader() throws Exception {
    createTable("a");
    List<String> keys = putRows(3, 1);
    HBaseTableClient table =
        createTableClient(
            "hbase.rpc.controllerfactory.class=" + FailingControllerFactory.class.getName(),
            "hbase.client.scanner.timeout.period=1000");
    assertThat(readRows(new ResumingScanIterator(table, new Scan()))).isEqualTo(formatKeys(keys));

    FailingControllerFactory.FAIL_NEXT.set(true);
    assertThatThrownBy(
            () -> readRows(new MultiGetRowIterator(table, toImmutableBytes(keys), new Scan())))
        .hasMessageContaining("spark.executor.memory")
        .hasRootCauseInstanceOf(OutOfMemoryError.class);

    // HBase only logs an Error from a scan's first response, so the scan times out and restarts.
    FailingControllerFactory.FAIL_NEXT.set(true);
    assertThat(readRows(new ResumingScanIterator(table, new Scan()))).isEqualTo(formatKeys(keys));
    assertThat(FailingControllerFactory.FAIL_NEXT).isFalse();
  }

  private void createTable(String... families) {
    TableDescriptorBuilder descriptor = TableDescriptorBuilder.newBuilder(tableName);
    Stream.of(families).map(ColumnFamilyDescriptorBuilder::of).forEach(descriptor::setColumnFamily);
    connection.getAdmin().createTable(descriptor.build()).join();
  }

  /** Stores rows with the cell {@code a:v}, and returns their keys in order. */
  private List<String> putRows(int rowCount, int valueBytes) {
    List<String> keys = IntStream.range(0, rowCount).mapToObj("r%04d"::formatted).toList();
    connection
        .getTable(tableName)
        .putAll(keys.stream().map(key -> createPut(key, valueBytes)).toList())
        .join();
    return keys;
  }

  private static Put createPut(String key, int valueBytes) {
    return new Put(parseBytes(key))
        .addColumn(parseBytes("a"), parseBytes("v"), new byte[valueBytes]);
  }

  /** Stores cells written as {@code row/family:qualifier}. */
  private void putCells(String... cells) {
    for (String cell : cells) {
      String[] parts = cell.split("[/:]", 3);
      Put put =
          new Put(parseBytes(parts[0]))
              .addColumn(parseBytes(parts[1]), parseBytes(parts[2]), parseBytes("1"));
      connection.getTable(tableName).put(put).join();
    }
  }

  /** Sets a quota that one batch of gets of {@code keys} exceeds, and waits until it applies. */
  private void setQuota(ThrottleType type, long limitPerSecond, List<String> keys)
      throws Exception {
    connection
        .getAdmin()
        .setQuota(QuotaSettingsFactory.throttleTable(tableName, type, limitPerSecond, SECONDS))
        .join();
    var client = connection.getTableBuilder(tableName).setMaxAttempts(1).build();
    List<Get> gets = keys.stream().map(key -> new Get(parseBytes(key))).toList();
    waitUntil(() -> client.getAll(gets).handle((rows, failure) -> failure != null).join());
  }

  private Map<String, String> createOptions(String... extraOptions) {
    Map<String, String> options =
        new TestTable(tableName.getNameAsString()).buildOptions(extraOptions);
    options.putAll(sandbox.getClientOptions());
    return options;
  }

  private HBaseTableClient createTableClient(String... extraOptions) {
    ConnectorOptions options = ConnectorOptions.of(createOptions(extraOptions));
    return new HBaseTableClient(
        ConnectionSpec.of(new Configuration(false), options, SessionContext.capture()), tableName);
  }

  private Scan createScan() {
    return new Scan().setFilter(new FaultInjectingFilter(directory));
  }

  private List<String> readDelayLog() throws IOException {
    return Files.readAllLines(directory.resolve(FaultInjectingFilter.DELAY_LOG));
  }

  private static Future<List<String>> startReading(Callable<RowIterator> reader) {
    FutureTask<List<String>> task = new FutureTask<>(() -> readRows(reader.call()));
    new Thread(task).start();
    return task;
  }

  private static List<String> readRows(RowIterator rows) throws IOException {
    try (rows) {
      List<String> formatted = new ArrayList<>();
      for (Cell[] row; (row = rows.next()) != null; ) {
        formatted.add(formatRow(row));
      }
      return formatted;
    }
  }

  private static String formatRow(Cell[] row) {
    return Stream.of(row)
        .map(
            cell ->
                "%s/%s:%s"
                    .formatted(
                        Bytes.toString(CellUtil.cloneRow(cell)),
                        Bytes.toString(CellUtil.cloneFamily(cell)),
                        Bytes.toString(CellUtil.cloneQualifier(cell))))
        .collect(joining(" "));
  }

  private static List<String> formatKeys(List<String> keys) {
    return keys.stream().map(key -> key + "/a:v").toList();
  }

  private static List<ImmutableBytes> toImmutableBytes(List<String> keys) {
    return keys.stream().map(key -> ImmutableBytes.of(parseBytes(key))).toList();
  }

  /** The caller's {@link Timeout} interrupts the wait. */
  private static void waitUntil(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(50);
    }
  }
}
