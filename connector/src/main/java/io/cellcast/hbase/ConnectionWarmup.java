package io.cellcast.hbase;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * Opens the JVM's first connection while Spark still analyzes the first query. Loading the classes
 * of HBase's client and its RPCs takes about as long.
 */
public final class ConnectionWarmup {
  private static final AtomicBoolean IS_STARTED = new AtomicBoolean();

  private ConnectionWarmup() {}

  /** Requests the metadata of {@code table} in the background, on the first call only. */
  public static void startOnce(Supplier<HBaseTableClient> table) {
    if (!IS_STARTED.getAndSet(true)) {
      Thread thread = new Thread(() -> requestMetadata(table), "cellcast-warmup");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private static void requestMetadata(Supplier<HBaseTableClient> table) {
    try {
      HBaseTableClient client = table.get();
      var unusedRegions = client.listRegions();
      var unusedDescriptor = client.findDescriptor();
    } catch (RuntimeException e) {
      // A query that needs the table repeats these calls, and reports their failure.
      LoggerFactory.getLogger(ConnectionWarmup.class).debug("The warm-up failed", e);
    }
  }
}
