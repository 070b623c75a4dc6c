package io.cellcast.decode;

import io.cellcast.bytes.KeyValueLayout;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.jspecify.annotations.Nullable;

/**
 * Routes each cell to the target of its mapped location, and locates its value. It reads the
 * KeyValue layout directly, because each getter of Cell would recompute the offsets.
 *
 * @param <T> the caller's state for one location
 */
public final class CellRouter<T> {

  private final ColumnIndex<T> index;

  /**
   * The entry that last matched at each cell index of a row. Rows usually have the same columns,
   * and the CPU can speculate on this prediction while it still loads the cell's bytes, which it
   * cannot do with their hash.
   */
  private final ColumnIndex.@Nullable Entry<T>[] predictions;

  private int valueOffset;
  private int valueLength;

  /** Creates one target per location, even if several fields map that location. */
  public CellRouter(TableMapping mapping, Function<List<FieldMapping>, @Nullable T> targetFactory) {
    Map<List<Object>, List<FieldMapping>> fieldsByLocation = new LinkedHashMap<>();
    for (FieldMapping field : mapping.fields()) {
      if (field.location() instanceof FieldLocation.ColumnLocation location) {
        fieldsByLocation
            .computeIfAbsent(
                List.of(location.getClass(), ColumnIndex.encodeColumn(location)),
                unused -> new ArrayList<>())
            .add(field);
      }
    }
    index = new ColumnIndex<>(fieldsByLocation.size());
    predictions = ColumnIndex.allocateSlots(fieldsByLocation.size());
    fieldsByLocation
        .values()
        .forEach(
            fields ->
                index.add(
                    (FieldLocation.ColumnLocation) fields.get(0).location(),
                    targetFactory.apply(fields)));
  }

  /** Converts {@code cell} to the layout that {@link #route} reads. It rarely needs a copy. */
  public static KeyValue toKeyValue(Cell cell) {
    return cell instanceof KeyValue keyValue ? keyValue : KeyValueUtil.copyToNewKeyValue(cell);
  }

  /**
   * The target of {@code cell}, whose row key has {@code rowLength} bytes; null if no field maps
   * it.
   */
  public @Nullable T route(KeyValue cell, int rowLength) {
    return route(cell, rowLength, 0);
  }

  /** A faster variant for callers that know {@code cellIndex}, the index of the cell in its row. */
  @Nullable T route(KeyValue cell, int rowLength, int cellIndex) {
    // The buffer is not stored in a field: the GC write barrier would cost more than the rest of
    // this method.
    byte[] buffer = cell.getBuffer();
    int start = cell.getOffset();
    int valueStart = KeyValueLayout.readValueOffset(buffer, start);
    int columnOffset = KeyValueLayout.getColumnOffset(start, rowLength);
    valueOffset = valueStart;
    valueLength = KeyValueLayout.readValueLength(buffer, start);
    int columnLength = KeyValueLayout.getColumnLength(columnOffset, valueStart);
    ColumnIndex.Entry<T> prediction = predictions[cellIndex & (predictions.length - 1)];
    return prediction != null && prediction.matchesAt(buffer, columnOffset, columnLength)
        ? prediction.target()
        : findTarget(buffer, columnOffset, columnLength, cellIndex);
  }

  private @Nullable T findTarget(byte[] buffer, int columnOffset, int columnLength, int cellIndex) {
    ColumnIndex.Entry<T> entry = index.findExact(buffer, columnOffset, columnLength);
    if (entry == null) {
      return index.findPrefix(buffer, columnOffset, columnLength);
    }
    predictions[cellIndex & (predictions.length - 1)] = entry;
    return entry.target();
  }

  /** The offset of the last routed cell's value in that cell's buffer. */
  public int valueOffset() {
    return valueOffset;
  }

  public int valueLength() {
    return valueLength;
  }
}
