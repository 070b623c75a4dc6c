package io.cellcast.spark.write;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.hbase.CellVersions;
import io.cellcast.hbase.ExceptionTranslator;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.MutationSender;
import io.cellcast.hbase.Throttle;
import io.cellcast.mapping.FieldLocation;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps deleted cells deleted when a put in the empty qualifier follows. That put sorts before the
 * family delete marker, which HBase can then skip. So each masked cell first gets a delete marker
 * of its own, which changes the result of no read.
 */
final class EmptyQualifierGuard {
  private static final Logger LOG = LoggerFactory.getLogger(EmptyQualifierGuard.class);
  private static final String ACTION = "write to";

  private final HBaseTableClient table;
  private final NavigableSet<byte[]> keys = new TreeSet<>(Bytes.BYTES_COMPARATOR);
  private final NavigableSet<byte[]> families = new TreeSet<>(Bytes.BYTES_COMPARATOR);

  /** With {@code deleteColumn}, the mapped families that can have more than one qualifier. */
  private final Set<ImmutableBytes> sharedFamilies = new HashSet<>();

  private boolean isEnabled;
  private long keyBytes;

  EmptyQualifierGuard(WritePlan plan) {
    table = plan.table();
    isEnabled =
        plan.mapping().isCellLayout()
            || plan.mapping().getColumnLocations().stream()
                .anyMatch(column -> column.qualifier().isEmpty());
    if (isEnabled && plan.config().deleteColumn() != null) {
      plan.mapping().getColumnLocations().stream()
          .filter(
              column ->
                  column instanceof FieldLocation.ColumnPrefix || !column.qualifier().isEmpty())
          .forEach(column -> sharedFamilies.add(column.family()));
    }
  }

  /** Registers a row, which must not reach the table before the next {@link #flush}. */
  void addRow(byte[] key, List<Cell> cells) {
    if (!isEnabled && sharedFamilies.isEmpty()) {
      return;
    }
    for (Cell cell : cells) {
      if (cell.getQualifierLength() == 0 && !CellUtil.isDelete(cell)) {
        requireGuardableCell(key, cell);
        keys.add(key);
        keyBytes += key.length;
        families.add(CellUtil.cloneFamily(cell));
      }
    }
    if (CellVersions.isBatchFull(keys.size(), keyBytes)) {
      flush();
    }
  }

  /** With explicit timestamps, the marker can arrive after the put, when no check would see it. */
  private void requireGuardableCell(byte[] key, Cell cell) {
    ImmutableBytes family = ImmutableBytes.of(CellUtil.cloneFamily(cell));
    if (cell.getTimestamp() != HConstants.LATEST_TIMESTAMP && sharedFamilies.contains(family)) {
      throw new IllegalArgumentException(
          ("Row '%s' has a value in the empty qualifier of family '%s', which can make HBase skip an older delete marker of deleteColumn."
                  + " Use another qualifier, or write without _timestamp, cellTime and bulkLoad.")
              .formatted(ImmutableBytes.of(key), family));
    }
  }

  void flush() {
    if (keys.isEmpty()) {
      return;
    }
    try {
      if (isEnabled) {
        deleteMaskedCells();
      }
    } catch (IOException e) {
      if (!ExceptionTranslator.isAccessDenied(e)) {
        throw table.translateException(ACTION, e);
      }
      LOG.warn(
          "Without READ on table {}, a put in the empty qualifier can restore deleted cells",
          table.name());
      isEnabled = false;
    }
    keys.clear();
    keyBytes = 0;
  }

  private void deleteMaskedCells() throws IOException {
    Scan wholeFamilies = new Scan();
    families.forEach(wholeFamilies::addFamily);
    Scan emptyQualifier =
        new Scan(wholeFamilies).setFilter(new ColumnRangeFilter(null, true, new byte[1], false));
    NavigableSet<byte[]> deletedKeys = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    for (Result row : CellVersions.scanRaw(table, keys, emptyQualifier)) {
      if (!findFamilyMarkers(row).isEmpty()) {
        deletedKeys.add(row.getRow());
      }
    }
    try (MutationSender sender = new MutationSender(table, ACTION, Throttle.createUnlimited())) {
      for (Result row : CellVersions.scanRaw(table, deletedKeys, wholeFamilies)) {
        List<Cell> markers = findFamilyMarkers(row);
        CellVersions.buildDelete(
                row, cell -> markers.stream().anyMatch(marker -> masksCell(marker, cell)))
            .ifPresent(sender::add);
      }
      sender.flush();
    }
  }

  private static List<Cell> findFamilyMarkers(Result row) {
    return Stream.of(row.rawCells())
        .filter(
            cell ->
                cell.getType() == Cell.Type.DeleteFamily
                    || cell.getType() == Cell.Type.DeleteFamilyVersion)
        .toList();
  }

  private static boolean masksCell(Cell marker, Cell cell) {
    return CellUtil.matchingFamily(marker, cell)
        && (marker.getType() == Cell.Type.DeleteFamily
            ? cell.getTimestamp() <= marker.getTimestamp()
            : cell.getTimestamp() == marker.getTimestamp());
  }
}
