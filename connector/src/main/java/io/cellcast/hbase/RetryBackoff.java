package io.cellcast.hbase;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.UnknownScannerException;
import org.apache.hadoop.hbase.client.ConnectionUtils;
import org.apache.hadoop.hbase.client.RetriesExhaustedException;
import org.apache.hadoop.hbase.exceptions.OutOfOrderScannerNextException;
import org.apache.hadoop.hbase.exceptions.ScannerResetException;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;
import org.apache.hadoop.hbase.regionserver.LeaseException;

/** Retry count, deadline and backoff for consecutive failures, from the client's settings. */
public final class RetryBackoff {
  private final long pauseMillis;
  private final int maxRetryCount;
  private final long timeoutNanos;
  private final long startNanos = System.nanoTime();
  private int retryCount;

  public RetryBackoff(Configuration conf) {
    pauseMillis =
        conf.getLong(HConstants.HBASE_CLIENT_PAUSE, HConstants.DEFAULT_HBASE_CLIENT_PAUSE);
    maxRetryCount =
        conf.getInt(
            HConstants.HBASE_CLIENT_RETRIES_NUMBER, HConstants.DEFAULT_HBASE_CLIENT_RETRIES_NUMBER);
    int timeoutMillis =
        conf.getInt(
            HConstants.HBASE_CLIENT_OPERATION_TIMEOUT,
            HConstants.DEFAULT_HBASE_CLIENT_OPERATION_TIMEOUT);
    // As in HBase's client, an operation timeout of 0 or less is unlimited.
    timeoutNanos =
        timeoutMillis > 0 ? TimeUnit.MILLISECONDS.toNanos(timeoutMillis) : Long.MAX_VALUE;
  }

  /** Whether a new scan or get can succeed. HBase marks a lost scanner as a permanent failure. */
  static boolean isRetryableRead(IOException failure) {
    if (failure instanceof RetriesExhaustedException) {
      return !(failure.getCause() instanceof DoNotRetryIOException cause) || isScannerLost(cause);
    }
    // The call that opens a scanner does not wrap a permanent failure.
    return failure instanceof UnreliableResponseException || isScannerLost(failure);
  }

  private static boolean isScannerLost(IOException failure) {
    return failure instanceof UnknownScannerException
        || failure instanceof LeaseException
        || failure instanceof ScannerResetException
        || failure instanceof OutOfOrderScannerNextException;
  }

  /** Pauses before the next attempt, or throws {@code failure} if retries are exhausted. */
  public void pauseOrThrow(IOException failure) throws IOException {
    long quotaWaitMillis = getQuotaWaitMillis(failure);
    long remainingNanos = timeoutNanos - (System.nanoTime() - startNanos);
    if (retryCount >= maxRetryCount
        || TimeUnit.MILLISECONDS.toNanos(quotaWaitMillis) > remainingNanos) {
      throw failure;
    }
    long delayMillis =
        Math.max(quotaWaitMillis, ConnectionUtils.getPauseTime(pauseMillis, retryCount++));
    InterruptibleFutures.awaitDelay(delayMillis);
  }

  /** The wait interval that a throttling server requested, or 0. */
  private static long getQuotaWaitMillis(IOException failure) {
    return ExceptionTranslator.findCause(failure, RpcThrottlingException.class)
        .map(RpcThrottlingException::getWaitInterval)
        .orElse(0L);
  }
}
