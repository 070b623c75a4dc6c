package io.cellcast.hbase;

import io.cellcast.hbase.rpc.RpcErrors;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.client.AdvancedScanResultConsumer;
import org.apache.hadoop.hbase.client.Cursor;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.metrics.ScanMetrics;
import org.jspecify.annotations.Nullable;

/**
 * A bounded queue of scan responses, from HBase's network threads to one consumer. The next
 * response is fetched while the consumer works, and the scan is suspended when the queue is full.
 * The scan must have metrics enabled.
 */
final class ScanResponseQueue implements AdvancedScanResultConsumer {
  private static final int MAX_QUEUED_RESPONSES = 2;
  private static final long NO_LIMIT = Long.MAX_VALUE;

  private final Queue<Result[]> responses = new ArrayDeque<>();
  private final RpcErrors rpcErrors = new RpcErrors();
  private final Duration rpcTimeout;
  private final boolean prefetches;
  private final boolean detectsDroppedCells;
  private volatile ScanMetrics metrics = new ScanMetrics();
  private CompletableFuture<Boolean> stateChanged = new CompletableFuture<>();
  private @Nullable ScanResumer suspendedScan;
  private @Nullable Throwable failure;
  private @Nullable Cursor cursor;
  private boolean complete;
  private boolean closed;
  private long receivedBytes;
  private long rpcCountAtSuspension;
  private long expectedRpcCount = NO_LIMIT;

  /**
   * {@code rpcTimeout} is the client's timeout for one call of the scan, with its retries. Unless
   * it {@code prefetches}, each call of {@link #take} requests one response.
   */
  ScanResponseQueue(Duration rpcTimeout, boolean prefetches, boolean detectsDroppedCells) {
    this.detectsDroppedCells = detectsDroppedCells;
    this.rpcTimeout = rpcTimeout;
    this.prefetches = prefetches;
  }

  /** The rows of the next response, at least one, or null after the last response. */
  Result @Nullable [] take() throws IOException {
    while (true) {
      CompletableFuture<Boolean> signal;
      Result[] response;
      synchronized (this) {
        response = responses.poll();
        if (response == null && failure != null) {
          throw failure instanceof IOException ioException ? ioException : new IOException(failure);
        }
        if (response == null && complete) {
          return null;
        }
        signal = stateChanged = new CompletableFuture<>();
      }
      if (prefetches ? response != null : response == null) {
        resumeIfDue();
      }
      if (response != null) {
        return response;
      }
      InterruptibleFutures.awaitWhileActive(signal, rpcErrors, rpcTimeout, this::getRpcCount);
    }
  }

  /** Terminates the scan at its next response, which closes the server's scanner. */
  void close() {
    synchronized (this) {
      closed = true;
      responses.clear();
    }
    resume();
  }

  private void resumeIfDue() {
    synchronized (this) {
      // A response can have arrived, and suspended the scan, since the queue was polled.
      if (!prefetches && (suspendedScan == null || !responses.isEmpty())) {
        return;
      }
    }
    resume();
  }

  private void resume() {
    ScanResumer resumer;
    synchronized (this) {
      resumer = suspendedScan;
      if (resumer == null) {
        return;
      }
      suspendedScan = null;
      expectedRpcCount = rpcCountAtSuspension + 1;
    }
    // Outside the lock: resuming acquires a lock in HBase's client, and may call back.
    resumer.resume();
    abortIfLeaseRenewed();
  }

  /**
   * HBase renews a paused scan's lease on the RPC controller of the scan's next call. If the two
   * calls overlap, it drops that call's cells or its exception. Only the RPC count reveals a
   * renewal, and nothing reveals its end, so no response after one is accepted.
   */
  private synchronized void abortIfLeaseRenewed() {
    if (getRpcCount() > expectedRpcCount) {
      closed = true;
      failure =
          new UnreliableResponseException(
              "The scanner lease was renewed while the scan was suspended");
    }
    expectedRpcCount = NO_LIMIT;
  }

  /**
   * With partial results, HBase's client drops the first cells of a response if they sort before
   * the previous cell of their row. That loses cells if a flush has made a later family arrive
   * early.
   */
  private void abortIfCellsDropped(Result... results) {
    if (!detectsDroppedCells || closed) {
      return;
    }
    for (Result result : results) {
      for (Cell cell : result.rawCells()) {
        receivedBytes += PrivateCellUtil.estimatedSerializedSizeOf(cell);
      }
    }
    if (receivedBytes != metrics.countOfBytesInResults.get()) {
      closed = true;
      failure = new UnreliableResponseException("The HBase client dropped cells of a response");
    }
  }

  long getRpcCount() {
    return metrics.countOfRPCcalls.get();
  }

  /** The row of the last heartbeat cursor that arrived before the first cell. */
  synchronized Optional<byte[]> getCursorRow() {
    return Optional.ofNullable(cursor).map(Cursor::getRow);
  }

  @Override
  public void onScanMetricsCreated(ScanMetrics scanMetrics) {
    metrics = scanMetrics;
  }

  @Override
  public synchronized void onNext(Result[] results, ScanController controller) {
    abortIfCellsDropped(results);
    onHeartbeat(controller);
    if (!closed) {
      responses.add(results);
      if (!prefetches || responses.size() >= MAX_QUEUED_RESPONSES) {
        rpcCountAtSuspension = getRpcCount();
        suspendedScan = controller.suspend();
      }
      stateChanged.complete(true);
    }
  }

  @Override
  public synchronized void onHeartbeat(ScanController controller) {
    abortIfLeaseRenewed();
    if (closed) {
      controller.terminate();
    } else if (metrics.countOfBytesInResults.get() == 0) {
      // A later cursor can be past a partial row that HBase's client still buffers.
      cursor = controller.cursor().orElse(cursor);
    }
  }

  @Override
  public synchronized void onError(Throwable error) {
    abortIfLeaseRenewed();
    if (!closed) {
      failure = error;
    }
    stateChanged.complete(true);
  }

  @Override
  public synchronized void onComplete() {
    abortIfLeaseRenewed();
    abortIfCellsDropped();
    complete = true;
    stateChanged.complete(true);
  }
}
