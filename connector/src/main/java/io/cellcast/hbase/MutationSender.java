package io.cellcast.hbase;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.ConnectionConfiguration;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Sends a task's mutations in batches of bounded size. One batch is in flight while the next fills,
 * so that they are applied in order. Failed mutations are resent, so they must be idempotent. An
 * increment is resent only if HBase cannot have applied it.
 */
public final class MutationSender implements AutoCloseable {
  // Servers log a warning for, or reject, more than 5,000 actions in an RPC.
  private static final int MAX_ACTION_COUNT = 4000;
  private static final long CLOCK_TICK_NANOS = 1_100_000;

  /** One attempt at a batch, or at part of one. {@code endNanos} never completes exceptionally. */
  private record Attempt(
      List<Row> rows, List<CompletableFuture<Object>> results, Future<Long> endNanos) {}

  private final HBaseTableClient table;
  private final String operation;
  private final ConnectionHandle handle;
  private final Configuration conf;
  private final AsyncTable<?> client;
  private final long maxBatchBytes;
  private final Throttle throttle;
  private final BatchThrottle batchThrottle;
  private List<Row> batch = new ArrayList<>();
  private long batchBytes;

  /** The rows of the current batch that are neither applied nor in flight. */
  private final Deque<Row> pendingRows = new ArrayDeque<>();

  private @Nullable Attempt inFlightAttempt;

  /** {@code operation} is a verb phrase for error messages, such as "write to" or "delete from". */
  public MutationSender(HBaseTableClient table, String operation, Throttle throttle) {
    this.table = table;
    this.throttle = throttle;
    this.operation = operation;
    handle = ConnectionHandle.acquire(table.connectionSpec());
    try {
      conf = handle.getConnection().getConfiguration();
      maxBatchBytes =
          conf.getLong(
              ConnectionConfiguration.WRITE_BUFFER_SIZE_KEY,
              ConnectionConfiguration.WRITE_BUFFER_SIZE_DEFAULT);
      batchThrottle = new BatchThrottle(conf, MAX_ACTION_COUNT);
      // The client's own retries would resend a throttled batch at the same size.
      client = handle.getConnection().getTableBuilder(table.tableName()).setMaxAttempts(1).build();
    } catch (RuntimeException e) {
      handle.close();
      throw e;
    }
  }

  public boolean isBatchFull(int rowCount, long byteCount) {
    return rowCount >= MAX_ACTION_COUNT
        || byteCount >= maxBatchBytes
        || throttle.computeCost(rowCount, byteCount) >= Throttle.REQUEST_MICROS;
  }

  /** Buffers {@code mutation} for sending. Mutations of one row key may be applied in any order. */
  public void add(Mutation mutation) {
    batch.add(mutation);
    batchBytes += mutation.heapSize() + mutation.getRow().length;
    if (isBatchFull(batch.size(), batchBytes)) {
      sendBufferedBatch();
    }
  }

  /** Returns when HBase has applied every mutation, or throws. */
  public void flush() {
    sendBufferedBatch();
    completeBatch();
  }

  private void sendBufferedBatch() {
    send(batch);
    batch = new ArrayList<>();
    batchBytes = 0;
  }

  /** Awaits the previous batch, then starts sending {@code rows}. */
  public void send(List<Row> rows) {
    if (rows.isEmpty()) {
      return;
    }
    completeBatch();
    pendingRows.addAll(rows);
    startAttempt();
  }

