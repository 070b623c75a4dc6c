package io.cellcast.hbase;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;

/**
 * Adapts a task's batch size to HBase's throttle quotas. Servers before 2.6.1 reject a batch that
 * exceeds a quota's whole limit on every attempt, so waiting alone does not help.
 */
public final class BatchThrottle {
  private static final int GROWTH_DIVISOR = 8;

  private final int maxActionCount;
  private final long pauseMillis;
  private final long timeoutMillis;
  private int actionLimit;
  private long pausedMillis;

  public BatchThrottle(Configuration conf, int maxActionCount) {
    this.maxActionCount = maxActionCount;
    actionLimit = maxActionCount;
    pauseMillis =
        Math.max(
            1, conf.getLong(HConstants.HBASE_CLIENT_PAUSE, HConstants.DEFAULT_HBASE_CLIENT_PAUSE));
    timeoutMillis =
        conf.getLong(
            HConstants.HBASE_CLIENT_OPERATION_TIMEOUT,
            HConstants.DEFAULT_HBASE_CLIENT_OPERATION_TIMEOUT);
  }

  /** The maximum number of actions in the next batch. */
  public int getActionLimit() {
    return actionLimit;
  }

  /** Records that HBase accepted some actions, which restarts the timeout and raises the limit. */
  public void recordProgress() {
    pausedMillis = 0;
    actionLimit = Math.min(maxActionCount, actionLimit + Math.max(1, actionLimit / GROWTH_DIVISOR));
  }

  /**
   * Halves the limit after a batch of {@code rowCount} rows was throttled, and pauses.
   *
   * @throws IOException {@code failure}, if the pauses since the last progress would exceed {@code
   *     hbase.client.operation.timeout}
   */
  public void backOff(int rowCount, RpcThrottlingException failure) throws IOException {
    actionLimit = Math.max(1, rowCount / 2);
    // The server's wait interval applies to the rejected batch, and a smaller one may pass sooner.
    long delayMillis =
        rowCount > 1 ? pauseMillis : Math.max(pauseMillis, failure.getWaitInterval());
    pausedMillis += delayMillis;
    if (timeoutMillis > 0 && pausedMillis > timeoutMillis) {
      throw failure;
    }
    InterruptibleFutures.awaitDelay(delayMillis);
  }
}
