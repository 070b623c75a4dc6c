package io.cellcast.codec.compressed;

import io.cellcast.codec.CellBuffer;
import java.io.IOException;
import java.io.OutputStream;

/** Appends the compressed form of a cell's bytes. */
@FunctionalInterface
interface Compressor {
  /** The constructor of a library's compressing stream. */
  interface StreamFactory {
    OutputStream open(OutputStream out) throws IOException;
  }

  void compress(byte[] data, CellBuffer out) throws IOException;

  static Compressor ofStream(StreamFactory factory) {
    return (data, out) -> {
      try (OutputStream stream = factory.open(out)) {
        stream.write(data);
      }
    };
  }
}
