package io.cellcast.codec.compressed;

import io.cellcast.codec.CellBuffer;
import java.util.Arrays;

/**
 * Hadoop's container. Each block is its uncompressed size and then chunks, each after its
 * compressed size. Sizes take four big-endian bytes.
 */
final class HadoopBlocks {
  /** Fits the buffer of every Hadoop decompressor with default settings. */
  private static final int BLOCK_SIZE = 1 << 15;

  private HadoopBlocks() {}

  static Decompressor wrapDecompressor(Decompressor chunkDecompressor) {
    return (in, out) -> {
      do {
        int start = out.getSize();
        int size = Integer.reverseBytes(in.readFixed32());
        while (out.getSize() - start < size) {
          chunkDecompressor.decompressBlock(in, Integer.reverseBytes(in.readFixed32()), out);
        }
        Decompressor.requireEqual("size", size, out.getSize() - start);
      } while (in.remaining() > 0);
    };
  }

  static Compressor wrapCompressor(Compressor chunkCompressor) {
    CellBuffer chunk = new CellBuffer();
    return (data, out) -> {
      if (data.length == 0) {
        out.writeBigEndian(0, Integer.BYTES);
      }
      for (int start = 0; start < data.length; start += BLOCK_SIZE) {
        int size = Math.min(BLOCK_SIZE, data.length - start);
        chunk.truncate(0);
        chunkCompressor.compress(Arrays.copyOfRange(data, start, start + size), chunk);
        out.writeBigEndian(size, Integer.BYTES);
        out.writeBigEndian(chunk.size(), Integer.BYTES);
        out.write(chunk.array(), 0, chunk.size());
      }
    };
  }
}
