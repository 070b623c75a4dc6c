package io.cellcast.migrate;

import io.cellcast.migrate.LegacyTableDefinition.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hbase.thirdparty.com.google.common.base.Splitter;

/** Parses hbase-spark's column list: {@code id STRING :key, n INT f:n}. */
final class ColumnsMappingParser {
  static final String OPTION = "hbase.columns.mapping";
  static final String TABLE_OPTION = "hbase.table";

  // A comma that is followed by digits and a parenthesis belongs to a DECIMAL(p,s).
  private static final Splitter ENTRY_SPLITTER =
      Splitter.onPattern(",(?!\\s*+\\d++\\s*+\\))").trimResults().omitEmptyStrings();
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?<name>\\S++)\\s++(?<type>\\w++(?:\\s*+\\([^)]*+\\))?)\\s++"
              + "(?<family>[^:\\s]*+):(?<qualifier>[^:\\s]*+)");

  private ColumnsMappingParser() {}

  /** Parses the list. More than one key column is valid only if {@code hasExplicitRowKey}. */
  static LegacyTableDefinition parse(String text, boolean hasExplicitRowKey) {
    List<String> entries = ENTRY_SPLITTER.splitToList(text);
    if (!entries.isEmpty()
        && entries.stream().allMatch(entry -> entry.matches("[^:\\s]*+:\\S*+"))) {
      throw new IllegalArgumentException(
          ("Option %s uses Hive's positional syntax. Declare the fields, and map them by"
                  + " name instead: %s")
              .formatted(OPTION, suggestOptionsForHive(entries)));
    }
    List<Column> columns = entries.stream().map(ColumnsMappingParser::parseColumn).toList();
    List<Column> keyColumns = columns.stream().filter(Column::isKey).toList();
    if (columns.isEmpty() || (keyColumns.size() > 1 && !hasExplicitRowKey)) {
      throw new IllegalArgumentException(
          keyColumns.isEmpty()
              ? "Option %s is empty. Expected a list such as 'id STRING :key, n INT f:n'."
                  .formatted(OPTION)
              : ("Option %s has the key columns %s, which hbase-spark concatenates in an"
                      + " unspecified order. Inspect a stored row key, and list them in that order"
                      + " in option rowkey.")
                  .formatted(OPTION, keyColumns.stream().map(Column::name).toList()));
    }
    return new LegacyTableDefinition(
        Optional.empty(), columns, keyColumns, LegacyTableDefinition.BYTES, false);
  }

  private static Column parseColumn(String text) {
    String source = "Entry '%s' of option %s".formatted(text, OPTION);
    Matcher entry = ENTRY.matcher(text);
    if (!entry.matches()) {
      throw new IllegalArgumentException(
          source + " is neither 'field TYPE family:qualifier' nor 'field TYPE :key'");
    }
    return new Column(
        entry.group("name"),
        Optional.of(LegacyTableDefinition.parseType(entry.group("type"), source)),
        Optional.of(entry.group("family")).filter(family -> !family.isEmpty()),
        entry.group("qualifier"),
        0,
        LegacyTableDefinition.BYTES,
        Optional.empty());
  }

  private static String suggestOptionsForHive(List<String> hiveEntries) {
    List<String> entries = new ArrayList<>(hiveEntries);
    if (entries.stream().noneMatch(entry -> entry.startsWith(":key"))) {
      entries.add(0, ":key");
    }
    List<String> options = new ArrayList<>(List.of("table '<hbase.table.name>'", "codec 'text'"));
    for (int i = 0; i < entries.size(); i++) {
      String field = "<field" + (i + 1) + ">";
      String column = entries.get(i).replaceFirst("#.*", "").replaceFirst("(?<=:)$|\\.\\*$", "*");
      options.add(
          switch (column) {
            case ":key" -> "rowkey '" + field + "'";
            case ":timestamp" -> field + " named _timestamp";
            default -> "column.%s '%s'".formatted(field, column);
          });
      if (entries.get(i).matches(".*#(\\w+:)?b\\w*")) {
        options.add("codec." + field + " 'bytes'");
      }
    }
    return String.join(", ", options);
  }
}
