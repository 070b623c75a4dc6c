package io.cellcast.codec.ordered;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.apache.hadoop.hbase.util.OrderedBytes;

/**
 * The number {@code ±0.d1d2... × 100^exponent}. The header has its sign and a medium exponent; any
 * other exponent follows it. A base-100 digit is stored doubled, plus one unless it is the last.
 */
final class NumericCodec extends OrderedCodec {
  private static final int NEGATIVE_INFINITY = 0x07;
  private static final int ZERO = 0x15;
  private static final int POSITIVE_INFINITY = 0x23;
  private static final int NAN = 0x26;

  // The distances from ZERO of the headers of each magnitude.
  private static final int SMALL = 1;
  private static final int MEDIUM = 2;
  private static final int LARGE = 13;

  private static final int MAX_MEDIUM_EXPONENT = 10;

  /** A larger exponent takes more bytes, and exceeds the range of every type. */
  private static final int MAX_EXPONENT = 240;

  /** The header, the exponent and 32 decimal digits with a leading zero. */
  private static final int MAX_LENGTH = 19;

  private static final int LONG_DIGITS = 9;
  private static final BigInteger BASE = BigInteger.valueOf(100);

  private final Type type;
  private final boolean isFloatingPoint;

  NumericCodec(OrderedFormat format, Binding binding) {
    super(format, binding);
    type = binding.requireType();
    isFloatingPoint = type.equals(Type.FLOAT) || type.equals(Type.DOUBLE);
  }

  static int findEnd(byte[] bytes, int start, int end) {
    int mask = Encoding.getMask(bytes[start]);
    int header = bytes[start] ^ mask;
    int magnitude = Math.abs(header - ZERO);
    if (magnitude == 0 || magnitude > LARGE) {
      return start + 1;
    }
    int firstDigit = start + (magnitude == SMALL || magnitude == LARGE ? 2 : 1);
    return OrderedFormat.findTerminatorEnd(bytes, firstDigit, end, header < ZERO ? ~mask : mask, 1);
  }

  @Override
  void decodePayload(byte[] bytes, int start, int end, ValueSink out) {
    int header = bytes[start - 1] ^ mask;
    switch (header) {
      case ZERO -> out.putLong(0);
      case NEGATIVE_INFINITY -> out.putDouble(Double.NEGATIVE_INFINITY);
      case POSITIVE_INFINITY -> out.putDouble(Double.POSITIVE_INFINITY);
      case NAN -> out.putDouble(Double.NaN);
      default -> decodeFinite(header, bytes, start, end, out);
    }
  }

  private void decodeFinite(int header, byte[] bytes, int start, int end, ValueSink out) {
    int magnitude = Math.abs(header - ZERO);
    int digitMask = header < ZERO ? ~mask : mask;
    int exponent = magnitude - MEDIUM;
    boolean isCanonical = exponent > 0 && exponent <= MAX_MEDIUM_EXPONENT;
    int first = start;
    if (magnitude == SMALL) {
      exponent = -(~(bytes[first++] ^ digitMask) & 0xFF);
      isCanonical = exponent >= -MAX_EXPONENT;
    } else if (magnitude == LARGE) {
      exponent = (bytes[first++] ^ digitMask) & 0xFF;
      isCanonical = exponent > MAX_MEDIUM_EXPONENT && exponent <= MAX_EXPONENT;
    }
    if (!isCanonical
        || end - start >= MAX_LENGTH
        || decodeDigit(bytes[first], digitMask) == 0
        || decodeDigit(bytes[end - 1], digitMask) == 0) {
      throw createMalformedException("has an invalid exponent, length or zero digit");
    }
    int scale = 2 * (end - first - exponent);
    if (end - first > LONG_DIGITS || isFloatingPoint) {
      BigDecimal number = new BigDecimal(decodeDigits(bytes, first, end, digitMask), scale);
      putNumber(header < ZERO ? number.negate() : number, out);
      return;
    }
    long unscaled = 0;
    for (int index = first; index < end; index++) {
      unscaled = unscaled * 100 + decodeDigit(bytes[index], digitMask);
    }
    // Drops a trailing zero, since a scale above the type's would take the sink's slow path.
    if (unscaled % 10 == 0) {
      unscaled /= 10;
      scale--;
    }
    out.putDecimal(header < ZERO ? -unscaled : unscaled, scale);
  }

  private BigInteger decodeDigits(byte[] bytes, int start, int end, int digitMask) {
    BigInteger unscaled = BigInteger.ZERO;
    for (int index = start; index < end; index++) {
      unscaled =
          unscaled.multiply(BASE).add(BigInteger.valueOf(decodeDigit(bytes[index], digitMask)));
    }
    return unscaled;
  }

  private int decodeDigit(byte stored, int digitMask) {
    int digit = ((stored ^ digitMask) & 0xFF) >> 1;
    if (digit > 99) {
      throw createMalformedException("has the base-100 digit " + digit);
    }
    return digit;
  }

  private void putNumber(BigDecimal number, ValueSink out) {
    if (exceedsPrecision(number)) {
      throw createMalformedException("has more than " + OrderedBytes.MAX_PRECISION + " digits");
    }
    if (!isFloatingPoint) {
      out.putDecimal(number);
      return;
    }
    double nearest = type.equals(Type.FLOAT) ? number.floatValue() : number.doubleValue();
    if (nearest == 0 || Double.isInfinite(nearest)) {
      throw new BadCellException(type + " cannot hold " + number);
    }
    out.putDouble(nearest);
  }

  private static boolean exceedsPrecision(BigDecimal number) {
    return number.stripTrailingZeros().precision() > OrderedBytes.MAX_PRECISION;
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    if (isFloatingPoint) {
      append(
          MAX_LENGTH, out, target -> OrderedBytes.encodeNumeric(target, value.getDouble(), order));
      return;
    }
    BigDecimal number =
        type.kind() == Type.Kind.DECIMAL ? value.getDecimal() : BigDecimal.valueOf(value.getLong());
    if (exceedsPrecision(number)) {
      throw new BadValueException(
          "OrderedBytes would round %s to %d significant digits: round it first"
              .formatted(number, OrderedBytes.MAX_PRECISION));
    }
    append(MAX_LENGTH, out, target -> OrderedBytes.encodeNumeric(target, number, order));
  }

  /** Many decimal numbers have the same nearest FLOAT or DOUBLE. */
  @Override
  public boolean isCanonical() {
    return !isFloatingPoint;
  }

  /** Empty for FLOAT and DOUBLE, whose two zeros have one encoding. */
  @Override
  public List<ByteRun> order() {
    return isFloatingPoint
        ? List.of()
        : createRun(new byte[] {NEGATIVE_INFINITY}, new byte[] {POSITIVE_INFINITY});
  }
}
