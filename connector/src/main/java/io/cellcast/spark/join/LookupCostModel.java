package io.cellcast.spark.join;

import io.cellcast.config.ReadOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.spark.read.KeyLookupPlanner;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;

/**
 * Chooses between a lookup and a scan. Costs are in units of one scanned row, and docs/speed.md has
 * the measurements behind them.
 */
final class LookupCostModel {
  /** In order of preference. */
  enum Decision {
    LOOKUP,
    /** Shuffle the probe side, and decide again when adaptive execution has counted its rows. */
    COUNT_FIRST,
    SCAN
  }

  private static final double ONLINE_SEEK_COST = 8;
  private static final double SNAPSHOT_SEEK_COST = 30;

  /** A lookup reads a row through a range filter, and joins it without generated code. */
  private static final double ROW_COST = 2;

  /** A table with fewer rows is scanned in the time that the shuffle for a count takes. */
  private static final double MIN_ROWS_TO_COUNT_FIRST = 100_000;

  /** The least cost that pays for starting a task: about 2,500 keys. */
  private static final double MIN_TASK_COST = 25_000;

  /** The least cost that pays for a shuffle whose only purpose is more tasks. */
  private static final double MIN_COST_TO_SHUFFLE = 400_000;

  /** No format stores distinct keys in fewer bytes. */
  private static final int MIN_BYTES_PER_KEY = 2;

  private static final List<Class<?>> OPERATORS_THAT_ADD_NO_ROWS =
      List.of(
          LeafNode.class,
          Project.class,
          Filter.class,
          Aggregate.class,
          Sort.class,
          Union.class,
          GlobalLimit.class,
          LocalLimit.class,
          RepartitionOperation.class);

  private final LookupJoin join;
  private final KeyLookupPlanner lookup;
  private final LogicalPlan probeSide;
  private final SessionContext session;

  LookupCostModel(LookupJoin join, SessionContext session) {
    this.join = join;
    this.session = session;
    lookup = join.lookup();
    probeSide = join.getProbeSide();
  }

  Decision decide() {
    ReadOptions.LookupJoinPolicy policy = lookup.getReadConfig().getLookupJoinPolicy(session);
    // A side that is being broadcast has no partitions to look up from.
    if (policy == ReadOptions.LookupJoinPolicy.NEVER
        || (probeSide instanceof LogicalQueryStage stage
            && stage.physicalPlan() instanceof BroadcastQueryStageExec)) {
      return Decision.SCAN;
    }
    if (policy == ReadOptions.LookupJoinPolicy.ALWAYS) {
      return Decision.LOOKUP;
    }
    if (hasOtherStrategyHint()) {
      return Decision.SCAN;
    }
    OptionalDouble maxKeyCount = findMaxKeyCount();
    if (maxKeyCount.isPresent()
        && estimateCost(maxKeyCount.getAsDouble()) <= lookup.estimateScanRowCount()) {
      return Decision.LOOKUP;
    }
    if (isRowCountExact()) {
      return Decision.SCAN;
    }
    if (probeSide.isStreaming()) {
      // A micro-batch has no statistics, and a scan would repeat for each one.
      return Decision.LOOKUP;
    }
    return canCountFirst() ? Decision.COUNT_FIRST : Decision.SCAN;
  }

  /** How many tasks the lookup should be spread over; 0 to leave that to Spark. */
  int choosePartitionCount() {
    int requestedCount = lookup.getReadConfig().partitionCount();
    OptionalDouble keyCount =
        isRowCountExact() || join.groupsKeys() ? findMaxKeyCount() : OptionalDouble.empty();
    if (requestedCount > 0 || keyCount.isEmpty()) {
      return requestedCount;
    }
    double cost = estimateCost(keyCount.getAsDouble());
    double taskCount = Math.max(1, cost / MIN_TASK_COST);
    // Grouping shuffles the keys anyway, and Spark would size the tasks by the keys' few bytes.
    boolean overridesSpark =
        (isRowCountExact() && cost >= MIN_COST_TO_SHUFFLE)
            || (join.groupsKeys() && taskCount <= session.getShufflePartitionCount());
    return overridesSpark ? (int) Math.min(taskCount, session.getDefaultParallelism()) : 0;
  }

  private double estimateCost(double keyCount) {
    double seekCost =
        lookup.getReadConfig().snapshot() == null ? ONLINE_SEEK_COST : SNAPSHOT_SEEK_COST;
    return keyCount
        * (lookup.getRangesPerKey() * seekCost + lookup.estimateRowsPerKey() * ROW_COST);
  }

  /** An upper bound of the distinct keys, if the probe side's plan gives one. */
  private OptionalDouble findMaxKeyCount() {
    Statistics statistics = probeSide.stats();
    if (statistics.rowCount().isDefined() && isRowCountExact()) {
      return OptionalDouble.of(statistics.rowCount().get().doubleValue());
    }
    DoubleStream.Builder bounds = DoubleStream.builder();
    if (probeSide.maxRows().isDefined()) {
      bounds.add(((Number) probeSide.maxRows().get()).doubleValue());
    }
    if (!probeSide.exists(
        node -> OPERATORS_THAT_ADD_NO_ROWS.stream().noneMatch(type -> type.isInstance(node)))) {
      bounds.add(statistics.sizeInBytes().doubleValue() / MIN_BYTES_PER_KEY);
    }
    return bounds.build().min();
  }

  private boolean isRowCountExact() {
    return (probeSide.maxRows().isDefined() || probeSide.stats().rowCount().isDefined())
        && !probeSide.exists(node -> !(node instanceof Project || node instanceof LeafNode));
  }

  /** If Spark would broadcast the table, a scan avoids the shuffle of a large probe side. */
  private boolean canCountFirst() {
    return session.isAdaptiveExecutionEnabled()
        && lookup.estimateScanRowCount() >= MIN_ROWS_TO_COUNT_FIRST
        && join.getTableSide().stats().sizeInBytes().doubleValue() > session.getBroadcastThreshold()
        && estimateCost(1) <= lookup.estimateScanRowCount();
  }

  /** A broadcast hint on the probe side only says that it is small. */
  private boolean hasOtherStrategyHint() {
    JoinHint hints = join.join().hint();
    return hasHint(join.isTableLeft() ? hints.leftHint() : hints.rightHint(), "broadcast")
        || Stream.of(hints.leftHint(), hints.rightHint())
            .anyMatch(hint -> hasHint(hint, "merge") || hasHint(hint, "shuffle_replicate_nl"));
  }

  private static boolean hasHint(scala.Option<HintInfo> hint, String strategyName) {
    return hint.exists(
        info -> info.strategy().exists(strategy -> strategy.displayName().equals(strategyName)));
  }
}
