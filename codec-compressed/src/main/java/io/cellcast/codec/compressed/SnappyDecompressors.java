package io.cellcast.codec.compressed;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.schema.WireReader;
import java.io.IOException;
import java.util.zip.CRC32C;
import org.xerial.snappy.Snappy;

/** Decompresses Snappy's containers. */
final class SnappyDecompressors {
  /** A copy of 64 bytes takes three. */
  private static final int MAX_RATIO = 22;

  private static final Decompressor BLOCK = SnappyDecompressors::decompressRaw;
  private static final int COMPRESSED_CHUNK = 0;
  private static final int UNCOMPRESSED_CHUNK = 1;
  private static final int FIRST_SKIPPABLE_CHUNK = 0x80;
  private static final int CHECKSUM_MASK_DELTA = 0xA282EAD8;

  private SnappyDecompressors() {}

  static void decompressRaw(WireReader in, BoundedBuffer out) throws IOException {
    int start = in.position();
    int length = in.remaining();
    long size = in.readVarint();
    in.skip(in.remaining());
    // The native code trusts the output array to have this size.
    if (size < 0 || size > (long) MAX_RATIO * length) {
      throw new BadCellException(
          "%d bytes cannot decompress to the stored size %d".formatted(length, size));
    }
    out.reserve(size);
    out.advance(Snappy.uncompress(in.array(), start, length, out.getArray(), out.getSize()));
  }

  static void decompressXerial(WireReader in, BoundedBuffer out) throws IOException {
    do {
      CompressionFormat.SNAPPY_XERIAL.skipSignature(in);
      // The version, and the oldest compatible version.
      in.skip(2 * Integer.BYTES);
      while (in.remaining() > 0
          && !CompressionFormat.SNAPPY_XERIAL.hasSignatureAt(
              in.array(), in.position(), in.remaining())) {
        BLOCK.decompressBlock(in, Integer.reverseBytes(in.readFixed32()), out);
      }
    } while (in.remaining() > 0);
  }

  static void decompressFramed(WireReader in, BoundedBuffer out) throws IOException {
    CompressionFormat.SNAPPY_FRAMED.skipSignature(in);
    while (in.remaining() > 0) {
      int header = in.readFixed32();
      int type = header & 0xFF;
      int length = header >>> Byte.SIZE;
      if (type >= FIRST_SKIPPABLE_CHUNK) {
        in.skip(length);
      } else {
        decompressChunk(type, length, in, out);
      }
    }
  }

  private static void decompressChunk(int type, int length, WireReader in, BoundedBuffer out)
      throws IOException {
    int start = out.getSize();
    int storedChecksum = in.readFixed32();
    switch (type) {
      case COMPRESSED_CHUNK -> BLOCK.decompressBlock(in, length - Integer.BYTES, out);
      case UNCOMPRESSED_CHUNK -> out.append(in, length - Integer.BYTES);
      default -> throw new BadCellException("the chunk type " + type + " is reserved");
    }
    CRC32C crc = new CRC32C();
    crc.update(out.getArray(), start, out.getSize() - start);
    Decompressor.requireEqual(
        "checksum",
        storedChecksum,
        Integer.rotateRight((int) crc.getValue(), 15) + CHECKSUM_MASK_DELTA);
  }
}
