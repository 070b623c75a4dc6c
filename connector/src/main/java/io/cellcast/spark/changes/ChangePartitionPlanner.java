package io.cellcast.spark.changes;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.config.SessionContext;
import io.cellcast.spark.changes.ChangePartition.DiffRead;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.hbase.thirdparty.com.google.common.primitives.Longs;

/** Divides a change feed into tasks by the bytes that they read, which follow the changed files. */
final class ChangePartitionPlanner {
  /**
   * The cost of opening a region's files, which even an unchanged region requires to find cell
   * TTLs.
   */
  private static final long OPEN_COST_BYTES = 4 << 20;

  private static final long MIN_TASK_BYTES = 16 << 20;
  private static final long MAX_TASK_BYTES = 2L << 30;

  private ChangePartitionPlanner() {}

  static List<ChangePartition> planPartitions(
      ChangeFeed feed, List<Range<ImmutableBytes>> ranges, SessionContext session) {
    List<ImmutableBytes> families = feed.table().mapping().getFamilies();
    List<DiffRead> reads =
        feed.later().compareWith(feed.earlier()).stream()
            .map(
                diff ->
                    new DiffRead(
                        diff,
                        KeyRanges.clipTo(ranges, diff.keyRange()),
                        OPEN_COST_BYTES + diff.estimateReadBytes(families)))
            .filter(read -> !read.ranges().isEmpty())
            .toList();
    long totalBytes = reads.stream().mapToLong(DiffRead::sizeInBytes).sum();
    int requestedCount = feed.table().readConfig().partitionCount();
    long taskBytes =
        requestedCount > 0
            ? totalBytes / requestedCount + 1
            : Longs.constrainToRange(
                totalBytes / session.getDefaultParallelism() + 1, MIN_TASK_BYTES, MAX_TASK_BYTES);
    Configuration conf = feed.table().connectionSpec().newConfiguration();
    Map<Long, List<DiffRead>> readsByTask = new TreeMap<>();
    long precedingBytes = 0;
    for (DiffRead regionRead : reads) {
      for (DiffRead read : splitRead(regionRead, taskBytes, conf)) {
        readsByTask
            .computeIfAbsent(
                (precedingBytes + read.sizeInBytes() / 2) / taskBytes, unused -> new ArrayList<>())
            .add(read);
        precedingBytes += read.sizeInBytes();
      }
    }
    return readsByTask.values().stream().map(ChangePartition::new).toList();
  }

  private static List<DiffRead> splitRead(DiffRead read, long taskBytes, Configuration conf) {
    List<ImmutableBytes> splitPoints;
    try {
      splitPoints =
          read
              .diff()
              .laterRegion()
              .findSplitPoints(conf, (int) Math.round((double) read.sizeInBytes() / taskBytes))
              .stream()
              .map(ImmutableBytes::of)
              .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    List<List<Range<ImmutableBytes>>> parts =
        KeyRanges.splitAt(KeyRanges.FULL_RANGE, splitPoints).stream()
            .map(bounds -> KeyRanges.clipTo(read.ranges(), bounds))
            .filter(part -> !part.isEmpty())
            .toList();
    return parts.stream()
        .map(part -> new DiffRead(read.diff(), part, read.sizeInBytes() / parts.size()))
        .toList();
  }
}
