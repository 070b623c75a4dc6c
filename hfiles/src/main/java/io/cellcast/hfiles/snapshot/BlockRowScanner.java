package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter.RowRange;
import org.apache.hbase.thirdparty.com.google.common.collect.ObjectArrays;
import org.jspecify.annotations.Nullable;

/**
 * The fast path, which reads data blocks without HBase's region scanner. A row is the concatenation
 * of each column family's visible cells, and the scan's filter accepts or rejects it as a whole.
 */
final class BlockRowScanner implements RowScanner {
  private static final CellComparator COMPARATOR = CellComparator.getInstance();

  private static final Cell[] NO_CELLS = {};

  private final FamilyScanner[] families;
  private final boolean[] familyHasRow;
  private final RowConditions conditions;
  private final byte[] stopRow;
  private final boolean includeStopRow;
  private int rangeIndex;

  /** {@code families} must be in the order of their names. */
  BlockRowScanner(List<FamilyScanner> families, Scan scan, RowConditions conditions) {
    this.families = families.toArray(FamilyScanner[]::new);
    familyHasRow = new boolean[families.size()];
    this.conditions = conditions;
    stopRow = scan.getStopRow();
    includeStopRow = scan.includeStopRow();
  }

  /** Checks everything but the filter, which {@link RowConditions#of} must support. */
  static boolean supportsScan(Scan scan, List<ColumnFamilyDescriptor> families) {
    return !scan.isReversed()
        && !scan.isRaw()
        && scan.getBatch() <= 0
        && scan.getMaxResultsPerColumnFamily() < 0
        && scan.getRowOffsetPerColumnFamily() == 0
        && families.stream().noneMatch(f -> f.isMobEnabled() || f.isNewVersionBehavior());
  }

  @Override
  public Cell @Nullable [] next() throws IOException {
    KeyValue row = peekFirstRow();
    if (row == null || isPastStopRow(row, stopRow, includeStopRow)) {
      return null;
    }
    List<RowRange> ranges = conditions.getRanges();
    if (!ranges.isEmpty()) {
      while (isPastStopRow(row, ranges.get(rangeIndex).getStopRow(), false)) {
        if (rangeIndex == ranges.size() - 1) {
          return null;
        }
        rangeIndex++;
      }
      byte[] startRow = ranges.get(rangeIndex).getStartRow();
      if (COMPARATOR.compareRows(row, startRow, 0, startRow.length) < 0) {
        seekFamilies(startRow, true);
        return NO_CELLS;
      }
    }
    if (!conditions.matchesRowKey(row)) {
      seekFamilies(CellUtil.cloneRow(row), false);
      return NO_CELLS;
    }
    Cell[] cells = families.length == 1 ? families[0].readRow() : readFamilies(row);
    return conditions.matchesCells(cells) ? cells : NO_CELLS;
  }

  private @Nullable KeyValue peekFirstRow() {
    KeyValue row = null;
    for (FamilyScanner family : families) {
      KeyValue next = family.peek();
      if (next != null && (row == null || COMPARATOR.compareRows(next, row) < 0)) {
        row = next;
      }
    }
    return row;
  }

  private Cell[] readFamilies(KeyValue row) throws IOException {
    // Reading a family changes the cell that it returned from peek, which may be this row.
    for (int i = 0; i < families.length; i++) {
      KeyValue next = families[i].peek();
      familyHasRow[i] = next != null && COMPARATOR.compareRows(next, row) == 0;
    }
    Cell[] cells = NO_CELLS;
    for (int i = 0; i < families.length; i++) {
      if (familyHasRow[i]) {
        Cell[] familyCells = families[i].readRow();
        cells =
            cells.length == 0 ? familyCells : ObjectArrays.concat(cells, familyCells, Cell.class);
      }
    }
    return cells;
  }

  private void seekFamilies(byte[] row, boolean isInclusive) throws IOException {
    for (FamilyScanner family : families) {
      family.seek(row, isInclusive);
    }
  }

  private static boolean isPastStopRow(Cell row, byte[] stopRow, boolean isInclusive) {
    return stopRow.length > 0
        && COMPARATOR.compareRows(row, stopRow, 0, stopRow.length) >= (isInclusive ? 1 : 0);
  }
}
