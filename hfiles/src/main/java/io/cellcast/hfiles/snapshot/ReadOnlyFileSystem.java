package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** Delegates read operations and rejects write operations. */
final class ReadOnlyFileSystem extends FileSystem {
  private static final int BUFFER_BYTES = 512;

  private final FileSystem delegate;

  ReadOnlyFileSystem(FileSystem delegate) {
    this.delegate = delegate;
    setConf(delegate.getConf());
  }

  static IOException createReadOnlyException() {
    return new IOException("Write operations are not allowed during a snapshot read.");
  }

  @Override
  public URI getUri() {
    return delegate.getUri();
  }

  @Override
  public Path makeQualified(Path path) {
    return delegate.makeQualified(path);
  }

  @Override
  public Path getWorkingDirectory() {
    return delegate.getWorkingDirectory();
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) throws IOException {
    // HBase reads whole blocks, so a larger buffer would only add a copy.
    return delegate.open(file, Math.min(bufferSize, BUFFER_BYTES));
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return delegate.getFileStatus(path);
  }

  @Override
  public FileStatus[] listStatus(Path directory) throws IOException {
    return delegate.listStatus(directory);
  }

  /** Does nothing. A store requires its directory to be created but never lists it. */
  @Override
  public boolean mkdirs(Path directory, FsPermission permission) {
    return true;
  }

  @Override
  public void setWorkingDirectory(Path directory) {
    throw new UnsupportedOperationException(
        "Cannot set the working directory of the shared delegate file system.");
  }

  @Override
  public FSDataOutputStream create(
      Path file,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    throw createReadOnlyException();
  }

  @Override
  public FSDataOutputStream append(Path file, int bufferSize, Progressable progress)
      throws IOException {
    throw createReadOnlyException();
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    throw createReadOnlyException();
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    throw createReadOnlyException();
  }
}
