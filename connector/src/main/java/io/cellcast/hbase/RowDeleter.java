package io.cellcast.hbase;

import java.io.IOException;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Deletes whole rows from one task. HBase's row delete leaves cells with a future timestamp, so one
 * scan for each batch and region finds them. Its time range lets the server skip all older files.
 */
public final class RowDeleter implements AutoCloseable {
  private static final long MAX_CLOCK_SKEW_MILLIS = TimeUnit.MINUTES.toMillis(5);

  private final HBaseTableClient table;
  private final MutationSender sender;

  /** The keys of the batch, each with the timestamp of its newest mapped cell. */
  private final NavigableMap<byte[], Long> batch = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  private long batchBytes;

  public RowDeleter(HBaseTableClient table, Throttle throttle) {
    this.table = table;
    sender = new MutationSender(table, "delete from", throttle);
  }

  /** {@code newestTimestamp} is that of the row's newest known cell, in milliseconds, or 0. */
  public void deleteRow(byte[] key, long newestTimestamp) {
    batch.merge(key, newestTimestamp, Math::max);
    batchBytes += key.length;
    if (CellVersions.isBatchFull(batch.size(), batchBytes)
        || sender.isBatchFull(batch.size(), batchBytes)) {
      sendBatch();
    }
  }

  /** Returns when HBase has applied every delete, or throws. */
  public void flush() {
    sendBatch();
    sender.flush();
  }

  private void sendBatch() {
    long now = System.currentTimeMillis();
    try {
      Scan futureCells = new Scan().setTimeRange(now, Long.MAX_VALUE);
      for (Result row : CellVersions.scanRaw(table, batch.navigableKeySet(), futureCells)) {
        // A marker for the whole time span would also mask what is written before that span ends.
        CellVersions.buildDelete(row, cell -> true).ifPresent(sender::add);
      }
    } catch (IOException e) {
      throw table.translateException("delete from", e);
    }
    batch.forEach(
        (key, newestTimestamp) -> {
          sender.add(new Delete(key));
          // The server's clock, which stamps that delete, may be behind this one.
          if (newestTimestamp > now - MAX_CLOCK_SKEW_MILLIS) {
            sender.add(new Delete(key, Math.min(newestTimestamp, now)));
          }
        });
    batch.clear();
    batchBytes = 0;
  }

  @Override
  public void close() {
    sender.close();
  }
}
