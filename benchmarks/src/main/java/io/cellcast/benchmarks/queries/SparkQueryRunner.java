package io.cellcast.benchmarks.queries;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.sandbox.ChildJvmClient;
import java.io.IOException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.StructType;

/** Runs the requested queries in a Spark session. All systems run the same SQL. */
abstract class SparkQueryRunner {
  private static final String STREAM_INPUT_DIRECTORY = "streamed";

  final BenchmarkArguments arguments;
  final SparkSession spark = SparkSession.builder().getOrCreate().newSession();
  private final Set<BenchmarkQuery> preparedQueries = EnumSet.noneOf(BenchmarkQuery.class);

  SparkQueryRunner(String[] args) {
    arguments = new BenchmarkArguments(args);
  }

  String getViewName(BenchmarkQuery query) {
    return "t_" + query.name().toLowerCase(Locale.ROOT);
  }

  /**
   * Registers the query's table under the name {@link #getViewName}, as a part of its first run.
   */
  abstract void registerTable(BenchmarkQuery query) throws IOException;

  /** Writes {@code rows} to the query's table. */
  abstract void writeRows(BenchmarkQuery query, Dataset<Row> rows);

  void deleteRows(BenchmarkQuery query, String sql) throws IOException {
    spark.sql(sql);
  }

  /**
   * Sets {@code i2} to {@code marker} and copies {@code l1} to {@code l2}, by a join and a write.
   */
  void mergeRows(BenchmarkQuery query, String keysSql, int marker) {
    writeRows(
        query,
        spark.sql(
            "SELECT id, %d AS i2, l1 AS l2 FROM (%s) JOIN %s USING (id)"
                .formatted(marker, keysSql, getViewName(query))));
  }

  /** Configures {@code stream} to write to the query's table. */
  DataStreamWriter<Row> configureSink(BenchmarkQuery query, DataStreamWriter<Row> stream) {
    return stream.foreachBatch(
        (VoidFunction2<Dataset<Row>, Long>) (rows, n) -> writeRows(query, rows));
  }

  static void serveRequests(Function<SystemUnderTest, SparkQueryRunner> runnerFactory)
      throws IOException {
    Map<SystemUnderTest, SparkQueryRunner> runners = new EnumMap<>(SystemUnderTest.class);
    ChildJvmClient.serveRequests(
        line -> {
          RunRequest request = RunRequest.parse(line);
          return runners
              .computeIfAbsent(request.system(), runnerFactory)
              .runQuery(request.query())
              .format();
        });
    // hbase-spark leaks threads that would keep the JVM alive.
    Runtime.getRuntime().exit(0);
  }

  private RunResult runQuery(BenchmarkQuery query) throws Exception {
    SparkSession.setActiveSession(spark);
    String sql = query.buildSql(getViewName(query), arguments.rowCount);
    double registrationMillis = 0;
    if (preparedQueries.add(query)) {
      if (query.table.isWriteTarget() && !spark.catalog().tableExists(query.getInputViewName())) {
        cacheRowsToWrite(query);
      }
      if (query == BenchmarkQuery.STREAM) {
        spark.sql(sql).write().mode("ignore").parquet(STREAM_INPUT_DIRECTORY);
      }
      registrationMillis =
          RunResult.measureQuery(
                  () -> {
                    registerTable(query);
                    return "";
                  })
              .millis();
    }
    RunResult run =
        query == BenchmarkQuery.MERGE
            ? runMerge(query, sql)
            : RunResult.measureQuery(() -> executeQuery(query, sql));
    return new RunResult(registrationMillis + run.millis(), run.result());
  }

  /** The result, which is not timed, is the number of rows that this run changed. */
  private RunResult runMerge(BenchmarkQuery query, String keysSql) throws Exception {
    int marker = UUID.randomUUID().hashCode();
    RunResult merge =
        RunResult.measureQuery(
            () -> {
              mergeRows(query, keysSql, marker);
              return "";
            });
    return new RunResult(
        merge.millis(),
        "" + spark.table(getViewName(query)).where("i2 = " + marker + " AND l2 = l1").count());
  }

  private String executeQuery(BenchmarkQuery query, String sql) throws Exception {
    if (query == BenchmarkQuery.STREAM) {
      var files = spark.readStream().schema(query.table.toDdl()).option("maxFilesPerTrigger", 2);
      var stream = configureSink(query, files.parquet(STREAM_INPUT_DIRECTORY).writeStream());
      withOptions(stream, Map.of("checkpointLocation", "checkpoints/" + UUID.randomUUID()))
          .trigger(Trigger.AvailableNow())
          .start()
          .awaitTermination();
    } else if (query.table.isWriteTarget()) {
      writeRows(query, spark.sql(sql));
    } else if (query == BenchmarkQuery.DELETE) {
      deleteRows(query, sql);
    } else if (query.isPlanOnly()) {
      var unused = spark.sql(sql).queryExecution().toRdd().partitions();
    } else {
      return spark.sql(sql).collectAsList().stream().map(Row::toString).sorted().toList() + "";
    }
    return "";
  }

  /** Uses reflection, because a direct call compiled against Spark 3.5 does not link on 4.0. */
  static DataStreamWriter<Row> withOptions(
      DataStreamWriter<Row> stream, Map<String, String> options) {
    try {
      DataStreamWriter.class.getMethod("options", Map.class).invoke(stream, options);
      return stream;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private void cacheRowsToWrite(BenchmarkQuery query) {
    int rowCount = query.table.getRowCount(arguments);
    JavaRDD<Row> rows =
        spark
            .range(0, rowCount, 1, query.table.getRegionCount())
            .javaRDD()
            .map(
                index ->
                    createRow(
                        query.table,
                        query.hasSortedInput()
                            ? index.intValue()
                            : BenchmarkDataset.getShuffledRow(index.intValue(), rowCount)));
    spark
        .createDataFrame(rows, StructType.fromDDL(query.table.toDdl()))
        .createOrReplaceTempView(query.getInputViewName());
    spark.sql("CACHE TABLE " + query.getInputViewName());
  }

  private static Row createRow(BenchmarkTable benchmarkTable, int rowIndex) {
    return RowFactory.create(
        Stream.concat(
                Stream.of(BenchmarkDataset.createKey(rowIndex)),
                Stream.of(benchmarkTable.variant.generateValues(rowIndex)))
            .toArray());
  }
}
