package io.cellcast.testing;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for state that HBase changes asynchronously. */
public final class Polling {
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  private Polling() {}

  public static void waitUntil(String description, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      if (System.nanoTime() - start > TIMEOUT.toNanos()) {
        throw new AssertionError("timed out waiting until " + description);
      }
      Thread.sleep(10);
    }
  }
}
