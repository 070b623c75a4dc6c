package io.cellcast.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Renders docs/speed.svg from docs/speed.md, with one bar for each query that has a goal. */
public final class SpeedupChart {
  private static final String RATIO_HEADER = "vs hbase-spark";
  private static final int LEFT_MARGIN = 290;
  private static final int WIDTH = 760;
  private static final int TOP_MARGIN = 40;
  private static final int ROW_HEIGHT = 22;
  private static final int PIXELS_PER_DECADE = 180;
  private static final List<Integer> TICKS = List.of(1, 2, 5, 10, 20, 50, 100, 200);

  private final StringBuilder svg = new StringBuilder();

  private SpeedupChart() {}

  public static void main(String[] args) throws IOException {
    List<List<String>> table =
        Files.readAllLines(Path.of("docs/speed.md")).stream()
            .dropWhile(line -> !MarkdownTable.parseCells(line).contains(RATIO_HEADER))
            .takeWhile(line -> line.startsWith("|"))
            .map(MarkdownTable::parseCells)
            .toList();
    int ratio = table.get(0).indexOf(RATIO_HEADER);
    var rows = table.stream().filter(cells -> cells.get(ratio + 1).endsWith("×")).toList();
    Files.writeString(Path.of("docs/speed.svg"), new SpeedupChart().renderSvg(rows, ratio));
  }

  private String renderSvg(List<List<String>> rows, int ratio) {
    int bottom = TOP_MARGIN + ROW_HEIGHT * rows.size();
    appendElement(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
        WIDTH, bottom + 26);
    appendElement("<rect width='%d' height='%d' fill='#fff'/>", WIDTH, bottom + 26);
    appendText(
        LEFT_MARGIN,
        22,
        "start",
        "Times as fast as hbase-spark, on a log scale. A black mark is the goal.");
    for (int tick : TICKS) {
      appendElement(
          "<path d='M%d %dV%d' stroke='#ddd'/>", scaleRatio(tick), TOP_MARGIN - 4, bottom);
      appendText(scaleRatio(tick), bottom + 16, "middle", tick + "×");
    }
    int y = TOP_MARGIN;
    for (List<String> row : rows) {
      int barEndX = scaleRatio(MarkdownTable.parseRatio(row.get(ratio)));
      int goalX = scaleRatio(MarkdownTable.parseRatio(row.get(ratio + 1)));
      appendText(LEFT_MARGIN - 12, y + 12, "end", row.get(0).replace("`", ""));
      appendElement(
          "<path d='M%d %dH%dv16H%dz' fill='#5b9bd5'/>", LEFT_MARGIN, y, barEndX, LEFT_MARGIN);
      appendElement("<rect x='%d' y='%d' width='2' height='20'/>", goalX - 1, y - 2);
      appendText(Math.max(barEndX, goalX) + 6, y + 12, "start", row.get(ratio));
      y += ROW_HEIGHT;
    }
    return svg + "</svg>\n";
  }

  private static int scaleRatio(double ratio) {
    return LEFT_MARGIN + (int) Math.round(Math.log10(ratio) * PIXELS_PER_DECADE);
  }

  private void appendText(int x, int y, String anchor, String text) {
    appendElement("<text x='%d' y='%d' text-anchor='%s'>%s</text>", x, y, anchor, text);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on this classpath.
  private void appendElement(String element, Object... values) {
    svg.append(String.format(Locale.ROOT, element, values)).append('\n');
  }
}
