package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.codec.ByteRun;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.Salt;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.hbase.thirdparty.com.google.common.collect.RangeSet;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;

/** Plans the key ranges for ORDER BY on row key fields with a LIMIT. */
final class TopNPlanner {
  // Each OrderedKeyRanges costs a round trip.
  private static final int MAX_ORDERED_RANGES = 1024;

  private final TableMapping mapping;
  private final PredicateTranslator translator;
  private final DnfPredicate predicate;

  TopNPlanner(TableMapping mapping, PredicateTranslator translator, DnfPredicate predicate) {
    this.mapping = mapping;
    this.translator = translator;
    this.predicate = predicate;
  }

  /**
   * Splits {@code ranges} so that the overall top N rows are among the first N rows of each
   * returned element.
   */
  Optional<List<OrderedKeyRanges>> planOrderedRanges(
      List<SortOrder> orders, List<Range<ImmutableBytes>> ranges) {
    FieldMapping firstField = translator.findField(orders.get(0).expression()).orElse(null);
    boolean descending = orders.get(0).direction() == SortDirection.DESCENDING;
    if (firstField != null
        && firstField.location() instanceof FieldLocation.RawRowKey
        && orders.size() == 1) {
      return Optional.of(List.of(new OrderedKeyRanges(ranges, descending)));
    }
    List<RowKeyLayout.Part> parts = mapping.rowKey().parts();
    int partIndex = Iterables.indexOf(parts, part -> part.field().equals(firstField));
    if (partIndex < 0 || partIndex + orders.size() > parts.size()) {
      return Optional.empty();
    }
    List<ByteRun> runs = getSortedRuns(parts.get(partIndex), orders.get(0));
    for (int i = 1; i < orders.size(); i++) {
      // The next part's bytes break ties, so they must sort in the scan direction of every run.
      List<ByteRun> nextRuns = getSortedRuns(parts.get(partIndex + i), orders.get(i));
      boolean reversed =
          nextRuns.size() == 1
              && nextRuns.get(0).isDescending()
                  != (orders.get(i).direction() == SortDirection.DESCENDING);
      if (nextRuns.size() != 1
          || (parts.get(partIndex + i).isNullable()
              && !sortsNullsAsKeys(parts.get(partIndex + i), orders.get(i), reversed))
          || runs.stream().anyMatch(run -> (run.isDescending() != descending) != reversed)) {
        return Optional.empty();
      }
    }
    if (runs.isEmpty()) {
      return Optional.empty();
    }
    return enumeratePrefixes(partIndex)
        .map(prefixes -> splitRanges(ranges, prefixes, parts.get(partIndex), runs, orders.get(0)));
  }

  /** As {@link #planOrderedRanges}, for the key suffixes that start at {@code part}. */
  Optional<List<OrderedKeyRanges>> planSuffixOrder(RowKeyLayout.Part part, SortOrder order) {
    KeyPrefixes emptyPrefix = new KeyPrefixes(List.of(ImmutableBytes.EMPTY), List.of());
    return Optional.of(getSortedRuns(part, order))
        .filter(runs -> !runs.isEmpty())
        .map(runs -> splitRanges(List.of(KeyRanges.FULL_RANGE), emptyPrefix, part, runs, order));
  }

  /** Whether a scan returns the NULLs of {@code part} where {@code order} sorts it. */
  private static boolean sortsNullsAsKeys(
      RowKeyLayout.Part part, SortOrder order, boolean reversed) {
    return (order.nullOrdering() == NullOrdering.NULLS_LAST) == (reversed != part.sortsNullLast());
  }

  private List<ByteRun> getSortedRuns(RowKeyLayout.Part part, SortOrder order) {
    // Any other separator sorts 'abc' before 'ab'.
    boolean ordered =
        !part.endsAtSeparator() || part.suffix().equals(ImmutableBytes.EMPTY.successor());
    return ordered && translator.findField(order.expression()).equals(Optional.of(part.field()))
        ? translator
            .findDomainBuilder(part.field())
            .map(DomainBuilder::getSortOrder)
            .orElse(List.of())
        : List.of();
  }

