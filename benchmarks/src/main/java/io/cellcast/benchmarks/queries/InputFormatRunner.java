package io.cellcast.benchmarks.queries;

import static io.cellcast.benchmarks.baseline.BaselineSerde.FAMILY;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.baseline.BaselineSerde;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapred.TableSnapshotInputFormat;
import org.apache.hadoop.hbase.mapreduce.TableInputFormat;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.hbase.mapreduce.TableSnapshotInputFormatImpl;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.mapred.JobConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The baseline without a connector. Reads with {@link TableInputFormat} or {@link
 * TableSnapshotInputFormat} and converts each Result to a Row. Writes with one {@link
 * BufferedMutator} per task.
 */
public final class InputFormatRunner extends SparkQueryRunner {
  private static final byte[] I1_QUALIFIER = Bytes.toBytes("i1");

  private InputFormatRunner(String[] args) {
    super(args);
  }

  public static void main(String[] args) throws IOException {
    serveRequests(unused -> new InputFormatRunner(args));
  }

  static boolean supportsQuery(BenchmarkQuery query) {
    return query.isFullScan()
        || (query.table.isModified() && query.table != BenchmarkTable.BULK_LOAD);
  }

  @Override
  void registerTable(BenchmarkQuery query) throws IOException {
    if (query.table.isModified()) {
      return;
    }
    if (query == BenchmarkQuery.CELL_LAYOUT) {
      spark
          .createDataFrame(
              createScanRdd(query).values().flatMap(InputFormatRunner::flattenCells),
              StructType.fromDDL(query.toDdl()))
          .createOrReplaceTempView(getViewName(query));
      return;
    }
    TaskReader reader = new TaskReader(query);
    String ddl = query.table.layout.toDdl(query.getProjectedFields());
    spark
        .createDataFrame(
            createScanRdd(query).values().map(reader::readRow), StructType.fromDDL(ddl))
        .createOrReplaceTempView(getViewName(query));
  }

  private static Iterator<Row> flattenCells(Result result) {
    String key = Bytes.toString(result.getRow());
    List<Row> rows = new ArrayList<>(result.size());
    for (Cell cell : result.rawCells()) {
      rows.add(
          RowFactory.create(
              key,
              Bytes.toString(CellUtil.cloneFamily(cell)),
              CellUtil.cloneQualifier(cell),
              cell.getTimestamp(),
              CellUtil.cloneValue(cell)));
    }
    return rows.iterator();
  }

  private JavaPairRDD<ImmutableBytesWritable, Result> createScanRdd(BenchmarkQuery query)
      throws IOException {
    Scan scan = new Scan().setCacheBlocks(!query.table.isSnapshot());
    if (query == BenchmarkQuery.SCAN_2 || query == BenchmarkQuery.SNAPSHOT_2) {
      query
          .getProjectedFields()
          .forEach(field -> scan.addColumn(FAMILY, Bytes.toBytes(field.name())));
    }
    if (query == BenchmarkQuery.DELETE) {
      scan.addColumn(FAMILY, I1_QUALIFIER)
          .setFilter(
              new SingleColumnValueFilter(
                  FAMILY,
                  I1_QUALIFIER,
                  CompareOperator.LESS,
                  Bytes.toBytes(BenchmarkQuery.DELETE_THRESHOLD)));
    }
    Configuration conf = BaselineClientConfig.createConfiguration(arguments.hbaseOptions);
    conf.set(TableInputFormat.SCAN, TableMapReduceUtil.convertScanToString(scan));
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    if (!query.table.isSnapshot()) {
      conf.set(TableInputFormat.INPUT_TABLE, query.table.tableName);
      return context.newAPIHadoopRDD(
          conf, TableInputFormat.class, ImmutableBytesWritable.class, Result.class);
    }
    var restoreDirectory = new org.apache.hadoop.fs.Path(Path.of("restored").toUri());
    TableSnapshotInputFormatImpl.setInput(conf, query.table.tableName, restoreDirectory);
    // The mapreduce version of this input format updates Hadoop counters for each row, which takes
    // 55 s per million rows.
    return context.hadoopRDD(
        new JobConf(conf),
        TableSnapshotInputFormat.class,
        ImmutableBytesWritable.class,
        Result.class);
  }

  @Override
  void writeRows(BenchmarkQuery query, Dataset<Row> dataFrame) {
    Map<String, String> hbaseOptions = arguments.hbaseOptions;
    dataFrame.javaRDD().foreachPartition(rows -> putRows(hbaseOptions, query.table, rows));
  }

  @Override
  void deleteRows(BenchmarkQuery query, String sql) throws IOException {
    Map<String, String> hbaseOptions = arguments.hbaseOptions;
    createScanRdd(query)
        .values()
        .foreachPartition(
            rows ->
                sendMutations(hbaseOptions, query.table, rows, row -> new Delete(row.getRow())));
  }

  private static void putRows(
      Map<String, String> hbaseOptions, BenchmarkTable target, Iterator<Row> rows)
      throws IOException {
    BaselineSerde writer = target.layout.createSerde(BenchmarkDataset.FIELDS);
    sendMutations(
        hbaseOptions,
        target,
        rows,
        row -> {
          Object[] values = new Object[row.size() - 1];
          Arrays.setAll(values, i -> row.get(i + 1));
          return writer.toPut(row.getString(0), values);
        });
  }

  private interface MutationFactory<T> {
    Mutation createMutation(T row) throws IOException;
  }

  private static <T> void sendMutations(
      Map<String, String> hbaseOptions,
      BenchmarkTable target,
      Iterator<T> rows,
      MutationFactory<T> mutationFactory)
      throws IOException {
    try (Connection hbase =
            ConnectionFactory.createConnection(
                BaselineClientConfig.createConfiguration(hbaseOptions));
        BufferedMutator table = hbase.getBufferedMutator(TableName.valueOf(target.tableName))) {
      while (rows.hasNext()) {
        table.mutate(mutationFactory.createMutation(rows.next()));
      }
    }
  }

  /** Serialized to each task, where it creates its serde lazily. */
  private static final class TaskReader implements Serializable {
    private final BenchmarkQuery query;
    private transient @Nullable BaselineSerde reader;

    TaskReader(BenchmarkQuery query) {
      this.query = query;
    }

    Row readRow(Result result) throws IOException {
      if (reader == null) {
        reader = query.table.layout.createSerde(query.getProjectedFields());
      }
      Row row = RowFactory.create(reader.readValues(result));
      return query.table.layout == StorageLayout.AVRO ? RowFactory.create(row) : row;
    }
  }
}
