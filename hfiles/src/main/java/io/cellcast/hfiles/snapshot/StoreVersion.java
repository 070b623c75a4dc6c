package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.mob.MobCell;
import org.apache.hadoop.hbase.mob.MobUtils;
import org.apache.hadoop.hbase.regionserver.HMobStore;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.ScanInfo;
import org.apache.hadoop.hbase.regionserver.querymatcher.ScanQueryMatcher;
import org.apache.hadoop.hbase.regionserver.querymatcher.UserScanQueryMatcher;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;

/**
 * A store of one snapshot, with the rules that made its cells visible when the snapshot was taken.
 */
final class StoreVersion {
  final long time;

  /** A cell with an earlier timestamp has outlived its column family's TTL. */
  final long oldestUnexpired;

  /** Newest first, the order in which HBase merges cells with equal keys. */
  final List<HStoreFile> files;

  private final HStore store;
  private final ScanQueryMatcher matcher;

  StoreVersion(HStore store, Scan template, long time) throws IOException {
    this.store = store;
    this.time = time;
    oldestUnexpired = time - store.getScanInfo().getTtl();
    files =
        Lists.reverse(
            store.getStorefiles().stream()
                .filter(file -> file.getReader().getHFileReader().getEntries() > 0)
                .toList());
    matcher =
        UserScanQueryMatcher.create(
            template, store.getScanInfo(), null, oldestUnexpired, time, null);
  }

  KeyedFileCursor createCursor(HStoreFile file) {
    return new KeyedFileCursor(file, store.getReadOnlyConfiguration());
  }

  /** Whether equal stored cells are equally visible in both stores, apart from TTLs. */
  boolean hasSameRules(StoreVersion other) {
    return listRules().equals(other.listRules());
  }

  private List<Object> listRules() {
    ScanInfo info = store.getScanInfo();
    return List.of(
        info.getMinVersions(),
        info.getMaxVersions(),
        info.getKeepDeletedCells(),
        info.isNewVersionBehavior(),
        store instanceof HMobStore);
  }

  /**
   * Replaces a row's stored cells, in the order of {@link #files}, by the newest visible cell of
   * each column.
   */
  void retainVisibleCells(List<Cell> row) throws IOException {
    row.sort(store.getComparator());
    matcher.setToNewRow(row.get(0));
    int visibleCount = 0;
    for (int i = 0; i < row.size(); i++) {
      Cell cell = row.get(i);
      // The matcher expects a seek past the older versions of a visible cell.
      if (visibleCount > 0
          && CellUtil.matchingQualifier(cell, row.get(visibleCount - 1))
          && !CellUtil.isDelete(cell)) {
        continue;
      }
      switch (matcher.match(cell)) {
        case INCLUDE, INCLUDE_AND_SEEK_NEXT_COL, INCLUDE_AND_SEEK_NEXT_ROW ->
            row.set(visibleCount++, cell);
        default -> {}
      }
    }
    row.subList(visibleCount, row.size()).clear();
  }

  boolean isMobReference(Cell cell) {
    return store instanceof HMobStore && MobUtils.isMobReferenceCell(cell);
  }

  /** Returns {@code cell}, or the cell in a MOB file that it references. */
  Cell resolveValue(Cell cell) throws IOException {
    if (!isMobReference(cell)) {
      return cell;
    }
    try (MobCell resolved = ((HMobStore) store).resolve(cell, false, Long.MAX_VALUE, false)) {
      return KeyValueUtil.copyToNewKeyValue(resolved.getCell());
    }
  }
}
