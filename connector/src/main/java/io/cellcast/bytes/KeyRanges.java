package io.cellcast.bytes;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/**
 * Sets of byte strings. Each range has an inclusive lower bound and an exclusive upper bound or
 * none, like a scan, so that adjacent ranges merge and a single key has one canonical form.
 */
public final class KeyRanges {
  public static final Range<ImmutableBytes> FULL_RANGE = Range.atLeast(ImmutableBytes.EMPTY);
  public static final ImmutableRangeSet<ImmutableBytes> ALL = ImmutableRangeSet.of(FULL_RANGE);
  public static final ImmutableRangeSet<ImmutableBytes> NONE = ImmutableRangeSet.of();

  private KeyRanges() {}

  /** From {@code start} up to {@code stop}, which is unbounded if empty, as in HBase. */
  public static Range<ImmutableBytes> between(ImmutableBytes start, ImmutableBytes stop) {
    return stop.isEmpty() ? Range.atLeast(start) : Range.closedOpen(start, stop);
  }

  public static Range<ImmutableBytes> ofKey(ImmutableBytes key) {
    return Range.closedOpen(key, key.successor());
  }

  public static Range<ImmutableBytes> ofPrefix(ImmutableBytes prefix) {
    return between(prefix, prefix.prefixSuccessor().orElse(ImmutableBytes.EMPTY));
  }

  public static boolean isSingleKey(Range<ImmutableBytes> range) {
    ImmutableBytes startKey = range.lowerEndpoint();
    ImmutableBytes stopKey = getStopKey(range);
    return stopKey.length() == startKey.length() + 1
        && stopKey.bytes()[startKey.length()] == 0
        && stopKey.startsWith(startKey);
  }

  /**
   * Lists the keys in {@code ranges}, if they are finite. Besides single keys, that includes merged
   * neighbors, which differ only in trailing zero bytes.
   */
  public static Optional<List<ImmutableBytes>> listKeys(Collection<Range<ImmutableBytes>> ranges) {
    List<ImmutableBytes> keys = new ArrayList<>();
    for (Range<ImmutableBytes> range : ranges) {
      ImmutableBytes startKey = range.lowerEndpoint();
      ImmutableBytes stopKey = getStopKey(range);
      if (stopKey.length() <= startKey.length()
          || !startKey.resize(stopKey.length()).equals(stopKey)) {
        return Optional.empty();
      }
      for (int length = startKey.length(); length < stopKey.length(); length++) {
        keys.add(startKey.resize(length));
      }
    }
    return Optional.of(keys);
  }

  /** The exclusive upper bound; empty if unbounded. */
  public static ImmutableBytes getStopKey(Range<ImmutableBytes> range) {
    return range.hasUpperBound() ? range.upperEndpoint() : ImmutableBytes.EMPTY;
  }

  public static ImmutableRangeSet<ImmutableBytes> union(Stream<Range<ImmutableBytes>> ranges) {
    // Guava's own union builds a tree, which is most of the time that a long IN list takes.
    List<Range<ImmutableBytes>> merged = new ArrayList<>();
    ranges
        .filter(range -> !range.isEmpty())
        .sorted(Comparator.comparing(Range::lowerEndpoint))
        .forEachOrdered(
            range -> {
              int lastIndex = merged.size() - 1;
              if (lastIndex >= 0 && merged.get(lastIndex).isConnected(range)) {
                merged.set(lastIndex, merged.get(lastIndex).span(range));
              } else {
                merged.add(range);
              }
            });
    return ImmutableRangeSet.copyOf(merged);
  }

  public static ImmutableRangeSet<ImmutableBytes> intersect(
      ImmutableRangeSet<ImmutableBytes> left, ImmutableRangeSet<ImmutableBytes> right) {
    List<Range<ImmutableBytes>> ranges = left.asRanges().asList();
    return union(right.asRanges().stream().flatMap(bounds -> clipTo(ranges, bounds).stream()));
  }

