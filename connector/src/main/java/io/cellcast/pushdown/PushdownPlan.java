package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.config.ScanBounds;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.filter.Predicate;

/**
 * The key ranges, server filter and residual predicates of a query. All read paths share this
 * translation.
 */
public final class PushdownPlan {
  private final TableMapping mapping;
  private final ScanBounds bounds;
  private final PredicateTranslator translator;
  private final List<Predicate> predicates;
  private final DnfPredicate conjunction;
  private final KeyRangePlanner.KeyRangePlan keyRangePlan;
  private final List<Predicate> exactPredicates = new ArrayList<>();
  private final List<Predicate> residualPredicates = new ArrayList<>();

  public PushdownPlan(TableMapping mapping, ScanBounds bounds, List<Predicate> predicates) {
    this.bounds = bounds;
    this.mapping = mapping;
    this.predicates = predicates;
    translator = new PredicateTranslator(mapping);
    DnfPredicate combined = DnfPredicate.TRUE;
    List<DnfPredicate> translatedPredicates = new ArrayList<>();
    for (Predicate predicate : predicates) {
      DnfPredicate translated = translator.translate(predicate);
      Optional<DnfPredicate> intersection = combined.tryAnd(translated);
      translatedPredicates.add(intersection.isPresent() ? translated : DnfPredicate.UNKNOWN);
      combined = intersection.orElse(combined);
    }
    conjunction = combined;
    keyRangePlan = new KeyRangePlanner(mapping).planRanges(conjunction, bounds);
    for (int i = 0; i < predicates.size(); i++) {
      (isEnforcedByRanges(mapping, translatedPredicates.get(i), keyRangePlan.enforcedPartCount())
              ? exactPredicates
              : residualPredicates)
          .add(predicates.get(i));
    }
  }

  private static boolean isEnforcedByRanges(
      TableMapping mapping, DnfPredicate translated, int enforcedPartCount) {
    List<FieldMapping> enforcedFields =
        mapping.rowKey().parts().stream()
            .limit(enforcedPartCount)
            .map(RowKeyLayout.Part::field)
            .toList();
    return translated.exact()
        && translated.getFieldNames().stream()
            .map(mapping::getField)
            .allMatch(
                field ->
                    field.location() instanceof FieldLocation.RawRowKey
                        || enforcedFields.contains(field));
  }

  /** Returns the sorted key ranges to read. */
  public ImmutableRangeSet<ImmutableBytes> getRanges() {
    return keyRangePlan.ranges();
  }

  /**
   * Returns the key ranges narrowed by {@code runtimePredicates}, which Spark does not rely on the
   * scan to enforce.
   */
  public ImmutableRangeSet<ImmutableBytes> getRangesWith(List<Predicate> runtimePredicates) {
    // The new plan can enforce fewer key parts than this one, which Spark does rely on.
    List<Predicate> allPredicates =
        Stream.concat(predicates.stream(), runtimePredicates.stream()).toList();
    return KeyRanges.intersect(
        new PushdownPlan(mapping, bounds, allPredicates).getRanges(), getRanges());
  }

  /** Returns the predicates that every row in the key ranges satisfies. */
  public List<Predicate> getExactPredicates() {
    return exactPredicates;
  }

  /** Returns the predicates that Spark must evaluate. */
  public List<Predicate> getResidualPredicates() {
    return residualPredicates;
  }

  /** Whether Spark drops a row that has no cell of the fields in the residual predicates. */
  public boolean requiresCell() {
    return conjunction.requiresCell();
  }

  /** Returns the encoded values of the field at {@code location} that a matching row can have. */
  ImmutableRangeSet<ImmutableBytes> getEncodedRanges(FieldLocation location) {
    return conjunction.getRanges(mapping.getField(location));
  }

  /** Whether predicates on a field can narrow the ranges. */
  public boolean isPrunableBy(FieldMapping field) {
    return field.location().isRowKey() && translator.findDomainBuilder(field).isPresent();
  }

  /**
   * Creates the server filter, with column predicates only on the fields that {@code isFilterable}
   * accepts.
   */
  public ServerFilter createServerFilter(java.util.function.Predicate<FieldMapping> isFilterable) {
    // A filter accepts or rejects all versions of a row together.
    boolean versioned = bounds.isVersioned();
    return ServerFilter.of(
        mapping,
        conjunction,
        keyRangePlan.enforcedPartCount(),
        field -> !versioned && isFilterable.test(field));
  }

  /**
   * Returns the ranges that start with the top rows under {@code orders}, or empty if the row key
   * order does not determine them.
   */
  public Optional<List<OrderedKeyRanges>> planTopN(List<SortOrder> orders) {
    return new TopNPlanner(mapping, translator, conjunction)
        .planOrderedRanges(orders, getRanges().asRanges().asList());
  }

  /** The planner of lookups by some of these fields; empty if they determine no row key prefix. */
  public Optional<LookupRangePlanner> planLookup(List<FieldMapping> joinedFields) {
    return LookupRangePlanner.create(
        mapping,
        bounds,
        getRanges(),
        conjunction,
        joinedFields.stream().filter(this::isPrunableBy).toList());
  }

  public boolean isNonNullKeyField(FieldMapping field) {
    return isPrunableBy(field)
        && translator
            .findDomainBuilder(field)
            .orElseThrow()
            .getNonNullRanges()
            .equals(KeyRanges.ALL);
  }

  /** As {@link #planTopN}, with ranges of the key suffixes that start at {@code part}. */
  public Optional<List<OrderedKeyRanges>> planSuffixOrder(RowKeyLayout.Part part, SortOrder order) {
    return new TopNPlanner(mapping, translator, conjunction).planSuffixOrder(part, order);
  }

  /**
   * Returns a positive lower bound of {@code _timestamp}, in epoch milliseconds, if there is one.
   */
  public OptionalLong findMinTimestamp() {
    return predicates.stream()
        .mapToLong(translator::getMinTimestamp)
        .filter(millis -> millis > 0)
        .max();
  }
}
