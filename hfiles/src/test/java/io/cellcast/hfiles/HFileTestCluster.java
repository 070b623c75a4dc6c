package io.cellcast.hfiles;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import com.github.luben.zstd.Zstd;
import io.cellcast.hbase.RowIterator;
import io.cellcast.sandbox.ChildJvm;
import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.storage.BulkLoadService;
import io.cellcast.storage.SnapshotService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.RawCell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.compress.zstd.ZstdCodec;
import org.apache.hadoop.hbase.util.Bytes;

/** An HBase cluster with automatic compactions disabled, and a client for it. */
final class HFileTestCluster implements AutoCloseable {
  private static HFileTestCluster shared;

  final ForkedHBaseCluster sandbox;
  final Configuration conf = HBaseConfiguration.create();
  final Connection connection;
  final Admin admin;

  /** Returns this JVM's shared cluster, which uses the local file system. */
  static synchronized HFileTestCluster getShared() {
    if (shared == null) {
      shared = new HFileTestCluster(HBaseVersion.V2_5, Map.of());
    }
    return shared;
  }

  HFileTestCluster(HBaseVersion version, Map<String, String> overrides) {
    Map<String, String> settings = new HashMap<>(overrides);
    settings.put("hbase.hfile.compaction.discharger.interval", "50");
    settings.put("hbase.table.sanity.checks", "false");
    settings.put(Compression.ZSTD_CODEC_CLASS_KEY, ZstdCodec.class.getName());
    sandbox =
        ForkedHBaseCluster.start(
            version,
            settings,
            List.of(),
            List.of(
                ChildJvm.getCodeLocation(HFileTestCluster.class).resolve("server"),
                ChildJvm.getCodeLocation(ZstdCodec.class),
                ChildJvm.getCodeLocation(Zstd.class),
                ChildJvm.getCodeLocation(LZ4Factory.class)));
    sandbox.getClientOptions().forEach(conf::set);
    conf.set(HConstants.HBASE_DIR, sandbox.getRootDir().toUri().toString());
    conf.setInt(HConstants.HBASE_CLIENT_PAUSE, 10);
    conf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 40);
    settings.forEach(conf::set);
    try {
      connection = ConnectionFactory.createConnection(conf);
      admin = connection.getAdmin();
      admin.compactionSwitch(false, List.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ColumnFamilyDescriptorBuilder newFamilyBuilder(String name) {
    return ColumnFamilyDescriptorBuilder.newBuilder(toBytes(name));
  }

  TableName createTable(String name, List<ColumnFamilyDescriptorBuilder> families, String... splits)
      throws IOException {
    TableName table = TableName.valueOf(name);
    TableDescriptorBuilder descriptor = TableDescriptorBuilder.newBuilder(table);
    families.forEach(family -> descriptor.setColumnFamily(family.build()));
    if (splits.length == 0) {
      admin.createTable(descriptor.build());
    } else {
      admin.createTable(descriptor.build(), Bytes.toByteArrays(splits));
    }
    return table;
  }

  void applyMutations(TableName table, List<? extends Row> mutations) throws Exception {
    try (Table rows = connection.getTable(table)) {
      rows.batch(mutations, new Object[mutations.size()]);
    }
  }

  Path newStagingPath() {
    return new Path(conf.get(HConstants.HBASE_DIR), "../staging-" + UUID.randomUUID());
  }

  BulkLoadService.Writer createWriter(TableName table, Path directory) throws IOException {
    return createWriter(table, directory, false);
  }

  private BulkLoadService.Writer createWriter(TableName table, Path directory, boolean hasTags)
      throws IOException {
    try (RegionLocator regions = connection.getRegionLocator(table)) {
      return BulkLoadService.find()
          .createWriter(
              conf, directory, admin.getDescriptor(table), regions.getStartKeys(), hasTags);
    }
  }

  List<String> stageHFiles(TableName table, List<? extends Cell> cells) throws IOException {
    boolean hasTags =
        cells.stream().anyMatch(cell -> cell instanceof RawCell raw && raw.getTags().hasNext());
    try (BulkLoadService.Writer writer = createWriter(table, newStagingPath(), hasTags)) {
      return writeCells(cells, writer);
    }
  }

  static List<String> writeCells(List<? extends Cell> cells, BulkLoadService.Writer writer)
      throws IOException {
    Map<byte[], List<Cell>> rows = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (Cell cell : cells.stream().sorted(CellComparator.getInstance()).toList()) {
      rows.computeIfAbsent(CellUtil.cloneRow(cell), key -> new ArrayList<>()).add(cell);
    }
    for (List<Cell> row : rows.values()) {
      writer.append(row);
    }
    return writer.finish();
  }

  void bulkLoad(TableName table, List<? extends Cell> cells) throws IOException {
    BulkLoadService.find().load(conf, table, stageHFiles(table, cells));
  }

  SnapshotService.Snapshot takeSnapshot(TableName table, String name) throws IOException {
    admin.snapshot(name, table);
    return SnapshotService.find().open(conf, table, name);
  }

  List<String> scanOnline(TableName table, Scan scan) throws IOException {
    try (Table rows = connection.getTable(table);
        ResultScanner results = rows.getScanner(scan)) {
      List<String> formattedRows = new ArrayList<>();
      results.forEach(result -> formattedRows.add(formatRow(result.rawCells())));
      return formattedRows;
    }
  }

  List<String> scanSnapshot(SnapshotService.Snapshot snapshot, Scan scan) throws IOException {
    List<String> formattedRows = new ArrayList<>();
    for (SnapshotService.Region region : snapshot.regions()) {
      formattedRows.addAll(scanSnapshot(region, scan));
    }
    return formattedRows;
  }

  List<String> scanSnapshot(SnapshotService.Region region, Scan scan) throws IOException {
    try (RowIterator rows = region.scan(conf, scan)) {
      List<String> formattedRows = new ArrayList<>();
      for (Cell[] row = rows.next(); row != null; row = rows.next()) {
        formattedRows.add(formatRow(row));
      }
      return formattedRows;
    }
  }

  static String formatRow(Cell... row) {
    return String.join(" ", Arrays.stream(row).map(HFileTestCluster::formatCell).toList());
  }

  private static String formatCell(Cell cell) {
    return Bytes.toString(CellUtil.cloneRow(cell))
        + "/"
        + Bytes.toString(CellUtil.cloneFamily(cell))
        + ":"
        + Bytes.toString(CellUtil.cloneQualifier(cell))
        + "@"
        + cell.getTimestamp()
        + "="
        + Bytes.toStringBinary(CellUtil.cloneValue(cell));
  }

  static KeyValue createCell(
      String row, String family, String qualifier, long timestamp, String value) {
    return new KeyValue(
        toBytes(row), toBytes(family), toBytes(qualifier), timestamp, toBytes(value));
  }

  static Put createPut(Cell cell) throws IOException {
    return new Put(CellUtil.cloneRow(cell)).add(cell);
  }

  /** Returns {@code rowCount} rows of one cell each. */
  static List<KeyValue> createRows(int rowCount, String family) {
    return IntStream.range(0, rowCount)
        .mapToObj(i -> createCell("%05d".formatted(i), family, "q", 1, "value " + i))
        .toList();
  }

  @Override
  public void close() throws IOException {
    connection.close();
    sandbox.close();
  }
}
