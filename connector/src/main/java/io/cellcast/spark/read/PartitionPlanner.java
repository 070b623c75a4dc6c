package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.config.SessionContext;
import io.cellcast.storage.RegionRange;
import io.cellcast.storage.TableSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.base.Suppliers;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/** Assigns a scan's key ranges to input partitions. */
final class PartitionPlanner {
  // Above this key count, one scan that seeks from key to key is faster than gets.
  private static final int MAX_GETS = 10_000;
  // Up to these limits, planning and starting more tasks would take longer than the read.
  private static final int MAX_SINGLE_TASK_GETS = 1000;
  private static final int MAX_SINGLE_TASK_LIMIT = 10_000;
  private static final long MIN_TASK_BYTES = 16 << 20;
  private static final long MAX_PACKED_BYTES = 128 << 20;

  /** The key ranges to read from one region, with their estimated size. */
  private record SizedRanges(
      RegionRange region, List<Range<ImmutableBytes>> ranges, long sizeInBytes) {}

  private final ScanPlan plan;
  private final TableSource source;
  private final SessionContext session;
  private final List<Range<ImmutableBytes>> ranges;
  private final boolean usesGets;
  private final Supplier<List<SizedRanges>> regionReads;

  PartitionPlanner(
      ScanPlan plan,
      TableSource source,
      SessionContext session,
      ImmutableRangeSet<ImmutableBytes> keyRanges) {
    this.session = session;
    this.plan = plan;
    this.source = source;
    ranges = keyRanges.asRanges().asList();
    // In the cell layout, a single row can be the work of a task.
    usesGets =
        ranges.size() <= (plan.mapping().isCellLayout() ? 1 : MAX_GETS)
            && ranges.stream().allMatch(KeyRanges::isSingleKey);
    regionReads =
        Suppliers.memoize(() -> groupByRegion(ranges, source.listRegionRanges(keyRanges)));
  }

  private static List<SizedRanges> groupByRegion(
      List<Range<ImmutableBytes>> ranges, List<RegionRange> regions) {
    return regions.stream()
        .map(
            region ->
                new SizedRanges(
                    region, KeyRanges.clipTo(ranges, region.keyRange()), region.sizeInBytes()))
        .filter(read -> !read.ranges().isEmpty())
        .toList();
  }

  /** Returns an upper bound on the scan's row count, if one is known without an RPC. */
  OptionalLong getMaxRowCount() {
    long limit =
        plan.isLimited() && plan.limit() <= MAX_SINGLE_TASK_LIMIT
            ? plan.limit() * Math.max(1, plan.orderedRanges().size())
            : Long.MAX_VALUE;
    long maxRowCount = usesGets ? Math.min(limit, ranges.size()) : limit;
    return maxRowCount == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(maxRowCount);
  }

  boolean usesGets() {
    return usesGets;
  }

  /** Returns the regions that the scan reads. */
  List<RegionRange> listRegions() {
    return regionReads.get().stream().map(SizedRanges::region).toList();
  }

  /** Returns the total stored size of the regions that the scan reads. */
  long getTotalRegionBytes() {
    return sumBytes(regionReads.get());
  }

  /** Whether the scan is small enough for one task, whichever regions it reads. */
  boolean isSingleTask() {
    return !plan.orderedRanges().isEmpty()
        || ranges.isEmpty()
        || plan.limit() <= MAX_SINGLE_TASK_LIMIT
        || (usesGets
            && ranges.size() <= MAX_SINGLE_TASK_GETS
            && plan.config().partitionCount() == 0);
  }

  List<HBaseInputPartition> planPartitions() {
    if (!plan.orderedRanges().isEmpty()) {
      List<RegionRange> coveringRanges = source.listCoveringRanges();
      return List.of(
          new HBaseInputPartition(
              plan.orderedRanges().stream()
                  .map(
                      ordered ->
                          createSegment(
                              groupByRegion(ordered.ranges(), coveringRanges), ordered.reversed()))
                  .toList(),
              ""));
    }
    if (isSingleTask()) {
      return List.of(
          new HBaseInputPartition(
              List.of(createSegment(groupByRegion(ranges, source.listCoveringRanges()), false)),
              ""));
    }
    Optional<Integer> requestedCount =
        Optional.of(plan.config().partitionCount()).filter(count -> count > 0);
    int taskCount = requestedCount.orElseGet(session::getDefaultParallelism);
    List<SizedRanges> reads = regionReads.get().stream().map(this::excludeSkippedBytes).toList();
    long bytesPerTask = sumBytes(reads) / taskCount;
    long targetBytes = Math.max(requestedCount.isPresent() ? 1 : MIN_TASK_BYTES, bytesPerTask);
    List<SizedRanges> splitReads =
        reads.stream()
            .flatMap(read -> splitRead(read, targetBytes, requestedCount.isPresent()))
            .toList();
    return requestedCount.isPresent()
        ? packByTaskCount(taskCount, splitReads)
        : packByHost(Math.min(MAX_PACKED_BYTES, bytesPerTask), splitReads);
  }

