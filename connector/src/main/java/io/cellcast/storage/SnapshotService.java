package io.cellcast.storage;

import io.cellcast.hbase.RowIterator;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot directly from its files, and writes nothing. */
public interface SnapshotService {
  /** The implementation in cellcast-hfiles. */
  static SnapshotService find() {
    return ServiceLoaders.loadService(SnapshotService.class);
  }

  /**
   * Reads the manifest of a snapshot of this table. Contacts HBase only if {@code hbase.rootdir} is
   * not set.
   */
  Snapshot open(Configuration conf, TableName table, String snapshot) throws IOException;

  /**
   * Divides the key space at the region boundaries of both snapshots, in key order. Reads no file.
   *
   * @param earlier null for an empty table
   */
  List<RegionDiff> compare(@Nullable Snapshot earlier, Snapshot later);

  /** The table at the time of the snapshot. Its regions are in key order and cover every key. */
  record Snapshot(
      Path rootDir, long creationTime, TableDescriptor descriptor, List<Region> regions) {}

  /** One region's files, with all that a task needs to read them. */
  interface Region extends Serializable {
    byte[] startKey();

    /** Exclusive; empty at the table's end. */
    byte[] stopKey();

    /** The estimated uncompressed size of its cells, including MOB values. */
    long sizeInBytes();

    /**
     * Ascending keys inside the region that divide it into at most {@code maxSplitCount} parts of
     * similar size. Reads the index of each file.
     */
    List<byte[]> findSplitPoints(Configuration conf, int maxSplitCount) throws IOException;

    /**
     * The rows that the online region would have returned for this scan, whose filter must be
     * unused. A forward scan of whole families is the fastest, if its filters accept or reject
     * whole rows.
     */
    RowIterator scan(Configuration conf, Scan scan) throws IOException;
  }
}
