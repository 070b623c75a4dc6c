package io.cellcast.hbase;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.hbase.thirdparty.com.google.common.base.Throwables;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.Uninterruptibles;

/** Runs sequences of admin calls that must not end half done. */
public final class AdminSteps {
  private AdminSteps() {}

  /**
   * Runs {@code steps} to completion, even if this thread is interrupted or the JVM starts to shut
   * down. For sequences that leave a table disabled or read-only between two steps. An interrupt
   * remains set on return.
   */
  public static void runUninterruptibly(Runnable steps) {
    FutureTask<Void> task = new FutureTask<>(steps, null);
    // Unlike a pooled thread, a new one inherits the caller's user, class loader and session.
    Thread worker = new Thread(task, "cellcast-administration");
    Thread shutdownHook = new Thread(() -> Uninterruptibles.joinUninterruptibly(worker));
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    try {
      worker.start();
      Uninterruptibles.getUninterruptibly(task);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(e.getCause());
      throw new IllegalStateException(e.getCause());
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
      } catch (IllegalStateException shutdownInProgress) {
        // The hook is running, and returns when the worker ends.
      }
    }
  }

  /** Runs {@code step}. If it fails, runs {@code rollback} and rethrows the step's exception. */
  public static void runWithRollback(Runnable step, Runnable rollback) {
    try {
      step.run();
    } catch (RuntimeException e) {
      try {
        rollback.run();
      } catch (RuntimeException rollbackFailure) {
        e.addSuppressed(rollbackFailure);
      }
      throw e;
    }
  }
}
