package io.cellcast.benchmarks.rows;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RowBenchmarkResultTest {
  private static final String PAGE_WITH_RATIO_10 =
      new RowBenchmarkResult(RowBenchmarkCase.READ_BYTES, 1000, 100, 0).toMarkdown();

  @Test
  void reportsRegressionBelowHalfOfRecordedRatio() {
    assertThat(
            new RowBenchmarkResult(RowBenchmarkCase.READ_BYTES, 500, 100, 0.1)
                .findRegression(PAGE_WITH_RATIO_10))
        .isEmpty();
    assertThat(
            new RowBenchmarkResult(RowBenchmarkCase.READ_BYTES, 499, 100, 0.1)
                .findRegression(PAGE_WITH_RATIO_10))
        .contains("ratio is below half of the recorded 10.0×");
  }

  @Test
  void reportsRegressionWhenBytesPathAllocates() {
    assertThat(
            new RowBenchmarkResult(RowBenchmarkCase.READ_BYTES, 1000, 100, 16)
                .findRegression(PAGE_WITH_RATIO_10))
        .isPresent();
  }

  @ParameterizedTest
  @EnumSource
  void findsRecordedRatioForEveryCase(RowBenchmarkCase benchmarkCase) throws IOException {
    String page = Files.readString(Path.of("../docs/speed.md"));
    assertThat(new RowBenchmarkResult(benchmarkCase, 1, 1000, 0).findRegression(page)).isPresent();
  }
}
