package io.cellcast.benchmarks.rows;

import io.cellcast.benchmarks.MarkdownTable;
import java.util.List;
import java.util.Optional;

/**
 * The measurements of one case, which form one table row in docs/speed.md.
 *
 * @param allocatedBytes the bytes that Cellcast allocates per row
 */
record RowBenchmarkResult(
    RowBenchmarkCase benchmarkCase,
    double baselineNanos,
    double cellcastNanos,
    double allocatedBytes) {
  static final String HEADER =
      """
      | one row | baseline | baseline, ns | Cellcast, ns | allocated, bytes | ratio | goal |
      |---|---|--:|--:|--:|--:|--:|""";

  private static final int RATIO_COLUMN = 5;

  /** Allows for noisy or different hardware. */
  private static final double MIN_FRACTION_OF_RECORDED_RATIO = 0.5;

  String toMarkdown() {
    return MarkdownTable.formatRow(
        List.of(
            benchmarkCase.title,
            benchmarkCase.baselineTitle,
            "" + Math.round(baselineNanos),
            "" + Math.round(cellcastNanos),
            "" + Math.round(allocatedBytes),
            MarkdownTable.formatRatio(getRatio()),
            benchmarkCase.goal));
  }

  /** Returns the reason to fail CI, if any. {@code page} is the text of docs/speed.md. */
  Optional<String> findRegression(String page) {
    if (benchmarkCase == RowBenchmarkCase.READ_BYTES && allocatedBytes >= 1) {
      return Optional.of(
          "the bytes codec allocates " + Math.round(allocatedBytes) + " bytes per row, expected 0");
    }
    double recorded = parseRecordedRatio(page);
    return getRatio() >= recorded * MIN_FRACTION_OF_RECORDED_RATIO
        ? Optional.empty()
        : Optional.of("ratio is below half of the recorded " + MarkdownTable.formatRatio(recorded));
  }

  private double getRatio() {
    return baselineNanos / cellcastNanos;
  }

  private double parseRecordedRatio(String page) {
    String rowPrefix =
        MarkdownTable.formatRow(List.of(benchmarkCase.title, benchmarkCase.baselineTitle));
    String row =
        page.lines()
            .filter(line -> line.startsWith(rowPrefix))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "docs/speed.md has no table row that starts with " + rowPrefix));
    return MarkdownTable.parseRatio(MarkdownTable.parseCells(row).get(RATIO_COLUMN));
  }
}
