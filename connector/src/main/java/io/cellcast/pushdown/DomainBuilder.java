package io.cellcast.pushdown;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.Type;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.mapping.CellLayout;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.unsafe.types.UTF8String;

/** Converts comparisons on one field to byte ranges, using the guarantees of its codec. */
final class DomainBuilder {
  // The cost of a bound on a separator-terminated key part is quadratic in its length.
  private static final int MAX_BOUND_BYTES = 1024;
  private static final List<Long> TIME_UNITS_MICROS =
      List.of(1000L, 1_000_000L, 60_000_000L, 3_600_000_000L, 86_400_000_000L);

  private final Type type;
  private final LiteralEncoder literalEncoder;
  private final List<ByteRun> orderedRuns;
  private final boolean nullable;
  private final int maxBytes;
  private final ImmutableRangeSet<ImmutableBytes> nonNullRanges;

  private DomainBuilder(
      BoundCodec codec, BoundCodec.CheckedEncoder encoder, boolean isKey, boolean isNullablePart) {
    type = codec.type();
    literalEncoder = new LiteralEncoder(codec, encoder);
    orderedRuns = codec.codec().order();
    maxBytes = isKey ? HConstants.MAX_ROW_LENGTH : Integer.MAX_VALUE;
    nullable = literalEncoder.decodesEmptyAsNull() && (!isKey || codec.codec().decodesEmptyCell());
    nonNullRanges =
        isNullablePart || (nullable && isKey)
            ? ImmutableRangeSet.of(Range.atLeast(ImmutableBytes.EMPTY.successor()))
            : KeyRanges.ALL;
  }

  /** Returns empty if equal values of {@code field} can have different encodings. */
  static Optional<DomainBuilder> of(TableMapping mapping, FieldMapping field) {
    boolean isKey =
        field.location() instanceof FieldLocation.RowKeyPart
            || field.location() instanceof FieldLocation.RawRowKey;
    // Under a collation or CHAR padding, strings with different bytes can be equal.
    boolean hasBinaryCollation =
        field.type().equals(DataTypes.StringType) || field.type() instanceof VarcharType;
    boolean isCellKeyPart = mapping.isCellLayout() && !field.location().equals(CellLayout.VALUE);
    if (!(isKey || isCellKeyPart || field.location() instanceof FieldLocation.SingleColumn)
        || field.getCellType().isNested()
        || (field.getCellType().equals(Type.STRING) && !hasBinaryCollation)) {
      return Optional.empty();
    }
    BoundCodec codec = mapping.bindCodec(field);
    boolean isNullablePart =
        mapping.rowKey().parts().stream()
            .anyMatch(part -> part.field().equals(field) && part.isNullable());
    return codec
        .encoderIfWritable()
        .filter(encoder -> isKey || codec.codec().isCanonical())
        .map(encoder -> new DomainBuilder(codec, encoder, isKey, isNullablePart));
  }

  /** Returns the ranges that contain the encodings of all non-NULL values. */
  ImmutableRangeSet<ImmutableBytes> getNonNullRanges() {
    return nonNullRanges;
  }

  /**
   * Returns the runs in which byte order equals Spark's sort order, or an empty list.
   * Floating-point types have none, because of signed zeros and NaNs.
   */
  List<ByteRun> getSortOrder() {
    return isFloatingPoint() || nullable ? List.of() : orderedRuns;
  }

  private boolean isFloatingPoint() {
    return type.equals(Type.FLOAT) || type.equals(Type.DOUBLE);
  }

  ByteDomain buildInList(List<Object> literals) {
    List<Range<ImmutableBytes>> ranges = new ArrayList<>();
    for (Object literal : literals) {
      if (isNaN(literal) && orderedRuns.isEmpty()) {
        return ByteDomain.UNKNOWN;
      } else if (isNaN(literal)) {
        ranges.addAll(getNaNRanges().asRanges());
      } else {
        for (Object equalValue : isZero(literal) ? List.<Object>of(-0.0, 0.0) : List.of(literal)) {
          literalEncoder
              .encode(equalValue)
              .filter(bytes -> bytes.length() <= maxBytes && nonNullRanges.contains(bytes))
              .map(KeyRanges::ofKey)
              .ifPresent(ranges::add);
        }
      }
    }
    return new ByteDomain(KeyRanges.union(ranges.stream()), true);
  }

