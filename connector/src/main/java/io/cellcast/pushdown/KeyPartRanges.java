package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.mapping.RowKeyLayout;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.hbase.thirdparty.com.google.common.collect.RangeSet;

/** Converts the byte ranges of one key part to ranges of the key suffix that starts at it. */
final class KeyPartRanges {
  private KeyPartRanges() {}

  /**
   * Returns exactly the key suffixes, starting at {@code part}, in which its value is in {@code
   * bytes}.
   */
  static ImmutableRangeSet<ImmutableBytes> of(
      RowKeyLayout.Part part, RangeSet<ImmutableBytes> bytes) {
    ImmutableRangeSet<ImmutableBytes> suffixRanges =
        KeyRanges.union(bytes.asRanges().stream().flatMap(range -> of(part, range)));
    if (!part.isNullable()) {
      return suffixRanges;
    }
    // The separator that encodes NULL can sort between non-NULL values.
    Stream<Range<ImmutableBytes>> nullRanges = listRangesOfValue(part, ImmutableBytes.EMPTY);
    return bytes.contains(ImmutableBytes.EMPTY)
        ? KeyRanges.union(Stream.concat(suffixRanges.asRanges().stream(), nullRanges))
        : KeyRanges.intersect(suffixRanges, KeyRanges.ALL.difference(KeyRanges.union(nullRanges)));
  }

  private static Stream<Range<ImmutableBytes>> listRangesOfValue(
      RowKeyLayout.Part part, ImmutableBytes value) {
    if (part.extendsToKeyEnd()) {
      return Stream.of(KeyRanges.ofKey(value));
    }
    Stream<Range<ImmutableBytes>> terminated =
        part.listTerminatedForms(value).map(KeyRanges::ofPrefix);
    return part.canEndKeyWith(value)
        ? Stream.concat(Stream.of(KeyRanges.ofKey(value)), terminated)
        : terminated;
  }

  private static Stream<Range<ImmutableBytes>> of(
      RowKeyLayout.Part part, Range<ImmutableBytes> range) {
    if (part.extendsToKeyEnd()) {
      return Stream.of(range);
    }
    if (KeyRanges.isSingleKey(range)) {
      return listRangesOfValue(part, range.lowerEndpoint());
    }
    ImmutableRangeSet<ImmutableBytes> lowerBounded = getRangesAtLeast(part, range.lowerEndpoint());
    return (range.hasUpperBound()
            ? lowerBounded.difference(getRangesAtLeast(part, range.upperEndpoint()))
            : lowerBounded)
        .asRanges().stream();
  }

  private static ImmutableRangeSet<ImmutableBytes> getRangesAtLeast(
      RowKeyLayout.Part part, ImmutableBytes bound) {
    if (part.width() > 0) {
      Optional<ImmutableBytes> firstKey =
          bound.length() <= part.width()
              ? Optional.of(bound)
              : bound.resize(part.width()).prefixSuccessor();
      return firstKey
          .map(
              key ->
                  ImmutableRangeSet.of(
                      Range.atLeast(key.isEmpty() ? key : key.resize(part.width()))))
          .orElse(KeyRanges.NONE);
    }
    // A proper prefix of the bound is less than it, but can sort after it once the separator is
    // appended.
    Stream<Range<ImmutableBytes>> shorterValueRanges =
        IntStream.range(0, bound.length())
            .mapToObj(bound::resize)
            .filter(part::canHold)
            .map(value -> KeyRanges.ofPrefix(value.concat(part.suffix())));
    return ImmutableRangeSet.of(Range.atLeast(bound))
        .difference(KeyRanges.union(shorterValueRanges));
  }

  /** Converts {@code suffixRanges} to ranges of the row keys that start with {@code prefix}. */
  static Stream<Range<ImmutableBytes>> prependPrefix(
      ImmutableBytes prefix, RangeSet<ImmutableBytes> suffixRanges) {
    return suffixRanges.asRanges().stream()
        .map(
            suffixRange ->
                suffixRange.hasUpperBound()
                    ? Range.closedOpen(
                        prefix.concat(suffixRange.lowerEndpoint()),
                        prefix.concat(suffixRange.upperEndpoint()))
                    : KeyRanges.between(
                        prefix.concat(suffixRange.lowerEndpoint()),
                        prefix.prefixSuccessor().orElse(ImmutableBytes.EMPTY)));
  }
}
