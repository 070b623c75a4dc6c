package io.cellcast.benchmarks.queries;

import static io.cellcast.benchmarks.baseline.BaselineSerde.FAMILY;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.baseline.BaselineSerde;
import io.cellcast.sandbox.ChildJvmClient;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Creates and loads the benchmark tables, and verifies the modified ones. None of this is timed.
 */
public final class BenchmarkTableLoader {
  /** Request prefix, followed by a {@link BenchmarkTable} name. Prepares that table for a run. */
  static final String PREPARE_COMMAND = "prepare ";

  /**
   * Request prefix, followed by a {@link BenchmarkTable} name. Fails unless that table contains
   * exactly the expected rows.
   */
  static final String VERIFY_COMMAND = "check ";

  private static final long TIMESTAMP = 1_700_000_000_000L;

  private final Map<BenchmarkTable, BaselineSerde> writers = new EnumMap<>(BenchmarkTable.class);
  private final BenchmarkArguments arguments;
  private final Connection connection;
  private final Admin admin;

  private BenchmarkTableLoader(BenchmarkArguments arguments, Connection connection)
      throws IOException {
    this.arguments = arguments;
    this.connection = connection;
    admin = connection.getAdmin();
  }

  public static void main(String[] args) throws IOException {
    BenchmarkArguments arguments = new BenchmarkArguments(args);
    try (Connection connection =
        ConnectionFactory.createConnection(
            BaselineClientConfig.createConfiguration(arguments.hbaseOptions))) {
      ChildJvmClient.serveRequests(new BenchmarkTableLoader(arguments, connection)::handleRequest);
    }
  }

  private String handleRequest(String request) throws IOException {
    BenchmarkTable benchmarkTable =
        BenchmarkTable.valueOf(request.substring(request.indexOf(' ') + 1));
    TableName table = TableName.valueOf(benchmarkTable.tableName);
    if (request.startsWith(VERIFY_COMMAND)) {
      verifyTable(benchmarkTable);
    } else if (benchmarkTable.isModified()) {
      if (admin.tableExists(table)) {
        admin.disableTable(table);
        admin.deleteTable(table);
      }
      if (benchmarkTable != BenchmarkTable.NEW_BULK_LOAD) {
        createTable(benchmarkTable);
      }
      if (!benchmarkTable.isWriteTarget()) {
        loadTable(benchmarkTable);
      }
    } else if (!admin.tableExists(table)) {
      createTable(benchmarkTable);
      if (benchmarkTable != BenchmarkTable.MANY_REGIONS) {
        loadTable(benchmarkTable);
        // Also warms the block cache, so that every system sees the same server state.
        verifyTable(benchmarkTable);
        if (benchmarkTable == BenchmarkTable.CHANGED_SNAPSHOT) {
          admin.snapshot(benchmarkTable.tableName + BenchmarkTable.EARLIER_SUFFIX, table);
          changeRows(table, benchmarkTable.getRowCount(arguments));
        }
        admin.snapshot(benchmarkTable.tableName, table);
      }
    }
    return "";
  }

  /**
   * Changes 1% of the rows, spread over the table: deletes a tenth of them and updates the rest.
   */
  private void changeRows(TableName table, int rowCount) throws IOException {
    try (BufferedMutator mutator = connection.getBufferedMutator(table)) {
      for (int i = 0; i < rowCount / 100; i++) {
        byte[] key =
            Bytes.toBytes(BenchmarkDataset.createKey(BenchmarkQuery.getJoinedRow(i, rowCount)));
        mutator.mutate(
            i % 10 == 0
                ? new Delete(key)
                : new Put(key).addColumn(FAMILY, Bytes.toBytes("i1"), Bytes.toBytes(-1)));
      }
    }
  }

  private void createTable(BenchmarkTable benchmarkTable) throws IOException {
    byte[][] splits =
        IntStream.range(1, benchmarkTable.getRegionCount())
            .mapToObj(
                region ->
                    Bytes.toBytes(
                        BenchmarkDataset.createKey(getFirstRowIndex(benchmarkTable, region))))
            .toArray(byte[][]::new);
    admin.createTable(
        TableDescriptorBuilder.newBuilder(TableName.valueOf(benchmarkTable.tableName))
            .setColumnFamily(
                ColumnFamilyDescriptorBuilder.newBuilder(FAMILY)
                    .setCompressionType(getCompression(benchmarkTable))
                    .setDataBlockEncoding(benchmarkTable.getEncoding())
                    .build())
            // MSLAB would allocate 2 MB per region up front.
            .setValue(
                "hbase.hregion.memstore.mslab.enabled",
                "" + (benchmarkTable != BenchmarkTable.MANY_REGIONS))
            .setSplitEnabled(false)
            .setCompactionEnabled(false)
            .build(),
        splits);
  }

