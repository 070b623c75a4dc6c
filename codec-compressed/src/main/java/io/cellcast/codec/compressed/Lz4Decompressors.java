package io.cellcast.codec.compressed;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.schema.WireReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import net.jpountz.xxhash.XXHash32;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** Decompresses LZ4's containers. */
final class Lz4Decompressors {
  /** The "fast" decompressor does not check its input's bounds. */
  private static final LZ4SafeDecompressor DECOMPRESSOR =
      LZ4Factory.fastestInstance().safeDecompressor();

  private static final XXHash32 HASH = XXHashFactory.fastestJavaInstance().hash32();
  private static final Decompressor BLOCK = Lz4Decompressors::decompressRaw;

  private static final int MIN_MATCH_LENGTH = 4;
  private static final int EXTENDED_LENGTH = 15;

  private static final int VERSION_AND_DICTIONARY_BITS = 0xC1;
  private static final int VERSION_1 = 0x40;
  private static final int HAS_INDEPENDENT_BLOCKS = 0x20;
  private static final int HAS_BLOCK_CHECKSUMS = 0x10;
  private static final int HAS_CONTENT_SIZE = 0x08;
  private static final int HAS_CONTENT_CHECKSUM = 0x04;

  private static final int LZ4_JAVA_UNCOMPRESSED = 0x10;
  private static final int LZ4_JAVA_SEED = 0x9747B28C;
  private static final int LZ4_JAVA_CHECKSUM_BITS = 0x0FFFFFFF;

  private Lz4Decompressors() {}

  static void decompressRaw(WireReader in, BoundedBuffer out) throws IOException {
    int start = in.position();
    int length = in.remaining();
    long size = measureBlock(in);
    out.reserve(size);
    try {
      out.advance(
          DECOMPRESSOR.decompress(
              in.array(), start, length, out.getArray(), out.getSize(), (int) size));
    } catch (LZ4Exception e) {
      throw new IOException("the block is corrupt", e);
    }
  }

  /** Consumes a block's sequences, and returns its uncompressed size, which it does not store. */
  private static long measureBlock(WireReader in) {
    long size = 0;
    while (true) {
      int token = in.readByte() & 0xFF;
      long literalLength = readLength(token >> 4, in);
      in.skip(literalLength);
      size += literalLength;
      if (in.remaining() == 0) {
        return size;
      }
      int offsetIndex = in.skip(Short.BYTES);
      // The library would output the previous content of the buffer for this offset.
      if (in.array()[offsetIndex] == 0 && in.array()[offsetIndex + 1] == 0) {
        throw new BadCellException("a match has the offset 0");
      }
      size += MIN_MATCH_LENGTH + readLength(token & EXTENDED_LENGTH, in);
    }
  }

  private static long readLength(int initial, WireReader in) {
    long length = initial;
    for (boolean continues = initial == EXTENDED_LENGTH; continues; ) {
      int addend = in.readByte() & 0xFF;
      length += addend;
      continues = addend == 0xFF;
    }
    return length;
  }

  static void decompressSizePrefixed(WireReader in, BoundedBuffer out) throws IOException {
    int size = in.readFixed32();
    decompressRaw(in, out);
    Decompressor.requireEqual("size", size, out.getSize());
  }

  static void decompressLz4Java(WireReader in, BoundedBuffer out) throws IOException {
    int size;
    do {
      CompressionFormat.LZ4_JAVA.skipSignature(in);
      boolean isCompressed = (in.readByte() & 0xF0) != LZ4_JAVA_UNCOMPRESSED;
      int length = in.readFixed32();
      size = in.readFixed32();
      int checksum = in.readFixed32();
      int start = out.getSize();
      appendBlock(isCompressed, length, in, out);
      Decompressor.requireEqual("size", size, out.getSize() - start);
      Decompressor.requireEqual(
          "checksum",
          checksum,
          size == 0
              ? 0
              : HASH.hash(out.getArray(), start, size, LZ4_JAVA_SEED) & LZ4_JAVA_CHECKSUM_BITS);
      // An empty block ends a stream.
    } while (size > 0 || in.remaining() > 0);
  }

  static void decompressFramed(WireReader in, BoundedBuffer out) throws IOException {
    do {
      decompressFrame(in, out);
    } while (in.remaining() > 0);
  }

  private static void decompressFrame(WireReader in, BoundedBuffer out) throws IOException {
    int frameStart = in.position();
    int contentStart = out.getSize();
    CompressionFormat.LZ4_FRAMED.skipSignature(in);
    int descriptorStart = in.position();
    int flags = in.readByte();
    if ((flags & VERSION_AND_DICTIONARY_BITS) != VERSION_1) {
      throw new BadCellException("the frame has an unknown version, or requires a dictionary");
    }
    // The maximum block size.
    in.skip(1);
    long contentSize = (flags & HAS_CONTENT_SIZE) != 0 ? in.readFixed64() : -1;
    byte headerChecksum =
        (byte)
            (HASH.hash(in.array(), descriptorStart, in.position() - descriptorStart, 0)
                >> Byte.SIZE);
    Decompressor.requireEqual("header checksum", in.readByte(), headerChecksum);
    boolean isIndependent = (flags & HAS_INDEPENDENT_BLOCKS) != 0;
    for (int header = in.readFixed32(); header != 0; header = in.readFixed32()) {
      int length = header & Integer.MAX_VALUE;
      int blockStart = in.position();
      if (isIndependent) {
        appendBlock(header > 0, length, in, out);
      } else {
        in.skip(length);
      }
      if ((flags & HAS_BLOCK_CHECKSUMS) != 0) {
        Decompressor.requireEqual(
            "block checksum", in.readFixed32(), HASH.hash(in.array(), blockStart, length, 0));
      }
    }
    boolean hasChecksum = (flags & HAS_CONTENT_CHECKSUM) != 0;
    int checksum = hasChecksum ? in.readFixed32() : 0;
    if (!isIndependent) {
      decompressLinkedFrame(
          new ByteArrayInputStream(in.array(), frameStart, in.position() - frameStart), out);
    }
    int size = out.getSize() - contentStart;
    if (hasChecksum) {
      Decompressor.requireEqual(
          "checksum", checksum, HASH.hash(out.getArray(), contentStart, size, 0));
    }
    if (contentSize != -1) {
      Decompressor.requireEqual("size", contentSize, size);
    }
  }

  /** lz4-java cannot decompress a block that refers to the previous ones. */
  private static void decompressLinkedFrame(InputStream frame, BoundedBuffer out)
      throws IOException {
    try (InputStream content = new FramedLZ4CompressorInputStream(frame)) {
      for (int next = content.read(); next >= 0; next = content.read()) {
        out.reserve(1);
        out.getArray()[out.getSize()] = (byte) next;
        out.advance(1);
        out.advance(content.readNBytes(out.getArray(), out.getSize(), out.getFreeCapacity()));
      }
    }
  }

  private static void appendBlock(
      boolean isCompressed, int length, WireReader in, BoundedBuffer out) throws IOException {
    if (isCompressed) {
      BLOCK.decompressBlock(in, length, out);
    } else {
      out.append(in, length);
    }
  }
}
