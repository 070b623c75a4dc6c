package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.hbase.RowIterator;
import io.cellcast.storage.RowSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/** Splits a key range by interpolating between its first and last row keys, which it reads. */
final class KeyRangeSplitter {
  private final RowSource source;
  private final List<ImmutableBytes> families;

  KeyRangeSplitter(RowSource source, List<ImmutableBytes> families) {
    this.source = source;
    this.families = families;
  }

  /** Returns the first and last row keys within {@code bounds}, or empty if there is no row. */
  Optional<Range<ImmutableBytes>> findKeySpan(Range<ImmutableBytes> bounds) {
    return findBoundaryKey(bounds, false)
        .flatMap(
            firstKey ->
                findBoundaryKey(bounds, true)
                    .filter(lastKey -> lastKey.compareTo(firstKey) >= 0)
                    .map(lastKey -> Range.closed(firstKey, lastKey)));
  }

  private Optional<ImmutableBytes> findBoundaryKey(Range<ImmutableBytes> bounds, boolean isLast) {
    Scan scan =
        KeyRanges.setBounds(new Scan().setReversed(isLast), bounds)
            .setOneRowLimit()
            .setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter()));
    families.forEach(family -> scan.addFamily(family.bytes()));
    try (RowIterator rows = source.scan(scan)) {
      return Optional.ofNullable(rows.next())
          .map(row -> ImmutableBytes.of(CellUtil.cloneRow(row[0])));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Splits {@code bounds} into at most {@code rangeCount} adjacent ranges, in key order. */
  List<Range<ImmutableBytes>> splitRange(Range<ImmutableBytes> bounds, int rangeCount) {
    Range<ImmutableBytes> keySpan = rangeCount > 1 ? findKeySpan(bounds).orElse(null) : null;
    if (keySpan == null || keySpan.lowerEndpoint().equals(keySpan.upperEndpoint())) {
      return List.of(bounds);
    }
    int leftCount = rangeCount / 2;
    ImmutableBytes splitKey = interpolateKey(keySpan, leftCount, rangeCount);
    return Stream.concat(
            splitRange(Range.closedOpen(bounds.lowerEndpoint(), splitKey), leftCount).stream(),
            splitRange(
                KeyRanges.between(splitKey, KeyRanges.getStopKey(bounds)), rangeCount - leftCount)
                .stream())
        .toList();
  }

  /**
   * Returns the key at {@code numerator / denominator} of {@code keySpan}, greater than its first
   * key and at most its last.
   */
  private static ImmutableBytes interpolateKey(
      Range<ImmutableBytes> keySpan, int numerator, int denominator) {
    int width = getSignificantWidth(keySpan);
    BigInteger start = toBigInteger(keySpan.lowerEndpoint(), width);
    BigInteger distance = toBigInteger(keySpan.upperEndpoint(), width).subtract(start);
    BigInteger interpolated =
        start.add(
            distance
                .multiply(BigInteger.valueOf(numerator))
                .divide(BigInteger.valueOf(denominator)));
    ImmutableBytes key =
        ImmutableBytes.of(Bytes.tail(interpolated.setBit(width * Byte.SIZE).toByteArray(), width));
    return key.compareTo(keySpan.lowerEndpoint()) > 0 && keySpan.contains(key)
        ? key
        : keySpan.upperEndpoint();
  }

  /** Estimates the fraction of the rows in {@code keySpan} that are in {@code ranges}. */
  static double estimateFraction(
      List<Range<ImmutableBytes>> ranges, Range<ImmutableBytes> keySpan) {
    int width = getSignificantWidth(keySpan);
    Range<ImmutableBytes> bounds =
        Range.closedOpen(keySpan.lowerEndpoint(), keySpan.upperEndpoint().successor());
    double totalLength = computeLength(bounds, width);
    return totalLength == 0
        ? 1
        : KeyRanges.clipTo(ranges, bounds).stream()
                .mapToDouble(range -> computeLength(range, width))
                .sum()
            / totalLength;
  }

  private static double computeLength(Range<ImmutableBytes> range, int width) {
    return toBigInteger(range.upperEndpoint(), width)
        .subtract(toBigInteger(range.lowerEndpoint(), width))
        .doubleValue();
  }

  /**
   * Returns the length of the endpoints' common prefix, plus enough bytes to distinguish positions
   * between them.
   */
  private static int getSignificantWidth(Range<ImmutableBytes> keySpan) {
    return Math.max(
            0, Arrays.mismatch(keySpan.lowerEndpoint().bytes(), keySpan.upperEndpoint().bytes()))
        + Long.BYTES;
  }

  private static BigInteger toBigInteger(ImmutableBytes key, int width) {
    return new BigInteger(1, key.resize(width).bytes());
  }
}
