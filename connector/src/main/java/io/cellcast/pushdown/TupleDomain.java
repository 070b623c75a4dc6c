package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.mapping.FieldMapping;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.RangeSet;

/** A conjunction of one non-empty set of byte ranges per constrained field. */
record TupleDomain(Map<String, ImmutableRangeSet<ImmutableBytes>> rangesByField)
    implements Serializable {
  static final TupleDomain ALL = new TupleDomain(Map.of());

  /** Returns the intersection, or empty if no row can match both. */
  Optional<TupleDomain> and(TupleDomain other) {
    Map<String, ImmutableRangeSet<ImmutableBytes>> intersection = new HashMap<>(rangesByField);
    other.rangesByField.forEach(
        (field, ranges) -> intersection.merge(field, ranges, KeyRanges::intersect));
    return intersection.values().stream().anyMatch(RangeSet::isEmpty)
        ? Optional.empty()
        : Optional.of(new TupleDomain(intersection));
  }

  boolean constrainsField(FieldMapping field) {
    return rangesByField.containsKey(field.name());
  }

  /** Returns the ranges allowed for the encoded value of {@code field}. */
  ImmutableRangeSet<ImmutableBytes> getRanges(FieldMapping field) {
    return rangesByField.getOrDefault(field.name(), KeyRanges.ALL);
  }
}
