package io.cellcast.hbase;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Prepares a table for truncation. HBase's truncate deletes, instead of archiving, the files of a
 * split region that its catalog janitor has not yet removed, which corrupts every snapshot of them.
 */
public final class SplitParentCleaner {
  private static final Logger LOG = LoggerFactory.getLogger(SplitParentCleaner.class);
  private static final Duration DISABLED_TIMEOUT = Duration.ofSeconds(5);

  // By default, HBase archives compacted files every 2 minutes, and runs the janitor every 5.
  private static final Duration CLEANUP_TIMEOUT = Duration.ofMinutes(15);
  private static final long MAX_POLL_INTERVAL_MILLIS = 10_000;

  private final HBaseTableClient table;
  private final HBaseTableAdmin admin;

  public SplitParentCleaner(HBaseTableClient table) {
    this.table = table;
    admin = new HBaseTableAdmin(table);
  }

  /** Disables the table once it has no split parent, or throws and leaves it enabled. */
  public void disableTable() {
    if (hasSplitParent()) {
      // The janitor keeps a parent for as long as its daughters have references to its files.
      tryAdminCall(hbase -> hbase.compact(table.tableName()));
      waitUntil(CLEANUP_TIMEOUT, () -> !isCompacting());
    }
    if (tryDisableTable()) {
      return;
    }
    LOG.warn("Waiting for HBase to remove the split regions of table {}", table.name());
    if (!waitUntil(CLEANUP_TIMEOUT, this::removeSplitParents) || !tryDisableTable()) {
      throw new IllegalStateException(
          ("Cannot overwrite table '%s', which is unchanged: HBase has not removed a split region in %d"
                  + " minutes, and would delete files that snapshots need. Enable compactions and the catalog janitor, and retry.")
              .formatted(table.name(), CLEANUP_TIMEOUT.toMinutes()));
    }
  }

  /** Closing the regions also archives their compacted references at once. */
  private boolean tryDisableTable() {
    admin.disable();
    boolean isClean = false;
    try {
      isClean = waitUntil(DISABLED_TIMEOUT, this::removeSplitParents);
      return isClean;
    } finally {
      if (!isClean) {
        admin.enable();
      }
    }
  }

  private boolean removeSplitParents() {
    if (!hasSplitParent()) {
      return true;
    }
    tryAdminCall(AsyncAdmin::runCatalogJanitor);
    return false;
  }

  private boolean hasSplitParent() {
    // hbase:meta compares the comma-separated parts of its keys one by one.
    Scan scan =
        new Scan()
            .withStartRow(Bytes.toBytes(table.name() + ",,"))
            .withStopRow(Bytes.toBytes(table.name() + " ,,"))
            .addColumn(HConstants.CATALOG_FAMILY, HConstants.REGIONINFO_QUALIFIER);
    return table
        .executeMetadataCall(
            "list the regions of",
            connection -> connection.getTable(TableName.META_TABLE_NAME).scanAll(scan))
        .stream()
        .map(row -> RegionInfo.parseFromOrNull(row.value()))
        .anyMatch(region -> region != null && region.isSplitParent());
  }

  private boolean isCompacting() {
    return tryAdminCall(hbase -> hbase.getCompactionState(table.tableName()))
        .filter(state -> state != CompactionState.NONE)
        .isPresent();
  }

  /** These calls only speed up what HBase does by itself, and the user may lack the permission. */
  private <T> Optional<T> tryAdminCall(Function<AsyncAdmin, Future<T>> call) {
    try {
      return Optional.ofNullable(
          table.executeMetadataCall("clean up", connection -> call.apply(connection.getAdmin())));
    } catch (UncheckedIOException e) {
      LOG.debug("Cannot speed up the cleanup of table {}", table.name(), e);
      return Optional.empty();
    }
  }

  private static boolean waitUntil(Duration timeout, BooleanSupplier condition) {
    long deadlineNanos = System.nanoTime() + timeout.toNanos();
    for (long pauseMillis = 100;
        !condition.getAsBoolean();
        pauseMillis = Math.min(2 * pauseMillis, MAX_POLL_INTERVAL_MILLIS)) {
      if (System.nanoTime() - deadlineNanos > 0) {
        return false;
      }
      Uninterruptibles.sleepUninterruptibly(pauseMillis, TimeUnit.MILLISECONDS);
    }
    return true;
  }
}
