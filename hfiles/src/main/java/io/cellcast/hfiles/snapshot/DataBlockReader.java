package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.CorruptHFileException;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileBlock;
import org.apache.hadoop.hbase.io.hfile.HFileInfo;
import org.apache.hadoop.hbase.io.hfile.HFileReaderImpl;
import org.apache.hadoop.hbase.io.hfile.ReaderContext;
import org.apache.hadoop.hbase.nio.ByteBuff;
import org.apache.hadoop.hbase.regionserver.KeyValueScanner;
import org.jspecify.annotations.Nullable;

/**
 * Reads the data blocks of a non-empty HFile in ascending order. HBase locates, verifies, decrypts
 * and decompresses them.
 */
final class DataBlockReader {
  private final HFile.Reader file;
  private final HFileScannerAccessor.BlockScanner scanner;
  private final BlockBufferPool.Allocator allocator;
  private final BlockBufferPool pool = new BlockBufferPool();

  /** The current block's array, if a block was read since {@link #releasePreviousBlocks}. */
  private byte @Nullable [] newBlockArray;

  DataBlockReader(HFile.Reader file, BlockBufferPool.Allocator allocator) {
    this.allocator = allocator;
    this.file = file;
    scanner = new HFileScannerAccessor.BlockScanner(file);
  }

  /** Returns the cell data of the next data block, or null after the last one. */
  @Nullable ByteBuff readNextBlock() throws IOException {
    allocator.setPool(pool);
    try {
      return getCellData(scanner.readNextBlock());
    } finally {
      allocator.setPool(null);
    }
  }

  /**
   * Moves forward to the block that may contain {@code key} and returns its cell data. Returns null
   * if that is the current block, or if {@code key} precedes the file.
   */
  @Nullable ByteBuff seekToBlock(Cell key) throws IOException {
    allocator.setPool(pool);
    try {
      return getCellData(scanner.seekToBlock(key));
    } finally {
      allocator.setPool(null);
    }
  }

  /** Allows later reads to overwrite all blocks but the current one. */
  void releasePreviousBlocks() {
    if (newBlockArray != null) {
      pool.releaseAllExcept(newBlockArray);
      newBlockArray = null;
    }
  }

  private @Nullable ByteBuff getCellData(@Nullable HFileBlock block) throws IOException {
    if (block == null) {
      return null;
    }
    ByteBuff data = block.getBufferWithoutHeader();
    DataBlockEncoding encoding =
        block.getBlockType() == BlockType.ENCODED_DATA
            ? DataBlockEncoding.getEncodingById(data.getShort())
            : DataBlockEncoding.NONE;
    if (encoding != file.getDataBlockEncoding()) {
      throw createCorruptionException(
          "a block has encoding %s instead of %s".formatted(encoding, file.getDataBlockEncoding()));
    }
    newBlockArray = data.array();
    return data.slice();
  }

  /**
   * Returns {@code end}, an index that was read from the current block, unless it exceeds {@code
   * limit}.
   */
  int checkBounds(long end, int limit) throws IOException {
    if (end > limit) {
      throw createCorruptionException("a cell extends past the end of its block");
    }
    return (int) end;
  }

  private IOException createCorruptionException(String reason) {
    return new CorruptHFileException("HFile %s is corrupt: %s".formatted(file.getPath(), reason));
  }

  /** Never instantiated. HBase's scanner class is accessible only to subclasses of its reader. */
  private abstract static class HFileScannerAccessor extends HFileReaderImpl {
    @SuppressWarnings("UnusedMethod") // Required by the compiler.
    private HFileScannerAccessor(ReaderContext context, HFileInfo info, Configuration conf)
        throws IOException {
      super(context, info, CacheConfig.DISABLED, conf);
    }

    /** Navigates between blocks without reading cells. Its heap blocks need no release. */
    static final class BlockScanner extends HFileScannerImpl {
      BlockScanner(HFile.Reader file) {
        super(file, /* cacheBlocks= */ false, /* pread= */ false, /* isCompaction= */ false);
      }

      @Nullable HFileBlock readNextBlock() throws IOException {
        nextIndexedKey = null;
        if (curBlock == null) {
          return seekTo() ? curBlock : null;
        }
        HFileBlock next = readNextDataBlock();
        if (next != null) {
          curBlock = next;
        }
        return next;
      }

      @SuppressWarnings("ReferenceEquality") // NO_NEXT_INDEXED_KEY is a sentinel.
      @Nullable HFileBlock seekToBlock(Cell key) throws IOException {
        if (nextIndexedKey != null
            && (nextIndexedKey == KeyValueScanner.NO_NEXT_INDEXED_KEY
                || PrivateCellUtil.compareKeyIgnoresMvcc(
                        reader.getComparator(), key, nextIndexedKey)
                    < 0)) {
          return null;
        }
        // The index lookup returns the same object for the current block.
        HFileBlock previous = curBlock;
        seekTo(key);
        return curBlock == previous ? null : curBlock;
      }

      @Override
      protected void updateCurrentBlock(HFileBlock block) {
        curBlock = block;
      }

      @Override
      protected int loadBlockAndSeekToKey(
          HFileBlock block, Cell nextBlockKey, boolean rewind, Cell key, boolean seekBefore) {
        curBlock = block;
        nextIndexedKey = nextBlockKey;
        return 0;
      }
    }
  }
}
