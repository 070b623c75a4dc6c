package io.cellcast.benchmarks.rows;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.baseline.BaselineSerde;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Put;

/** Converts each row to a Put. Excludes Spark's earlier conversion of InternalRow to objects. */
final class BaselineWriteWorkload implements Workload {
  private final String[] keys =
      IntStream.range(0, ROW_COUNT).mapToObj(BenchmarkDataset::createKey).toArray(String[]::new);
  private final Object[][] rows =
      IntStream.range(0, ROW_COUNT)
          .mapToObj(BenchmarkDataset::generateValues)
          .toArray(Object[][]::new);
  private final BaselineSerde writer;

  BaselineWriteWorkload(CellFormat format) {
    writer = format.createSerde(BenchmarkDataset.FIELDS);
  }

  @Override
  public void convertRows(Consumer<Object> output) throws IOException {
    for (int row = 0; row < ROW_COUNT; row++) {
      output.accept(writer.toPut(keys[row], rows[row]));
    }
  }

  @Override
  public List<List<Object>> extractValues(Object output) throws IOException {
    return List.of(List.of(writer.readValues(CellFormat.roundTripThroughRpcCodec((Put) output))));
  }
}
