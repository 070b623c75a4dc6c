package io.cellcast.spark.rowlevel;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyValueLayout;
import io.cellcast.decode.RowMarker;
import io.cellcast.encode.EncodedRow;
import io.cellcast.hbase.CellVersions;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.MultiGetRowIterator;
import io.cellcast.hbase.RowIterator;
import io.cellcast.hbase.Throttle;
import io.cellcast.mapping.TableMapping;
import io.cellcast.spark.write.MutationDataWriter;
import io.cellcast.spark.write.WritePlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Writes the cells of updates and inserts, with one atomic mutation for each row. It reads stored
 * cells only for the updates whose result depends on them.
 */
final class RowUpdater implements AutoCloseable {
  private static final long MAX_BATCH_BYTES = 2 << 20;

  private final HBaseTableClient table;
  private final TableMapping mapping;

  private final MutationDataWriter writer;

  /** The cells of the buffered updates, by row key. */
  private final NavigableMap<byte[], List<Cell>> batch = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  /** The keys of the buffered updates whose rows have a cell that is ahead of the clock. */
  private final NavigableSet<byte[]> futureKeys = new TreeSet<>(Bytes.BYTES_COMPARATOR);

  private long batchBytes;
  private long batchKeyBytes;

  RowUpdater(WritePlan plan, Throttle throttle) {
    table = plan.table();
    mapping = plan.mapping();

    writer = new MutationDataWriter(plan, throttle);
  }

  /** {@code newestTimestamp} is that of the row's newest mapped cell, in milliseconds. */
  void updateRow(EncodedRow row, long newestTimestamp) {
    List<Cell> cells = row.cells();
    boolean isFuture = newestTimestamp >= System.currentTimeMillis();
    if (!isFuture && !hasRowMarker(cells)) {
      writer.addRow(row);
      return;
    }
    batch.put(row.key(), cells);
    if (isFuture) {
      futureKeys.add(row.key());
    }
    batchBytes += row.serializedCells().length;
    batchKeyBytes += row.key().length;
    if (batchBytes >= MAX_BATCH_BYTES || CellVersions.isBatchFull(batch.size(), batchKeyBytes)) {
      writeBatch();
    }
  }

  void insertRow(EncodedRow row) {
    writeBatch();
    writer.addRow(row);
  }

  /** Returns when HBase has applied every change, or throws. */
  void flush() {
    writeBatch();
    writer.commit();
  }

  private void writeBatch() {
    if (batch.isEmpty()) {
      return;
    }
    try {

      removeRedundantMarkers();
      supersedeFutureCells();
    } catch (IOException e) {
      throw table.translateException("update", e);
    }
    batch.forEach((key, cells) -> writer.addRow(EncodedRow.ofCells(key, cells)));
    batch.clear();
    futureKeys.clear();
    batchBytes = 0;
    batchKeyBytes = 0;
  }

  /** An update that only deletes cells needs its row marker only if no other cell remains. */
  private void removeRedundantMarkers() throws IOException {
    int maxChangeCount = batch.values().stream().mapToInt(List::size).max().orElse(0);
    Scan firstColumns =
        new Scan()
            .setFilter(
                new FilterList(
                    new KeyOnlyFilter(), new ColumnPaginationFilter(maxChangeCount + 1, 0)));
    mapping.getFamilies().forEach(family -> firstColumns.addFamily(family.bytes()));
    List<ImmutableBytes> keys =
        batch.entrySet().stream()
            .filter(update -> hasRowMarker(update.getValue()))
            .map(update -> ImmutableBytes.of(update.getKey()))
            .toList();
    try (RowIterator rows = new MultiGetRowIterator(table, keys, firstColumns)) {
      for (Cell[] row; (row = rows.next()) != null; ) {
        List<Cell> changes = requireChanges(CellUtil.cloneRow(row[0]));
        if (!getColumns(changes).containsAll(getColumns(List.of(row)))) {
          changes.removeIf(RowUpdater::isRowMarker);
        }
      }
    }
  }

  /**
   * A cell with a future timestamp would mask a put at the current time, and outlast a delete
   * marker. So the put gets a later timestamp, and the marker is joined by one for each such
   * version.
   */
  private void supersedeFutureCells() throws IOException {
    Scan futureCells = new Scan().setTimeRange(System.currentTimeMillis(), Long.MAX_VALUE);
    mapping.getFamilies().forEach(family -> futureCells.addFamily(family.bytes()));
    for (Result row : CellVersions.scanRaw(table, futureKeys, futureCells)) {
      Map<ImmutableBytes, List<Cell>> versionsByColumn =
          Stream.of(row.rawCells()).collect(Collectors.groupingBy(RowUpdater::getColumn));
      List<Cell> adjustedCells = new ArrayList<>();
      for (Cell change : requireChanges(row.getRow())) {
        List<Cell> versions = versionsByColumn.getOrDefault(getColumn(change), List.of());
        if (versions.isEmpty()) {
          adjustedCells.add(change);
        } else if (CellUtil.isDelete(change)) {
          adjustedCells.add(change);
          versions.stream()
              .filter(version -> !CellUtil.isDelete(version))
              .map(version -> copyCell(change, version.getTimestamp(), KeyValue.Type.Delete))
              .forEach(adjustedCells::add);
        } else {
          long newest = versions.stream().mapToLong(Cell::getTimestamp).max().orElseThrow();
          adjustedCells.add(
              copyCell(
                  change,
                  Math.min(newest + 1, HConstants.LATEST_TIMESTAMP - 1),
                  KeyValue.Type.Put));
        }
      }
      batch.put(row.getRow(), adjustedCells);
    }
  }

  private static Cell copyCell(Cell cell, long timestamp, KeyValue.Type type) {
    return new KeyValue(
        CellUtil.cloneRow(cell),
        CellUtil.cloneFamily(cell),
        CellUtil.cloneQualifier(cell),
        timestamp,
        type,
        CellUtil.cloneValue(cell));
  }

  private List<Cell> requireChanges(byte[] key) {
    return Objects.requireNonNull(batch.get(key));
  }

  private static boolean hasRowMarker(List<Cell> cells) {
    return cells.stream().anyMatch(RowUpdater::isRowMarker);
  }

  /** An empty put in the empty qualifier is a field's value here. */
  private static boolean isRowMarker(Cell cell) {
    return RowMarker.isMarker(cell) && cell.getQualifierLength() > 0 && !CellUtil.isDelete(cell);
  }

  private static Set<ImmutableBytes> getColumns(List<Cell> cells) {
    return cells.stream().map(RowUpdater::getColumn).collect(Collectors.toSet());
  }

  private static ImmutableBytes getColumn(Cell cell) {
    return KeyValueLayout.encodeColumn(
        ImmutableBytes.of(CellUtil.cloneFamily(cell)),
        ImmutableBytes.of(CellUtil.cloneQualifier(cell)));
  }

  @Override
  public void close() {
    writer.close();
  }
}
