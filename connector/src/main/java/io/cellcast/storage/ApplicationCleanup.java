package io.cellcast.storage;

import io.cellcast.config.SessionContext;
import io.cellcast.hbase.AdminSteps;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CancellationException;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;

/** An action that runs once: on {@link #close}, or else when the Spark application ends. */
public final class ApplicationCleanup extends SparkListener implements AutoCloseable {
  private final SparkContext application;
  private final Runnable action;
  private final ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
  private boolean isDone;

  private ApplicationCleanup(SparkContext application, Runnable action) {
    this.application = application;
    this.action = action;
  }

  public static ApplicationCleanup register(SessionContext session, Runnable action) {
    var cleanup = new ApplicationCleanup(session.getSession().sparkContext(), action);
    cleanup.application.addSparkListener(cleanup);
    return cleanup;
  }

  /** Runs {@code step}, which creates what the action removes. The action waits for it. */
  public synchronized void runBeforeCleanup(Runnable step) {
    if (isDone) {
      throw new CancellationException("The Spark application or the query has stopped.");
    }
    AdminSteps.runUninterruptibly(step);
    if (Thread.currentThread().isInterrupted()) {
      throw new UncheckedIOException(
          new InterruptedIOException("Interrupted while waiting for HBase"));
    }
  }

  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd event) {
    runAction();
  }

  @Override
  public void close() {
    // A cancelled query's thread is interrupted, which would abort the action's RPCs.
    boolean wasInterrupted = Thread.interrupted();
    try {
      runAction();
      application.removeSparkListener(this);
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized void runAction() {
    if (isDone) {
      return;
    }
    isDone = true;
    // A new HBase connection loads classes by name, and Spark's threads may not see this jar.
    Thread thread = Thread.currentThread();
    ClassLoader previous = thread.getContextClassLoader();
    thread.setContextClassLoader(classLoader);
    try {
      action.run();
    } finally {
      thread.setContextClassLoader(previous);
    }
  }
}
