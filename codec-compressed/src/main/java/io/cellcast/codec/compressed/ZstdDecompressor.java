package io.cellcast.codec.compressed;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.cellcast.codec.schema.WireReader;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;

/**
 * Decompresses Zstandard frames in one call, which allocates no window of the size that they claim.
 */
final class ZstdDecompressor implements Decompressor {
  // Codecs are not closed, and the context holds native memory.
  private static final Cleaner CLEANER = Cleaner.create();

  private final ZstdDecompressCtx context = new ZstdDecompressCtx();

  ZstdDecompressor() {
    CLEANER.register(this, context::close);
  }

  @Override
  public void decompress(WireReader in, BoundedBuffer out) throws IOException {
    int length = in.remaining();
    int start = in.skip(length);
    try {
      // A frame need not state its size.
      while (!tryDecompress(in.array(), start, length, out)) {
        out.grow();
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Returns false if the free capacity of {@code out} is insufficient. */
  private boolean tryDecompress(byte[] bytes, int start, int length, BoundedBuffer out)
      throws IOException {
    try {
      out.advance(
          context.decompressByteArray(
              out.getArray(), out.getSize(), out.getFreeCapacity(), bytes, start, length));
      return true;
    } catch (ZstdException e) {
      if (Math.abs(e.getErrorCode()) != Math.abs(Zstd.errDstSizeTooSmall())) {
        throw new IOException(e.getMessage(), e);
      }
      return false;
    }
  }
}
