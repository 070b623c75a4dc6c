package io.cellcast.hfiles.snapshot;

import io.cellcast.bytes.KeyValueLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.PriorityQueue;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.TimeRange;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.ScanInfo;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;
import org.apache.hadoop.hbase.regionserver.querymatcher.ScanQueryMatcher;
import org.apache.hadoop.hbase.regionserver.querymatcher.UserScanQueryMatcher;
import org.jspecify.annotations.Nullable;

/**
 * Scans one column family row by row, ignoring the scan's filter and stop row. Files are merged by
 * row, and by cell only within a row that several of them contain.
 *
 * <p>HBase hides a cell only because of a delete marker, another version of its column, its
 * timestamp, a tag or a column list. Rows to which none of these applies are returned unchanged.
 * Except for keeping the newest of several puts, HBase's {@link ScanQueryMatcher} does the rest.
 */
final class FamilyScanner {
  private static final CellComparator COMPARATOR = CellComparator.getInstance();

  /** Sorts by next row, then newest file first, which decides between otherwise equal cells. */
  private record OrderedFile(StoreFileCursor cursor, int order) implements Comparable<OrderedFile> {
    int compareRows(OrderedFile other) {
      return COMPARATOR.compareRows(cursor.peek(), other.cursor.peek());
    }

    @Override
    public int compareTo(OrderedFile other) {
      int comparison = compareRows(other);
      return comparison != 0 ? comparison : Integer.compare(other.order, order);
    }
  }

  private final ScanQueryMatcher matcher;
  private final long minTimestamp;
  private final long maxTimestamp;
  private final boolean readsAllColumns;
  private final boolean readsOneVersion;

  /** The files that have further rows, except {@code firstFile}, which sorts before them. */
  private final PriorityQueue<OrderedFile> otherFiles = new PriorityQueue<>();

  private @Nullable OrderedFile firstFile;

  FamilyScanner(HStore store, Scan scan) throws IOException {
    ScanInfo scanInfo = store.getScanInfo();
    long now = System.currentTimeMillis();
    long oldestUnexpired = now - scanInfo.getTtl();
    NavigableSet<byte[]> columns = scan.getFamilyMap().get(scanInfo.getFamily());
    matcher =
        UserScanQueryMatcher.create(
            new Scan(scan).setFilter(null), scanInfo, columns, oldestUnexpired, now, null);
    TimeRange timeRange =
        scan.getColumnFamilyTimeRange().getOrDefault(scanInfo.getFamily(), scan.getTimeRange());
    minTimestamp = Math.max(timeRange.getMin(), oldestUnexpired);
    maxTimestamp = timeRange.getMax() - 1;
    readsAllColumns = columns == null || columns.isEmpty();
    readsOneVersion = Math.min(scan.getMaxVersions(), scanInfo.getMaxVersions()) == 1;
    long ttlCutoff = scanInfo.getMinVersions() == 0 ? oldestUnexpired : Long.MIN_VALUE;
    int order = 0;
    // A store lists its files from oldest to newest.
    for (HStoreFile file : store.getStorefiles()) {
      if (isRelevant(file, store, scan, ttlCutoff)) {
        StoreFileCursor cursor = new StoreFileCursor(file, store.getReadOnlyConfiguration());
        cursor.seek(scan.getStartRow(), scan.includeStartRow());
        enqueueFile(new OrderedFile(cursor, order++));
      }
    }
    firstFile = otherFiles.poll();
  }

  /** Whether a region server would read {@code file} for {@code scan}. */
  private static boolean isRelevant(HStoreFile file, HStore store, Scan scan, long ttlCutoff) {
    try (StoreFileScanner probe = file.getPreadScanner(false, Long.MAX_VALUE, 0, false)) {
      return file.getReader().getHFileReader().getEntries() > 0
          && probe.shouldUseScanner(scan, store, ttlCutoff);
    }
  }

  /** Returns a stored cell of the next row, or null after the last row. */
  @Nullable KeyValue peek() {
    return firstFile == null ? null : firstFile.cursor.peek();
  }

  /** Skips the rows before {@code row}, and {@code row} itself unless {@code isInclusive}. */
  void seek(byte[] row, boolean isInclusive) throws IOException {
    OrderedFile file = firstFile;
    while (file != null && file.cursor.isHeadBefore(row, isInclusive)) {
      file.cursor.seek(row, isInclusive);
      file = updateFirstFile(file);
    }
  }

