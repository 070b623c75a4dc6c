package io.cellcast.spark.rowlevel;

import static java.util.Objects.requireNonNull;

import io.cellcast.config.RateLimit;
import io.cellcast.encode.EncodedRow;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.RowDeleter;
import io.cellcast.hbase.Throttle;
import io.cellcast.spark.write.EmptyCommitMessage;
import io.cellcast.spark.write.InputBarrier;
import io.cellcast.spark.write.WriteMetrics;
import io.cellcast.spark.write.WritePlan;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Applies one task's deletes, then its updates, then its inserts. */
final class RowChangeWriter implements DeltaWriter<InternalRow> {
  /**
   * What a task needs to apply changes.
   *
   * @param plan null for DELETE, which writes no cell
   * @param rowSchema the schema of updated and inserted rows
   * @param timestampUnit the unit of the timestamp that Spark passes with an existing row, which is
   *     that of its newest mapped cell
   */
  record Factory(
      HBaseTableClient table,
      @Nullable WritePlan plan,
      InputBarrier barrier,
      RateLimit rateLimit,
      StructType rowSchema,
      String keyColumn,
      TimeUnit timestampUnit)
      implements DeltaWriterFactory {
    @Override
    public DeltaWriter<InternalRow> createWriter(int partitionId, long taskId) {
      barrier.requireOriginalInput(table);
      return new RowChangeWriter(this);
    }
  }

  private final TimeUnit timestampUnit;
  private final int keyOrdinal;
  private final int cellsOrdinal;
  private final WriteMetrics metrics;
  private final RowDeleter deleter;
  private final @Nullable RowUpdater updater;
  private boolean hasPendingDeletes;

  private RowChangeWriter(Factory factory) {
    timestampUnit = factory.timestampUnit();
    List<String> columnNames = List.of(factory.rowSchema().fieldNames());
    keyOrdinal = columnNames.indexOf(factory.keyColumn());
    cellsOrdinal = columnNames.indexOf(ClauseEncoder.CELLS_COLUMN);
    Throttle throttle = Throttle.forWrites(factory.table().tableName(), factory.rateLimit());
    metrics = new WriteMetrics(throttle);
    deleter = new RowDeleter(factory.table(), throttle);
    try {
      updater = factory.plan() == null ? null : new RowUpdater(factory.plan(), throttle);
    } catch (RuntimeException e) {
      deleter.close();
      throw e;
    }
  }

  @Override
  public void delete(InternalRow metadata, InternalRow rowId) {
    deleter.deleteRow(rowId.getBinary(0), getNewestTimestamp(metadata));
    hasPendingDeletes = true;
    metrics.recordRowDelete();
  }

  @Override
  public void update(InternalRow metadata, InternalRow rowId, InternalRow row) {
    flushDeletes();
    requireNonNull(updater).updateRow(recordRow(row), getNewestTimestamp(metadata));
  }

  @Override
  public void insert(InternalRow row) {
    flushDeletes();
    requireNonNull(updater).insertRow(recordRow(row));
  }

  private long getNewestTimestamp(InternalRow metadata) {
    return metadata.isNullAt(0) ? 0 : timestampUnit.toMillis(metadata.getLong(0));
  }

  /** Counts {@code row} in the metrics, and returns its key and cells. */
  private EncodedRow recordRow(InternalRow row) {
    EncodedRow encoded = new EncodedRow(row.getBinary(keyOrdinal), row.getBinary(cellsOrdinal));
    metrics.recordRow(encoded);
    return encoded;
  }

  private void flushDeletes() {
    if (hasPendingDeletes) {
      deleter.flush();
      hasPendingDeletes = false;
    }
  }

  @Override
  public WriterCommitMessage commit() {
    flushDeletes();
    if (updater != null) {
      updater.flush();
    }
    return new EmptyCommitMessage();
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return metrics.toTaskMetrics();
  }

  @Override
  public void abort() {}

  @Override
  public void close() {
    try (deleter) {
      if (updater != null) {
        updater.close();
      }
    }
  }
}
