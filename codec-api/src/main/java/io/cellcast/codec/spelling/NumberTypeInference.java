package io.cellcast.codec.spelling;

import io.cellcast.codec.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Infers the type that holds every digit of some numbers in text. An instance is not thread-safe.
 */
public final class NumberTypeInference {
  // Excludes a plus sign and leading zeros, which mark an identifier such as a phone number.
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d{0,399})(?:\\.(\\d{1,400}))?([eE][-+]?\\d{1,4})?");
  private static final Set<String> NON_FINITE = Set.of("NaN", "Infinity", "-Infinity");
  private static final int LONG_PRECISION = 18;
  private static final int SPARE_INTEGER_DIGITS = 6;
  private static final int SPARE_FRACTION_DIGITS = 2;

  private boolean hasNumber;
  private boolean hasOtherText;
  private boolean requiresDouble;
  private boolean fitsDouble = true;
  private boolean fitsLong = true;
  private int maxIntegerDigits;
  private int minScale = Integer.MAX_VALUE;
  private int maxScale;

  /** Creates an instance without values. */
  public NumberTypeInference() {}

  /**
   * Adds a value.
   *
   * @param text the value, which need not be a number
   */
  public void addValue(String text) {
    if (hasOtherText) {
      return;
    }
    Matcher matcher = NUMBER.matcher(text);
    if (NON_FINITE.contains(text)) {
      requiresDouble = true;
    } else if (matcher.matches()) {
      BigDecimal number = new BigDecimal(text);
      int scale = matcher.group(2) == null ? 0 : matcher.group(2).length();
      hasNumber = true;
      requiresDouble |= matcher.group(3) != null;
      fitsDouble = fitsDouble && isPreservedByDouble(number);
      fitsLong = fitsLong && number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE;
      maxIntegerDigits = Math.max(maxIntegerDigits, matcher.group(1).length());
      minScale = Math.min(minScale, scale);
      maxScale = Math.max(maxScale, scale);
    } else {
      hasOtherText = true;
    }
  }

  /**
   * Whether the nearest DOUBLE prints as {@code number}, in its shortest form or at that precision.
   */
  private static boolean isPreservedByDouble(BigDecimal number) {
    double nearest = Double.parseDouble(number.toString());
    return Double.isFinite(nearest)
        && (BigDecimal.valueOf(nearest).compareTo(number) == 0
            || new BigDecimal(nearest).round(new MathContext(number.precision())).compareTo(number)
                == 0);
  }

  /**
   * Returns the type of the values.
   *
   * @return BIGINT, DECIMAL or DOUBLE; empty if a value is not a number, or each type loses a digit
   */
  public Optional<Type> getType() {
    if (!hasNumber || hasOtherText) {
      return Optional.empty();
    }
    if (requiresDouble || maxIntegerDigits + maxScale > Type.MAX_PRECISION) {
      return fitsDouble && (requiresDouble || maxScale > 0)
          ? Optional.of(Type.DOUBLE)
          : Optional.empty();
    }
    return Optional.of(fitsLong ? Type.BIGINT : createDecimal());
  }

  /** A constant scale, as of prices, is kept. One that varies can be larger in other rows. */
  private Type createDecimal() {
    int integerDigits = maxIntegerDigits + SPARE_INTEGER_DIGITS;
    int spareScale = minScale == maxScale ? 0 : SPARE_FRACTION_DIGITS;
    int scale =
        Math.max(maxScale, Math.min(maxScale + spareScale, Type.MAX_PRECISION - integerDigits));
    return Type.decimal(
        integerDigits + scale <= LONG_PRECISION ? LONG_PRECISION : Type.MAX_PRECISION, scale);
  }
}
