package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.config.ReadConfig;
import io.cellcast.config.ScanBounds;
import io.cellcast.mapping.CellLayout;
import io.cellcast.mapping.TableMapping;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/** Pushes down the conditions on {@code _family}, {@code _qualifier} and {@code _timestamp}. */
public final class CellScanPlanner {
  private static final int MAX_TIMESTAMP_COUNT = 10_000;
  private static final Range<ImmutableBytes> NON_NEGATIVE_LONGS =
      KeyRanges.between(ImmutableBytes.EMPTY, ImmutableBytes.of(new byte[] {Byte.MIN_VALUE}));

  private final TableMapping mapping;
  private final ReadConfig config;
  private final PushdownPlan pushdown;
  private final CellFilter columnFilter;
  private final ImmutableRangeSet<ImmutableBytes> timestampRanges;

  /** The mapped families that the conditions allow; empty if the descriptor is unavailable. */
  private final Optional<List<ColumnFamilyDescriptor>> families;

  public CellScanPlanner(
      TableMapping mapping,
      ReadConfig config,
      PushdownPlan pushdown,
      Optional<TableDescriptor> descriptor) {
    this.mapping = mapping;
    this.config = config;
    this.pushdown = pushdown;
    ImmutableRangeSet<ImmutableBytes> familyRanges = pushdown.getEncodedRanges(CellLayout.FAMILY);
    families =
        descriptor.map(
            table ->
                Stream.of(table.getColumnFamilies())
                    .filter(family -> familyRanges.contains(getName(family)))
                    .filter(
                        family ->
                            mapping.getFamilies().isEmpty()
                                || mapping.getFamilies().contains(getName(family)))
                    .toList());
    columnFilter =
        new CellFilter(
            families.isPresent() && !families.get().isEmpty() ? KeyRanges.ALL : familyRanges,
            pushdown.getEncodedRanges(CellLayout.QUALIFIER),
            List.of());
    timestampRanges =
        pushdown.getEncodedRanges(CellLayout.TIMESTAMP).subRangeSet(NON_NEGATIVE_LONGS);
  }

  private static ImmutableBytes getName(ColumnFamilyDescriptor family) {
    return ImmutableBytes.of(family.getName());
  }

  /** Returns the key ranges to read. */
  public ImmutableRangeSet<ImmutableBytes> getRanges() {
    return families.filter(List::isEmpty).isPresent() ? KeyRanges.NONE : pushdown.getRanges();
  }

  /** If not {@code needsValues}, the scans may omit them. */
  public ScanFactory createScanFactory(boolean needsValues) {
    Projection projection =
        new Projection(
            needsValues ? Projection.Strategy.FAMILIES : Projection.Strategy.KEYS_ONLY,
            families
                .map(list -> list.stream().map(CellScanPlanner::getName).toList())
                .orElseGet(mapping::getFamilies),
            List.of());
    if (config.rateLimit().isSet()) {
      // A rate limit counts only what HBase returns. Within listed rows, a filter merely seeks.
      boolean seeksOnly = pushdown.getRanges().asRanges().stream().allMatch(KeyRanges::isSingleKey);
      return new ScanFactory(
          config.bounds(),
          projection,
          ServerFilter.NONE.withCellFilter(seeksOnly ? columnFilter : CellFilter.ALL),
          columnFilter);
    }
    CellFilter filter =
        new CellFilter(columnFilter.families(), columnFilter.qualifiers(), listTimestamps());
    return new ScanFactory(
        narrowTimeRange(),
        projection,
        pushdown.createServerFilter(field -> false).withCellFilter(filter),
        columnFilter);
  }

  /**
   * HBase applies a time range before it counts versions, so an upper bound would expose cells that
   * the query without the condition does not return. It is safe only if nothing is counted.
   */
  private ScanBounds narrowTimeRange() {
    ScanBounds bounds = config.bounds();
    if (timestampRanges.isEmpty()) {
      return bounds;
    }
    boolean readsEveryVersion =
        bounds.versions() == Integer.MAX_VALUE
            && allFamiliesMatch(
                family ->
                    family.getMaxVersions() == Integer.MAX_VALUE
                        && family.getKeepDeletedCells() == KeepDeletedCells.FALSE);
    Range<ImmutableBytes> span = timestampRanges.span();
    long end =
        readsEveryVersion
            ? Math.min(bounds.maxTimestamp(), getEndMillis(span))
            : bounds.maxTimestamp();
    long start = Math.min(end, Math.max(bounds.minTimestamp(), toMillis(span.lowerEndpoint())));
    return new ScanBounds(bounds.startRow(), bounds.stopRow(), start, end, bounds.versions());
  }

  /**
   * Returns the matching timestamps if they are few. HBase applies a filter after the family's
   * limit on versions, but before the scan's, which therefore must not be the lower one.
   */
  private List<Long> listTimestamps() {
    int scanVersions = Math.max(1, config.bounds().versions());
    if (scanVersions < Integer.MAX_VALUE
        && !allFamiliesMatch(family -> family.getMaxVersions() <= scanVersions)) {
      return List.of();
    }
    long count =
        timestampRanges.asRanges().stream()
            .mapToLong(range -> getEndMillis(range) - toMillis(range.lowerEndpoint()))
            .sum();
    return count > MAX_TIMESTAMP_COUNT
        ? List.of()
        : timestampRanges.asRanges().stream()
            .flatMap(
                range ->
                    LongStream.range(toMillis(range.lowerEndpoint()), getEndMillis(range)).boxed())
            .toList();
  }

  private boolean allFamiliesMatch(Predicate<ColumnFamilyDescriptor> condition) {
    return families
        .filter(
            list ->
                list.stream()
                    .allMatch(family -> !family.isNewVersionBehavior() && condition.test(family)))
        .isPresent();
  }

  private static long getEndMillis(Range<ImmutableBytes> range) {
    return range.hasUpperBound() ? toMillis(range.upperEndpoint()) : Long.MAX_VALUE;
  }

  /** Returns the least cell timestamp whose big-endian form is not less than {@code bound}. */
  private static long toMillis(ImmutableBytes bound) {
    long millis = Bytes.toLong(bound.resize(Long.BYTES).bytes());
    if (millis < 0 || millis == Long.MAX_VALUE) {
      return Long.MAX_VALUE;
    }
    return bound.length() > Long.BYTES ? millis + 1 : millis;
  }
}
