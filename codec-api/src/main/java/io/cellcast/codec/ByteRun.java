package io.cellcast.codec;

import java.util.Arrays;
import java.util.List;

/** A range of encodings within which unsigned byte order follows value order, or reverses it. */
public final class ByteRun {
  private static final byte[] UNBOUNDED = {};
  private static final byte[] SIGN_BIT = {(byte) 0x80};

  /** The order of a format whose bytes always sort as their values, such as UTF-8. */
  public static final List<ByteRun> NATURAL = List.of(ascending(UNBOUNDED, UNBOUNDED));

  /** The order of big-endian signed integers of one width, where negative ones sort last. */
  public static final List<ByteRun> TWOS_COMPLEMENT =
      List.of(ascending(SIGN_BIT, UNBOUNDED), ascending(UNBOUNDED, SIGN_BIT));

  private final byte[] start;
  private final byte[] end;
  private final boolean descending;

  private ByteRun(byte[] start, byte[] end, boolean descending) {
    this.start = start.clone();
    this.end = end.clone();
    this.descending = descending;
  }

  /**
   * Creates a run in which values increase with their bytes.
   *
   * @param start the inclusive lower bound
   * @param end the exclusive upper bound; empty for unbounded
   * @return the run
   */
  public static ByteRun ascending(byte[] start, byte[] end) {
    return new ByteRun(start, end, false);
  }

  /**
   * Creates a run in which values decrease as their bytes increase.
   *
   * @param start the inclusive lower bound
   * @param end the exclusive upper bound; empty for unbounded
   * @return the run
   */
  public static ByteRun descending(byte[] start, byte[] end) {
    return new ByteRun(start, end, true);
  }

  /**
   * Returns the inclusive lower bound.
   *
   * @return a copy of the bound
   */
  public byte[] start() {
    return start.clone();
  }

  /**
   * Returns the exclusive upper bound.
   *
   * @return a copy of the bound; empty for unbounded
   */
  public byte[] end() {
    return end.clone();
  }

  /**
   * Returns the run's direction.
   *
   * @return true if values decrease as their bytes increase
   */
  public boolean isDescending() {
    return descending;
  }

  /**
   * Tests whether an encoding is within this run.
   *
   * @param bytes an encoded value
   * @return true if {@code bytes} is at least the start and less than the end
   */
  public boolean contains(byte[] bytes) {
    return Arrays.compareUnsigned(start, bytes) <= 0
        && (end.length == 0 || Arrays.compareUnsigned(bytes, end) < 0);
  }
}
