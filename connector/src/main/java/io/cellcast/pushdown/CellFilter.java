package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.bytes.QualifierFilters;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/**
 * The cells that a query of the cell layout can match.
 *
 * @param timestamps in epoch milliseconds; empty for all
 */
public record CellFilter(
    ImmutableRangeSet<ImmutableBytes> families,
    ImmutableRangeSet<ImmutableBytes> qualifiers,
    List<Long> timestamps)
    implements Serializable {
  public static final CellFilter ALL = new CellFilter(KeyRanges.ALL, KeyRanges.ALL, List.of());

  // A server evaluates every filter on every cell.
  private static final int MAX_RANGE_COUNT = 32;

  /** Creates HBase filters that accept at least these cells. */
  List<Filter> toFilters() {
    List<Filter> filters = new ArrayList<>();
    if (!families.isEmpty() && !families.equals(KeyRanges.ALL)) {
      Range<ImmutableBytes> span = families.span();
      filters.add(createFamilyFilter(CompareOperator.GREATER_OR_EQUAL, span.lowerEndpoint()));
      if (span.hasUpperBound()) {
        filters.add(createFamilyFilter(CompareOperator.LESS, span.upperEndpoint()));
      }
    }
    if (!qualifiers.isEmpty() && !qualifiers.equals(KeyRanges.ALL)) {
      filters.addAll(QualifierFilters.createSeekingFilters(qualifiers.span()));
      List<Range<ImmutableBytes>> ranges = qualifiers.asRanges().asList();
      if (ranges.size() > 1 && ranges.stream().allMatch(KeyRanges::isSingleKey)) {
        Projection.createPrefixFilter(ranges.stream().map(Range::lowerEndpoint).toList())
            .map(QualifierFilters::deferSeek)
            .ifPresent(filters::add);
      }
      if (ranges.size() > 1 && ranges.size() <= MAX_RANGE_COUNT) {
        filters.add(
            FilterLists.anyOf(ranges.stream().map(QualifierFilters::createRangeFilter).toList()));
      }
    }
    if (!timestamps.isEmpty()) {
      filters.add(new TimestampsFilter(timestamps));
    }
    return filters;
  }

  private static Filter createFamilyFilter(CompareOperator operator, ImmutableBytes family) {
    return new FamilyFilter(operator, new BinaryComparator(family.bytes()));
  }

  /** Whether {@link #matchesColumn} rejects any cell. */
  public boolean restrictsColumns() {
    return !families.equals(KeyRanges.ALL) || !qualifiers.equals(KeyRanges.ALL);
  }

  public boolean matchesColumn(Cell cell) {
    return qualifiers.contains(ImmutableBytes.of(CellUtil.cloneQualifier(cell)))
        && families.contains(ImmutableBytes.of(CellUtil.cloneFamily(cell)));
  }

  List<String> describeConditions() {
    List<String> conditions = new ArrayList<>();
    if (!families.equals(KeyRanges.ALL)) {
      conditions.add("family in " + KeyRanges.formatRanges(families.asRanges()));
    }
    if (!qualifiers.equals(KeyRanges.ALL)) {
      conditions.add("qualifier in " + KeyRanges.formatRanges(qualifiers.asRanges()));
    }
    if (!timestamps.isEmpty()) {
      conditions.add("timestamp in a list of " + timestamps.size());
    }
    return conditions;
  }
}
