package io.cellcast.hbase;

import io.cellcast.errors.PermissionDeniedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.hadoop.hbase.client.SnapshotType;
import org.apache.hadoop.hbase.snapshot.HBaseSnapshotException;
import org.apache.hadoop.hbase.snapshot.SnapshotDoesNotExistException;
import org.apache.hadoop.hbase.snapshot.SnapshotExistsException;
import org.apache.hbase.thirdparty.com.google.common.base.Throwables;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes, lists and deletes the snapshots of one table. */
public final class HBaseSnapshotAdmin {
  private static final Logger LOG = LoggerFactory.getLogger(HBaseSnapshotAdmin.class);
  private static final String SNAPSHOT_OPERATION = "take a snapshot of";
  private static final Duration CONCURRENT_SNAPSHOT_TIMEOUT = Duration.ofMinutes(5);
  private static final int MAX_SNAPSHOT_FAILURES = 4;
  private static final long SNAPSHOT_RETRY_PAUSE_MILLIS = 200;

  private final HBaseTableClient table;
  private final TableName name;
  private final HBaseTableAdmin tableAdmin;

  public HBaseSnapshotAdmin(HBaseTableClient table) {
    this.table = table;
    name = table.tableName();
    tableAdmin = new HBaseTableAdmin(table);
  }

  /** {@code snapshotName} must be a name that no other client uses. */
  public void createSnapshot(String snapshotName, SnapshotType type) {
    createSnapshotIfMissing(snapshotName, type);
  }

  /** Returns false if a snapshot named {@code snapshotName} already exists. */
  public boolean createSnapshotIfMissing(String snapshotName, SnapshotType type) {
    return takeSnapshot(new SnapshotDescription(snapshotName, name, type), "");
  }

  /**
   * Flushes the table and takes a snapshot, which the HMaster deletes after {@code ttl}.
   *
   * @param snapshotName a name that no other client uses
   */
  public void createExpiringSnapshot(String snapshotName, Duration ttl) {
    var description =
        new SnapshotDescription(
            snapshotName, name, SnapshotType.FLUSH, Map.<String, Object>of("TTL", ttl.toSeconds()));
    takeSnapshot(
        description, ", or read a snapshot that an administrator took, with option snapshot");
  }

  /**
   * Returns false if the name is in use. Retries, because HBase rejects concurrent snapshots of a
   * table, and aborts one during a region move or when it loses a race for the table's lock.
   *
   * @param permissionHint the end of the error for a missing permission
   */
  private boolean takeSnapshot(SnapshotDescription description, String permissionHint) {
    long deadlineNanos = System.nanoTime() + CONCURRENT_SNAPSHOT_TIMEOUT.toNanos();
    for (int failureCount = 0; ; ) {
      try {
        tableAdmin.awaitProcedure(admin -> admin.snapshot(description));
        return true;
      } catch (IOException e) {
        if (ExceptionTranslator.isCausedBy(e, SnapshotExistsException.class)) {
          return false;
        }
        if (ExceptionTranslator.isAccessDenied(e)) {
          throw new PermissionDeniedException(
              "Cannot take a snapshot of table '%s' at %s (%s). That requires the ADMIN permission on the table. Grant it%s."
                  .formatted(
                      name,
                      table.connectionSpec(),
                      ExceptionTranslator.getRootMessage(e),
                      permissionHint),
              e);
        }
        if (!ExceptionTranslator.isCausedBy(e, HBaseSnapshotException.class)) {
          throw table.translateException(SNAPSHOT_OPERATION, e);
        }
        if (!table.exists()) {
          throw table.translateException(SNAPSHOT_OPERATION, new TableNotFoundException(name));
        }
        boolean isConcurrent =
            Throwables.getStackTraceAsString(e).contains("already running another snapshot");
        if (isConcurrent
            ? System.nanoTime() - deadlineNanos > 0
            : ++failureCount == MAX_SNAPSHOT_FAILURES) {
          throw table.translateException(SNAPSHOT_OPERATION, e);
        }
        Uninterruptibles.sleepUninterruptibly(
            SNAPSHOT_RETRY_PAUSE_MILLIS << (2 * failureCount), TimeUnit.MILLISECONDS);
      }
    }
  }

  /** The names of the completed snapshots, of any table, that start with {@code prefix}. */
  public List<String> listSnapshots(String prefix) {
    Pattern pattern = Pattern.compile(Pattern.quote(prefix) + ".*");
    return table
        .executeMetadataCall(
            "list the snapshots of", connection -> connection.getAdmin().listSnapshots(pattern))
        .stream()
        .map(SnapshotDescription::getName)
        .toList();
  }

  /** Logs a failure instead of throwing it, for a snapshot that is no longer needed. */
  public void discardSnapshot(String snapshotName) {
    try {
      tableAdmin.execute("delete a snapshot of", admin -> admin.deleteSnapshot(snapshotName));
    } catch (UncheckedIOException e) {
      if (!ExceptionTranslator.isCausedBy(e, SnapshotDoesNotExistException.class)) {
        LOG.warn(
            "Cannot delete snapshot {}, which is no longer needed. Delete it manually.",
            snapshotName,
            e);
      }
    }
  }
}
