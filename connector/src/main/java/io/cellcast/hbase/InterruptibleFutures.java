package io.cellcast.hbase;

import io.cellcast.hbase.rpc.RpcErrors;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.apache.spark.TaskContext;

/** Awaits futures, and checks every {@code POLL_MILLIS} whether the Spark task was killed. */
public final class InterruptibleFutures {
  // Leaves a margin within the 30 seconds in which a wrong address must be reported.
  private static final Duration METADATA_TIMEOUT = Duration.ofSeconds(25);
  private static final long POLL_MILLIS = 200;

  private InterruptibleFutures() {}

  /** Awaits {@code future}, bounded only by the HBase client's timeouts and retries. */
  public static <T> T await(Future<T> future) throws IOException {
    return await(future, new RpcErrors(), Long.MAX_VALUE);
  }

  static void awaitDelay(long delayMillis) throws IOException {
    await(new CompletableFuture<>().completeOnTimeout(true, delayMillis, TimeUnit.MILLISECONDS));
  }

  /** Awaits a call that a healthy cluster completes promptly, such as listing regions. */
  static <T> T awaitWithMetadataTimeout(Future<T> future) throws IOException {
    return await(future, new RpcErrors(), METADATA_TIMEOUT.toNanos());
  }

  /**
   * Waits for a read that may take many RPCs. HBase's client never completes a call whose callback
   * throws, so the wait also ends if no RPC starts for much longer than one can last.
   *
   * @param signal must not complete exceptionally
   * @param rpcErrors created before the read's first RPC
   * @param rpcTimeout the client's timeout for one RPC with its retries; zero for none
   */
  static void awaitWhileActive(
      Future<?> signal, RpcErrors rpcErrors, Duration rpcTimeout, LongSupplier rpcCount)
      throws IOException {
    long timeoutNanos =
        rpcTimeout.toMillis() > 0 ? rpcTimeout.multipliedBy(3).toNanos() : Long.MAX_VALUE;
    while (true) {
      long previousCount = rpcCount.getAsLong();
      try {
        await(signal, rpcErrors, timeoutNanos);
        return;
      } catch (IOException e) {
        if (!(e.getCause() instanceof TimeoutException)) {
          throw e;
        }
        if (rpcCount.getAsLong() == previousCount && !signal.isDone()) {
          throw new UnreliableResponseException(
              "An RPC neither completed nor failed after its timeout of %d ms. See this JVM's log."
                  .formatted(rpcTimeout.toMillis()));
        }
      }
    }
  }

  private static <T> T await(Future<T> future, RpcErrors rpcErrors, long timeoutNanos)
      throws IOException {
    long startNanos = System.nanoTime();
    while (true) {
      try {
        return future.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while waiting for HBase");
      } catch (TimeoutException e) {
        TaskContext task = TaskContext.get();
        if (task != null) {
          task.killTaskIfInterrupted();
        }
        rpcErrors.throwIfReported();
        if (System.nanoTime() - startNanos > timeoutNanos) {
          throw new IOException(
              "Timed out after " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms", e);
        }
      }
    }
  }
}
