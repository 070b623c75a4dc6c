package io.cellcast.spark.write;

import io.cellcast.config.ReadOptions;
import io.cellcast.hbase.AdminSteps;
import io.cellcast.hbase.HBaseSnapshotAdmin;
import io.cellcast.hbase.HBaseTableAdmin;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.SplitParentCleaner;
import io.cellcast.mapping.TableMapping;
import io.cellcast.sampling.ResolvedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.SnapshotType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Replaces a table's rows, and keeps a backup snapshot until the new rows are loaded. */
final class Overwrite {
  private static final Logger LOG = LoggerFactory.getLogger(Overwrite.class);
  private final HBaseTableAdmin admin;
  private final HBaseSnapshotAdmin snapshots;
  private final SplitParentCleaner cleaner;
  private final TableName name;

  Overwrite(HBaseTableClient table) {
    admin = new HBaseTableAdmin(table);
    snapshots = new HBaseSnapshotAdmin(table);
    cleaner = new SplitParentCleaner(table);
    name = table.tableName();
  }

  /** Rejects an overwrite that would remove more data than the user may expect. */
  static void validateOptions(ResolvedTable table) {
    TableMapping mapping = table.mapping();
    if (!table.writeConfig().allowsOverwrite()) {
      throw new IllegalArgumentException(
          ("Overwrite replaces every row of table '%s', including unmapped columns. Set"
                  + " truncate=true to confirm, or use append to upsert.")
              .formatted(mapping.table()));
    }
    List<String> restrictions =
        new ArrayList<>(
            table
                .readConfig()
                .findExplicitNames(
                    ReadOptions.START_ROW,
                    ReadOptions.STOP_ROW,
                    ReadOptions.MIN_TIMESTAMP,
                    ReadOptions.MAX_TIMESTAMP));
    if (!mapping.rowKey().prefix().isEmpty()) {
      restrictions.add("rowkey's leading '" + mapping.rowKey().prefix() + "'");
    }
    if (!restrictions.isEmpty()) {
      throw new IllegalArgumentException(
          ("Overwrite would also remove the rows of table '%s' that a read with %s"
                  + " excludes. Use append, or overwrite with a mapping of the whole table.")
              .formatted(mapping.table(), String.join(" and ", restrictions)));
    }
  }

  /** Verifies that the user can take a snapshot, before the job runs. */
  void verifySnapshotPermission() {
    String probeSnapshot = newSnapshotName();
    snapshots.createSnapshot(probeSnapshot, SnapshotType.SKIPFLUSH);
    snapshots.discardSnapshot(probeSnapshot);
  }

  /**
   * Truncates the table, preserving its splits and settings, and runs {@code load}. Once started,
   * it ignores interrupts, which would leave the table disabled or empty.
   */
  void replaceTable(Runnable load) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException(
          "The overwrite of table '%s' was interrupted, and the table is unchanged."
              .formatted(name));
    }
    AdminSteps.runUninterruptibly(
        () -> {
          String lock = acquireLock();
          try {
            replaceRows(load);
          } finally {
            snapshots.discardSnapshot(lock);
          }
        });
  }

  /**
   * Two interleaved overwrites would leave the rows of both. The lock is a snapshot with a fixed
   * name, which the HMaster lets only one client create.
   */
  private String acquireLock() {
    String lock =
        "cellcast-lock-%s.%s".formatted(name.getNamespaceAsString(), name.getQualifierAsString());
    if (!snapshots.createSnapshotIfMissing(lock, SnapshotType.SKIPFLUSH)) {
      throw new IllegalStateException(
          ("Another overwrite of table '%s' is running. Wait for it to finish, and"
                  + " retry. If its driver was killed, run in the HBase shell: delete_snapshot"
                  + " '%s'")
              .formatted(name, lock));
    }
    return lock;
  }

  private void replaceRows(Runnable load) {
    String backup = newSnapshotName();
    Runnable enable = admin::enable;
    // Disabled first, so that the snapshot has every write that HBase has acknowledged.
    cleaner.disableTable();
    AdminSteps.runWithRollback(() -> snapshots.createSnapshot(backup, SnapshotType.FLUSH), enable);
    // Logged in advance, in case the driver dies before it can throw.
    LOG.warn(
        "Replacing the rows of table {}. Until that is done, {}", name, formatRecoveryHint(backup));
    try {
      AdminSteps.runWithRollback(admin::truncate, enable);
      load.run();
    } catch (RuntimeException e) {
      throw new IllegalStateException(
          "The overwrite of table '%s' failed in its last step, and %s. Cause: %s"
              .formatted(name, formatRecoveryHint(backup), e.getMessage()),
          e);
    }
    snapshots.discardSnapshot(backup);
  }

  private String formatRecoveryHint(String backup) {
    return ("the old rows are in a snapshot. To restore them, run in the HBase shell: disable '%1$s';"
            + " restore_snapshot '%2$s'; enable '%1$s'; delete_snapshot '%2$s'")
        .formatted(name, backup);
  }

  private static String newSnapshotName() {
    return "cellcast-overwrite-" + UUID.randomUUID();
  }
}
