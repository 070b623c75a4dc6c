package io.cellcast.hfiles;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import org.apache.hadoop.hbase.io.compress.zstd.ZstdCodec;
import org.apache.hadoop.io.compress.BlockDecompressorStream;
import org.apache.hadoop.io.compress.CompressionInputStream;
import org.apache.hadoop.io.compress.CompressionOutputStream;
import org.apache.hadoop.io.compress.Compressor;
import org.apache.hadoop.io.compress.Decompressor;

/**
 * Reads both ZSTD block formats and writes the length-prefixed one. HBase's Java codecs prefix
 * frames with lengths. Hadoop's native codec, which is HBase's default, writes a raw frame.
 */
public class DualFormatZstdCodec extends ZstdCodec {
  /** As a length prefix, these bytes would mean 683 MB, which exceeds any block's first chunk. */
  private static final byte[] FRAME_MAGIC = {0x28, (byte) 0xB5, 0x2F, (byte) 0xFD};

  /** The buffer grows to a block's size. HBase would allocate 256 KB for each block. */
  private static final int INITIAL_BUFFER_BYTES = 1;

  @Override
  public CompressionInputStream createInputStream(InputStream in, Decompressor decompressor)
      throws IOException {
    PushbackInputStream block = new PushbackInputStream(in, FRAME_MAGIC.length);
    byte[] header = block.readNBytes(FRAME_MAGIC.length);
    block.unread(header);
    return Arrays.equals(header, FRAME_MAGIC)
        ? new RawFrameInputStream(block)
        : new BlockDecompressorStream(block, decompressor, INITIAL_BUFFER_BYTES);
  }

  /** Writes raw frames, for a cluster that reads with Hadoop's native codec. */
  public static final class RawFrameZstdCodec extends DualFormatZstdCodec {
    @Override
    public CompressionOutputStream createOutputStream(OutputStream out, Compressor unused) {
      return new RawFrameOutputStream(
          out, getConf().getInt(ZSTD_LEVEL_KEY, Zstd.defaultCompressionLevel()));
    }
  }

  private static final class RawFrameInputStream extends CompressionInputStream {
    RawFrameInputStream(InputStream block) throws IOException {
      super(new ZstdInputStreamNoFinalizer(block, RecyclingBufferPool.INSTANCE));
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return in.read(bytes, offset, length);
    }

    @Override
    public void resetState() {
      throw new UnsupportedOperationException(
          "resetState is not supported: HBase opens a new stream for each block.");
    }
  }

  private static final class RawFrameOutputStream extends CompressionOutputStream {
    private final ByteArrayOutputStream block = new ByteArrayOutputStream();
    private final int level;

    RawFrameOutputStream(OutputStream out, int level) {
      super(out);
      this.level = level;
    }

    @Override
    public void write(int b) {
      block.write(b);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      block.write(bytes, offset, length);
    }

    @Override
    public void finish() throws IOException {
      out.write(Zstd.compress(block.toByteArray(), level));
      block.reset();
    }

    @Override
    public void resetState() {
      block.reset();
    }
  }
}
