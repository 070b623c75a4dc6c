package io.cellcast.hbase;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;

/** Lists and deletes single versions of cells. */
public final class CellVersions {
  private static final int MAX_BATCH_KEYS = 4000;
  private static final long MAX_BATCH_KEY_BYTES = 1 << 20;

  private CellVersions() {}

  /** Whether this many keys fill one {@link #scanRaw} call, whose requests contain every key. */
  public static boolean isBatchFull(int keyCount, long keyBytes) {
    return keyCount >= MAX_BATCH_KEYS || keyBytes >= MAX_BATCH_KEY_BYTES;
  }

  /**
   * The stored cells of some rows, without values: also delete markers, the cells that they mask,
   * and versions beyond the family's limit. Runs one scan for each region, concurrently.
   *
   * @param template supplies the families, the time range and a filter
   */
  public static List<Result> scanRaw(
      HBaseTableClient table, NavigableSet<byte[]> keys, Scan template) throws IOException {
    try (ConnectionHandle handle = ConnectionHandle.acquire(table.connectionSpec())) {
      var locator = handle.getConnection().getRegionLocator(table.tableName());
      List<Future<List<Result>>> scans = new ArrayList<>();
      for (NavigableSet<byte[]> remaining = keys; !remaining.isEmpty(); ) {
        byte[] endKey =
            InterruptibleFutures.await(locator.getRegionLocation(remaining.first()))
                .getRegion()
                .getEndKey();
        NavigableSet<byte[]> regionKeys =
            endKey.length == 0 ? remaining : remaining.headSet(endKey, false);
        scans.add(
            handle
                .getConnection()
                .getTable(table.tableName())
                .scanAll(buildScan(regionKeys, template)));
        remaining = keys.tailSet(regionKeys.last(), false);
      }
      List<Result> rows = new ArrayList<>();
      for (Future<List<Result>> scan : scans) {
        rows.addAll(InterruptibleFutures.await(scan));
      }
      return rows;
    }
  }

  private static Scan buildScan(NavigableSet<byte[]> keys, Scan template) throws IOException {
    List<MultiRowRangeFilter.RowRange> ranges = new ArrayList<>();
    keys.forEach(key -> ranges.add(new MultiRowRangeFilter.RowRange(key, true, key, true)));
    FilterList filters = new FilterList(new MultiRowRangeFilter(ranges), new KeyOnlyFilter());
    if (template.hasFilter()) {
      filters.addFilter(template.getFilter());
    }
    return new Scan(template)
        .withStartRow(keys.first())
        .withStopRow(keys.last(), true)
        .setRaw(true)
        .readAllVersions()
        .setCacheBlocks(false)
        .setFilter(filters);
  }

  /** A delete of just the puts of {@code row} that meet {@code condition}; empty if none does. */
  public static Optional<Delete> buildDelete(Result row, Predicate<Cell> condition) {
    Delete delete = new Delete(row.getRow());
    for (Cell cell : row.rawCells()) {
      if (!CellUtil.isDelete(cell) && condition.test(cell)) {
        delete.addColumn(
            CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell), cell.getTimestamp());
      }
    }
    return delete.isEmpty() ? Optional.empty() : Optional.of(delete);
  }
}
