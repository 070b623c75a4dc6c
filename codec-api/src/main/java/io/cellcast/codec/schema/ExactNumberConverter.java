package io.cellcast.codec.schema;

import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Type.Kind;
import io.cellcast.codec.ValueSource;
import java.math.BigDecimal;

/** Converts values of a declared numeric type to a schema's numeric type without rounding. */
public final class ExactNumberConverter {
  private final TypePath typePath;
  private final String schemaType;
  private final boolean isFloatingPoint;
  private final boolean isIntegral;

  /**
   * Creates a converter.
   *
   * @param typePath the declared type and its path
   * @param schemaType the name of the schema's type, for messages
   */
  public ExactNumberConverter(TypePath typePath, String schemaType) {
    this.typePath = typePath;
    this.schemaType = schemaType;
    isFloatingPoint = typePath.kind() == Kind.FLOAT || typePath.kind() == Kind.DOUBLE;
    isIntegral = !isFloatingPoint && typePath.kind() != Kind.DECIMAL;
  }

  /**
   * Converts a value to an int.
   *
   * @param value a non-NULL number
   * @return the equal int
   * @throws BadValueException if there is none
   */
  public int toInt(ValueSource value) {
    return (int) toLong(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  /**
   * Converts a value to a long.
   *
   * @param value a non-NULL number
   * @return the equal long
   * @throws BadValueException if there is none
   */
  public long toLong(ValueSource value) {
    return isIntegral ? value.getLong() : toExactLong(value);
  }

  /**
   * Converts a value to a long within a range.
   *
   * @param value a non-NULL number
   * @param min the inclusive minimum
   * @param max the inclusive maximum
   * @return the equal long
   * @throws BadValueException if the range has none
   */
  public long toLong(ValueSource value, long min, long max) {
    long number = toLong(value);
    if (number < min || number > max) {
      throw createInexactException(number);
    }
    return number;
  }

  private long toExactLong(ValueSource value) {
    BigDecimal number = toDecimal(value);
    try {
      return number.longValueExact();
    } catch (ArithmeticException e) {
      throw createInexactException(number);
    }
  }

  /**
   * Converts a value to a double. A DECIMAL, such as SQL's literal {@code 0.1}, equals the double
   * that prints the same digits.
   *
   * @param value a non-NULL number
   * @return the equal double
   * @throws BadValueException if there is none
   */
  public double toDouble(ValueSource value) {
    if (isFloatingPoint) {
      return value.getDouble();
    }
    BigDecimal number = toDecimal(value);
    double nearest = number.doubleValue();
    requireExact(number, nearest, Double.toString(nearest));
    return nearest;
  }

  /**
   * Converts a value to a float, by the rule of {@link #toDouble}.
   *
   * @param value a non-NULL number
   * @return the equal float
   * @throws BadValueException if there is none
   */
  public float toFloat(ValueSource value) {
    if (isFloatingPoint) {
      double number = value.getDouble();
      if ((float) number != number && !Double.isNaN(number)) {
        throw createInexactException(number);
      }
      return (float) number;
    }
    BigDecimal number = toDecimal(value);
    float nearest = number.floatValue();
    requireExact(number, nearest, Float.toString(nearest));
    return nearest;
  }

  private void requireExact(BigDecimal number, double nearest, String printed) {
    if (new BigDecimal(nearest).compareTo(number) != 0
        && (isIntegral || new BigDecimal(printed).compareTo(number) != 0)) {
      throw createInexactException(number);
    }
  }

  /**
   * Converts a value to a decimal. A fractional FLOAT or DOUBLE equals the digits that it prints.
   *
   * @param value a non-NULL number
   * @return the equal decimal
   * @throws BadValueException if the value is NaN or infinite
   */
  public BigDecimal toDecimal(ValueSource value) {
    if (!isFloatingPoint) {
      return isIntegral ? BigDecimal.valueOf(value.getLong()) : value.getDecimal();
    }
    double number = value.getDouble();
    if (!Double.isFinite(number)) {
      throw createInexactException(number);
    }
    if (number == Math.rint(number)) {
      return new BigDecimal(number);
    }
    return new BigDecimal(
        typePath.kind() == Kind.FLOAT ? Float.toString((float) number) : Double.toString(number));
  }

  /**
   * Creates the exception for a number that the schema's type cannot represent.
   *
   * @param number the number
   * @return the exception, to be thrown by the caller
   */
  public BadValueException createInexactException(Object number) {
    return typePath.createValueException(
        "is %s, which the schema's %s cannot hold exactly: round or cast it first"
            .formatted(number, schemaType));
  }
}
