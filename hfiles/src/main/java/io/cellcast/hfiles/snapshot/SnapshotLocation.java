package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.io.hfile.CorruptHFileException;
import org.apache.hbase.thirdparty.com.google.common.base.Throwables;

/** A snapshot's name and the HBase root directory that contains it. */
record SnapshotLocation(String name, String rootDir) implements Serializable {
  Path getRootPath() {
    return new Path(rootDir);
  }

  /** Returns a copy of {@code conf} with {@code hbase.rootdir} set to this root directory. */
  Configuration copyWithRootDir(Configuration conf) {
    Configuration copy = new Configuration(conf);
    copy.set(HConstants.HBASE_DIR, rootDir);
    return copy;
  }

  /**
   * Includes the root cause in the message, because HBase wraps file errors in several exceptions.
   */
  IOException createReadException(Exception failure) {
    return new IOException(
        "Cannot read snapshot '%s' under %s: %s. Check that the current user has read access to hbase.rootdir, and that the snapshot is complete and has not been deleted."
            .formatted(name, rootDir, describeCause(failure)),
        failure);
  }

  private static String describeCause(Exception failure) {
    Throwable rootCause = Throwables.getRootCause(failure);
    return Throwables.getCausalChain(failure).stream()
        // CorruptHFileException names the file, which its causes may not.
        .filter(cause -> cause instanceof CorruptHFileException)
        .findFirst()
        .map(corrupt -> corrupt.getMessage() + " (" + rootCause + ")")
        .orElseGet(rootCause::toString);
  }
}