  /** Consumes the row of {@link #peek} and returns its visible cells, valid until the next call. */
  Cell[] readRow() throws IOException {
    OrderedFile file = Objects.requireNonNull(firstFile);
    if (isRowInOtherFiles(file)) {
      return readMergedRow(file);
    }
    StoreFileCursor cursor = file.cursor;
    Cell[] row = cursor.readRow(minTimestamp, maxTimestamp);
    updateFirstFile(file);
    return retainVisibleCells(row, cursor.hasOnlyPutsInRange(), cursor.hasMultipleVersions());
  }

  private boolean isRowInOtherFiles(OrderedFile file) {
    OrderedFile next = otherFiles.peek();
    return next != null && next.compareRows(file) == 0;
  }

  private Cell[] readMergedRow(OrderedFile first) throws IOException {
    List<OrderedFile> files = new ArrayList<>();
    files.add(first);
    do {
      files.add(otherFiles.remove());
    } while (isRowInOtherFiles(first));
    Cell[] row = {};
    boolean hasOnlyPutsInRange = true;
    for (OrderedFile file : files) {
      row = mergeCells(row, file.cursor.readRow(minTimestamp, maxTimestamp));
      hasOnlyPutsInRange &= file.cursor.hasOnlyPutsInRange();
      enqueueFile(file);
    }
    firstFile = otherFiles.poll();
    return retainVisibleCells(row, hasOnlyPutsInRange, true);
  }

  /** Merges by key and descending sequence ID. Of two equal cells, the newer file's comes first. */
  private static Cell[] mergeCells(Cell[] newer, Cell[] older) {
    if (newer.length == 0) {
      return older;
    }
    Cell[] merged = new Cell[newer.length + older.length];
    int newerIndex = 0;
    int olderIndex = 0;
    for (int i = 0; i < merged.length; i++) {
      boolean takesNewer =
          olderIndex == older.length
              || (newerIndex < newer.length
                  && COMPARATOR.compare(newer[newerIndex], older[olderIndex]) <= 0);
      merged[i] = takesNewer ? newer[newerIndex++] : older[olderIndex++];
    }
    return merged;
  }

  /** Restores the order after the cursor of {@code first} has moved, and returns the first file. */
  private @Nullable OrderedFile updateFirstFile(OrderedFile first) {
    OrderedFile next = otherFiles.peek();
    if (!first.cursor.hasRow() || (next != null && next.compareTo(first) < 0)) {
      firstFile = otherFiles.poll();
      enqueueFile(first);
    }
    return firstFile;
  }

  private void enqueueFile(OrderedFile file) {
    if (file.cursor.hasRow()) {
      otherFiles.add(file);
    }
  }

  private Cell[] retainVisibleCells(Cell[] row, boolean hasOnlyPutsInRange, boolean hasVersions)
      throws IOException {
    boolean needsMatcher = !hasOnlyPutsInRange || !readsAllColumns;
    if (!needsMatcher && !hasVersions) {
      return row;
    }
    int visibleCount =
        needsMatcher || !readsOneVersion ? retainMatchedCells(row) : retainNewestVersions(row);
    return visibleCount == row.length ? row : Arrays.copyOf(row, visibleCount);
  }

  private static int retainNewestVersions(Cell[] row) {
    int rowLength = row[0].getRowLength();
    int visibleCount = 1;
    for (int i = 1; i < row.length; i++) {
      if (KeyValueLayout.matchKeys((KeyValue) row[visibleCount - 1], (KeyValue) row[i], rowLength)
          != KeyValueLayout.SAME_COLUMN) {
        row[visibleCount++] = row[i];
      }
    }
    return visibleCount;
  }

  /**
   * Ignores the matcher's seek hints. They are only an optimization: the matcher also excludes each
   * cell that a seek would skip.
   */
  private int retainMatchedCells(Cell[] row) throws IOException {
    matcher.setToNewRow(row[0]);
    int visibleCount = 0;
    for (Cell cell : row) {
      switch (matcher.match(cell)) {
        case INCLUDE, INCLUDE_AND_SEEK_NEXT_COL, INCLUDE_AND_SEEK_NEXT_ROW ->
            row[visibleCount++] = cell;
        default -> {}
      }
    }
    return visibleCount;
  }
}
