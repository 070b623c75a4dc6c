package io.cellcast.codec.compressed;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.schema.WireReader;
import java.io.IOException;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Decompresses a zlib stream, or one or more gzip members, with one reused Inflater. */
final class DeflateDecompressor implements Decompressor {
  private static final int HAS_HEADER_CRC = 0x02;
  private static final int HAS_EXTRA = 0x04;
  private static final int HAS_NAME = 0x08;
  private static final int HAS_COMMENT = 0x10;

  /** The modification time, the extra flags and the operating system. */
  private static final int UNUSED_HEADER_LENGTH = 6;

  private final boolean isGzip;
  private final Inflater inflater;
  private final CRC32 crc = new CRC32();
  private final byte[] probe = new byte[1];

  DeflateDecompressor(boolean isGzip) {
    this.isGzip = isGzip;
    inflater = new Inflater(isGzip);
  }

  @Override
  public void decompress(WireReader in, BoundedBuffer out) throws IOException {
    if (!isGzip) {
      inflate(in, out);
      if (in.remaining() > 0) {
        throw new BadCellException(in.remaining() + " trailing bytes follow the stream");
      }
      return;
    }
    do {
      int start = out.getSize();
      skipGzipHeader(in);
      inflate(in, out);
      crc.reset();
      crc.update(out.getArray(), start, out.getSize() - start);
      Decompressor.requireEqual(
          "checksum", Integer.toUnsignedLong(in.readFixed32()), crc.getValue());
      Decompressor.requireEqual("size", in.readFixed32(), out.getSize() - start);
    } while (in.remaining() > 0);
  }

  private static void skipGzipHeader(WireReader in) {
    CompressionFormat.GZIP.skipSignature(in);
    int flags = in.readByte();
    in.skip(UNUSED_HEADER_LENGTH);
    if ((flags & HAS_EXTRA) != 0) {
      in.skip((in.readByte() & 0xFF) | (in.readByte() & 0xFF) << 8);
    }
    int stringCount = Integer.bitCount(flags & (HAS_NAME | HAS_COMMENT));
    while (stringCount > 0) {
      stringCount -= in.readByte() == 0 ? 1 : 0;
    }
    in.skip((flags & HAS_HEADER_CRC) != 0 ? Short.BYTES : 0);
  }

  private void inflate(WireReader in, BoundedBuffer out) throws IOException {
    inflater.reset();
    inflater.setInput(in.array(), in.position(), in.remaining());
    try {
      while (!inflater.finished()) {
        int length =
            out.getFreeCapacity() > 0
                ? inflater.inflate(out.getArray(), out.getSize(), out.getFreeCapacity())
                : inflateIntoFullBuffer(out);
        out.advance(length);
        if (length == 0 && !inflater.finished()) {
          throw new BadCellException(
              inflater.needsDictionary()
                  ? "the stream requires a preset dictionary"
                  : "the stream is truncated");
        }
      }
    } catch (DataFormatException e) {
      throw new IOException(e.getMessage(), e);
    }
    in.skip(in.remaining() - inflater.getRemaining());
  }

  /**
   * Grows the buffer only if there is more output, so that exactly the maximum size is accepted.
   */
  private int inflateIntoFullBuffer(BoundedBuffer out) throws IOException, DataFormatException {
    int length = inflater.inflate(probe);
    out.reserve(length);
    System.arraycopy(probe, 0, out.getArray(), out.getSize(), length);
    return length;
  }
}
