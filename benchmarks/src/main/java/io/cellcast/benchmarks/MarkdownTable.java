package io.cellcast.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Formats and parses the table rows that the benchmarks print and docs/speed.md records. */
public final class MarkdownTable {
  private MarkdownTable() {}

  public static String formatRow(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |";
  }

  public static List<String> parseCells(String row) {
    return Stream.of(row.split("\\|")).skip(1).map(String::strip).toList();
  }

  public static double parseRatio(String cell) {
    return Double.parseDouble(cell.replace("×", ""));
  }

  public static String formatRatio(double ratio) {
    return String.format(Locale.ROOT, ratio < 2 ? "%.2f×" : "%.1f×", ratio);
  }
}
