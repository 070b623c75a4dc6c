package io.cellcast.spark.rowlevel;

import io.cellcast.spark.write.WriteMetrics;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.RowDeltaUtils;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/**
 * The write of a DELETE, UPDATE or MERGE. Tasks apply the changes as they receive them, so there is
 * nothing to commit.
 *
 * @param hasOperationColumn false for a MERGE that only inserts, which Spark plans as an append
 * @param maxPartitionCount the value of {@code numPartitions}; 0 if it is not set
 */
record RowLevelWrite(
    Command command,
    RowChangeWriter.Factory writerFactory,
    boolean hasOperationColumn,
    int maxPartitionCount,
    Runnable cacheRefresher)
    implements DeltaWriteBuilder, DeltaWrite, DeltaBatchWrite, RequiresDistributionAndOrdering {
  @Override
  public DeltaWrite build() {
    return this;
  }

  @Override
  public Distribution requiredDistribution() {
    NamedReference key = Expressions.column(writerFactory.keyColumn());
    // Spark omits a shuffle by the key alone if a join has partitioned the rows by that key.
    return writerFactory
        .barrier()
        .getDistribution(
            command == Command.UPDATE
                ? new NamedReference[] {key, Expressions.column(ClauseEncoder.CELLS_COLUMN)}
                : new NamedReference[] {key});
  }

  @Override
  public int requiredNumPartitions() {
    return writerFactory.barrier().isRequired() ? maxPartitionCount : 0;
  }

  /**
   * Spark's operation codes sort deletes first, so a MERGE can insert a key that it deletes. Key
   * order confines each batch to a few regions.
   */
  @Override
  public SortOrder[] requiredOrdering() {
    if (command == Command.DELETE) {
      return new SortOrder[0];
    }
    return Stream.of(RowDeltaUtils.OPERATION_COLUMN(), writerFactory.keyColumn())
        .skip(hasOperationColumn ? 0 : 1)
        .map(name -> Expressions.sort(Expressions.column(name), SortDirection.ASCENDING))
        .toArray(SortOrder[]::new);
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return WriteMetrics.getSupportedMetrics();
  }

  @Override
  public DeltaBatchWrite toBatch() {
    return this;
  }

  @Override
  public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    writerFactory.table().connectionSpec().obtainTokens();
    return writerFactory;
  }

  /** The changes are idempotent, so any attempt of a task may commit. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    cacheRefresher.run();
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    cacheRefresher.run();
  }

  @Override
  public String toString() {
    return command + " on " + writerFactory.table().name();
  }
}
