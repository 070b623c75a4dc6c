package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ByteBufferReadable;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.io.ByteBuffAllocator;
import org.apache.hadoop.hbase.io.FileLink;
import org.apache.hadoop.hbase.io.HFileLink;
import org.apache.hadoop.hbase.io.Reference;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.ReaderContext;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.regionserver.StoreFileReader;
import org.jspecify.annotations.Nullable;

/** A snapshot's store file, whose blocks HBase reads directly into reusable arrays. */
final class LinkedStoreFileInfo extends StoreFileInfo {
  private final BlockBufferPool.Allocator allocator = new BlockBufferPool.Allocator();

  LinkedStoreFileInfo(
      Configuration conf,
      FileSystem fs,
      FileStatus status,
      @Nullable Reference reference,
      HFileLink link) {
    super(conf, fs, status, reference, new ByteBufferReadableLink(link));
  }

  BlockBufferPool.Allocator getAllocator() {
    return allocator;
  }

  @Override
  public StoreFileReader createReader(ReaderContext context, CacheConfig cacheConfig)
      throws IOException {
    return super.createReader(
        context,
        new CacheConfig(cacheConfig) {
          @Override
          public ByteBuffAllocator getByteBuffAllocator() {
            return allocator;
          }
        });
  }

  /** HBase copies each block through a temporary array unless the stream reads ByteBuffers. */
  private static final class ByteBufferReadableLink extends HFileLink {
    ByteBufferReadableLink(HFileLink link) {
      super(link.getOriginPath(), getTempPath(link), link.getMobPath(), link.getArchivePath());
    }

    /** HFileLink has no getter for it, and lists it after the origin and archive paths. */
    private static Path getTempPath(HFileLink link) {
      return link.getLocations()[2];
    }

    @Override
    public FSDataInputStream open(FileSystem fs) throws IOException {
      return new FSDataInputStream(new LinkInputStream(fs, this));
    }

    private static final class LinkInputStream extends FileLinkInputStream
        implements ByteBufferReadable {
      LinkInputStream(FileSystem fs, FileLink link) throws IOException {
        super(fs, link);
      }

      /** {@code target} must be on the heap, as all buffers of a snapshot's readers are. */
      @Override
      public int read(ByteBuffer target) throws IOException {
        int byteCount =
            read(target.array(), target.arrayOffset() + target.position(), target.remaining());
        target.position(target.position() + Math.max(byteCount, 0));
        return byteCount;
      }
    }
  }
}
