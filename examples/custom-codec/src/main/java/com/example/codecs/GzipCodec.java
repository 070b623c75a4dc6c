package com.example.codecs;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Codec;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * One gzip stream per cell. It delegates the type and pruning to the inner codec, but not byte
 * order.
 */
final class GzipCodec implements Codec {
  private final Codec inner;
  private final int maxBytes;

  GzipCodec(Codec inner, int maxBytes) {
    this.inner = inner;
    this.maxBytes = maxBytes;
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) throws IOException {
    byte[] uncompressed;
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes, offset, length))) {
      // A small cell can inflate by a factor of 1000, so read at most one byte over the limit.
      uncompressed = in.readNBytes(maxBytes + 1);
    } catch (IOException e) {
      throw new BadCellException("invalid or truncated gzip data: " + e, e);
    }
    if (uncompressed.length > maxBytes) {
      throw new BadCellException(
          "the cell inflates to more than " + maxBytes + " bytes: raise gzip.maxBytes");
    }
    // The JDK ignores what follows a stream, whose last four bytes are its inflated size.
    if (Integer.reverseBytes(ByteBuffer.wrap(bytes).getInt(offset + length - 4))
        != uncompressed.length) {
      throw new BadCellException("trailing bytes follow the gzip data");
    }
    inner.decode(uncompressed, 0, uncompressed.length, out);
  }

  @Override
  public Optional<Encoder> encoder() {
    return inner.encoder().map(this::wrapEncoder);
  }

  private Encoder wrapEncoder(Encoder encoder) {
    CellBuffer uncompressed = new CellBuffer();
    return (value, out) -> {
      uncompressed.truncate(0);
      encoder.encode(value, uncompressed);
      if (uncompressed.size() > maxBytes) {
        throw new BadValueException(
            "the value encodes to more than " + maxBytes + " bytes: raise gzip.maxBytes");
      }
      try (OutputStream gzip = new GZIPOutputStream(out)) {
        gzip.write(uncompressed.array(), 0, uncompressed.size());
      }
    };
  }

  @Override
  public Optional<Type> type() {
    return inner.type();
  }

  @Override
  public boolean prunesFields() {
    return inner.prunesFields();
  }
}
