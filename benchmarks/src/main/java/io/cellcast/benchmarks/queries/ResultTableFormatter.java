package io.cellcast.benchmarks.queries;

import io.cellcast.benchmarks.MarkdownTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Formats the result table: each system's time in milliseconds, then Cellcast's ratio to each
 * reference system.
 */
record ResultTableFormatter(Collection<SystemUnderTest> systems, boolean showsFirstRuns) {
  String formatHeader() {
    List<String> cells = new ArrayList<>(List.of("query"));
    systems.forEach(system -> cells.add(system.title + ", ms"));
    getReferenceSystems()
        .forEach(
            reference ->
                cells.add(
                    reference == SystemUnderTest.RAW_CLIENT
                        ? "÷ raw client"
                        : "vs " + reference.title));
    if (hasGoals()) {
      cells.add("goal");
    }
    if (showsFirstRuns) {
      systems.forEach(system -> cells.add("first run, " + system.title + ", ms"));
      if (hasGoals()) {
        cells.add("first run vs hbase-spark");
      }
    }
    return MarkdownTable.formatRow(cells) + "\n|---|" + "--:|".repeat(cells.size() - 1);
  }

  String formatRow(
      BenchmarkQuery query,
      Map<SystemUnderTest, Double> millis,
      Map<SystemUnderTest, Double> firstRuns) {
    List<String> cells = new ArrayList<>(List.of(query.title));
    systems.forEach(system -> cells.add(formatMillis(millis.get(system))));
    Double cellcastMillis = millis.get(SystemUnderTest.CELLCAST);
    for (SystemUnderTest reference : getReferenceSystems()) {
      Double referenceMillis = millis.get(reference);
      cells.add(
          reference == SystemUnderTest.RAW_CLIENT
              ? formatRatio(cellcastMillis, referenceMillis)
              : formatRatio(referenceMillis, cellcastMillis));
    }
    if (hasGoals()) {
      cells.add(query.goal);
    }
    if (showsFirstRuns) {
      systems.forEach(system -> cells.add(formatMillis(firstRuns.get(system))));
      if (hasGoals()) {
        cells.add(
            formatRatio(
                firstRuns.get(SystemUnderTest.HBASE_SPARK),
                firstRuns.get(SystemUnderTest.CELLCAST)));
      }
    }
    return MarkdownTable.formatRow(cells);
  }

  private List<SystemUnderTest> getReferenceSystems() {
    return List.of(
            SystemUnderTest.RAW_CLIENT, SystemUnderTest.BASELINE, SystemUnderTest.HBASE_SPARK)
        .stream()
        .filter(systems::contains)
        .toList();
  }

  private boolean hasGoals() {
    return systems.contains(SystemUnderTest.HBASE_SPARK);
  }

  private static String formatMillis(@Nullable Double millis) {
    return millis == null ? "" : millis.isNaN() ? "failed" : "" + Math.round(millis);
  }

  private static String formatRatio(@Nullable Double numerator, @Nullable Double denominator) {
    return numerator == null || denominator == null || Double.isNaN(numerator / denominator)
        ? ""
        : MarkdownTable.formatRatio(numerator / denominator);
  }
}
