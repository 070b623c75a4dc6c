package io.cellcast.hfiles.snapshot;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.io.HFileLink;
import org.apache.hadoop.hbase.io.TimeRange;
import org.apache.hadoop.hbase.io.hfile.HFileInfo;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;
import org.jspecify.annotations.Nullable;

/**
 * Compares one column family of two snapshots, row by row.
 *
 * <p>HFiles are immutable, so a row can differ only if it has a cell in a file that just one
 * snapshot has, or a cell that expires between them. Only those files are scanned for candidate
 * rows. The others are read at the candidates' keys, once for both snapshots.
 */
final class StoreDiff {
  /**
   * A file that is scanned for candidate rows: all, or those with a cell that passes {@code
   * filter}.
   */
  private record CandidateSource(KeyedFileCursor cursor, @Nullable Predicate<Cell> filter) {}

  /** One snapshot's cursors, newest first, and the visible cells of its current row. */
  static final class Side {
    private final @Nullable StoreVersion store;
    private final List<KeyedFileCursor> cursors = new ArrayList<>();
    private final List<Cell> cells = new ArrayList<>();

    private Side(@Nullable StoreVersion store) {
      this.store = store;
    }

    private void collectVisibleCells() throws IOException {
      cells.clear();
      boolean isAllVisible = true;
      for (KeyedFileCursor cursor : cursors) {
        if (!cursor.getCells().isEmpty()) {
          isAllVisible = cells.isEmpty() && cursor.isAllVisible();
          cells.addAll(cursor.getCells());
        }
      }
      if (!isAllVisible) {
        requireNonNull(store).retainVisibleCells(cells);
      }
    }

    boolean hasCells() {
      return !cells.isEmpty();
    }

    void appendCells(List<Cell> row) throws IOException {
      for (Cell cell : cells) {
        row.add(resolveValue(cell));
      }
    }

    private Cell resolveValue(Cell cell) throws IOException {
      return requireNonNull(store).resolveValue(cell);
    }

    private boolean isMobReference(Cell cell) {
      return requireNonNull(store).isMobReference(cell);
    }
  }

  final Side earlier;
  final Side later;
  private final List<KeyedFileCursor> cursors = new ArrayList<>();
  private final List<CandidateSource> candidateSources = new ArrayList<>();

  /**
   * The inclusive range of the timestamps that both snapshots read and that have expired in
   * neither.
   */
  private final long minTimestamp;

  private final long maxTimestamp;

  /** A store is null if its snapshot has no such column family. */
  StoreDiff(
      @Nullable StoreVersion earlierStore, @Nullable StoreVersion laterStore, TimeRange timeRange) {
    earlier = new Side(earlierStore);
    later = new Side(laterStore);
    minTimestamp =
        Stream.of(earlierStore, laterStore)
            .filter(Objects::nonNull)
            .mapToLong(store -> store.oldestUnexpired)
            .reduce(timeRange.getMin(), Math::max);
    maxTimestamp = timeRange.getMax() - 1;
    Map<String, KeyedFileCursor> sharedCursors = new HashMap<>();
    if (earlierStore != null && laterStore != null) {
      Expiry expiry = new Expiry(earlierStore, laterStore);
      for (HStoreFile file : findSharedFiles(earlierStore, laterStore)) {
        sharedCursors.put(getHFileName(file), laterStore.createCursor(file));
        if (expiry.mayAffect(file)) {
          candidateSources.add(new CandidateSource(laterStore.createCursor(file), expiry::affects));
        }
      }
    }
    cursors.addAll(sharedCursors.values());
    addCursors(earlier, sharedCursors);
    addCursors(later, sharedCursors);
  }

  private void addCursors(Side side, Map<String, KeyedFileCursor> sharedCursors) {
    if (side.store == null) {
      return;
    }
    for (HStoreFile file : side.store.files) {
      KeyedFileCursor cursor = sharedCursors.get(getHFileName(file));
      if (cursor == null) {
        cursor = side.store.createCursor(file);
        cursors.add(cursor);
        candidateSources.add(new CandidateSource(cursor, null));
      }
      side.cursors.add(cursor);
    }
  }

  /** The files that both stores have, provided that they merge and filter them alike. */
  private static List<HStoreFile> findSharedFiles(StoreVersion earlier, StoreVersion later) {
    List<String> earlierNames =
        new ArrayList<>(Lists.transform(earlier.files, StoreDiff::getHFileName));
    List<HStoreFile> shared =
        later.files.stream().filter(file -> earlierNames.contains(getHFileName(file))).toList();
    List<String> sharedNames = Lists.transform(shared, StoreDiff::getHFileName);
    earlierNames.retainAll(sharedNames);
    boolean isEquivalent =
        earlier.hasSameRules(later)
            && earlierNames.equals(sharedNames)
            && Set.copyOf(sharedNames).size() == shared.size();
    return isEquivalent ? shared : List.of();
  }

