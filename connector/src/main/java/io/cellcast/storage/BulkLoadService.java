package io.cellcast.storage;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** Writes HFiles and bulk loads them into HBase. */
public interface BulkLoadService {
  /** The implementation in cellcast-hfiles. */
  static BulkLoadService find() {
    return ServiceLoaders.loadService(BulkLoadService.class);
  }

  /**
   * A task's writer. Its files go to {@code directory/family/}, under random names, so that tasks
   * can share a directory. None crosses a region's start key or grows much past the table's file
   * size.
   *
   * @param regionStartKeys in ascending order
   * @param includesTags whether cells may have tags, in which case each one stores a tags length
   */
  Writer createWriter(
      Configuration conf,
      Path directory,
      TableDescriptor table,
      byte[][] regionStartKeys,
      boolean includesTags)
      throws IOException;

  /**
   * Loads exactly these files, which writers returned, and loads none if one is missing. Each
   * region loads its files atomically, but a failure may occur after other regions have loaded
   * theirs.
   */
  void load(Configuration conf, TableName table, List<String> files) throws IOException;

  /** Closing a writer that has not finished deletes its files. */
  interface Writer extends Closeable {
    /**
     * Appends one row's puts and delete markers, in HBase's order and with their real timestamps.
     * Rows ascend, and a call may continue the previous row. The writer may retain the cells: do
     * not reuse their bytes.
     */
    void append(List<Cell> row) throws IOException;

    /** Completes the files and returns their paths. */
    List<String> finish() throws IOException;
  }
}
