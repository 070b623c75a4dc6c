package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.config.ScanBounds;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.Salt;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.hbase.thirdparty.com.google.common.collect.RangeSet;

/** Computes the row key ranges that contain all rows matching a predicate. */
final class KeyRangePlanner {
  // IN lists on several parts multiply the range count. Above this limit, the later parts are left
  // to a filter.
  private static final int MAX_RANGES = 300_000;
  private static final int MAX_ENUMERATED_WIDTH = 2;

  /**
   * The row key ranges of a predicate.
   *
   * @param enforcedPartCount the number of leading key parts whose constraints hold for every key
   *     in {@code ranges}
   */
  record KeyRangePlan(ImmutableRangeSet<ImmutableBytes> ranges, int enforcedPartCount) {}

  private final TableMapping mapping;
  private final List<RowKeyLayout.Part> parts;
  private final List<FieldMapping> rawKeyFields;
  private final GeneratedPartResolver generatedParts;

  KeyRangePlanner(TableMapping mapping) {
    this.mapping = mapping;
    parts = mapping.rowKey().parts();
    rawKeyFields =
        Stream.concat(mapping.fields().stream(), mapping.getMetadataFields().stream())
            .filter(field -> field.location() instanceof FieldLocation.RawRowKey)
            .toList();
    generatedParts = new GeneratedPartResolver(mapping);
  }

  KeyRangePlan planRanges(DnfPredicate predicate, ScanBounds bounds) {
    List<Range<ImmutableBytes>> ranges = new ArrayList<>();
    int enforcedPartCount = parts.size();
    for (TupleDomain disjunct : predicate.disjuncts()) {
      int maxRangeCount = MAX_RANGES / predicate.disjuncts().size();
      List<TupleDomain> tupleDomains = resolveGeneratedParts(disjunct, maxRangeCount);
      for (TupleDomain tupleDomain : tupleDomains) {
        KeyRangePlan plan = planSaltedRanges(tupleDomain, maxRangeCount / tupleDomains.size());
        ranges.addAll(applyRawKeyConstraints(plan.ranges(), tupleDomain).asRanges());
        enforcedPartCount = Math.min(enforcedPartCount, plan.enforcedPartCount());
      }
    }
    return new KeyRangePlan(
        KeyRanges.intersect(
            KeyRanges.union(ranges.stream().map(KeyRanges::limitBoundLengths)),
            mapping.rowKey().getKeyRanges(bounds)),
        enforcedPartCount);
  }

  /** See {@link GeneratedPartResolver#resolve}. */
  List<TupleDomain> resolveGeneratedParts(TupleDomain tupleDomain, int maxCount) {
    return generatedParts.resolve(tupleDomain, maxCount);
  }

  private KeyRangePlan planSaltedRanges(TupleDomain tupleDomain, int maxRangeCount) {
    KeyRangePlan plan = planUnsaltedRanges(tupleDomain, maxRangeCount);
    Salt salt = mapping.rowKey().salt();
    if (salt == null) {
      return plan;
    }
    if (plan.ranges().encloses(KeyRanges.ofPrefix(mapping.rowKey().prefix()))) {
      return new KeyRangePlan(KeyRanges.ALL, plan.enforcedPartCount());
    }
    // A complete key has one salt. Any other range is repeated under each.
    int maxRepeatedCount = maxRangeCount / salt.bucketCount();
    if (countRepeatedRanges(plan) > maxRepeatedCount) {
      plan = planUnsaltedRanges(tupleDomain, maxRepeatedCount);
    }
    if (countRepeatedRanges(plan) > maxRepeatedCount) {
      if (maxRepeatedCount == 0) {
        return new KeyRangePlan(KeyRanges.ALL, 0);
      }
      plan = new KeyRangePlan(ImmutableRangeSet.of(plan.ranges().span()), 0);
    }
    return new KeyRangePlan(
        KeyRanges.union(
            plan.ranges().asRanges().stream().flatMap(range -> prependSalt(salt, range))),
        plan.enforcedPartCount());
  }

  private static long countRepeatedRanges(KeyRangePlan plan) {
    return plan.ranges().asRanges().stream()
        .filter(range -> KeyRanges.listKeys(List.of(range)).isEmpty())
        .count();
  }

  private static Stream<Range<ImmutableBytes>> prependSalt(Salt salt, Range<ImmutableBytes> range) {
    return KeyRanges.listKeys(List.of(range))
        .map(keys -> keys.stream().map(salt::prependTo).map(KeyRanges::ofKey))
        .orElseGet(
            () ->
                salt.listPrefixes(ImmutableBytes.EMPTY).stream()
                    .flatMap(
                        prefix ->
                            KeyPartRanges.prependPrefix(prefix, ImmutableRangeSet.of(range))));
  }

