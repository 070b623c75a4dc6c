package io.cellcast.pushdown;

import java.util.List;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;

/**
 * Combines filters. A single filter is not wrapped, because a region server evaluates each {@link
 * FilterList} for each cell.
 */
final class FilterLists {
  private FilterLists() {}

  static Filter allOf(List<Filter> filters) {
    return combineFilters(FilterList.Operator.MUST_PASS_ALL, filters);
  }

  static Filter anyOf(List<Filter> filters) {
    return combineFilters(FilterList.Operator.MUST_PASS_ONE, filters);
  }

  private static Filter combineFilters(FilterList.Operator operator, List<Filter> filters) {
    return filters.size() == 1 ? filters.get(0) : new FilterList(operator, filters);
  }
}