  /** Bulk loads HFiles, which is faster than puts and makes the file count deterministic. */
  private void loadTable(BenchmarkTable benchmarkTable) throws IOException {
    Configuration conf = connection.getConfiguration();
    FileSystem fileSystem = FileSystem.getLocal(conf).getRaw();
    Path directory = fileSystem.makeQualified(new Path(benchmarkTable.tableName));
    int filesPerRegion = benchmarkTable.getFilesPerRegion();
    for (int region = 0; region < benchmarkTable.getRegionCount(); region++) {
      for (int fileIndex = 0; fileIndex < filesPerRegion; fileIndex++) {
        StoreFileWriter fileWriter =
            new StoreFileWriter.Builder(conf, CacheConfig.DISABLED, fileSystem)
                .withOutputDir(new Path(directory, BenchmarkDataset.FAMILY))
                .withBloomType(BloomType.ROW)
                .withFileContext(
                    new HFileContextBuilder()
                        .withCompression(getCompression(benchmarkTable))
                        .withDataBlockEncoding(benchmarkTable.getEncoding())
                        .build())
                .build();
        int end = getFirstRowIndex(benchmarkTable, region + 1);
        for (int row = getFirstRowIndex(benchmarkTable, region) + fileIndex;
            row < end;
            row += filesPerRegion) {
          for (Cell cell : createCells(benchmarkTable, row)) {
            CellUtil.setTimestamp(cell, TIMESTAMP);
            fileWriter.append(cell);
          }
        }
        fileWriter.appendTrackedTimestampsToMetadata();
        fileWriter.close();
      }
    }
    BulkLoadHFiles.create(conf).bulkLoad(TableName.valueOf(benchmarkTable.tableName), directory);
    // On a local file system HBase copies the HFiles, so the next bulk load would load them again.
    fileSystem.delete(directory, true);
  }

  private void verifyTable(BenchmarkTable benchmarkTable) throws IOException {
    PrimitiveIterator.OfInt rows =
        IntStream.range(0, benchmarkTable.getRowCount(arguments))
            .filter(
                row ->
                    benchmarkTable != BenchmarkTable.DELETE_TARGET
                        || row % BenchmarkDataset.I1_PERIOD >= BenchmarkQuery.DELETE_THRESHOLD)
            .iterator();
    try (ResultScanner scanner =
        connection.getTable(TableName.valueOf(benchmarkTable.tableName)).getScanner(new Scan())) {
      for (Result result : scanner) {
        Cell[] expected =
            rows.hasNext()
                ? createCells(benchmarkTable, rows.nextInt()).toArray(Cell[]::new)
                : new Cell[0];
        if (!Arrays.equals(
            result.rawCells(), expected, (a, b) -> equalsIgnoringTimestamp(a, b) ? 0 : 1)) {
          throw new IllegalStateException(
              "Expected cells " + List.of(expected) + ", but found " + result);
        }
      }
    }
    if (rows.hasNext()) {
      throw new IllegalStateException(
          "Table '%s' is missing the rows from index %d"
              .formatted(benchmarkTable.tableName, rows.nextInt()));
    }
  }

  private List<Cell> createCells(BenchmarkTable benchmarkTable, int row) throws IOException {
    BaselineSerde writer =
        writers.computeIfAbsent(
            benchmarkTable,
            unused -> benchmarkTable.layout.createSerde(benchmarkTable.variant.getFields()));
    Put put =
        writer.toPut(BenchmarkDataset.createKey(row), benchmarkTable.variant.generateValues(row));
    List<Cell> cells = put.getFamilyCellMap().firstEntry().getValue();
    cells.sort(CellComparator.getInstance());
    return cells;
  }

  private static Algorithm getCompression(BenchmarkTable benchmarkTable) {
    return benchmarkTable == BenchmarkTable.COMPRESSED_SNAPSHOT ? Algorithm.GZ : Algorithm.NONE;
  }

  private static boolean equalsIgnoringTimestamp(Cell a, Cell b) {
    return CellUtil.matchingRowColumn(a, b) && CellUtil.matchingValue(a, b);
  }

  private int getFirstRowIndex(BenchmarkTable benchmarkTable, int region) {
    return (int)
        ((long) benchmarkTable.getRowCount(arguments) * region / benchmarkTable.getRegionCount());
  }
}
