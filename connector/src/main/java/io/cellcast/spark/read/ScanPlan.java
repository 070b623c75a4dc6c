package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.config.ReadConfig;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import io.cellcast.pushdown.OrderedKeyRanges;
import io.cellcast.pushdown.ScanFactory;
import java.util.List;
import java.util.Set;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.jspecify.annotations.Nullable;

/**
 * All inputs that determine a scan's result. Spark reuses the results of scans with equal plans.
 *
 * @param fields the projected fields, with nested types pruned
 * @param unverifiedFields the fields whose encoding each task validates
 * @param limit the number of rows needed from each segment; {@link #NO_LIMIT} for all
 * @param orderedRanges the ranges of a pushed top-N; empty if no sort order is pushed
 * @param strategy null to read every row in {@code ranges}
 */
record ScanPlan(
    TableMapping mapping,
    ReadConfig config,
    ConnectionSpec connectionSpec,
    List<FieldMapping> fields,
    Set<String> unverifiedFields,
    ImmutableRangeSet<ImmutableBytes> ranges,
    ScanFactory scanFactory,
    long limit,
    List<OrderedKeyRanges> orderedRanges,
    @Nullable ScanStrategy strategy) {
  static final long NO_LIMIT = Long.MAX_VALUE;

  boolean isLimited() {
    return limit != NO_LIMIT;
  }

  ScanPlan withTopRows(List<OrderedKeyRanges> topRanges) {
    return new ScanPlan(
        mapping,
        config,
        connectionSpec,
        fields,
        unverifiedFields,
        ranges,
        scanFactory,
        1,
        topRanges,
        null);
  }

  ScanPlan withStrategy(@Nullable ScanStrategy newStrategy) {
    return new ScanPlan(
        mapping,
        config,
        connectionSpec,
        fields,
        unverifiedFields,
        ranges,
        scanFactory,
        limit,
        orderedRanges,
        newStrategy);
  }

  /** Whether the ranges are few enough for a {@link ScanStrategy}, and it could skip any row. */
  boolean admitsStrategy() {
    return strategy == null
        && !mapping.isCellLayout()
        && !isLimited()
        && ranges.asRanges().size() <= ScanStrategy.MAX_RANGE_COUNT
        && !ranges.asRanges().stream().allMatch(KeyRanges::isSingleKey);
  }
}
