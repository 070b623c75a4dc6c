package io.cellcast.spark.read;

import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.jspecify.annotations.Nullable;

/** The input partitions of a scan. Spark compares batches to detect scans with equal results. */
final class HBaseBatch implements Batch {
  private final ScanPlan plan;
  private final PartitionPlanner planner;

  HBaseBatch(ScanPlan plan, PartitionPlanner planner) {
    this.plan = plan;
    this.planner = planner;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return planner.planPartitions().toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return HBaseReaderFactory.of(plan);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HBaseBatch that && plan.equals(that.plan);
  }

  @Override
  public int hashCode() {
    return plan.fields().hashCode();
  }
}
