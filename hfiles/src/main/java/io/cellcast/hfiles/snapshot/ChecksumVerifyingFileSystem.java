package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.fs.HFileSystem;

/**
 * Forces HBase to verify each block's checksum, and makes a mismatch fatal.
 *
 * <p>HBase reads blocks from {@link #getNoChecksumFs}. After a mismatch it rereads the block from
 * this file system without verification, assuming file system checksums. Local disks and object
 * stores have none, and HDFS has already verified its own. This file system therefore permits only
 * reads of the trailer, which is HBase's only other use of it.
 */
final class ChecksumVerifyingFileSystem extends HFileSystem {
  private static final int TRAILER_BYTES = 4096;

  ChecksumVerifyingFileSystem(FileSystem delegate) {
    super(new ReadOnlyFileSystem(delegate));
  }

  @Override
  public boolean useHBaseChecksum() {
    return true;
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) throws IOException {
    long trailerStart = fs.getFileStatus(file).getLen() - TRAILER_BYTES;
    if (trailerStart < 0) {
      throw new IOException(
          "HFile %s is corrupt: it is shorter than the %d-byte trailer"
              .formatted(file, TRAILER_BYTES));
    }
    return new FSDataInputStream(
        new TrailerOnlyInputStream(file, fs.open(file, bufferSize), trailerStart));
  }

  private static final class TrailerOnlyInputStream extends FSInputStream {
    private final Path file;
    private final FSDataInputStream in;
    private final long trailerStart;

    TrailerOnlyInputStream(Path file, FSDataInputStream in, long trailerStart) {
      this.file = file;
      this.in = in;
      this.trailerStart = trailerStart;
    }

    private FSDataInputStream requireTrailerPosition() throws IOException {
      if (in.getPos() < trailerStart) {
        throw new IOException(
            "HFile %s is corrupt: checksum mismatch near offset %d".formatted(file, in.getPos()));
      }
      return in;
    }

    @Override
    public int read() throws IOException {
      return requireTrailerPosition().read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return requireTrailerPosition().read(bytes, offset, length);
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
