package io.cellcast.codec.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.FormatDetector.Confidence;
import io.cellcast.codec.FormatDetector.Match;
import io.cellcast.codec.Type;
import io.cellcast.codec.spelling.PlainText;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** Infers a numeric type from binary cells of one width. */
final class BinaryTypeInference {
  // As integers, the bits of these magnitudes are above 4 * 10^18 for DOUBLE, and 8 * 10^8 for
  // FLOAT.
  private static final double MIN_DOUBLE = 1e-15;
  private static final double MAX_DOUBLE = 1e18;
  private static final double MIN_FLOAT = 1e-6;
  private static final double MAX_FLOAT = 1e9;
  private static final int MAX_SEQUENCE_SPAN = 1 << 16;
  private static final int MAX_SHORT_FLOAT_DIGITS = 5;

  private BinaryTypeInference() {}

  static Optional<Match> inferType(List<byte[]> cells) {
    int width = cells.get(0).length;
    if (cells.stream().anyMatch(cell -> cell.length != width) || isMostlyText(cells, width)) {
      return Optional.empty();
    }
    Type type =
        switch (width) {
          case Byte.BYTES -> Type.TINYINT;
          case Short.BYTES -> Type.SMALLINT;
          case Integer.BYTES -> isFloat(cells) ? Type.FLOAT : Type.INT;
          case Long.BYTES -> isDouble(cells) ? Type.DOUBLE : Type.BIGINT;
          default -> null;
        };
    return Optional.ofNullable(type)
        .map(inferred -> new Match(inferred, Confidence.LOW, width + "-byte numbers"));
  }

  /**
   * Numbers are rarely text by chance, unless they have one byte. Text can have a few bad cells.
   */
  private static boolean isMostlyText(List<byte[]> cells, int width) {
    long textCount = cells.stream().filter(cell -> PlainText.isText(cell, UTF_8)).count();
    return width == 1 ? textCount == cells.size() : textCount * 4 >= cells.size() * 3L;
  }

  private static boolean isDouble(List<byte[]> cells) {
    long[] bits = cells.stream().mapToLong(cell -> ByteBuffer.wrap(cell).getLong()).toArray();
    for (long value : bits) {
      // Small negative integers are NaNs, but not the one that Java writes.
      if (value != Double.doubleToLongBits(Double.longBitsToDouble(value))) {
        return false;
      }
    }
    return hasPlausibleMagnitudes(
        cells.stream().mapToDouble(cell -> ByteBuffer.wrap(cell).getDouble()),
        MIN_DOUBLE,
        MAX_DOUBLE);
  }

  private static boolean isFloat(List<byte[]> cells) {
    IntSummaryStatistics bits = new IntSummaryStatistics();
    boolean hasOnlyShortValues = true;
    for (byte[] cell : cells) {
      float value = ByteBuffer.wrap(cell).getFloat();
      if (ByteBuffer.wrap(cell).getInt() != Float.floatToIntBits(value)) {
        return false;
      }
      bits.accept(Float.floatToIntBits(value));
      hasOnlyShortValues &=
          !Float.isFinite(value)
              || new BigDecimal(Float.toString(value)).stripTrailingZeros().precision()
                  <= MAX_SHORT_FLOAT_DIGITS;
    }
    // Sequential IDs near 10^9 also have plausible magnitudes.
    boolean isSequence =
        !hasOnlyShortValues && (long) bits.getMax() - bits.getMin() < MAX_SEQUENCE_SPAN;
    return !isSequence
        && hasPlausibleMagnitudes(
            cells.stream().mapToDouble(cell -> ByteBuffer.wrap(cell).getFloat()),
            MIN_FLOAT,
            MAX_FLOAT);
  }

  /** Whether nine in ten of the finite, non-zero {@code values} are within the bounds. */
  private static boolean hasPlausibleMagnitudes(DoubleStream values, double min, double max) {
    double[] magnitudes =
        values.filter(value -> value != 0 && Double.isFinite(value)).map(Math::abs).toArray();
    long plausibleCount =
        DoubleStream.of(magnitudes).filter(value -> value >= min && value <= max).count();
    return plausibleCount > 0 && plausibleCount * 10 >= magnitudes.length * 9L;
  }
}