  private KeyRangePlan planUnsaltedRanges(TupleDomain tupleDomain, int maxRangeCount) {
    int constrainedPartCount = parts.size();
    while (constrainedPartCount > 0
        && !tupleDomain.constrainsField(parts.get(constrainedPartCount - 1).field())) {
      constrainedPartCount--;
    }
    // Each enumerable leading part multiplies the prefixes. The part after them yields ranges.
    KeyPrefixes keyPrefixes = KeyPrefixes.createForFirstPart(mapping.rowKey());
    int enumeratedPartCount = 0;
    for (; enumeratedPartCount < constrainedPartCount - 1; enumeratedPartCount++) {
      Optional<KeyPrefixes> extended =
          extendPrefixes(keyPrefixes, enumeratedPartCount, tupleDomain, maxRangeCount);
      if (extended.isEmpty()) {
        break;
      }
      keyPrefixes = extended.get();
    }
    List<ImmutableBytes> prefixes = keyPrefixes.prefixes();
    boolean admitsNull =
        enumeratedPartCount < constrainedPartCount
            && tupleDomain
                .getRanges(parts.get(enumeratedPartCount).field())
                .contains(ImmutableBytes.EMPTY);
    List<ImmutableBytes> shortKeys = admitsNull ? keyPrefixes.shortKeys() : List.of();
    ImmutableRangeSet<ImmutableBytes> suffixRanges =
        enumeratedPartCount < constrainedPartCount
            ? getSuffixRanges(enumeratedPartCount, tupleDomain)
            : KeyRanges.ALL;
    int enforcedPartCount =
        enumeratedPartCount + 1 >= constrainedPartCount ? parts.size() : enumeratedPartCount + 1;
    if (prefixes.size() > 1
        && (long) prefixes.size() * suffixRanges.asRanges().size() > maxRangeCount) {
      suffixRanges = ImmutableRangeSet.of(suffixRanges.span());
      enforcedPartCount = enumeratedPartCount;
    }
    RangeSet<ImmutableBytes> finalSuffixRanges = suffixRanges;
    ImmutableRangeSet<ImmutableBytes> ranges =
        KeyRanges.union(
            Stream.concat(
                prefixes.stream()
                    .flatMap(prefix -> KeyPartRanges.prependPrefix(prefix, finalSuffixRanges)),
                shortKeys.stream().map(KeyRanges::ofKey)));
    return new KeyRangePlan(ranges, enforcedPartCount);
  }

  private ImmutableRangeSet<ImmutableBytes> applyRawKeyConstraints(
      ImmutableRangeSet<ImmutableBytes> partRanges, TupleDomain tupleDomain) {
    ImmutableRangeSet<ImmutableBytes> ranges = partRanges;
    for (FieldMapping field : rawKeyFields) {
      ranges =
          tupleDomain.constrainsField(field)
              ? KeyRanges.intersect(ranges, tupleDomain.getRanges(field))
              : ranges;
    }
    return ranges;
  }

  private ImmutableRangeSet<ImmutableBytes> getSuffixRanges(
      int partIndex, TupleDomain tupleDomain) {
    RowKeyLayout.Part part = parts.get(partIndex);
    ImmutableRangeSet<ImmutableBytes> bytes = tupleDomain.getRanges(part.field());
    if (partIndex < parts.size() - 1
        || !bytes.asRanges().stream().allMatch(KeyRanges::isSingleKey)) {
      return KeyPartRanges.of(part, bytes);
    }
    // These are complete row keys, which a Get can read.
    Stream<ImmutableBytes> terminated =
        bytes.asRanges().stream().map(Range::lowerEndpoint).flatMap(part::listTerminatedForms);
    Stream<ImmutableBytes> omitted =
        part.isOmissible() && bytes.contains(ImmutableBytes.EMPTY)
            ? Stream.of(ImmutableBytes.EMPTY)
            : Stream.empty();
    return KeyRanges.union(Stream.concat(omitted, terminated).map(KeyRanges::ofKey));
  }

  /**
   * Appends each possible value of the part at {@code partIndex} to each prefix. Returns empty if
   * the values cannot be enumerated within {@code maxRangeCount}.
   */
  Optional<KeyPrefixes> extendPrefixes(
      KeyPrefixes keyPrefixes, int partIndex, TupleDomain tupleDomain, int maxRangeCount) {
    RowKeyLayout.Part part = parts.get(partIndex);
    List<ImmutableBytes> values =
        listValues(partIndex, tupleDomain.getRanges(part.field()), maxRangeCount).orElse(null);
    if (values == null) {
      return Optional.empty();
    }
    int prefixCount = keyPrefixes.prefixes().size();
    return prefixCount > 1 && (long) prefixCount * values.size() > maxRangeCount
        ? Optional.empty()
        : Optional.of(keyPrefixes.appendPart(part, values));
  }

  /** The encoded values that a key part can have; empty if they cannot be listed. */
  Optional<List<ImmutableBytes>> listValues(
      int partIndex, ImmutableRangeSet<ImmutableBytes> allowed, int maxValueCount) {
    if (allowed.asRanges().stream().allMatch(KeyRanges::isSingleKey)) {
      return Optional.of(allowed.asRanges().stream().map(Range::lowerEndpoint).toList());
    }
    Optional<List<ImmutableBytes>> buckets = generatedParts.listBuckets(partIndex);
    if (buckets.isPresent()) {
      return buckets
          .filter(values -> values.size() <= maxValueCount)
          .map(values -> values.stream().filter(allowed::contains).toList());
    }
    int width = parts.get(partIndex).width();
    if (partIndex > 0
        || width == 0
        || width > MAX_ENUMERATED_WIDTH
        || maxValueCount < 1 << (Byte.SIZE * width)) {
      return Optional.empty();
    }
    return Optional.of(
        IntStream.range(0, 1 << (Byte.SIZE * width))
            .mapToObj(value -> ImmutableBytes.of(Bytes.tail(Bytes.toBytes(value), width)))
            .filter(allowed::contains)
            .toList());
  }
}
