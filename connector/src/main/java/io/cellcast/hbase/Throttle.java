package io.cellcast.hbase;

import io.cellcast.config.RateLimit;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.TableName;
import org.apache.hbase.thirdparty.com.google.common.base.Suppliers;
import org.apache.spark.TaskContext;

/**
 * Applies a rate limit in one task. All reads of a table with the same limit share it, and so do
 * all writes. Costs are in microseconds of the limit, by rows or by bytes, whichever is more.
 */
public final class Throttle implements AutoCloseable {
  /** The largest cost of one request, which keeps the load smooth. */
  public static final long REQUEST_MICROS = 100_000;

  private static final double MICROS_PER_SECOND = 1e6;
  private static final long KILL_CHECK_INTERVAL_NANOS = 100_000_000;

  private final RateLimit limit;
  private final boolean isEnabled;
  private final Supplier<LongUnaryOperator> bucket;

  /** The cost not yet reported to the driver; negative if a request cost less than expected. */
  private double unreportedMicros;

  private long waitNanos;

  /** The cost of one reader's current request, which is known only after its response. */
  public final class Reservation {
    private double reservedMicros;

    private Reservation() {}

    /** Waits until a new request with this expected cost may be sent. */
    public void acquire(double expectedMicros) {
      reservedMicros = expectedMicros;
      Throttle.this.acquire(expectedMicros);
    }

    /** Replaces the request's cost. The difference is added to the task's next request. */
    public void correctCost(double actualMicros) {
      adjustCost(actualMicros - reservedMicros);
      reservedMicros = actualMicros;
    }
  }

  private Throttle(String operation, String tableName, RateLimit limit) {
    this.limit = limit;
    isEnabled = limit.isSet();
    bucket =
        Suppliers.memoize(
            () -> RateLimitEndpoint.connect(operation + " " + tableName + " " + limit));
  }

  public static Throttle forReads(TableName table, RateLimit limit) {
    return new Throttle("read", table.getNameAsString(), limit);
  }

  public static Throttle forWrites(TableName table, RateLimit limit) {
    return new Throttle("write", table.getNameAsString(), limit);
  }

  public static Throttle createUnlimited() {
    return new Throttle("", "", RateLimit.NONE);
  }

  public boolean isEnabled() {
    return isEnabled;
  }

  /** Returns the cost of these rows; 0 without a limit. */
  public double computeCost(long rowCount, long byteCount) {
    return isEnabled
        ? MICROS_PER_SECOND
            * Math.max(rowCount / limit.rowsPerSecond(), byteCount / limit.bytesPerSecond())
        : 0;
  }

  /** Returns the bytes that one request may have. */
  public long getMaxRequestBytes() {
    return (long) Math.ceil(limit.bytesPerSecond() * REQUEST_MICROS / MICROS_PER_SECOND);
  }

  /** Waits until a request of this cost may be sent. */
  public void acquire(double costMicros) {
    long tokenCount = (long) (unreportedMicros + costMicros);
    unreportedMicros += costMicros - tokenCount;
    if (tokenCount == 0) {
      return;
    }
    long delayNanos = bucket.get().applyAsLong(tokenCount);
    waitNanos += delayNanos;
    long endNanos = System.nanoTime() + delayNanos;
    for (long remainingNanos; (remainingNanos = endNanos - System.nanoTime()) > 0; ) {
      TaskContext.get().killTaskIfInterrupted();
      LockSupport.parkNanos(Math.min(remainingNanos, KILL_CHECK_INTERVAL_NANOS));
    }
  }

  public Reservation newReservation() {
    return new Reservation();
  }

  /** Adds {@code costMicros}, which may be negative, to the cost of the next request. */
  public void adjustCost(double costMicros) {
    unreportedMicros += costMicros;
  }

  /** Counts a row of a file, and waits after each request's worth of them. */
  public void paceRow(long byteCount) {
    adjustCost(computeCost(1, byteCount));
    if (unreportedMicros >= REQUEST_MICROS) {
      acquire(0);
    }
  }

  public long getWaitMillis() {
    return TimeUnit.NANOSECONDS.toMillis(waitNanos);
  }

  /** Reports the remaining cost, for which the next request of any task waits. */
  @Override
  public void close() {
    long tokenCount = (long) unreportedMicros;
    unreportedMicros = 0;
    if (tokenCount != 0 && !Thread.currentThread().isInterrupted()) {
      var unused = bucket.get().applyAsLong(tokenCount);
    }
  }
}
