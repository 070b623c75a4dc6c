package io.cellcast.benchmarks.rows;

import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.DatasetVariant;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Measures the time per row of one case, on Cellcast or on the baseline. {@code benchmarks/rows}
 * runs it.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH injects the fields.
public class RowBenchmark {
  /**
   * Cellcast runs these codecs in every fork, so that JIT type profiles are polymorphic, as in an
   * executor.
   */
  private static final List<CellFormat> OTHER_CODECS =
      List.of(CellFormat.BYTES, CellFormat.TEXT, CellFormat.AVRO);

  private static final int OTHER_CODEC_BATCHES = 25;

  @Param public RowBenchmarkCase benchmarkCase;

  @Param({"false", "true"})
  public boolean cellcast;

  private Workload workload;

  @Setup
  public void setUp() throws IOException, ReflectiveOperationException {
    workload =
        cellcast ? benchmarkCase.createCellcastWorkload() : benchmarkCase.createBaselineWorkload();
    if (cellcast) {
      warmUpOtherCodecs();
    }
    verifyOutput();
  }

  @Benchmark
  @OperationsPerInvocation(Workload.ROW_COUNT)
  public void convertRows(Blackhole output) throws IOException {
    workload.convertRows(output::consume);
  }

  private void warmUpOtherCodecs() throws IOException {
    List<Workload> workloads = new ArrayList<>(List.of(workload));
    for (CellFormat format : OTHER_CODECS) {
      workloads.add(
          benchmarkCase.isWrite()
              ? new CellcastWriteWorkload(format)
              : new CellcastReadWorkload(format, DatasetVariant.DEFAULT, BenchmarkDataset.FIELDS));
    }
    for (int batch = 0; batch < OTHER_CODEC_BATCHES; batch++) {
      for (Workload other : workloads) {
        other.convertRows(unused -> {});
      }
    }
  }

  /**
   * Verifies that the workload outputs the dataset's values, so Cellcast and the baseline agree.
   */
  private void verifyOutput() throws IOException {
    List<Object> output = new ArrayList<>();
    workload.convertRows(output::add);
    List<List<Object>> rows = new ArrayList<>();
    for (Object item : output) {
      rows.addAll(workload.extractValues(item));
    }
    DatasetVariant variant = benchmarkCase.getVariant();
    List<Integer> fieldIndexes =
        benchmarkCase.getProjectedFields().stream().map(variant.getFields()::indexOf).toList();
    for (int row = 0; row < Workload.ROW_COUNT; row++) {
      Object[] values = variant.generateValues(row);
      List<Object> expected = fieldIndexes.stream().map(index -> values[index]).toList();
      if (!rows.get(row).equals(expected)) {
        throw new IllegalStateException(
            "Row " + row + " is " + rows.get(row) + ", expected " + expected);
      }
    }
  }
}
