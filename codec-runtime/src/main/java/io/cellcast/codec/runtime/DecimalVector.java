package io.cellcast.codec.runtime;

import io.cellcast.codec.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** DECIMAL, as unscaled longs wherever a value has up to 18 digits. */
public final class DecimalVector extends ValueVector {
  private static final int LONG_DIGITS = 18;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

  private long[] unscaled = new long[VectorCursor.INITIAL_CAPACITY];
  private @Nullable BigDecimal[] large = new BigDecimal[VectorCursor.INITIAL_CAPACITY];

  DecimalVector(Type type, VectorCursor cursor) {
    super(type, cursor);
  }

  /** The value if it has too many digits for {@link #unscaledAt}. */
  public @Nullable BigDecimal largeAt(int position) {
    return large[position];
  }

  public long unscaledAt(int position) {
    return unscaled[position];
  }

  @Override
  public void putLong(long value) {
    putDecimal(value, 0);
  }

  @Override
  public void putDecimal(long value, int scale) {
    long scaleIncrease = (long) type.scale() - scale;
    long digits = Math.min(type.precision(), LONG_DIGITS) - scaleIncrease;
    if (scaleIncrease >= 0
        && digits >= 0
        && value < POWERS_OF_TEN[(int) digits]
        && value > -POWERS_OF_TEN[(int) digits]) {
      store(value * POWERS_OF_TEN[(int) scaleIncrease], null);
    } else {
      putDecimal(BigDecimal.valueOf(value, scale));
    }
  }

  @Override
  public void putDecimal(BigDecimal value) {
    if (value.signum() == 0) {
      store(0, null);
      return;
    }
    // Checked before rescaling, which would materialize every digit of 1e999999999.
    long integerDigits = (long) value.precision() - value.scale();
    if (integerDigits > type.precision() - type.scale() || integerDigits <= -type.scale()) {
      throw createMismatchException(value);
    }
    BigDecimal scaled = value.setScale(type.scale(), RoundingMode.DOWN);
    if (scaled.compareTo(value) != 0) {
      throw createMismatchException(value);
    }
    if (scaled.precision() <= LONG_DIGITS) {
      store(scaled.unscaledValue().longValue(), null);
    } else {
      store(0, scaled);
    }
  }

  private void store(long small, @Nullable BigDecimal big) {
    int position = cursor.position;
    unscaled[position] = small;
    large[position] = big;
    present[position] = true;
  }

  @Override
  public BigDecimal getDecimal() {
    return decimalAt(cursor.position);
  }

  private BigDecimal decimalAt(int position) {
    BigDecimal big = large[position];
    return big != null ? big : BigDecimal.valueOf(unscaled[position], type.scale());
  }

  @Override
  int compare(int left, int right) {
    return decimalAt(left).compareTo(decimalAt(right));
  }

  @Override
  void grow(int capacity) {
    super.grow(capacity);
    unscaled = Arrays.copyOf(unscaled, capacity);
    large = Arrays.copyOf(large, capacity);
  }
}
