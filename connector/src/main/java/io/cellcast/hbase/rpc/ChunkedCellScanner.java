package io.cellcast.hbase.rpc;

import io.cellcast.bytes.CellView;
import io.cellcast.bytes.KeyValueLayout;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellScanner;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.codec.BaseDecoder;
import org.apache.hadoop.hbase.codec.KeyValueCodec;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a response into cells that share arrays. HBase's decoder allocates an array per cell and
 * reads a synchronized stream three times, which is a third of an executor's time in a scan.
 */
final class ChunkedCellScanner implements CellScanner {
  /** Below the garbage collector's threshold for humongous objects. */
  private static final int CHUNK_BYTES = 128 << 10;

  private static final VarHandle DECODER_STREAM = findDecoderStreamField();

  private final InputStream in;
  private byte[] chunk = {};
  private int start;
  private int end;

  private ChunkedCellScanner(InputStream in) {
    this.in = in;
  }

  /** Replaces the decoder of HBase's default codec, which must not have read a cell yet. */
  static @Nullable CellScanner replaceDecoder(@Nullable CellScanner decoder) {
    return decoder instanceof KeyValueCodec.KeyValueDecoder defaultDecoder
        ? new ChunkedCellScanner((InputStream) DECODER_STREAM.get(defaultDecoder))
        : decoder;
  }

  /** A custom RPC codec would be simpler, but the servers would have to load its class. */
  private static VarHandle findDecoderStreamField() {
    try {
      return MethodHandles.privateLookupIn(BaseDecoder.class, MethodHandles.lookup())
          .findVarHandle(BaseDecoder.class, "in", InputStream.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "The HBase client on the classpath is not the one that Cellcast bundles", e);
    }
  }

  @Override
  public boolean advance() throws IOException {
    if (end == chunk.length && in.available() == 0) {
      return false;
    }
    consumeBytes(Integer.BYTES);
    int length = Bytes.toInt(chunk, start);
    if (length >= KeyValue.ROW_OFFSET) {
      consumeBytes(length);
      long trailingLength = length - KeyValueLayout.readCellLength(chunk, start);
      if (trailingLength == 0 || endsWithTags(trailingLength)) {
        return true;
      }
    }
    throw new IOException(
        "Corrupt response: the key and value lengths of a cell do not match its length " + length);
  }

  /** Servers strip tags, but send the length of a tag list that a coprocessor left empty. */
  private boolean endsWithTags(long trailingLength) {
    int tagsLength = (int) trailingLength - KeyValue.TAGS_LENGTH_SIZE;
    return trailingLength >= KeyValue.TAGS_LENGTH_SIZE
        && KeyValueLayout.readTagsLength(chunk, end - (int) trailingLength) == tagsLength;
  }

  @Override
  public Cell current() {
    return new CellView().wrap(chunk, start, end - start);
  }

  private void consumeBytes(int length) throws IOException {
    if (length > chunk.length - end) {
      readNextChunk(length);
    }
    start = end;
    end += length;
  }

  private void readNextChunk(int requiredLength) throws IOException {
    int unreadLength = chunk.length - end;
    int availableLength = unreadLength + in.available();
    if (requiredLength > availableLength) {
      throw new EOFException(
          "Truncated response: a cell requires %d bytes, but %d remain"
              .formatted(requiredLength, availableLength));
    }
    byte[] nextChunk;
    try {
      nextChunk = new byte[Math.min(availableLength, Math.max(requiredLength, CHUNK_BYTES))];
    } catch (OutOfMemoryError e) {
      // A scan's first response is decoded in a listener that only logs what it catches.
      RpcErrors.report(e);
      throw e;
    }
    System.arraycopy(chunk, end, nextChunk, 0, unreadLength);
    in.readNBytes(nextChunk, unreadLength, nextChunk.length - unreadLength);
    chunk = nextChunk;
    end = 0;
  }
}
