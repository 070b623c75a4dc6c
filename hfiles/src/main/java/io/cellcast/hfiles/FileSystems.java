package io.cellcast.hfiles;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Resolves the file system for HFiles. */
public final class FileSystems {
  private FileSystems() {}

  /**
   * Bypasses the local file system's {@code .crc} files, because HFiles contain their own
   * checksums.
   */
  public static FileSystem of(Path path, Configuration conf) throws IOException {
    FileSystem fs = path.getFileSystem(conf);
    return fs instanceof ChecksumFileSystem local ? local.getRawFileSystem() : fs;
  }
}
