package io.cellcast.hbase.rpc;

import org.jspecify.annotations.Nullable;

/**
 * The Errors thrown on this JVM's RPC threads since an instance was created. HBase discards such an
 * Error with the call that it was completing, so every call that is waiting must fail.
 */
public final class RpcErrors {
  private static volatile @Nullable Error lastError;
  private static volatile long errorCount;

  private final long initialErrorCount = errorCount;

  /** Allocates nothing, as the heap may be full. */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  static synchronized void report(Error error) {
    lastError = error;
    errorCount++;
  }

  public void throwIfReported() {
    if (errorCount != initialErrorCount) {
      Error error = lastError;
      String hint =
          error instanceof OutOfMemoryError
              ? ". Raise spark.executor.memory, or lower spark.executor.cores"
              : "";
      throw new IllegalStateException("An HBase RPC thread failed with " + error + hint, error);
    }
  }
}
