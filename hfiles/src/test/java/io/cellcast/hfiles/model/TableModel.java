package io.cellcast.hfiles.model;

import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The newest cells that the table must hold, by key and column. The fields {@code n} and {@code s}
 * are text in the family {@code a}, the MAP {@code m} is the family {@code m}, and no field maps
 * the family {@code x}.
 */
final class TableModel {
  private static final String MARKER_COLUMN = "a:_cellcast";

  /** A row as a query returns it or a write receives it. Any field but {@code id} may be null. */
  record MappedRow(String id, Integer n, String s, Map<String, String> m) {}

  private final SortedMap<String, SortedMap<String, String>> cellsByKey = new TreeMap<>();

  /** Applies one row of a write that has {@code columns} beside the key. */
  void upsertRow(MappedRow row, List<String> columns, boolean deletesNulls) {
    Map<String, String> values = new TreeMap<>();
    if (columns.contains("n")) {
      values.put("a:n", row.n() == null ? null : row.n().toString());
    }
    if (columns.contains("s")) {
      values.put("a:s", row.s());
    }
    if (columns.contains("m") && row.m() != null) {
      row.m().forEach((qualifier, value) -> values.put("m:" + qualifier, value));
    }
    if (deletesNulls && values.values().stream().allMatch(value -> value == null)) {
      values.put(MARKER_COLUMN, "");
    }
    values.forEach(
        (column, value) -> {
          if (value != null) {
            putCell(row.id(), column, value);
          } else if (deletesNulls) {
            getCells(row.id()).remove(column);
          }
        });
  }

  /** Assigns {@code columns} of an existing row, as UPDATE does. */
  void updateRow(MappedRow row, List<String> columns) {
    SortedMap<String, String> cells = getCells(row.id());
    boolean hadMarker = cells.containsKey(MARKER_COLUMN);
    if (columns.contains("m")) {
      cells.subMap("m:", "m;").clear();
    }
    upsertRow(row, columns, true);
    if (!hadMarker && cells.headMap("x:").size() > 1) {
      cells.remove(MARKER_COLUMN);
    }
  }

  void putCell(String key, String column, String value) {
    getCells(key).put(column, value);
  }

  private SortedMap<String, String> getCells(String key) {
    return cellsByKey.computeIfAbsent(key, absent -> new TreeMap<>());
  }

  void deleteRows(Predicate<MappedRow> condition) {
    streamRows().filter(condition).toList().forEach(row -> cellsByKey.remove(row.id()));
  }

  /** Deletes the mapped and unmapped cells of {@code key}. */
  void deleteRow(String key) {
    cellsByKey.remove(key);
  }

  void incrementCell(String key, String column, long delta) {
    String stored = getCells(key).get(column);
    long sum = delta + (stored == null ? 0 : Bytes.toLong(TestTable.parseBytes(stored)));
    putCell(key, column, ImmutableBytes.of(Bytes.toBytes(sum)).toString());
  }

  void clear() {
    cellsByKey.clear();
  }

  /** The rows that have a cell in a mapped family, in key order. */
  Stream<MappedRow> streamRows() {
    return cellsByKey.entrySet().stream()
        .filter(row -> !row.getValue().headMap("x:").isEmpty())
        .map(row -> decodeRow(row.getKey(), row.getValue()));
  }

  private static MappedRow decodeRow(String key, SortedMap<String, String> cells) {
    Map<String, String> entries = new TreeMap<>();
    cells.subMap("m:", "m;").forEach((column, value) -> entries.put(column.substring(2), value));
    String number = cells.get("a:n");
    return new MappedRow(
        key, number == null ? null : Integer.valueOf(number), cells.get("a:s"), entries);
  }

  /** Returns every row in the format of {@code TestTable.scanCells}. */
  List<String> formatCells() {
    return cellsByKey.entrySet().stream()
        .map(
            row ->
                row.getValue().entrySet().stream()
                    .map(Object::toString)
                    .collect(joining(" ", row.getKey() + " ", "")))
        .toList();
  }
}
