package io.cellcast.spark.write;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;

/**
 * A batch or streaming write that sends mutations. Its tasks leave nothing to commit or roll back.
 */
final class MutationWrite implements BatchWrite, StreamingWrite {
  private final WritePlan plan;

  private record MutationWriterFactory(WritePlan plan)
      implements DataWriterFactory, StreamingDataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partitionId, long taskId) {
      return plan.config().incrementFields().isEmpty()
          ? new MutationDataWriter(plan)
          : new IncrementDataWriter(plan);
    }

    @Override
    public DataWriter<InternalRow> createWriter(int partitionId, long taskId, long epochId) {
      return new MutationDataWriter(plan);
    }
  }

  MutationWrite(WritePlan plan) {
    this.plan = plan;
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    plan.table().connectionSpec().obtainTokens();
    return new MutationWriterFactory(plan);
  }

  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo info) {
    plan.table().connectionSpec().obtainTokens();
    return new MutationWriterFactory(plan);
  }

  /**
   * With the coordinator, Spark would fail the job instead of retrying a task that fails in its
   * last batch.
   */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {}

  @Override
  public void commit(long epochId, WriterCommitMessage[] messages) {}

  @Override
  public void abort(WriterCommitMessage[] messages) {}

  @Override
  public void abort(long epochId, WriterCommitMessage[] messages) {}

  @Override
  public String toString() {
    return "Upsert into " + plan.table().name();
  }
}
