package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter.RowRange;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.jspecify.annotations.Nullable;

/**
 * A scan's filter as a conjunction of conditions that accept or reject a whole row. Filters are
 * matched by exact class, because a subclass may also remove cells.
 */
final class RowConditions {
  private final List<Filter> rowKeyFilters = new ArrayList<>();
  private List<RowRange> ranges = List.of();
  private @Nullable Predicate<Cell[]> cellPredicate;

  private RowConditions() {}

  /** Returns the conditions of {@code filter}, or empty if they cannot express it exactly. */
  static Optional<RowConditions> of(@Nullable Filter filter) {
    RowConditions conditions = new RowConditions();
    return filter == null || conditions.addConjunct(filter)
        ? Optional.of(conditions)
        : Optional.empty();
  }

  private boolean addConjunct(Filter filter) {
    if (filter instanceof FilterList list
        && list.getOperator() == FilterList.Operator.MUST_PASS_ALL) {
      return list.getFilters().stream().allMatch(this::addConjunct);
    }
    if (filter.getClass() == RowFilter.class) {
      rowKeyFilters.add(filter);
      return true;
    }
    if (filter.getClass() == MultiRowRangeFilter.class && ranges.isEmpty()) {
      ranges = List.copyOf(((MultiRowRangeFilter) filter).getRowRanges());
      return ranges.stream()
          .allMatch(range -> range.isStartRowInclusive() && !range.isStopRowInclusive());
    }
    Predicate<Cell[]> predicate = toCellPredicate(filter);
    if (predicate == null) {
      return false;
    }
    cellPredicate = cellPredicate == null ? predicate : cellPredicate.and(predicate);
    return true;
  }

  /** Returns null unless {@code filter} is a Boolean combination of conditions on column values. */
  private static @Nullable Predicate<Cell[]> toCellPredicate(Filter filter) {
    if (filter.getClass() == SingleColumnValueFilter.class) {
      SingleColumnValueFilter valueFilter = (SingleColumnValueFilter) filter;
      return valueFilter.getFilterIfMissing() && valueFilter.getLatestVersionOnly()
          ? new ColumnValueCondition(valueFilter)
          : null;
    }
    if (!(filter instanceof FilterList list)) {
      return null;
    }
    boolean isConjunction = list.getOperator() == FilterList.Operator.MUST_PASS_ALL;
    Predicate<Cell[]> combined = null;
    for (Filter operand : list.getFilters()) {
      Predicate<Cell[]> predicate = toCellPredicate(operand);
      if (predicate == null) {
        return null;
      }
      combined =
          combined == null
              ? predicate
              : isConjunction ? combined.and(predicate) : combined.or(predicate);
    }
    return combined;
  }

  /** Returns the sorted, half-open key ranges that a row must be in; empty for no restriction. */
  List<RowRange> getRanges() {
    return ranges;
  }

  /** Evaluates the row key conditions other than {@link #getRanges} on the row of {@code cell}. */
  boolean matchesRowKey(Cell cell) throws IOException {
    for (Filter filter : rowKeyFilters) {
      filter.reset();
      if (filter.filterRowKey(cell)) {
        return false;
      }
    }
    return true;
  }

  /** Evaluates the column conditions on a row's visible cells, which must be KeyValues. */
  boolean matchesCells(Cell[] row) {
    return cellPredicate == null || cellPredicate.test(row);
  }
}
