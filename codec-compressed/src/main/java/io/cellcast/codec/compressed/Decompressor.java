package io.cellcast.codec.compressed;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.schema.WireReader;
import java.io.IOException;

/**
 * Decompresses one format. Containers are parsed here and their blocks by a library, because the
 * libraries' streams allocate large buffers for each cell, and whatever size a header claims.
 */
@FunctionalInterface
interface Decompressor {
  /** Consumes all remaining bytes of {@code in}, or throws. */
  void decompress(WireReader in, BoundedBuffer out) throws IOException;

  /** Decompresses the next {@code length} bytes of {@code in}. */
  default void decompressBlock(WireReader in, int length, BoundedBuffer out) throws IOException {
    int previousLimit = in.pushLimit(length);
    decompress(in, out);
    in.popLimit(previousLimit);
  }

  static void requireEqual(String name, long stored, long actual) {
    if (stored != actual) {
      throw new BadCellException(
          "the stored %s is %d, but that of the data is %d".formatted(name, stored, actual));
    }
  }
}