  /** The regions that a strategy skips can share a task. */
  private SizedRanges excludeSkippedBytes(SizedRanges read) {
    ScanStrategy strategy = plan.strategy();
    return strategy != null
            && !plan.scanFactory().rejectsRows()
            && strategy.skipsRange(read.region().keyRange())
        ? new SizedRanges(read.region(), read.ranges(), 0)
        : read;
  }

  private static long sumBytes(List<SizedRanges> reads) {
    return reads.stream().mapToLong(SizedRanges::sizeInBytes).sum();
  }

  private Stream<SizedRanges> splitRead(
      SizedRanges read, long targetBytes, boolean isCountRequested) {
    double splitCount = (double) read.sizeInBytes() / targetBytes;
    if (Math.round(splitCount) < 2) {
      return Stream.of(read);
    }
    boolean coversRegion = read.ranges().equals(List.of(read.region().keyRange()));
    // These split points span the whole region, and a coarse index can yield too few.
    List<ImmutableBytes> splitPoints =
        isCountRequested && !coversRegion
            ? List.of()
            : read.region().source().findSplitPoints((int) Math.round(splitCount));
    if (!splitPoints.isEmpty()
        && (!isCountRequested || splitPoints.size() + 1 == Math.round(splitCount))) {
      return splitByRanges(read, KeyRanges.splitAt(read.region().keyRange(), splitPoints));
    }
    KeyRangeSplitter splitter =
        new KeyRangeSplitter(read.region().source(), plan.scanFactory().projection().families());
    if (!isCountRequested && !coversRegion) {
      splitCount *=
          splitter
              .findKeySpan(read.region().keyRange())
              .map(keySpan -> KeyRangeSplitter.estimateFraction(read.ranges(), keySpan))
              .orElse(0.0);
    }
    return splitByRanges(
        read,
        splitter.splitRange(
            read.ranges().get(0).span(Iterables.getLast(read.ranges())),
            (int) Math.round(splitCount)));
  }

  private static Stream<SizedRanges> splitByRanges(
      SizedRanges read, List<Range<ImmutableBytes>> subranges) {
    return subranges.stream()
        .map(
            bounds ->
                new SizedRanges(
                    read.region(),
                    KeyRanges.clipTo(read.ranges(), bounds),
                    read.sizeInBytes() / subranges.size()))
        .filter(subrangeRead -> !subrangeRead.ranges().isEmpty());
  }

  private List<HBaseInputPartition> packByTaskCount(int taskCount, List<SizedRanges> reads) {
    double totalBytes = sumBytes(reads) + 1;
    Map<Long, List<SizedRanges>> readsByTask = new TreeMap<>();
    long precedingBytes = 0;
    for (SizedRanges read : reads) {
      long taskIndex =
          reads.size() <= taskCount
              ? readsByTask.size()
              : (long) (taskCount * (precedingBytes + read.sizeInBytes() / 2.0) / totalBytes);
      readsByTask.computeIfAbsent(taskIndex, unused -> new ArrayList<>()).add(read);
      precedingBytes += read.sizeInBytes();
    }
    return readsByTask.values().stream().map(this::createPartition).toList();
  }

  private List<HBaseInputPartition> packByHost(long maxTaskBytes, List<SizedRanges> reads) {
    List<List<SizedRanges>> bins = new ArrayList<>();
    Map<String, List<SizedRanges>> openBinsByHost = new HashMap<>();
    for (SizedRanges read : reads) {
      List<SizedRanges> bin = openBinsByHost.get(read.region().host());
      if (bin == null || sumBytes(bin) + read.sizeInBytes() > maxTaskBytes) {
        bin = new ArrayList<>();
        bins.add(bin);
        openBinsByHost.put(read.region().host(), bin);
      }
      bin.add(read);
    }
    return bins.stream().map(this::createPartition).toList();
  }

  private HBaseInputPartition createPartition(List<SizedRanges> reads) {
    return new HBaseInputPartition(
        List.of(createSegment(reads, false)), reads.get(0).region().host());
  }

  private HBaseInputPartition.Segment createSegment(List<SizedRanges> reads, boolean reversed) {
    return new HBaseInputPartition.Segment(
        reads.stream()
            .map(
                read ->
                    new HBaseInputPartition.RangeRead(
                        read.region().source(), read.ranges(), usesGets))
            .toList(),
        reversed,
        plan.limit());
  }
}
