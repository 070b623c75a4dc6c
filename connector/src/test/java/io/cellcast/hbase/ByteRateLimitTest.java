package io.cellcast.hbase;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import io.cellcast.testing.TestWriter;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Counts the bytes of each request, which {@code maxBytesPerSecond} limits to 0.1 seconds' worth.
 */
class ByteRateLimitTest {
  private static final String LIMIT = "maxBytesPerSecond=1000000";
  private static final int MAX_REQUEST_BYTES = 100_000;
  private static final int ROW_COUNT = 100;
  private static final int VALUE_BYTES = 10_000;
  private static final AtomicInteger MAX_UNSTORED_ROW_COUNT = new AtomicInteger();
  private static TestTable table;

  @BeforeAll
  static void createTable() {
    table = TestTable.ofMissingTable();
    TestWriter.appendQuery(
        table,
        "SELECT id k, repeat('x', %d) v FROM range(%d)".formatted(VALUE_BYTES, ROW_COUNT),
        "rowkey=k");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      k BIGINT, v STRING      # rows
      k BIGINT, _value STRING # cells
      """)
  void limitsBytesPerResponse(String fields, String layout) {
    String[] options = {"rowkey=k", "numPartitions=1", "layout=" + layout};
    assertThat(measureBytesPerRpc(table.load(fields, options)))
        .isGreaterThan(2 * MAX_REQUEST_BYTES);
    assertThat(measureBytesPerRpc(table.load(fields, ArrayUtils.add(options, LIMIT))))
        .isLessThanOrEqualTo(MAX_REQUEST_BYTES + VALUE_BYTES);
  }

  private static long measureBytesPerRpc(Dataset<Row> rows) {
    assertThat(rows.collectAsList()).hasSize(ROW_COUNT);
    SparkPlan scan = rows.queryExecution().executedPlan().collectLeaves().head();
    long cellBytes = scan.metrics().apply("cellBytes").value();
    assertThat(cellBytes).isGreaterThan(ROW_COUNT * VALUE_BYTES);
    return cellBytes / scan.metrics().apply("rpcs").value();
  }

  @Test
  void limitsBytesPerBatchOfMutations() {
    // One batch is in flight while the next one is buffered.
    int maxBytes = 2 * (MAX_REQUEST_BYTES + VALUE_BYTES);
    assertThat(measureUnstoredBytes()).isGreaterThan(2 * maxBytes);
    assertThat(measureUnstoredBytes(LIMIT)).isLessThanOrEqualTo(maxBytes);
  }

  /** Writes the rows, and returns the most bytes that the writer held but HBase had not stored. */
  private static int measureUnstoredBytes(String... options) {
    TestTable target = TestTable.create("cf");
    String targetName = target.name();
    MAX_UNSTORED_ROW_COUNT.set(0);
    UDF1<Long, String> createValue =
        index -> {
          if (index % 5 == 0) {
            int unstoredRowCount = index.intValue() - new TestTable(targetName).scanCells().size();
            MAX_UNSTORED_ROW_COUNT.accumulateAndGet(unstoredRowCount, Math::max);
          }
          return "x".repeat(VALUE_BYTES);
        };
    TestCluster.getSpark().udf().register("create_value", createValue, DataTypes.StringType);
    TestWriter.appendQuery(
        target,
        "SELECT id k, create_value(id) v FROM range(0, %d, 1, 1)".formatted(ROW_COUNT),
        ArrayUtils.add(options, "rowkey=k"));
    assertThat(target.scanCells()).hasSize(ROW_COUNT);
    return MAX_UNSTORED_ROW_COUNT.get() * VALUE_BYTES;
  }
}
