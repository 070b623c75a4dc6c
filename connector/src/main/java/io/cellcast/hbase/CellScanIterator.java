package io.cellcast.hbase;

import static java.util.Objects.requireNonNull;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.QualifierFilters;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.jspecify.annotations.Nullable;

/**
 * The cells of forward scans of an online table, in bounded memory: consecutive results may be
 * parts of one row. After a failure, it continues after the last returned cell.
 */
public final class CellScanIterator implements RowIterator {
  /** A paced scan is reopened when its responses should be this many times larger or smaller. */
  private static final int RESIZE_FACTOR = 2;

  private final HBaseTableClient table;
  private final @Nullable ResponsePacer pacer;
  private final Deque<Step> pendingSteps = new ArrayDeque<>();
  private final CurrentIterator<ResumingScanIterator> results = new CurrentIterator<>();
  private @Nullable Step step;

  private @Nullable Cell lastCell;
  private boolean hasProgress;
  private long responseBytes;

  /**
   * One scan, which reads a part of {@code original}. Each step adds its filters to the original's,
   * so that repeated failures do not nest them.
   */
  private record Step(Scan original, Scan scan) {}

  /**
   * {@code scans} must be in key order and have no limit. {@code pacer} is null for no rate limit.
   */
  public CellScanIterator(HBaseTableClient table, List<Scan> scans, @Nullable ResponsePacer pacer) {
    this.table = table;
    this.pacer = pacer;
    scans.forEach(scan -> pendingSteps.add(new Step(scan, scan)));
  }

  @Override
  public Cell @Nullable [] next() throws IOException {
    if (needsResize()) {
      planResumption();
    }
    while (results.get() != null || !pendingSteps.isEmpty()) {
      ResumingScanIterator current = results.get();
      if (current == null) {
        current = openStep(pendingSteps.removeFirst());
      }
      Cell[] cells = current.next();
      if (cells == null) {
        if (current.isInterrupted()) {
          planResumption();
        } else {
          closeStep();
        }
        continue;
      }
      cells = hasProgress ? cells : removeReturnedCells(cells);
      if (cells.length > 0) {
        hasProgress = true;
        lastCell = cells[cells.length - 1];
        return cells;
      }
    }
    return null;
  }

  private boolean needsResize() {
    if (pacer == null || step == null || !hasProgress) {
      return false;
    }
    long targetBytes = getResponseBytes(step.original());
    return Math.max(targetBytes, responseBytes) / RESIZE_FACTOR
        >= Math.min(targetBytes, responseBytes);
  }

  private long getResponseBytes(Scan scan) {
    return pacer == null
        ? scan.getMaxResultSize()
        : Math.min(scan.getMaxResultSize(), pacer.getResponseBytes());
  }

  private ResumingScanIterator openStep(Step next) throws IOException {
    step = next;
    hasProgress = false;
    responseBytes = getResponseBytes(next.original());
    Scan scan = new Scan(next.scan()).setAllowPartialResults(true).setMaxResultSize(responseBytes);
    return results.set(
        new ResumingScanIterator(table, scan, /* stopsAfterProgress= */ true, pacer));
  }

  /** No filter seeks to a version, so a resumed scan repeats the newer ones of its first column. */
  private Cell[] removeReturnedCells(Cell[] cells) {
    int start = 0;
    while (lastCell != null
        && start < cells.length
        && CellComparator.getInstance()
                .compare(cells[start], lastCell, /* ignoreSequenceid= */ true)
            <= 0) {
      start++;
    }
    return start == 0 ? cells : Arrays.copyOfRange(cells, start, cells.length);
  }

  /** Replaces the current step with the scans of its cells after {@link #lastCell}. */
  private void planResumption() throws IOException {
    Step interrupted = requireNonNull(step);
    closeStep();
    if (!hasProgress) {
      pendingSteps.addFirst(interrupted);
      return;
    }
    Cell cell = requireNonNull(lastCell);
    Scan original = interrupted.original();
    Scan scan = interrupted.scan();
    byte[] row = CellUtil.cloneRow(cell);
    byte[] family = CellUtil.cloneFamily(cell);
    if (!Bytes.equals(row, scan.getStopRow())) {
      pendingSteps.addFirst(new Step(original, new Scan(scan).withStartRow(row, false)));
    }
    if (scan.numFamilies() != 1) {
      Filter laterFamilies =
          new FamilyFilter(CompareOperator.GREATER, new BinaryComparator(family));
      pendingSteps.addFirst(
          new Step(original, createRowScan(original, row, List.of(laterFamilies))));
    }
    ImmutableBytes qualifier = ImmutableBytes.of(CellUtil.cloneQualifier(cell));
    // A scan of one version must not return an older one that a delete has exposed meanwhile.
    ImmutableBytes start = original.getMaxVersions() == 1 ? qualifier.successor() : qualifier;
    Scan restOfFamily =
        createRowScan(original, row, QualifierFilters.createSeekingFilters(Range.atLeast(start)));
    restOfFamily.getFamilyMap().clear();
    pendingSteps.addFirst(new Step(original, restOfFamily.addFamily(family)));
  }

  private static Scan createRowScan(Scan original, byte[] row, List<Filter> firstFilters)
      throws IOException {
    List<Filter> filters = new ArrayList<>(firstFilters);
    if (original.hasFilter()) {
      filters.add(original.getFilter());
    }
    return new Scan(original)
        .withStartRow(row)
        .withStopRow(row, true)
        .setFilter(new FilterList(filters));
  }

  private void closeStep() throws IOException {
    step = null;
    results.close();
  }

  @Override
  public long getRpcCount() {
    return results.getRpcCount();
  }

  @Override
  public void close() throws IOException {
    closeStep();
  }
}
