package io.cellcast.spark.read;

import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.pushdown.OrderedKeyRanges;
import io.cellcast.pushdown.PushdownPlan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;

/**
 * The fields of an aggregate whose result does not depend on duplicate rows.
 *
 * @param distinctFields the fields of which every distinct combination is needed
 * @param extremes the fields of which only the first value in an order is needed
 */
record KeyAggregate(Set<String> distinctFields, Set<Extreme> extremes) {
  /** The minimum of a field, or its maximum. */
  record Extreme(String fieldName, boolean isMaximum) {
    SortOrder toSortOrder() {
      return Expressions.sort(
          Expressions.column(QuotingUtils.quoteIdentifier(fieldName)),
          isMaximum ? SortDirection.DESCENDING : SortDirection.ASCENDING,
          NullOrdering.NULLS_LAST);
    }
  }

  /** Returns a plan that skips rows that cannot affect the aggregate, if the key order allows. */
  Optional<ScanPlan> reducePlan(ScanPlan plan, PushdownPlan pushdown) {
    Optional<List<OrderedKeyRanges>> topRanges =
        distinctFields.isEmpty()
            ? planAll(extremes, order -> pushdown.planTopN(List.of(order)))
                .filter(ranges -> !ranges.isEmpty())
            : Optional.empty();
    if (topRanges.isPresent()) {
      return topRanges.map(plan::withTopRows);
    }
    // In PERMISSIVE mode, the one row that is read of a prefix could be skipped for a bad key.
    return plan.config().isPermissive()
        ? Optional.empty()
        : planPrefixSkipScan(plan.mapping().rowKey(), pushdown).map(plan::withStrategy);
  }

  private Optional<PrefixSkipScan> planPrefixSkipScan(RowKeyLayout layout, PushdownPlan pushdown) {
    List<String> partNames = layout.parts().stream().map(part -> part.field().name()).toList();
    List<String> extremeNames = extremes.stream().map(Extreme::fieldName).toList();
    if (!partNames.containsAll(distinctFields) || !partNames.containsAll(extremeNames)) {
      return Optional.empty();
    }
    // A prefix has every distinct field, and all parts before the last one with an extreme.
    int partCount =
        IntStream.concat(
                distinctFields.stream().mapToInt(name -> partNames.indexOf(name) + 1),
                extremeNames.stream().mapToInt(partNames::indexOf))
            .max()
            .orElse(0);
    List<Extreme> suffixExtremes =
        extremes.stream()
            .filter(extreme -> partNames.indexOf(extreme.fieldName()) == partCount)
            .toList();
    return Optional.of(
            planAll(
                    suffixExtremes,
                    order -> pushdown.planSuffixOrder(layout.parts().get(partCount), order))
                .map(ranges -> new PrefixSkipScan(layout, partCount, ranges))
                .orElseGet(() -> new PrefixSkipScan(layout, partCount + 1, List.of())))
        .filter(scan -> scan.partCount() > 0 && scan.partCount() < partNames.size());
  }

  /** Concatenates the ranges of all extremes; empty if {@code planner} cannot order one. */
  private static Optional<List<OrderedKeyRanges>> planAll(
      Collection<Extreme> extremes, Function<SortOrder, Optional<List<OrderedKeyRanges>>> planner) {
    List<OrderedKeyRanges> allRanges = new ArrayList<>();
    for (Extreme extreme : extremes) {
      Optional<List<OrderedKeyRanges>> ranges = planner.apply(extreme.toSortOrder());
      if (ranges.isEmpty()) {
        return Optional.empty();
      }
      allRanges.addAll(ranges.get());
    }
    return Optional.of(allRanges);
  }
}