  private void startAttempt() {
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.killTaskIfInterrupted();
    }
    List<Row> rows = new ArrayList<>();
    int actionCount = 0;
    do {
      Row row = pendingRows.removeFirst();
      rows.add(row);
      actionCount += countActions(row);
    } while (!pendingRows.isEmpty()
        && actionCount + countActions(pendingRows.getFirst()) <= batchThrottle.getActionLimit());
    if (throttle.isEnabled()) {
      throttle.acquire(
          throttle.computeCost(
              rows.size(), rows.stream().mapToLong(MutationSender::countBytes).sum()));
    }
    List<CompletableFuture<Object>> results = client.batch(rows);
    Future<Long> endNanos =
        CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
            .handle((ignored, failure) -> System.nanoTime());
    inFlightAttempt = new Attempt(rows, results, endNanos);
  }

  /** A whole-row delete has no cells, so it counts as its key. */
  private static long countBytes(Row row) {
    return Math.max(row.getRow().length, countCellBytes(row));
  }

  private static long countCellBytes(Row row) {
    return (row instanceof RowMutations atomic ? atomic.getMutations() : List.of((Mutation) row))
        .stream()
            .flatMap(mutation -> mutation.getFamilyCellMap().values().stream())
            .flatMap(List::stream)
            .mapToLong(Cell::getSerializedSize)
            .sum();
  }

  private static int countActions(Row row) {
    return row instanceof RowMutations atomic ? atomic.getMutations().size() : 1;
  }

  /** Returns when every row of the current batch is applied. */
  private void completeBatch() {
    RetryBackoff backoff = new RetryBackoff(conf);
    try {
      for (Attempt attempt; (attempt = inFlightAttempt) != null; ) {
        inFlightAttempt = null;
        long endNanos = InterruptibleFutures.await(attempt.endNanos());
        List<IOException> failures = requeueFailedRows(attempt);
        if (failures.size() < attempt.rows().size()) {
          batchThrottle.recordProgress();
          backoff = new RetryBackoff(conf);
        }
        if (!failures.isEmpty()) {
          pauseBeforeRetry(attempt.rows().size(), failures, backoff);
        }
        if (pendingRows.isEmpty()) {
          awaitClockTick(endNanos);
        } else {
          startAttempt();
        }
      }
    } catch (IOException e) {
      throw table.translateException(operation, e);
    }
  }

  /** Returns the failure of each requeued row, and throws one that a retry cannot resolve. */
  private List<IOException> requeueFailedRows(Attempt attempt) throws IOException {
    List<IOException> failures = new ArrayList<>();
    for (int index = attempt.rows().size() - 1; index >= 0; index--) {
      CompletableFuture<Object> result = attempt.results().get(index);
      if (!result.isCompletedExceptionally()) {
        continue;
      }
      try {
        InterruptibleFutures.await(result);
      } catch (IOException e) {
        if (attempt.rows().get(index) instanceof Increment increment) {
          IncrementFailures.requireResendable(table, increment, e);
        }
        if (ExceptionTranslator.isCausedBy(e, DoNotRetryIOException.class)) {
          throw e;
        }
        failures.add(e);
        pendingRows.addFirst(attempt.rows().get(index));
      }
    }
    return failures;
  }

  private void pauseBeforeRetry(int rowCount, List<IOException> failures, RetryBackoff backoff)
      throws IOException {
    Optional<RpcThrottlingException> throttled =
        failures.stream()
            .flatMap(
                failure ->
                    ExceptionTranslator.findCause(failure, RpcThrottlingException.class).stream())
            .findFirst();
    if (throttled.isPresent()) {
      batchThrottle.backOff(rowCount, throttled.get());
    } else {
      backoff.pauseOrThrow(failures.get(0));
    }
  }

  /** A delete marker hides the puts of its own millisecond, so the server's clock must advance. */
  private static void awaitClockTick(long sinceNanos) {
    for (long remainingNanos;
        (remainingNanos = sinceNanos + CLOCK_TICK_NANOS - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(remainingNanos);
    }
  }

  /**
   * Discards buffered mutations and awaits the in-flight batch, so that it cannot be applied after
   * the writes of the task's retry.
   */
  @Override
  public void close() {
    Attempt attempt = inFlightAttempt;
    inFlightAttempt = null;
    try (handle) {
      if (attempt != null) {
        awaitClockTick(InterruptibleFutures.await(attempt.endNanos()));
      }
    } catch (IOException e) {
      throw table.translateException(operation, e);
    }
  }
}
