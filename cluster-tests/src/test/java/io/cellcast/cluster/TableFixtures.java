package io.cellcast.cluster;

import static java.util.stream.Collectors.joining;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import io.cellcast.hbase.security.SaslProviderSelector;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;

/** Creates and scans tables of numbered rows in two column families, with the HBase client. */
final class TableFixtures implements AutoCloseable {
  final AsyncConnection connection;
  final AsyncAdmin admin;

  TableFixtures(Map<String, String> settings) throws Exception {
    Configuration conf = new Configuration();
    conf.addResource("hbase-default.xml");
    settings.forEach(conf::set);
    // Short pauses and many retries, to detect the end of a recovery promptly.
    conf.setInt(HConstants.HBASE_CLIENT_PAUSE, 10);
    conf.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 150);
    conf.setInt(HConstants.HBASE_CLIENT_SCANNER_TIMEOUT_PERIOD, 240_000);
    conf.set("hbase.client.sasl.provider.class", SaslProviderSelector.class.getName());
    connection = ConnectionFactory.createAsyncConnection(conf).get();
    admin = connection.getAdmin();
  }

  /**
   * Returns the statement that maps {@code table} as a temporary view with extra {@code options}.
   */
  static String buildViewSql(String viewName, TableName table, Map<String, String> options) {
    return "CREATE OR REPLACE TEMPORARY VIEW %s (id INT, a STRING, b STRING) USING hbase OPTIONS (table '%s', rowkey 'id', codec 'bytes', column.a 'a:v', column.b 'b:v'%s)"
        .formatted(
            viewName,
            table,
            options.entrySet().stream()
                .map(option -> ", '%s' '%s'".formatted(option.getKey(), option.getValue()))
                .collect(joining()));
  }

  /** Returns a query that generates {@code rowCount} rows in two partitions. */
  static String buildRowsQuery(int rowCount) {
    return "SELECT int(id), 'a' || id, 'b' || id FROM range(0, %d, 1, 2)".formatted(rowCount);
  }

  static List<String> getExpectedRows(int rowCount) {
    return IntStream.range(0, rowCount).mapToObj(id -> "%d,a%1$d,b%1$d".formatted(id)).toList();
  }

  /** Creates an empty table with two regions. */
  TableName createTable(String name, int splitKey) throws Exception {
    TableName table = TableName.valueOf(name);
    TableDescriptor descriptor =
        TableDescriptorBuilder.newBuilder(table)
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("a"))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of("b"))
            .build();
    admin.createTable(descriptor, new byte[][] {toBytes(splitKey)}).get();
    return table;
  }

  TableName createPopulatedTable(String name, int rowCount) throws Exception {
    TableName table = createTable(name, rowCount / 2);
    List<Put> rows =
        IntStream.range(0, rowCount)
            .mapToObj(
                id ->
                    new Put(toBytes(id))
                        .addColumn(toBytes("a"), toBytes("v"), toBytes("a" + id))
                        .addColumn(toBytes("b"), toBytes("v"), toBytes("b" + id)))
            .toList();
    for (List<Put> batch : Lists.partition(rows, 4000)) {
      connection.getTable(table).putAll(batch).get();
    }
    return table;
  }

  /** Returns each row's key and values in the format of {@link #getExpectedRows}. */
  List<String> scanRows(TableName table) throws Exception {
    return connection.getTable(table).scanAll(new Scan()).get().stream()
        .map(
            row ->
                row.listCells().stream()
                    .map(cell -> Bytes.toString(CellUtil.cloneValue(cell)))
                    .collect(joining(",", Bytes.toInt(row.getRow()) + ",", "")))
        .toList();
  }

  /** Returns the regions of {@code table} in key order. */
  List<RegionInfo> listRegions(TableName table) throws Exception {
    return admin.getRegions(table).get().stream().sorted().toList();
  }

  void moveRegions(TableName table, ServerName target) throws Exception {
    for (HRegionLocation location :
        connection.getRegionLocator(table).getAllRegionLocations().get()) {
      if (!target.equals(location.getServerName())) {
        admin.move(location.getRegion().getRegionName(), target).get();
      }
    }
    Polling.waitUntil(
        table + " is on " + target,
        () -> admin.getRegions(target).get().containsAll(listRegions(table)));
  }

  @Override
  public void close() throws IOException {
    connection.close();
  }
}