  /**
   * Returns all prefixes that can precede the part at {@code partIndex}, if they are enumerable.
   */
  private Optional<KeyPrefixes> enumeratePrefixes(int partIndex) {
    KeyRangePlanner planner = new KeyRangePlanner(mapping);
    Set<ImmutableBytes> prefixes = new TreeSet<>();
    Set<ImmutableBytes> shortKeys = new TreeSet<>();
    for (TupleDomain tupleDomain :
        Iterables.concat(
            Iterables.transform(
                predicate.disjuncts(),
                disjunct -> planner.resolveGeneratedParts(disjunct, MAX_ORDERED_RANGES)))) {
      Optional<KeyPrefixes> keyPrefixes =
          Optional.of(KeyPrefixes.createForFirstPart(mapping.rowKey()));
      for (int i = 0; i < partIndex && keyPrefixes.isPresent(); i++) {
        keyPrefixes = planner.extendPrefixes(keyPrefixes.get(), i, tupleDomain, MAX_ORDERED_RANGES);
      }
      if (keyPrefixes.isEmpty()) {
        return Optional.empty();
      }
      prefixes.addAll(keyPrefixes.get().prefixes());
      shortKeys.addAll(keyPrefixes.get().shortKeys());
      if (Math.max(prefixes.size() * mapping.rowKey().getBucketCount(), shortKeys.size())
          > MAX_ORDERED_RANGES) {
        return Optional.empty();
      }
    }
    KeyPrefixes unsalted = new KeyPrefixes(List.copyOf(prefixes), List.copyOf(shortKeys));
    Salt salt = mapping.rowKey().salt();
    return Optional.of(salt == null ? unsalted : unsalted.prependSalt(salt));
  }

  private static List<OrderedKeyRanges> splitRanges(
      List<Range<ImmutableBytes>> ranges,
      KeyPrefixes keyPrefixes,
      RowKeyLayout.Part part,
      List<ByteRun> runs,
      SortOrder order) {
    boolean descending = order.direction() == SortDirection.DESCENDING;
    boolean firstReversed = runs.get(0).isDescending() != descending;
    ImmutableRangeSet<ImmutableBytes> nullRanges =
        part.isNullable()
            ? ImmutableRangeSet.of(KeyRanges.ofKey(ImmutableBytes.EMPTY))
            : KeyRanges.NONE;
    // NULLs need a separate scan unless there is one run, and it returns them in the requested
    // position.
    boolean inlinesNulls = runs.size() == 1 && sortsNullsAsKeys(part, order, firstReversed);
    List<OrderedKeyRanges> orderedRanges = new ArrayList<>();
    for (ByteRun run : runs) {
      ImmutableRangeSet<ImmutableBytes> bytes = ImmutableRangeSet.of(DomainBuilder.toRange(run));
      RangeSet<ImmutableBytes> suffixRanges =
          KeyPartRanges.of(
              part, inlinesNulls ? bytes.union(nullRanges) : bytes.difference(nullRanges));
      orderedRanges.addAll(
          splitByPrefix(ranges, keyPrefixes, suffixRanges, run.isDescending() != descending));
    }
    if (part.isNullable() && !inlinesNulls) {
      orderedRanges.addAll(
          splitByPrefix(ranges, keyPrefixes, KeyPartRanges.of(part, nullRanges), firstReversed));
    }
    if (!keyPrefixes.shortKeys().isEmpty()) {
      // All sort fields are NULL in these keys, so their order is irrelevant.
      orderedRanges.add(
          createOrderedRanges(
              ranges, keyPrefixes.shortKeys().stream().map(KeyRanges::ofKey), false));
    }
    return orderedRanges;
  }

  private static List<OrderedKeyRanges> splitByPrefix(
      List<Range<ImmutableBytes>> ranges,
      KeyPrefixes keyPrefixes,
      RangeSet<ImmutableBytes> suffixRanges,
      boolean reversed) {
    return keyPrefixes.prefixes().stream()
        .map(
            prefix ->
                createOrderedRanges(
                    ranges, KeyPartRanges.prependPrefix(prefix, suffixRanges), reversed))
        .toList();
  }

  private static OrderedKeyRanges createOrderedRanges(
      List<Range<ImmutableBytes>> ranges, Stream<Range<ImmutableBytes>> bounds, boolean reversed) {
    return new OrderedKeyRanges(
        bounds.flatMap(bound -> KeyRanges.clipTo(ranges, bound).stream()).toList(), reversed);
  }
}
