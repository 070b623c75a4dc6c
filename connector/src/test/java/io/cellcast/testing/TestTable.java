package io.cellcast.testing;

import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A table in the sandbox, filled and inspected with the plain HBase client. */
public record TestTable(String name) {
  private static final AtomicInteger TABLE_COUNTER = new AtomicInteger();

  /** A function of an HBase client object that may throw checked exceptions. */
  public interface Action<T, R> {
    R apply(T client) throws Exception;
  }

  /** Returns a unique table name, without creating the table. */
  public static TestTable ofMissingTable() {
    return new TestTable("t" + TABLE_COUNTER.incrementAndGet());
  }

  /** Creates a table whose column families keep three versions. */
  public static TestTable create(String... families) {
    return create(List.of(), families);
  }

  public static TestTable create(List<String> splits, String... families) {
    return create(
        splits.stream().map(TestTable::parseBytes).toList(),
        table ->
            Stream.of(families)
                .forEach(
                    family ->
                        table.setColumnFamily(
                            ColumnFamilyDescriptorBuilder.newBuilder(parseBytes(family))
                                .setMaxVersions(3)
                                .build())));
  }

  public static TestTable create(List<byte[]> splits, Consumer<TableDescriptorBuilder> settings) {
    TestTable table = ofMissingTable();
    TableDescriptorBuilder descriptor = TableDescriptorBuilder.newBuilder(table.tableName());
    settings.accept(descriptor);
    withAdmin(
        admin ->
            (splits.isEmpty()
                    ? admin.createTableAsync(descriptor.build())
                    : admin.createTableAsync(descriptor.build(), splits.toArray(byte[][]::new)))
                .get());
    return table;
  }

  /** Converts {@code text} with HBase shell escapes to bytes. */
  public static byte[] parseBytes(String text) {
    return ByteEscaper.unescape(text).bytes();
  }

  public TableName tableName() {
    return TableName.valueOf(name);
  }

  /** Stores cells written as {@code family:qualifier=value}. */
  public TestTable put(String row, String... cells) {
    return putAt(HConstants.LATEST_TIMESTAMP, row, cells);
  }

  public TestTable putAt(long timestamp, String row, String... cells) {
    Put put = new Put(parseBytes(row));
    for (String cell : cells) {
      String[] parts = cell.split("[:=]", 3);
      put.addColumn(parseBytes(parts[0]), parseBytes(parts[1]), timestamp, parseBytes(parts[2]));
    }
    return put(List.of(put));
  }

  public TestTable put(List<Put> puts) {
    return withClient(
        table -> {
          table.put(puts);
          return this;
        });
  }

  /** Returns each row's newest cells as {@code key family:qualifier=value ...}. */
  public List<String> scanCells() {
    return withClient(
        table -> {
          try (ResultScanner rows = table.getScanner(new Scan())) {
            return StreamSupport.stream(rows.spliterator(), false)
                .map(
                    row ->
                        Bytes.toStringBinary(row.getRow())
                            + row.listCells().stream()
                                .map(TestTable::formatCell)
                                .collect(joining()))
                .toList();
          }
        });
  }

  private static String formatCell(Cell cell) {
    return " %s:%s=%s"
        .formatted(
            ImmutableBytes.of(CellUtil.cloneFamily(cell)),
            ImmutableBytes.of(CellUtil.cloneQualifier(cell)),
            ImmutableBytes.of(CellUtil.cloneValue(cell)));
  }

  /** Returns a reader of this table. {@code options} have the form {@code name=value}. */
  public DataFrameReader createReader(String... options) {
    TestCluster.getSpark();
    return SparkSession.active().read().format("hbase").options(buildOptions(options));
  }

  public Dataset<Row> load(String fields, String... options) {
    return createReader(options).option("sparkField", fields).load();
  }

  /**
   * Returns the option {@code table} and {@code options}, which have the form {@code name=value}.
   */
  public Map<String, String> buildOptions(String... options) {
    Map<String, String> optionMap = new HashMap<>(Map.of("table", name));
    Stream.of(options)
        .map(option -> option.split("=", 2))
        .forEach(option -> optionMap.put(option[0], option[1]));
    return optionMap;
  }

  /** The numbers of rows that HBase returned and that its filters dropped. */
  public record ReadCounts(long returned, long filtered) {
    public long total() {
      return returned + filtered;
    }
  }

  public ReadCounts countReadsDuring(Runnable action) {
    ReadCounts before = getReadCounts();
    action.run();
    ReadCounts after = getReadCounts();
    return new ReadCounts(
        after.returned() - before.returned(), after.filtered() - before.filtered());
  }

  private ReadCounts getReadCounts() {
    List<RegionMetrics> regions =
        withAdmin(
            admin ->
                admin.getRegionMetrics(admin.getRegionServers().iterator().next(), tableName()));
    return new ReadCounts(
        regions.stream().mapToLong(RegionMetrics::getReadRequestCount).sum(),
        regions.stream().mapToLong(RegionMetrics::getFilteredReadRequestCount).sum());
  }

  public void drop() {
    withAdmin(
        admin -> {
          admin.disableTable(tableName());
          return admin.deleteTableAsync(tableName()).get();
        });
  }

  public <R> R withClient(Action<Table, R> action) {
    try (Table table = TestCluster.getConnection().getTable(tableName())) {
      return action.apply(table);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public static <R> R withAdmin(Action<Admin, R> action) {
    try (Admin admin = TestCluster.getConnection().getAdmin()) {
      return action.apply(admin);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
