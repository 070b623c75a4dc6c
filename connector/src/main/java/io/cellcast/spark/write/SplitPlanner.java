package io.cellcast.spark.write;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.SessionContext;
import io.cellcast.config.TableCreationConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hbase.thirdparty.com.google.common.primitives.Ints;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the regions of a table that a batch write creates, and the key ranges of a bulk load's
 * tasks. It samples the input at most once, and not at all if the regions occupy the cores.
 */
final class SplitPlanner {
  private static final long MIN_REGION_BYTES = 32 << 20;
  private static final long MIN_TASK_BYTES = 4 << 20;

  /** Each task adds an HFile to the store, and HBase blocks a store's flushes at 16 files. */
  private static final int MAX_TASKS_PER_REGION = 8;

  /** For a smaller input, a job that checks for skew would cost more than it can save. */
  private static final long MIN_SKEW_CHECK_BYTES = 256 << 20;

  private static final int SAMPLE_KEYS_PER_RANGE = 100;
  private static final int MIN_SAMPLE_KEYS = 4000;
  private static final int MAX_SAMPLE_KEYS = 1_000_000;

  private final Dataset<Row> input;
  private final WritePlan plan;
  private final int coreCount;
  private final int maxTaskCount;
  private @Nullable KeySample sample;

  SplitPlanner(Dataset<Row> input, WritePlan plan, SessionContext session) {
    this.input = input;
    this.plan = plan;
    // Under dynamic allocation, the current executors are fewer than the job will get.
    boolean isDynamic =
        session
            .findSetting("spark.dynamicAllocation.enabled")
            .map(Boolean::parseBoolean)
            .orElse(false);
    coreCount =
        Math.max(
            session.getDefaultParallelism(), isDynamic ? session.getShufflePartitionCount() : 1);
    int limit = plan.config().maxPartitionCount();
    maxTaskCount = limit > 0 ? limit : Integer.MAX_VALUE;
  }

  /** Returns empty if the write creates no table, or its options leave no regions to choose. */
  Optional<List<ImmutableBytes>> chooseSplitKeys() {
    TableCreationConfig config = plan.config().tableCreation();
    boolean choosesRegions =
        config.regionCount() > 1
            || (config.regionCount() == 0
                && plan.config().isBulkLoad()
                && config.splitKeys().isEmpty());
    if (!choosesRegions || !config.createsTable() || plan.table().exists()) {
      return Optional.empty();
    }
    return Optional.of(
        getSample()
            .findSplitKeys(config.regionCount() > 0 ? config.regionCount() : chooseRegionCount()));
  }

  /**
   * One region for each core, unless they would be below {@code MIN_REGION_BYTES}, or too close to
   * HBase's split size.
   */
  private int chooseRegionCount() {
    double totalBytes = getSample().getTotalBytes();
    long splitBytes =
        plan.table()
            .connectionSpec()
            .newConfiguration()
            .getLong(HConstants.HREGION_MAX_FILESIZE, HConstants.DEFAULT_MAX_FILE_SIZE);
    return (int)
        Math.max(
            Math.ceil(2 * totalBytes / splitBytes),
            Ints.constrainToRange((int) (totalBytes / MIN_REGION_BYTES), 1, coreCount));
  }

  /** Returns the start key of each task of a bulk load, in order. */
  List<ImmutableBytes> chooseTaskStartKeys(List<ImmutableBytes> regionStartKeys) {
    int parallelism = Math.min(coreCount, maxTaskCount);
    boolean needsSubdivision =
        parallelism > 1
            && (sample != null
                || 2 * regionStartKeys.size() <= parallelism
                || isSkewed(regionStartKeys, parallelism));
    List<ImmutableBytes> startKeys =
        needsSubdivision ? subdivideRegions(regionStartKeys, parallelism) : regionStartKeys;
    int taskCount = Math.min(startKeys.size(), maxTaskCount);
    return IntStream.range(0, taskCount)
        .mapToObj(task -> startKeys.get((int) ((long) task * startKeys.size() / taskCount)))
        .toList();
  }

  /** Whether one region would get the work of two cores, as the last one of a time series does. */
  private boolean isSkewed(List<ImmutableBytes> regionStartKeys, int parallelism) {
    if (input.queryExecution().optimizedPlan().stats().sizeInBytes().doubleValue()
        < MIN_SKEW_CHECK_BYTES) {
      return false;
    }
    KeySample heads = KeySample.sampleHeads(getRows(), plan);
    double limitBytes = 2 * heads.getTotalBytes() / parallelism;
    return heads.groupByRegion(regionStartKeys).stream()
        .anyMatch(region -> region.getTotalBytes() >= limitBytes);
  }

  private List<ImmutableBytes> subdivideRegions(
      List<ImmutableBytes> regionStartKeys, int parallelism) {
    double taskBytes = Math.max(MIN_TASK_BYTES, getSample().getTotalBytes() / parallelism);
    List<KeySample> regions = getSample().groupByRegion(regionStartKeys);
    List<ImmutableBytes> startKeys = new ArrayList<>();
    for (int index = 0; index < regions.size(); index++) {
      KeySample region = regions.get(index);
      int taskCount = (int) Math.round(region.getTotalBytes() / taskBytes);
      startKeys.add(regionStartKeys.get(index));
      startKeys.addAll(
          region.findSplitKeys(Ints.constrainToRange(taskCount, 1, MAX_TASKS_PER_REGION)));
    }
    return startKeys;
  }

  private KeySample getSample() {
    if (sample == null) {
      int rangeCount = Math.max(coreCount, plan.config().tableCreation().regionCount());
      sample =
          KeySample.sampleAll(
              getRows(),
              plan,
              Ints.constrainToRange(
                  SAMPLE_KEYS_PER_RANGE * rangeCount, MIN_SAMPLE_KEYS, MAX_SAMPLE_KEYS));
    }
    return sample;
  }

  /** {@link RegionSort} reads the same RDD, so the input's shuffles run only once. */
  private JavaRDD<InternalRow> getRows() {
    return input.queryExecution().toRdd().toJavaRDD();
  }
}
