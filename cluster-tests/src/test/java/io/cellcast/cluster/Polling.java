package io.cellcast.cluster;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Polls for a condition, so that tests do not depend on the machine's speed. */
final class Polling {
  private Polling() {}

  static void waitUntil(String description, Callable<Boolean> condition) {
    Awaitility.await(description)
        .atMost(Duration.ofMinutes(4))
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .ignoreExceptions()
        .until(condition);
  }
}
