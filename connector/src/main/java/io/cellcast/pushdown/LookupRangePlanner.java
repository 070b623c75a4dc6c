package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.config.ScanBounds;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.KeyExpression;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.TableMapping;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;

/**
 * Turns the values of key fields, which a join supplies in its tasks, into key ranges of a scan.
 *
 * @param fields the fields that each lookup key has a value of
 * @param keyDomain what the scan's own predicates allow of the other leading key parts
 * @param partCount how many leading key parts a lookup key determines
 * @param rangesPerKey how many key ranges one lookup key needs
 */
public record LookupRangePlanner(
    TableMapping mapping,
    ScanBounds bounds,
    ImmutableRangeSet<ImmutableBytes> scanRanges,
    List<FieldMapping> fields,
    TupleDomain keyDomain,
    int partCount,
    int rangesPerKey)
    implements Serializable {
  private static final int MAX_RANGES_PER_KEY = 4096;

  /** Below the planner's limit, to allow for keys with two encodings, such as the two zeros. */
  private static final int MAX_RANGES = 1 << 17;

  /**
   * Empty unless the joined fields, with the scan's own predicates, determine a prefix of the row
   * key.
   */
  static Optional<LookupRangePlanner> create(
      TableMapping mapping,
      ScanBounds bounds,
      ImmutableRangeSet<ImmutableBytes> scanRanges,
      DnfPredicate predicate,
      List<FieldMapping> joinedFields) {
    List<RowKeyLayout.Part> parts = mapping.rowKey().parts();
    FieldMapping rawKey = mapping.getField(new FieldLocation.RawRowKey());
    if (joinedFields.contains(rawKey)) {
      return Optional.of(
          new LookupRangePlanner(
              mapping, bounds, scanRanges, List.of(rawKey), TupleDomain.ALL, parts.size(), 1));
    }
    List<FieldMapping> fields = new ArrayList<>();
    Map<String, ImmutableRangeSet<ImmutableBytes>> domains = new HashMap<>();
    KeyRangePlanner planner = new KeyRangePlanner(mapping);
    Set<FieldMapping> determined = new HashSet<>();
    int partCount = 0;
    int rangesPerKey = 1;
    for (; partCount < parts.size(); partCount++) {

      List<FieldMapping> newSources =
          listSources(parts.get(partCount), joinedFields, predicate).stream()
              .filter(source -> !determined.contains(source))
              .toList();
      boolean isWithinLimit = true;
      for (FieldMapping source : newSources) {
        determined.add(source);
        if (joinedFields.contains(source)) {
          fields.add(source);
          continue;
        }
        ImmutableRangeSet<ImmutableBytes> allowed = predicate.getRanges(source);
        int valueCount =
            planner
                .listValues(mapping.rowKey().indexOf(source), allowed, MAX_RANGES_PER_KEY)
                .map(List::size)
                .orElse(Integer.MAX_VALUE);
        isWithinLimit &= (long) rangesPerKey * valueCount <= MAX_RANGES_PER_KEY;
        // A range on the first part that is not listed still narrows each prefix.
        if (!allowed.equals(KeyRanges.ALL)) {
          domains.put(
              source.name(),
              isWithinLimit || allowed.isEmpty() ? allowed : ImmutableRangeSet.of(allowed.span()));
        }
        rangesPerKey *= isWithinLimit ? Math.max(1, valueCount) : 1;
      }
      if (!isWithinLimit) {
        break;
      }
    }
    if (partCount < parts.size()) {
      rangesPerKey *= mapping.rowKey().getBucketCount();
    }
    return fields.isEmpty() || partCount == 0
        ? Optional.empty()
        : Optional.of(
            new LookupRangePlanner(
                mapping,
                bounds,
                scanRanges,
                fields,
                new TupleDomain(domains),
                partCount,
                rangesPerKey));
  }

  /** The fields whose values determine {@code part}: its inputs if all are known, else its own. */
  private static List<FieldMapping> listSources(
      RowKeyLayout.Part part, List<FieldMapping> joinedFields, DnfPredicate predicate) {
    KeyExpression expression = part.expression();
    return expression != null
            && expression.inputs().stream()
                .allMatch(
                    input ->
                        joinedFields.contains(input)
                            || predicate.getRanges(input).asRanges().stream()
                                .allMatch(KeyRanges::isSingleKey))
        ? expression.inputs()
        : List.of(part.field());
  }

  /** Whether a lookup key selects whole row keys, rather than prefixes. */
  public boolean selectsWholeKeys() {
    return partCount == mapping.rowKey().parts().size();
  }

  /** The most keys that one call of {@link #planRanges} should get. */
  public int getMaxKeyCount() {
    return Math.max(1, MAX_RANGES / rangesPerKey);
  }

  /**
   * The scan's ranges, narrowed to those that contain every row with one of these keys.
   *
   * @param keys each has a non-null value, in Spark's internal form, for each of {@code fields}
   */
  public ImmutableRangeSet<ImmutableBytes> planRanges(List<List<Object>> keys) {
    List<DomainBuilder> builders =
        fields.stream().map(field -> DomainBuilder.of(mapping, field).orElseThrow()).toList();
    List<TupleDomain> tuples = new ArrayList<>();
    // The values of a single field make one tuple, as an IN list does.
    for (List<List<Object>> group : Lists.partition(keys, fields.size() == 1 ? keys.size() : 1)) {
      Map<String, ImmutableRangeSet<ImmutableBytes>> domains = new HashMap<>();
      for (int i = 0; i < fields.size(); i++) {
        int index = i;
        domains.put(
            fields.get(i).name(),
            builders.get(i).buildInList(Lists.transform(group, key -> key.get(index))).bytes());
      }
      keyDomain.and(new TupleDomain(domains)).ifPresent(tuples::add);
    }
    ImmutableRangeSet<ImmutableBytes> ranges =
        new KeyRangePlanner(mapping)
            .planRanges(new DnfPredicate(tuples, false, false), bounds)
            .ranges();
    return scanRanges.equals(KeyRanges.ALL) ? ranges : KeyRanges.intersect(ranges, scanRanges);
  }
}
