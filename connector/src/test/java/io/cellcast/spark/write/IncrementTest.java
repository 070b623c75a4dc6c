package io.cellcast.spark.write;

import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestWriter.appendQuery;
import static io.cellcast.testing.TestWriter.saveQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IncrementTest {
  private static final String[] OPTIONS = {"rowkey=k", "increment=hits"};

  private static List<String> readCounters(TestTable table) {
    return collectSorted(table.load("k STRING, hits BIGINT", "rowkey=k"));
  }

  @Test
  void addsDeltasAndUpsertsOtherColumns() {
    TestTable table = TestTable.create(List.of("b"), "cf");
    appendQuery(
        table,
        "SELECT * FROM VALUES ('a', 12L, 1L, '/a', 'x') t(k, hits, misses, url, note)",
        "rowkey=k");

    appendQuery(
        table,
        """
        SELECT * FROM VALUES ('a', 3, NULL, '/new', NULL), ('a', -1, NULL, '/new', NULL), ('b', 0, 5, '/b', 'y')
        t(k, hits, misses, url, note)
        """,
        "sparkField=k STRING, hits BIGINT, misses BIGINT, url STRING, note STRING",
        "rowkey=k",
        "increment= Hits , misses");

    assertThat(
            collectSorted(
                table.load(
                    "k STRING, hits BIGINT, misses BIGINT, url STRING, note STRING", "rowkey=k")))
        .containsExactly("a | 14 | 1 | /new | NULL", "b | 0 | 5 | /b | y");
  }

  @Test
  void concurrentTasksCountEveryRowOnce() {
    TestTable table = TestTable.ofMissingTable();

    appendQuery(
        table,
        "SELECT string(id % 700) k, 1L hits FROM range(0, 2800, 1, 2) UNION ALL SELECT 'null', NULL",
        "rowkey=k",
        "increment=hits",
        "ttl=3600",
        "hbase.client.write.buffer=20000");

    assertThat(readCounters(table)).hasSize(700).allMatch(row -> row.endsWith(" | 4"));
  }

  @Test
  void resendsOnlyIncrementsThatHBaseRejected() {
    TestTable table =
        TestTable.create(
            List.of(),
            descriptor -> {
              try {
                descriptor
                    .setColumnFamily(ColumnFamilyDescriptorBuilder.of("cf"))
                    .setCoprocessor("io.cellcast.sandbox.server.IncrementFaultInjector");
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });

    appendQuery(table, "SELECT explode(array('before', 'other', 'too-large')) k, 1L hits", OPTIONS);
    assertThatThrownBy(() -> appendQuery(table, "SELECT 'after' k, 1L hits", OPTIONS))
        .hasStackTraceContaining("row 'after'")
        .hasStackTraceContaining("may have applied it");

    assertThat(readCounters(table))
        .containsExactly("after | 1", "before | 1", "other | 1", "too-large | 1");
  }

  @Test
  void retriedStageFailsWithoutCountingAgain() {
    TestTable table = TestTable.create("cf");
    FilterFunction<Row> failInFirstAttempt =
        row -> {
          if (row.getString(0).equals("2") && TaskContext.get().stageAttemptNumber() == 0) {
            throw new FetchFailedException(null, findLastShuffleId(), 0, 0, 0, "injected", null);
          }
          return true;
        };
    Dataset<Row> input =
        TestCluster.getSpark()
            .sql("SELECT string(id) k, 1L hits FROM range(0, 3, 1, 1)")
            .repartition(1)
            .filter(failInFirstAttempt);

    assertThatThrownBy(
            () ->
                input
                    .write()
                    .format("hbase")
                    .options(table.buildOptions(OPTIONS))
                    .option("hbase.client.write.buffer", 1)
                    .mode("append")
                    .save())
        .hasStackTraceContaining("Spark retried a task");
    assertThat(readCounters(table)).containsExactly("0 | 1", "1 | 1");
  }

  private static int findLastShuffleId() {
    return TestCluster.getSpark().sparkContext().newShuffleId() - 1;
  }

  @Test
  void namesRowWhoseCellIsNoCounter() {
    TestTable table = TestTable.create("cf").put("a", "cf:hits=12");

    assertThatThrownBy(
            () ->
                appendQuery(
                    table,
                    "SELECT 'a' k, 1L hits",
                    "rowkey=k",
                    "increment=hits",
                    "validateMapping=false"))
        .hasStackTraceContaining("row 'a'")
        .hasStackTraceContaining("2 bytes wide");
    assertThat(table.scanCells()).containsExactly("a cf:hits=12");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append    | 1 hits                 | nulls=erase              | is INT
          append    | 1L hits                | codec=text               | codec.hits=bytes
          append    | 1L hits                | codec.hits.reversed=true | codec.hits=bytes
          append    | 1L hit                 | nulls=erase              | none of the fields
          append    | 1L hits                | rowkey=k, hits           | not stored in one cell
          append    | 1L hits, 1L copy       | column.copy=cf:hits      | shares its column
          append    | 1L hits                | increment=,              | names no field
          append    | 1L hits                | bulkLoad=true            | with bulkLoad
          overwrite | 1L hits                | truncate=true            | an overwrite
          append    | 1L hits                | cellTime=5               | cellTime
          append    | 1L hits, 5L _timestamp | nulls=skip               | _timestamp
          append    | 1L hits, true removed  | deleteColumn=removed     | with deleteColumn
          """)
  void rejectsWriteBeforeCreatingTable(
      String mode, String columns, String option, String expected) {
    TestTable table = TestTable.ofMissingTable();

    assertThatThrownBy(
            () ->
                saveQuery(
                    table, mode, "SELECT 7 k, " + columns, "rowkey=k", "increment=hits", option))
        .hasMessageContainingAll("increment", expected);
    assertThat(TestTable.<Boolean>withAdmin(admin -> admin.tableExists(table.tableName())))
        .isFalse();
  }

  @Test
  void rejectsSpeculationAndPhoenixTable() {
    TestTable table = TestTable.create("cf").put("a", "cf:_0=x");
    assertThatThrownBy(() -> appendQuery(table, "SELECT 'a' k, 1L hits", OPTIONS))
        .hasMessageContaining("Phoenix manages");

    SparkConf conf = TestCluster.getSpark().sparkContext().conf().set("spark.speculation", "true");
    try {
      assertThatThrownBy(() -> appendQuery(table, "SELECT 'a' k, 1L hits", OPTIONS))
          .hasMessageContaining("spark.speculation=true");
    } finally {
      conf.remove("spark.speculation");
    }
  }

  @Test
  void rejectsStreamAndForeachBatch(@TempDir Path directory) {
    TestTable table = TestTable.create("cf");
    Dataset<Row> stream =
        TestCluster.getSpark()
            .readStream()
            .format("rate-micro-batch")
            .option("rowsPerBatch", 1)
            .load()
            .selectExpr("'a' k", "1L hits");
    VoidFunction2<Dataset<Row>, Long> saveBatch =
        (batch, batchId) ->
            batch
                .write()
                .format("hbase")
                .options(table.buildOptions(OPTIONS))
                .mode("append")
                .save();

    List<DataStreamWriter<Row>> writers =
        List.of(
            stream.writeStream().format("hbase").options(table.buildOptions(OPTIONS)),
            stream.writeStream().foreachBatch(saveBatch));
    for (DataStreamWriter<Row> writer : writers) {
      writer.option(
          "checkpointLocation", directory.resolve("" + writers.indexOf(writer)).toString());
      assertThatThrownBy(() -> writer.trigger(Trigger.AvailableNow()).start().awaitTermination())
          .hasMessageContaining("replayed micro-batch");
    }
    assertThat(table.scanCells()).isEmpty();
  }
}
