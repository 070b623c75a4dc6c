package io.cellcast.benchmarks.queries;

import static io.cellcast.benchmarks.baseline.BaselineSerde.FAMILY;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.sandbox.ChildJvmClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AdvancedScanResultConsumer;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** Performs a query's I/O on the raw HBase client, counts the rows and discards the cells. */
public final class RawClientRunner {
  private static final Set<BenchmarkQuery> SELECTIVE_QUERIES =
      EnumSet.of(
          BenchmarkQuery.SCAN_2_NOT_NULL,
          BenchmarkQuery.COUNT,
          BenchmarkQuery.FILTER,
          BenchmarkQuery.JOIN_1K);

  private final BenchmarkArguments arguments;
  private final AsyncConnection connection;

  private RawClientRunner(BenchmarkArguments arguments, AsyncConnection connection) {
    this.arguments = arguments;
    this.connection = connection;
  }

  public static void main(String[] args) throws IOException {
    BenchmarkArguments arguments = new BenchmarkArguments(args);
    try (var hbase =
        ConnectionFactory.createAsyncConnection(
                BaselineClientConfig.createConfiguration(arguments.hbaseOptions))
            .join()) {
      RawClientRunner runner = new RawClientRunner(arguments, hbase);
      ChildJvmClient.serveRequests(
          request ->
              RunResult.measureQuery(() -> runner.runQuery(RunRequest.parse(request).query()))
                  .format());
    }
  }

  static boolean supportsQuery(BenchmarkQuery query) {
    return SELECTIVE_QUERIES.contains(query) || (query.isFullScan() && !query.table.isSnapshot());
  }

  private String runQuery(BenchmarkQuery query) throws IOException {
    TableName table = TableName.valueOf(query.table.tableName);
    long rowCount =
        query == BenchmarkQuery.JOIN_1K
            ? getJoinedKeys(table)
            : scanAllRegions(table, createScan(query));
    long expectedRowCount =
        switch (query) {
          case JOIN_1K -> BenchmarkQuery.JOIN_1K.joinKeyCount;
          case FILTER -> arguments.rowCount / BenchmarkDataset.I1_PERIOD;
          default -> query.table.getRowCount(arguments);
        };
    if (rowCount != expectedRowCount) {
      throw new IllegalStateException(
          "Expected " + expectedRowCount + " rows, but read " + rowCount);
    }
    return "";
  }

  private static Scan createScan(BenchmarkQuery query) {
    Scan scan = new Scan();
    switch (query) {
      case SCAN_2, SCAN_2_NOT_NULL ->
          BenchmarkDataset.TWO_FIELDS.forEach(
              field -> scan.addColumn(FAMILY, Bytes.toBytes(field.name())));
      case COUNT -> scan.setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter()));
      case FILTER ->
          scan.setFilter(
              new SingleColumnValueFilter(
                  FAMILY,
                  Bytes.toBytes("i1"),
                  CompareOperator.EQUAL,
                  Bytes.toBytes(BenchmarkQuery.FILTER_VALUE)));
      default -> scan.addFamily(FAMILY);
    }
    return scan;
  }

  private long getJoinedKeys(TableName table) {
    List<Get> gets =
        IntStream.range(0, BenchmarkQuery.JOIN_1K.joinKeyCount)
            .mapToObj(
                i ->
                    new Get(
                        Bytes.toBytes(
                            BenchmarkDataset.createKey(
                                BenchmarkQuery.getJoinedRow(i, arguments.rowCount)))))
            .toList();
    return connection.getTable(table).getAll(gets).join().stream()
        .filter(r -> !r.isEmpty())
        .count();
  }

  private long scanAllRegions(TableName table, Scan scan) throws IOException {
    List<RowCounter> counters = new ArrayList<>();
    for (HRegionLocation location :
        connection.getRegionLocator(table).getAllRegionLocations().join()) {
      Scan regionScan =
          new Scan(scan)
              .withStartRow(location.getRegion().getStartKey())
              .withStopRow(location.getRegion().getEndKey());
      RowCounter counter = new RowCounter();
      connection.getTable(table).scan(regionScan, counter);
      counters.add(counter);
    }
    return counters.stream().mapToLong(counter -> counter.total.join()).sum();
  }

  private static final class RowCounter implements AdvancedScanResultConsumer {
    final CompletableFuture<Long> total = new CompletableFuture<>();
    private long rowCount;

    @Override
    public void onNext(Result[] results, ScanController controller) {
      rowCount += results.length;
    }

    @Override
    public void onError(Throwable error) {
      total.completeExceptionally(error);
    }

    @Override
    public void onComplete() {
      total.complete(rowCount);
    }
  }
}
