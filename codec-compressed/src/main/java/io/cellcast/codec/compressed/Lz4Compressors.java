package io.cellcast.codec.compressed;

import io.cellcast.codec.CellBuffer;
import java.io.IOException;
import java.util.HexFormat;
import net.jpountz.lz4.LZ4BlockOutputStream;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4CompressorWithLength;
import net.jpountz.lz4.LZ4Factory;

/**
 * Compresses to LZ4's containers. The library's streams allocate two blocks of the maximum size,
 * which takes many times as long as compressing a small cell.
 */
final class Lz4Compressors {
  private static final LZ4Compressor COMPRESSOR = LZ4Factory.fastestInstance().fastCompressor();
  private static final int MIN_BLOCK_SIZE = 64;
  private static final int MAX_BLOCK_SIZE = 1 << 16;

  /** The magic number, a descriptor for independent blocks of 64 KB, and its checksum. */
  private static final byte[] FRAME_HEADER = HexFormat.of().parseHex("04224D18604082");

  private static final int UNCOMPRESSED_BLOCK_BIT = 1 << 31;

  private Lz4Compressors() {}

  static void compressRaw(byte[] data, CellBuffer out) {
    out.write(COMPRESSOR.compress(data));
  }

  static void compressSizePrefixed(byte[] data, CellBuffer out) {
    out.write(new LZ4CompressorWithLength(COMPRESSOR).compress(data));
  }

  static void compressLz4Java(byte[] data, CellBuffer out) throws IOException {
    int blockSize = Math.max(MIN_BLOCK_SIZE, Math.min(MAX_BLOCK_SIZE, data.length));
    Compressor.ofStream(stream -> new LZ4BlockOutputStream(stream, blockSize)).compress(data, out);
  }

  static void compressFramed(byte[] data, CellBuffer out) {
    out.write(FRAME_HEADER);
    for (int start = 0; start < data.length; start += MAX_BLOCK_SIZE) {
      int size = Math.min(MAX_BLOCK_SIZE, data.length - start);
      byte[] block = COMPRESSOR.compress(data, start, size);
      if (block.length < size) {
        writeBlockHeader(block.length, out);
        out.write(block);
      } else {
        writeBlockHeader(size | UNCOMPRESSED_BLOCK_BIT, out);
        out.write(data, start, size);
      }
    }
    // An empty block ends the frame.
    writeBlockHeader(0, out);
  }

  private static void writeBlockHeader(int header, CellBuffer out) {
    out.writeBigEndian(Integer.reverseBytes(header), Integer.BYTES);
  }
}
