package io.cellcast.spark.write;

import io.cellcast.config.WriteConfig;
import io.cellcast.hbase.ConnectionSpec;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.HConstants;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The private HFile directory of one write. A marker file lets tasks verify that they see the
 * directory that the driver created.
 */
record StagingDirectory(ConnectionSpec connectionSpec, String location)
    implements Serializable, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StagingDirectory.class);
  private static final String MARKER_FILE = "_STAGING";

  static StagingDirectory create(ConnectionSpec connectionSpec, WriteConfig config) {
    Configuration conf = connectionSpec.newConfiguration();
    String parent =
        Optional.ofNullable(config.stagingDirectory())
            .or(() -> Optional.ofNullable(conf.get(HConstants.TEMPORARY_FS_DIRECTORY_KEY)))
            .orElseGet(() -> getDefaultParent(conf));
    try {
      Path directory = new Path(parent, "cellcast-" + UUID.randomUUID());
      FileSystem fileSystem = directory.getFileSystem(conf);
      // Create the parent separately, or it would be private too. Region servers load files as the
      // caller.
      fileSystem.mkdirs(directory.getParent());
      FileSystem.mkdirs(fileSystem, directory, new FsPermission("700"));
      fileSystem.create(new Path(directory, MARKER_FILE)).close();
      Path qualified = fileSystem.makeQualified(directory);
      return new StagingDirectory(connectionSpec.withDirectory(qualified), qualified.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot stage HFiles in %s (%s). Set stagingDir to a directory that this job can write and HBase can read."
              .formatted(parent, e.getMessage()),
          e);
    }
  }

  /**
   * Equals HBase's default, except that HBase uses the JVM's user, who can differ from the job's.
   */
  private static String getDefaultParent(Configuration conf) {
    try {
      return new Path(FileSystem.get(conf).getHomeDirectory(), "hbase-staging").toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path getPath() {
    return new Path(location);
  }

  /** False where the file system is not shared with the driver, and after the write has ended. */
  boolean isOpen() throws IOException {
    return getFileSystem().exists(new Path(getPath(), MARKER_FILE));
  }

  private FileSystem getFileSystem() throws IOException {
    return getPath().getFileSystem(connectionSpec.newConfiguration());
  }

  /** Deletes the directory. A failure is only logged, because it does not affect the write. */
  @Override
  public void close() {
    try {
      getFileSystem().delete(getPath(), true);
    } catch (IOException e) {
      LOG.warn("Cannot delete staging directory {}", location, e);
    }
  }
}
