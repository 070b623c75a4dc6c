package io.cellcast.spark.changes;

import io.cellcast.config.SessionContext;
import io.cellcast.hbase.HBaseSnapshotAdmin;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.spark.read.TemporarySnapshots;
import io.cellcast.storage.ApplicationCleanup;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * The snapshots of one source of a streaming query, which are named {@code cellcast-stream-<query
 * ID>-<source index>-<sequence>-<random>}. Checkpoints depend on that format: the prefix identifies
 * the snapshots to delete, including those that no offset mentions.
 */
final class StreamSnapshots implements AutoCloseable {
  /** Overrides {@code hbase.master.snapshot.ttl}, since a stream can restart at any time. */
  private static final Duration UNLIMITED_TTL = Duration.ofDays(100 * 365);

  /** The directory that Spark creates for a query without {@code checkpointLocation}. */
  private static final Pattern TEMPORARY_CHECKPOINT =
      Pattern.compile(".*/temporary-[-\\p{XDigit}]{36}/sources/\\d+");

  private final HBaseSnapshotAdmin admin;
  private final String prefix;
  private final Pattern namePattern;
  private final boolean isTemporary;
  private final ApplicationCleanup cleanup;

  /** {@code metadataPath} is the source's directory in the checkpoint. */
  StreamSnapshots(
      HBaseTableClient table, String queryId, String metadataPath, SessionContext session) {
    admin = new HBaseSnapshotAdmin(table);
    prefix = "cellcast-stream-%s-%s-".formatted(queryId, new Path(metadataPath).getName());
    namePattern = Pattern.compile(Pattern.quote(prefix) + "(\\d{1,18})-\\p{XDigit}{8}");
    isTemporary = TEMPORARY_CHECKPOINT.matcher(metadataPath).matches();
    cleanup =
        ApplicationCleanup.register(
            session,
            () -> {
              if (isTemporary) {
                deleteSnapshots(sequence -> true);
              }
            });
  }

  /** The random suffix keeps an offset from matching a snapshot that a killed driver requested. */
  String createName(long sequence) {
    return prefix
        + sequence
        + "-"
        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
  }

  void takeSnapshot(String name) {
    cleanup.runBeforeCleanup(
        () ->
            admin.createExpiringSnapshot(
                name, isTemporary ? TemporarySnapshots.TTL : UNLIMITED_TTL));
  }

  void deleteSnapshots(LongPredicate sequenceFilter) {
    for (String name : admin.listSnapshots(prefix)) {
      Matcher match = namePattern.matcher(name);
      if (match.matches() && sequenceFilter.test(Long.parseLong(match.group(1)))) {
        admin.discardSnapshot(name);
      }
    }
  }

  /** Deletes every snapshot if the checkpoint is temporary, and so cannot be restarted. */
  @Override
  public void close() {
    cleanup.close();
  }
}
