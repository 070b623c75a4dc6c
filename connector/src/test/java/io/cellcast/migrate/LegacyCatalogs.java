package io.cellcast.migrate;

import io.cellcast.testing.TestTable;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Builds hbase-spark and SHC catalog JSON, and option maps. */
final class LegacyCatalogs {
  static final String KEY_COLUMN = "'id': {'cf': 'rowkey', 'col': 'key', 'type': 'string'}";

  private LegacyCatalogs() {}

  /** Returns the option {@code catalog}. The arguments are JSON fragments with single quotes. */
  static String buildCatalogOption(String table, String rowkey, String... columns) {
    return "catalog={'table': {%s}, 'rowkey': '%s', 'columns': {%s}}"
        .formatted(table, rowkey, String.join(", ", columns))
        .replace('\'', '"');
  }

  static String buildCatalogOption(TestTable table, String rowkey, String... columns) {
    return buildCatalogOption("'name': '" + table + "'", rowkey, columns);
  }

  /** Returns a column in the column family {@code d}, whose qualifier is {@code name}. */
  static String buildColumnJson(String name, String type) {
    return "'%1$s': {'cf': 'd', 'col': '%1$s', 'type': '%2$s'}".formatted(name, type);
  }

  static String buildKeyPartJson(String name, String type) {
    return "'%1$s': {'cf': 'rowkey', 'col': '%1$s', 'type': '%2$s'}".formatted(name, type);
  }

  /** Parses {@code name=value} strings. */
  static Map<String, String> parseOptions(String... options) {
    Map<String, String> optionMap = new HashMap<>();
    Stream.of(options)
        .map(text -> text.split("=", 2))
        .forEach(pair -> optionMap.put(pair[0], pair[1]));
    return optionMap;
  }
}
