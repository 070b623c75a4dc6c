package io.cellcast.spark.write;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.decode.RowMarker;
import io.cellcast.encode.EncodedRow;
import io.cellcast.encode.RowEncoder;
import io.cellcast.hbase.MutationSender;
import io.cellcast.hbase.Throttle;
import io.cellcast.mapping.FieldLocation.SingleColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/**
 * Sums a task's deltas by key and sends them as increments. The other columns are written as usual.
 */
final class IncrementDataWriter implements DataWriter<InternalRow> {
  /** The server syncs its WAL for each increment, and a request must end before the RPC timeout. */
  private static final int MAX_REQUEST_ROWS = 500;

  private final WritePlan plan;
  private final RowEncoder encoder;
  private final List<SingleColumn> counters;
  private final boolean isRetry;
  private final EmptyQualifierGuard guard;
  private final MutationDataWriter upsertWriter;
  private final MutationSender sender;
  private final WriteMetrics metrics;

  /** The sums of each key, in the order of {@link #counters}; null where every delta was NULL. */
  private final Map<ImmutableBytes, @Nullable Long[]> batch = new LinkedHashMap<>();

  private long batchBytes;

  IncrementDataWriter(WritePlan plan) {
    this.plan = plan;
    encoder = plan.newEncoder();
    counters = plan.resolveCounterColumns();
    TaskContext task = TaskContext.get();
    isRetry = task.attemptNumber() > 0 || task.stageAttemptNumber() > 0;
    guard = new EmptyQualifierGuard(plan);
    Throttle throttle = plan.newThrottle();
    upsertWriter = new MutationDataWriter(plan, throttle);
    metrics = new WriteMetrics(throttle);
    sender = new MutationSender(plan.table(), "increment counters in", throttle);
  }

  @Override
  public void write(InternalRow inputRow) {
    EncodedRow row = encoder.encode(inputRow);
    // A retry only encodes, so that a bad row fails the job with its own error.
    if (isRetry) {
      return;
    }
    metrics.recordRow(row);
    List<Cell> cells = row.cells();
    List<Cell> otherCells = new ArrayList<>();
    for (Cell cell : cells) {
      int counter = findCounter(cell);
      if (counter < 0) {
        otherCells.add(cell);
      } else if (!CellUtil.isDelete(cell)) {
        addDelta(row.key(), counter, cell);
      }
    }
    if (!isOnlyRowMarker(otherCells)) {
      upsertWriter.addRow(EncodedRow.ofCells(row.key(), otherCells));
    }
    if (sender.isBatchFull(batch.size(), batchBytes)) {
      sendBatch();
    }
  }

  private int findCounter(Cell cell) {
    for (int index = 0; index < counters.size(); index++) {
      SingleColumn column = counters.get(index);
      if (CellUtil.matchingColumn(cell, column.family().bytes(), column.qualifier().bytes())) {
        return index;
      }
    }
    return -1;
  }

  /** A row whose only columns are NULL counters must not create an HBase row. */
  private static boolean isOnlyRowMarker(List<Cell> cells) {
    return cells.size() == 1
        && cells.get(0).getValueLength() == 0
        && CellUtil.matchingQualifier(cells.get(0), RowMarker.QUALIFIER.bytes());
  }

  private void addDelta(byte[] key, int counter, Cell cell) {
    @Nullable Long[] sums =
        batch.computeIfAbsent(ImmutableBytes.of(key), unused -> new Long[counters.size()]);
    long delta = Bytes.toLong(cell.getValueArray(), cell.getValueOffset());
    Long sum = sums[counter];
    if (sum == null) {
      batchBytes += cell.getSerializedSize();
      guard.addRow(key, List.of(cell));
    }
    sums[counter] = sum == null ? delta : sum + delta;
  }

  private void sendBatch() {
    List<Row> increments = new ArrayList<>();
    batch.forEach((key, sums) -> increments.add(toIncrement(key, sums)));
    batch.clear();
    batchBytes = 0;
    guard.flush();
    Lists.partition(increments, MAX_REQUEST_ROWS).forEach(sender::send);
  }

  private Increment toIncrement(ImmutableBytes key, @Nullable Long[] sums) {
    Increment increment = new Increment(key.bytes());
    for (int index = 0; index < sums.length; index++) {
      Long sum = sums[index];
      if (sum != null) {
        SingleColumn column = counters.get(index);
        increment.addColumn(column.family().bytes(), column.qualifier().bytes(), sum);
      }
    }
    long ttlMillis = plan.config().ttlMillis();
    return ttlMillis == 0 ? increment : increment.setTTL(ttlMillis);
  }

  @Override
  public WriterCommitMessage commit() {
    if (isRetry) {
      throw new IllegalStateException(
          ("Spark retried a task that increments counters in table '%s'. The retry sent nothing,"
                  + " so that no row is counted twice, but only a part of the input may be counted."
                  + " The task's first failure is in the driver's log. Check the counters before"
                  + " you run the job again.")
              .formatted(plan.table().name()));
    }
    // Upserts can be repeated, so they are sent first.
    WriterCommitMessage message = upsertWriter.commit();
    sendBatch();
    sender.flush();
    return message;
  }

  @Override
  public void abort() {
    batch.clear();
    upsertWriter.abort();
  }

  @Override
  public void close() {
    try (sender) {
      upsertWriter.close();
    }
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return metrics.toTaskMetrics();
  }
}