  /** The same row keys, with no bound that is too long for HBase to accept in a request. */
  public static Range<ImmutableBytes> limitBoundLengths(Range<ImmutableBytes> range) {
    ImmutableBytes stopKey = getStopKey(range);
    if (Math.max(range.lowerEndpoint().length(), stopKey.length()) <= HConstants.MAX_ROW_LENGTH) {
      return range;
    }
    return roundUpToRowKey(range.lowerEndpoint())
        .map(startKey -> between(startKey, roundUpToRowKey(stopKey).orElse(ImmutableBytes.EMPTY)))
        .orElse(Range.closedOpen(ImmutableBytes.EMPTY, ImmutableBytes.EMPTY));
  }

  /** The first key at or after {@code bound} that is not too long; empty if there is none. */
  private static Optional<ImmutableBytes> roundUpToRowKey(ImmutableBytes bound) {
    return bound.length() <= HConstants.MAX_ROW_LENGTH
        ? Optional.of(bound)
        : bound.resize(HConstants.MAX_ROW_LENGTH).prefixSuccessor();
  }

  /** The non-empty intersections of the sorted {@code ranges} with {@code bounds}. */
  public static List<Range<ImmutableBytes>> clipTo(
      List<Range<ImmutableBytes>> ranges, Range<ImmutableBytes> bounds) {
    int searchResult =
        Collections.binarySearch(ranges, bounds, Comparator.comparing(Range::lowerEndpoint));
    List<Range<ImmutableBytes>> clipped = new ArrayList<>();
    for (Range<ImmutableBytes> range :
        ranges.subList(
            searchResult >= 0 ? searchResult : Math.max(0, -searchResult - 2), ranges.size())) {
      if (bounds.hasUpperBound() && range.lowerEndpoint().compareTo(bounds.upperEndpoint()) >= 0) {
        break;
      }
      if (range.isConnected(bounds) && !range.intersection(bounds).isEmpty()) {
        clipped.add(range.intersection(bounds));
      }
    }
    return clipped;
  }

  /** Splits {@code range} at the ascending {@code keys}, which must lie inside it. */
  public static List<Range<ImmutableBytes>> splitAt(
      Range<ImmutableBytes> range, List<ImmutableBytes> keys) {
    List<Range<ImmutableBytes>> parts = new ArrayList<>();
    ImmutableBytes start = range.lowerEndpoint();
    for (ImmutableBytes key : keys) {
      parts.add(Range.closedOpen(start, key));
      start = key;
    }
    parts.add(between(start, getStopKey(range)));
    return parts;
  }

  /** Bounds a scan to a range, in the scan's direction. */
  public static Scan setBounds(Scan scan, Range<ImmutableBytes> range) {
    byte[] startKey = range.lowerEndpoint().bytes();
    byte[] stopKey = getStopKey(range).bytes();
    return scan.isReversed()
        ? scan.withStartRow(stopKey, stopKey.length == 0).withStopRow(startKey, true)
        : scan.withStartRow(startKey).withStopRow(stopKey);
  }

  /** Formats the first few ranges for query plans and messages. */
  public static String formatRanges(Collection<Range<ImmutableBytes>> ranges) {
    int maxRangeCount = 4;
    if (ranges.isEmpty()) {
      return "none";
    }
    return ranges.stream().limit(maxRangeCount).map(KeyRanges::formatRange).collect(joining(", "))
        + (ranges.size() > maxRangeCount
            ? " and " + (ranges.size() - maxRangeCount) + " more"
            : "");
  }

  private static String formatRange(Range<ImmutableBytes> range) {
    if (range.equals(FULL_RANGE)) {
      return "all";
    }
    String startKey = ByteEscaper.quote(range.lowerEndpoint());
    return isSingleKey(range)
        ? startKey
        : "["
            + startKey
            + ", "
            + (range.hasUpperBound() ? ByteEscaper.quote(range.upperEndpoint()) : "end")
            + ")";
  }
}
