package io.cellcast.spark.write;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.encode.MergedRow;
import io.cellcast.hbase.MutationSender;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Delete;

/**
 * Sends the row deletes of option {@code deleteColumn}. A delete with an explicit timestamp is
 * deferred, because its marker would mask a put with the same timestamp in the task's next batch.
 */
final class RowDeleteBuffer {
  private static final long MAX_DEFERRED_BYTES = 16 << 20;
  private static final int ENTRY_OVERHEAD_BYTES = 128;

  private final MutationSender sender;

  /** The timestamp of each deferred delete, oldest entry first. */
  private final Map<ImmutableBytes, Long> deferredDeletes = new LinkedHashMap<>();

  private long deferredBytes;

  RowDeleteBuffer(MutationSender sender) {
    this.sender = sender;
  }

  /** Returns when HBase has applied the deletes that must precede the cells of {@code batch}. */
  void applyDeletes(Map<ImmutableBytes, MergedRow> batch) {
    List<Delete> deletes = new ArrayList<>();
    batch.forEach((key, row) -> addDeletes(key, row, deletes));
    evictDeletes(MAX_DEFERRED_BYTES, deletes);
    sendDeletes(deletes);
  }

  /** Returns when HBase has applied every deferred delete. */
  void flush() {
    List<Delete> deletes = new ArrayList<>();
    evictDeletes(0, deletes);
    sendDeletes(deletes);
  }

  private void addDeletes(ImmutableBytes key, MergedRow row, List<Delete> deletes) {
    if (row.isDeletedAtServerTime()) {
      deletes.add(new Delete(row.key()));
    }
    long timestamp = Math.max(row.getDeleteTimestamp(), removeDeferred(key));
    if (timestamp == MergedRow.NO_DELETE) {
      return;
    }
    if (row.cells().stream().allMatch(cell -> cell.getTimestamp() < timestamp)) {
      deferredDeletes.put(key, timestamp);
      deferredBytes += key.length() + ENTRY_OVERHEAD_BYTES;
      return;
    }
    long markerTimestamp = row.getMarkerTimestamp(timestamp);
    if (markerTimestamp != MergedRow.NO_DELETE) {
      deletes.add(new Delete(row.key(), markerTimestamp));
    }
  }

  private long removeDeferred(ImmutableBytes key) {
    Long timestamp = deferredDeletes.isEmpty() ? null : deferredDeletes.remove(key);
    if (timestamp == null) {
      return MergedRow.NO_DELETE;
    }
    deferredBytes -= key.length() + ENTRY_OVERHEAD_BYTES;
    return timestamp;
  }

  private void evictDeletes(long maxBytes, List<Delete> deletes) {
    while (deferredBytes > maxBytes) {
      ImmutableBytes key = deferredDeletes.keySet().iterator().next();
      deletes.add(new Delete(key.bytes(), removeDeferred(key)));
    }
  }

  private void sendDeletes(List<Delete> deletes) {
    if (!deletes.isEmpty()) {
      deletes.forEach(sender::add);
      sender.flush();
    }
  }
}
