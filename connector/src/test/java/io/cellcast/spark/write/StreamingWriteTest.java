package io.cellcast.spark.write;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import io.cellcast.testing.TestWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.streaming.StreamingQueryWrapper;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamingWriteTest {
  @TempDir Path directory;
  private final TestTable table = TestTable.ofMissingTable();

  private Dataset<Row> readInputStream() throws IOException {
    Path inputDirectory = Files.createDirectories(directory.resolve("inbox"));
    return TestCluster.getSpark()
        .readStream()
        .schema("level BIGINT, tank STRING")
        .csv(inputDirectory.toString());
  }

  private void addInputFile(String lines) throws IOException {
    Path inputDirectory = Files.createDirectories(directory.resolve("inbox"));
    Files.writeString(inputDirectory.resolve(UUID.randomUUID() + ".csv"), lines);
  }

  private StreamingQuery runToCompletion(DataStreamWriter<Row> stream, String... options)
      throws Exception {
    StreamingQuery query =
        stream
            .format("hbase")
            .options(table.buildOptions(options))
            .option("checkpointLocation", directory.resolve("checkpoint").toString())
            .trigger(Trigger.AvailableNow())
            .start();
    query.awaitTermination();
    return query;
  }

  @Test
  void resumesFromCheckpointAndCastsValues() throws Exception {
    String[] mapping = {"sparkField=tank STRING, note STRING, level SMALLINT", "rowkey=tank"};
    addInputFile("3,a\n4,b\n");
    runToCompletion(readInputStream().writeStream(), mapping);
    addInputFile("9,a\n");
    runToCompletion(readInputStream().writeStream(), mapping);

    // Simulates a crash before the second batch's row was sent and committed.
    Files.delete(directory.resolve("checkpoint/commits/1"));
    Files.deleteIfExists(directory.resolve("checkpoint/commits/.1.crc"));
    table.put("a", "cf:level=\\x00\\x03").put("b", "cf:level=\\x00\\x05");
    runToCompletion(readInputStream().writeStream(), mapping);

    assertThat(table.scanCells()).containsExactly("a cf:level=\\x00\\x09", "b cf:level=\\x00\\x05");
  }

  @Test
  void updateModeUpsertsAggregates() throws Exception {
    for (String lines : List.of("1,a\n1,b\n", "1,a\n")) {
      addInputFile(lines);
      runToCompletion(
          readInputStream().groupBy("tank").count().writeStream().outputMode("update"),
          "rowkey=tank",
          "codec=text");
    }
    assertThat(table.scanCells()).containsExactly("a cf:count=2", "b cf:count=1");
  }

  @Test
  void writesAndDeletesCells() throws Exception {
    for (String lines : List.of("1,a\n2,b\n", ",a\n3,c\n")) {
      addInputFile(lines);
      runToCompletion(
          readInputStream()
              .selectExpr("'levels' AS id", "tank AS _qualifier", "level AS _value")
              .writeStream(),
          "layout=cells",
          "rowkey=id",
          "codec=text");
    }
    assertThat(table.scanCells()).containsExactly("levels cf:b=2 cf:c=3");
  }

  /** With more tasks than cores, later tasks would read the rows that earlier ones wrote. */
  @ParameterizedTest
  @CsvSource({"level, nulls=erase", "tank, numPartitions=8"})
  void joinWithTargetReadsNoRowOfItsOwnBatch(String partitionColumn, String writeOption)
      throws Exception {
    int rowCount = 24;
    TestWriter.appendQuery(
        table,
        "SELECT string(id) tank, 0L level FROM range(%d)".formatted(rowCount),
        "rowkey=tank",
        "codec=text");
    // Each tank gets the stored level of the next one, plus 1.
    addInputFile(
        IntStream.range(0, rowCount)
            .mapToObj(index -> (index + 1) % rowCount + "," + index)
            .collect(joining("\n")));
    Dataset<Row> stored =
        table
            .load("tank STRING, level BIGINT", "rowkey=tank", "codec=text", "lookupJoin=always")
            .toDF("next_tank", "next_level");
    runToCompletion(
        readInputStream()
            .repartition(8, col(partitionColumn))
            .join(stored, expr("string(level) = next_tank"))
            .selectExpr("tank", "next_level + 1 AS level")
            .writeStream(),
        "rowkey=tank",
        "codec=text",
        writeOption);
    assertThat(table.scanCells()).hasSize(rowCount).allMatch(row -> row.endsWith(" cf:level=1"));
  }

  @Test
  void joinWithOtherTableAddsNoShuffle() throws Exception {
    Dataset<Row> names =
        TestTable.create("cf")
            .put("a", "cf:name=x")
            .load("tank STRING, name STRING", "rowkey=tank", "lookupJoin=always");
    addInputFile("1,a\n");
    StreamingQuery query =
        runToCompletion(
            readInputStream().join(names, "tank").writeStream(), "rowkey=tank", "codec=text");
    assertThat(table.scanCells()).containsExactly("a cf:level=1 cf:name=x");
    assertThat(((StreamingQueryWrapper) query).explainInternal(false))
        .contains("HBaseLookupJoin")
        .doesNotContain("Exchange");
  }

  @Test
  void rejectsCompleteModeAndBulkLoad() throws IOException {
    addInputFile("1,a\n");
    var complete = readInputStream().groupBy("tank").count().writeStream().outputMode("complete");
    assertThatThrownBy(() -> runToCompletion(complete, "rowkey=tank"))
        .hasMessageContaining("Use update or append");
    assertThatThrownBy(
            () -> runToCompletion(readInputStream().writeStream(), "rowkey=tank", "bulkLoad=true"))
        .hasMessageContaining("foreachBatch");
  }
}