  private static String getHFileName(HStoreFile file) {
    return getHFileName(file.getPath().getName());
  }

  /**
   * The unique name of the HFile behind a reference or link, which splits, merges and clones keep.
   */
  static String getHFileName(String listedName) {
    String name =
        StoreFileInfo.isReference(listedName)
            ? StoreFileInfo.getReferredToRegionAndFile(listedName).getSecond()
            : listedName;
    return HFileLink.isHFileLink(name) ? HFileLink.getReferencedHFileName(name) : name;
  }

  /** The first candidate key from {@code startRow} on; null if none is before {@code stopRow}. */
  byte @Nullable [] findCandidate(byte[] startRow, byte[] stopRow) throws IOException {
    byte[] first = null;
    for (CandidateSource source : candidateSources) {
      first = getLowerKey(first, source.cursor().findRow(startRow, stopRow, source.filter()));
    }
    return first;
  }

  static byte @Nullable [] getLowerKey(byte @Nullable [] left, byte @Nullable [] right) {
    return left == null || (right != null && Arrays.compareUnsigned(right, left) < 0)
        ? right
        : left;
  }

  /** Reads a row into {@link #earlier} and {@link #later}. Keys must ascend. */
  void readRow(byte[] key) throws IOException {
    for (KeyedFileCursor cursor : cursors) {
      cursor.readRow(key, minTimestamp, maxTimestamp);
    }
    earlier.collectVisibleCells();
    later.collectVisibleCells();
  }

  /** Whether a compared cell of the current row was added or removed, or has another value. */
  boolean hasChangedCell(Predicate<Cell> isCompared) throws IOException {
    int earlierIndex = 0;
    int laterIndex = 0;
    while (earlierIndex < earlier.cells.size() || laterIndex < later.cells.size()) {
      int order =
          earlierIndex == earlier.cells.size()
              ? 1
              : laterIndex == later.cells.size()
                  ? -1
                  : CellComparator.getInstance()
                      .compareQualifiers(
                          earlier.cells.get(earlierIndex), later.cells.get(laterIndex));
      boolean isChanged =
          order == 0
              ? hasChangedValue(
                  earlier.cells.get(earlierIndex++), later.cells.get(laterIndex++), isCompared)
              : isCompared.test(
                  order < 0 ? earlier.cells.get(earlierIndex++) : later.cells.get(laterIndex++));
      if (isChanged) {
        return true;
      }
    }
    return false;
  }

  private boolean hasChangedValue(Cell oldCell, Cell newCell, Predicate<Cell> isCompared)
      throws IOException {
    boolean isReference = earlier.isMobReference(oldCell);
    // A MOB reference names only a file, which can have several versions of a column.
    if (CellUtil.matchingValue(oldCell, newCell)
        && isReference == later.isMobReference(newCell)
        && (!isReference || oldCell.getTimestamp() == newCell.getTimestamp())) {
      return false;
    }
    return (isCompared.test(oldCell) || isCompared.test(newCell))
        && !CellUtil.matchingValue(earlier.resolveValue(oldCell), later.resolveValue(newCell));
  }

  /**
   * Finds the cells that have expired in only one of two stores, by the family's TTL or their own.
   */
  private record Expiry(StoreVersion earlier, StoreVersion later) {
    boolean mayAffect(HStoreFile file) {
      byte[] maxTagsLength = file.getMetadataValue(HFileInfo.MAX_TAGS_LEN);
      long minTimestamp = file.getMinimumTimestamp().orElse(0);
      long maxTimestamp = file.getMaximumTimestamp().orElse(Long.MAX_VALUE);
      return (maxTagsLength != null && Bytes.toInt(maxTagsLength) > 0)
          || (minTimestamp < Math.max(earlier.oldestUnexpired, later.oldestUnexpired)
              && maxTimestamp >= Math.min(earlier.oldestUnexpired, later.oldestUnexpired));
    }

    boolean affects(Cell cell) {
      long timestamp = cell.getTimestamp();
      if ((timestamp < earlier.oldestUnexpired) != (timestamp < later.oldestUnexpired)) {
        return true;
      }
      Optional<Tag> ttl = PrivateCellUtil.getTag(cell, TagType.TTL_TAG_TYPE);
      if (ttl.isEmpty()) {
        return false;
      }
      long expiryTime = timestamp + Tag.getValueAsLong(ttl.get());
      return (expiryTime < earlier.time) != (expiryTime < later.time);
    }
  }
}
