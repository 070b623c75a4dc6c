package io.cellcast.pushdown;

import static java.util.stream.Collectors.toSet;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/**
 * A predicate on encoded values, in disjunctive normal form. It matches a superset of the rows that
 * satisfy the Spark predicates from which it was translated.
 *
 * @param disjuncts every satisfying row matches at least one of these
 * @param exact whether every row that matches a disjunct satisfies the Spark predicates
 * @param requiresCell whether the Spark predicates reject a row that has no cell of any field that
 *     they reference
 */
record DnfPredicate(List<TupleDomain> disjuncts, boolean exact, boolean requiresCell) {
  static final DnfPredicate TRUE = new DnfPredicate(List.of(TupleDomain.ALL), true, false);
  static final DnfPredicate FALSE = new DnfPredicate(List.of(), true, true);
  static final DnfPredicate UNKNOWN = new DnfPredicate(List.of(TupleDomain.ALL), false, false);

  // A conjunction of disjunctions multiplies the number of disjuncts without bound.
  private static final int MAX_DISJUNCT_COUNT = 10_000;

  /** Matches the rows in which the encoded value of {@code field} is in {@code domain}. */
  static DnfPredicate of(FieldMapping field, ByteDomain domain) {
    boolean isColumn = field.location() instanceof FieldLocation.SingleColumn;
    if (domain.bytes().isEmpty()) {
      return FALSE;
    }
    if (domain.bytes().equals(KeyRanges.ALL)) {
      // A TupleDomain cannot express that a cell exists.
      return new DnfPredicate(
          List.of(TupleDomain.ALL), domain.exact() && field.location().isRowKey(), isColumn);
    }
    return new DnfPredicate(
        List.of(new TupleDomain(Map.of(field.name(), domain.bytes()))), domain.exact(), isColumn);
  }

  DnfPredicate and(DnfPredicate other) {
    return tryAnd(other)
        .orElseGet(() -> new DnfPredicate(disjuncts, false, requiresCell || other.requiresCell));
  }

  /** Returns the full conjunction, or empty if it would exceed {@link #MAX_DISJUNCT_COUNT}. */
  Optional<DnfPredicate> tryAnd(DnfPredicate other) {
    if (Math.min(disjuncts.size(), other.disjuncts.size()) > 1
        && (long) disjuncts.size() * other.disjuncts.size() > MAX_DISJUNCT_COUNT) {
      return Optional.empty();
    }
    List<TupleDomain> intersections =
        disjuncts.stream()
            .flatMap(
                tupleDomain ->
                    other.disjuncts.stream()
                        .flatMap(otherDomain -> tupleDomain.and(otherDomain).stream()))
            .toList();
    return Optional.of(
        new DnfPredicate(intersections, exact && other.exact, requiresCell || other.requiresCell));
  }

  static DnfPredicate anyOf(List<DnfPredicate> operands) {
    List<TupleDomain> disjuncts = new ArrayList<>();
    // Disjuncts on the same single field merge into one, as for an IN list.
    Map<String, List<Range<ImmutableBytes>>> singleFieldRanges = new TreeMap<>();
    for (DnfPredicate operand : operands) {
      for (TupleDomain tupleDomain : operand.disjuncts) {
        if (tupleDomain.rangesByField().size() == 1) {
          tupleDomain
              .rangesByField()
              .forEach(
                  (field, bytes) ->
                      singleFieldRanges
                          .computeIfAbsent(field, unused -> new ArrayList<>())
                          .addAll(bytes.asRanges()));
        } else {
          disjuncts.add(tupleDomain);
        }
      }
    }
    singleFieldRanges.forEach(
        (field, ranges) ->
            disjuncts.add(new TupleDomain(Map.of(field, KeyRanges.union(ranges.stream())))));
    return new DnfPredicate(
        disjuncts.contains(TupleDomain.ALL) ? List.of(TupleDomain.ALL) : disjuncts,
        operands.stream().allMatch(DnfPredicate::exact),
        operands.stream().allMatch(DnfPredicate::requiresCell));
  }

  /** Returns the encoded values of {@code field} that a matching row can have. */
  ImmutableRangeSet<ImmutableBytes> getRanges(FieldMapping field) {
    return KeyRanges.union(
        disjuncts.stream().flatMap(disjunct -> disjunct.getRanges(field).asRanges().stream()));
  }

  Set<String> getFieldNames() {
    return disjuncts.stream()
        .flatMap(tupleDomain -> tupleDomain.rangesByField().keySet().stream())
        .collect(toSet());
  }
}
