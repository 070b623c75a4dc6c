package io.cellcast.codec.phoenix;

import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Codec;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/** A DESC key part: the ascending bytes, each inverted. */
final class DescendingCodec implements ReadWriteCodec {
  private final Codec ascending;
  private final Encoder encoder;
  private final CellBuffer ascendingBytes = new CellBuffer();

  DescendingCodec(Codec ascending) {
    this.ascending = ascending;
    encoder = ascending.encoder().orElseThrow();
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) throws IOException {
    ascendingBytes.truncate(0);
    ascendingBytes.write(bytes, offset, length);
    invert(ascendingBytes.array(), 0, length);
    ascending.decode(ascendingBytes.array(), 0, length, out);
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) throws IOException {
    int start = out.size();
    encoder.encode(value, out);
    invert(out.array(), start, out.size());
  }

  private static void invert(byte[] bytes, int from, int to) {
    for (int i = from; i < to; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
  }

  @Override
  public OptionalInt fixedWidth() {
    return ascending.fixedWidth();
  }

  @Override
  public boolean isCanonical() {
    return ascending.isCanonical();
  }

  /**
   * Empty for a variable width, since an inverted value still sorts before those that it is a
   * prefix of.
   */
  @Override
  public List<ByteRun> order() {
    return fixedWidth().isEmpty()
        ? List.of()
        : ascending.order().stream().map(this::mirror).toList();
  }

  private ByteRun mirror(ByteRun run) {
    byte[] start = mirror(run.end());
    byte[] end = mirror(run.start());
    return run.isDescending() ? ByteRun.ascending(start, end) : ByteRun.descending(start, end);
  }

  /**
   * Returns the successor of the inverted bound, since a run's start is inclusive and its end
   * exclusive.
   */
  private byte[] mirror(byte[] bound) {
    if (bound.length == 0) {
      return bound;
    }
    int width = fixedWidth().orElseThrow();
    // A bound that is longer than a cell is already a cell's successor.
    byte[] mirrored = Arrays.copyOf(bound, bound.length > width ? width : width + 1);
    invert(mirrored, 0, width);
    return mirrored;
  }
}
