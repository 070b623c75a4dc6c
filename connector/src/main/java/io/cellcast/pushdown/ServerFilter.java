package io.cellcast.pushdown;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
import org.apache.hadoop.hbase.filter.RowFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/**
 * The predicates that region servers evaluate, using HBase's built-in filters. They only reduce the
 * result: Spark evaluates the predicates again on each returned row.
 *
 * @param rowKeyRegex a regular expression over the row key's bytes; empty for none
 * @param columnPredicates a row must satisfy all predicates of one inner list; empty for none
 * @param cellFilter the cells to return, in the cell layout
 */
public record ServerFilter(
    String rowKeyRegex, List<List<ColumnValuePredicate>> columnPredicates, CellFilter cellFilter)
    implements Serializable {
  public static final ServerFilter NONE = new ServerFilter("", List.of(), CellFilter.ALL);

  // A server evaluates every filter on every cell, so a long list costs more than it saves.
  private static final int MAX_VALUE_RANGES = 32;

  /** Requires that the newest cell of {@code column} exists and has a value in {@code ranges}. */
  record ColumnValuePredicate(FieldLocation.SingleColumn column, List<Range<ImmutableBytes>> ranges)
      implements Serializable {
    Filter toFilter() {
      return FilterLists.anyOf(ranges.stream().map(this::toFilter).toList());
    }

    private Filter toFilter(Range<ImmutableBytes> range) {
      if (KeyRanges.isSingleKey(range)) {
        return createComparisonFilter(CompareOperator.EQUAL, range.lowerEndpoint());
      }
      List<Filter> boundFilters = new ArrayList<>();
      if (!range.lowerEndpoint().isEmpty() || !range.hasUpperBound()) {
        boundFilters.add(
            createComparisonFilter(CompareOperator.GREATER_OR_EQUAL, range.lowerEndpoint()));
      }
      if (range.hasUpperBound()) {
        boundFilters.add(createComparisonFilter(CompareOperator.LESS, range.upperEndpoint()));
      }
      return FilterLists.allOf(boundFilters);
    }

    private Filter createComparisonFilter(CompareOperator operator, ImmutableBytes value) {
      SingleColumnValueFilter filter =
          new SingleColumnValueFilter(
              column.family().bytes(), column.qualifier().bytes(), operator, value.bytes());
      filter.setFilterIfMissing(true);
      return filter;
    }

    @Override
    public String toString() {
      return column + " in " + KeyRanges.formatRanges(ranges);
    }
  }

  /**
   * Creates the filter of {@code predicate}, with column predicates only on the fields that {@code
   * isFilterable} accepts.
   */
  static ServerFilter of(
      TableMapping mapping,
      DnfPredicate predicate,
      int enforcedPartCount,
      Predicate<FieldMapping> isFilterable) {
    Set<List<ColumnValuePredicate>> disjuncts = new LinkedHashSet<>();
    for (TupleDomain tupleDomain : predicate.disjuncts()) {
      List<ColumnValuePredicate> conjuncts = new ArrayList<>();
      for (FieldMapping field :
          new TreeSet<>(tupleDomain.rangesByField().keySet())
              .stream().map(mapping::getField).toList()) {
        if (field.location() instanceof FieldLocation.SingleColumn column
            && isFilterable.test(field)) {
          ImmutableRangeSet<ImmutableBytes> bytes = tupleDomain.getRanges(field);
          conjuncts.add(
              new ColumnValuePredicate(
                  column,
                  bytes.asRanges().size() > MAX_VALUE_RANGES
                      ? List.of(bytes.span())
                      : List.copyOf(bytes.asRanges())));
        }
      }
      disjuncts.add(conjuncts);
    }
    int rangeCount =
        disjuncts.stream()
            .flatMap(List::stream)
            .mapToInt(conjunct -> conjunct.ranges().size())
            .sum();
    boolean isUseful =
        !disjuncts.contains(List.<ColumnValuePredicate>of())
            && (disjuncts.size() == 1 || rangeCount <= MAX_VALUE_RANGES);
    return new ServerFilter(
        RowKeyRegexBuilder.buildRegex(mapping.rowKey(), predicate, enforcedPartCount).orElse(""),
        isUseful ? List.copyOf(disjuncts) : List.of(),
        CellFilter.ALL);
  }

  ServerFilter withCellFilter(CellFilter filter) {
    return new ServerFilter(rowKeyRegex, columnPredicates, filter);
  }

  /** Creates new HBase filters, all of which must accept a row. */
  List<Filter> toFilters() {
    List<Filter> filters = new ArrayList<>();
    if (!rowKeyRegex.isEmpty()) {
      RegexStringComparator comparator = new RegexStringComparator(rowKeyRegex, Pattern.DOTALL);
      comparator.setCharset(ISO_8859_1);
      filters.add(new RowFilter(CompareOperator.EQUAL, comparator));
    }
    if (!columnPredicates.isEmpty()) {
      filters.add(
          FilterLists.anyOf(
              columnPredicates.stream()
                  .map(
                      conjuncts ->
                          FilterLists.allOf(
                              conjuncts.stream().map(ColumnValuePredicate::toFilter).toList()))
                  .toList()));
    }
    filters.addAll(cellFilter.toFilters());
    return filters;
  }

  @Override
  public String toString() {
    List<String> conjuncts = new ArrayList<>();
    if (!rowKeyRegex.isEmpty()) {
      conjuncts.add("later key parts");
    }
    if (!columnPredicates.isEmpty()) {
      conjuncts.add(
          columnPredicates.stream()
              .map(
                  conjunction ->
                      conjunction.stream()
                          .map(ColumnValuePredicate::toString)
                          .collect(joining(" AND ")))
              .collect(joining(") OR (", "(", ")")));
    }
    conjuncts.addAll(cellFilter.describeConditions());
    return conjuncts.isEmpty() ? "none" : String.join(" AND ", conjuncts);
  }
}