  /**
   * Builds the domain of the values greater than {@code literal} if {@code isLowerBound}, else of
   * those less than it.
   */
  ByteDomain buildInequality(Object literal, boolean isLowerBound, boolean inclusive) {
    if (orderedRuns.isEmpty()) {
      return ByteDomain.UNKNOWN;
    }
    if (isNaN(literal)) {
      // In Spark, NaN equals itself and is greater than every other value.
      ImmutableRangeSet<ImmutableBytes> halfRange =
          isLowerBound ? KeyRanges.NONE : nonNullRanges.difference(getNaNRanges());
      return new ByteDomain(inclusive ? halfRange.union(getNaNRanges()) : halfRange, true);
    }
    Optional<ImmutableBytes> bound =
        literalEncoder.encode(isZero(literal) ? (isLowerBound == inclusive ? -0.0 : 0.0) : literal);
    if (bound.isPresent()) {
      return buildByteInequality(bound.get(), isLowerBound, inclusive);
    }
    if (type.equals(Type.TIMESTAMP) || type.equals(Type.TIMESTAMP_NTZ)) {
      // The codec's unit is coarser than the literal: widen the bound to an encodable timestamp.
      long micros = (Long) literal;
      for (long unitMicros : TIME_UNITS_MICROS) {
        long widenedMicros =
            Math.floorDiv(micros, unitMicros) * unitMicros + (isLowerBound ? 0 : unitMicros);
        bound =
            (widenedMicros < micros) == isLowerBound
                ? literalEncoder.encode(widenedMicros)
                : Optional.empty();
        if (bound.isPresent()) {
          return new ByteDomain(
              buildByteInequality(bound.get(), isLowerBound, false).bytes(), false);
        }
      }
    }
    return ByteDomain.UNKNOWN;
  }

  private ByteDomain buildByteInequality(
      ImmutableBytes bound, boolean isLowerBound, boolean inclusive) {
    int runIndex = Iterables.indexOf(orderedRuns, run -> run.contains(bound.bytes()));
    if (runIndex < 0 || bound.length() > MAX_BOUND_BYTES) {
      return ByteDomain.UNKNOWN;
    }
    List<Range<ImmutableBytes>> ranges = new ArrayList<>();
    (isLowerBound
            ? orderedRuns.subList(runIndex + 1, orderedRuns.size())
            : orderedRuns.subList(0, runIndex))
        .forEach(run -> ranges.add(toRange(run)));
    Range<ImmutableBytes> halfRange =
        isLowerBound != orderedRuns.get(runIndex).isDescending()
            ? Range.atLeast(inclusive ? bound : bound.successor())
            : Range.closedOpen(ImmutableBytes.EMPTY, inclusive ? bound.successor() : bound);
    ranges.add(halfRange.intersection(toRange(orderedRuns.get(runIndex))));
    if (isLowerBound) {
      ranges.addAll(getNaNRanges().asRanges());
    }
    return new ByteDomain(KeyRanges.union(ranges.stream()).intersection(nonNullRanges), true);
  }

  ByteDomain buildStartsWith(UTF8String prefix) {
    if (orderedRuns.isEmpty() || !new String(prefix.getBytes(), UTF_8).equals(prefix.toString())) {
      return ByteDomain.UNKNOWN;
    }
    ByteDomain lowerBound = buildInequality(prefix, true, true);
    int[] codePoints = prefix.toString().codePoints().toArray();
    for (int index = codePoints.length - 1; index >= 0; index--) {
      if (codePoints[index] < Character.MAX_CODE_POINT) {
        codePoints[index] =
            codePoints[index] == Character.MIN_SURROGATE - 1
                ? Character.MAX_SURROGATE + 1
                : codePoints[index] + 1;
        return lowerBound.and(
            buildInequality(
                UTF8String.fromString(new String(codePoints, 0, index + 1)), false, false));
      }
    }
    return lowerBound;
  }

  private ImmutableRangeSet<ImmutableBytes> getNaNRanges() {
    return isFloatingPoint()
        ? nonNullRanges.difference(
            KeyRanges.union(orderedRuns.stream().map(DomainBuilder::toRange)))
        : KeyRanges.NONE;
  }

  static Range<ImmutableBytes> toRange(ByteRun run) {
    return KeyRanges.between(ImmutableBytes.of(run.start()), ImmutableBytes.of(run.end()));
  }

  private boolean isNaN(Object literal) {
    return isFloatingPoint() && Double.isNaN(((Number) literal).doubleValue());
  }

  private boolean isZero(Object literal) {
    return isFloatingPoint() && ((Number) literal).doubleValue() == 0;
  }
}
