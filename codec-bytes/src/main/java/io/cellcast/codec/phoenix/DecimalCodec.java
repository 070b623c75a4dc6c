package io.cellcast.codec.phoenix;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/**
 * An exponent byte, then base-100 digits without leading or trailing zeros. A negative number has
 * them complemented, and a terminator unless it has the maximum length.
 */
final class DecimalCodec implements ReadWriteCodec {
  private static final int ZERO = 0x80;
  private static final int POSITIVE_EXPONENT_BIAS = 0xC1;
  private static final int NEGATIVE_EXPONENT_BIAS = 0x3E;
  private static final int NEGATIVE_DIGIT_ZERO = 101;
  private static final int TERMINATOR = 102;
  private static final int MAX_DIGITS = 20;
  private static final int LONG_DIGITS = 9;
  private static final BigInteger BASE = BigInteger.valueOf(100);

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    int exponentByte = bytes[offset] & 0xFF;
    if (exponentByte == ZERO && length == 1) {
      out.putLong(0);
      return;
    }
    boolean negative = exponentByte < ZERO;
    boolean hasTerminator = negative && bytes[offset + length - 1] == TERMINATOR;
    int first = offset + 1;
    int count = length - (hasTerminator ? 2 : 1);
    if (count < 1
        || count > MAX_DIGITS
        || (negative && hasTerminator == (count == MAX_DIGITS))
        || decodeDigit(bytes[first], negative) == 0
        || decodeDigit(bytes[first + count - 1], negative) == 0) {
      throw createMalformedException();
    }
    int scale =
        2
            * (count
                - 1
                - (negative
                    ? NEGATIVE_EXPONENT_BIAS - exponentByte
                    : exponentByte - POSITIVE_EXPONENT_BIAS));
    if (count <= LONG_DIGITS) {
      long unscaled = 0;
      for (int i = 0; i < count; i++) {
        unscaled = unscaled * 100 + decodeDigit(bytes[first + i], negative);
      }
      long signed = negative ? -unscaled : unscaled;
      // Drops a trailing zero, since a scale above the type's would take the sink's slow path.
      boolean padded = unscaled % 10 == 0;
      out.putDecimal(padded ? signed / 10 : signed, padded ? scale - 1 : scale);
    } else {
      BigInteger unscaled = BigInteger.ZERO;
      for (int i = 0; i < count; i++) {
        unscaled =
            unscaled
                .multiply(BASE)
                .add(BigInteger.valueOf(decodeDigit(bytes[first + i], negative)));
      }
      out.putDecimal(new BigDecimal(negative ? unscaled.negate() : unscaled, scale));
    }
  }

  private static int decodeDigit(byte stored, boolean negative) {
    int digit = negative ? NEGATIVE_DIGIT_ZERO - stored : stored - 1;
    if (digit < 0 || digit > 99) {
      throw createMalformedException();
    }
    return digit;
  }

  private static BadCellException createMalformedException() {
    return new BadCellException("the bytes are not a valid Phoenix DECIMAL");
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    BigDecimal number = value.getDecimal().stripTrailingZeros();
    if (number.signum() == 0) {
      out.write(ZERO);
      return;
    }
    boolean negative = number.signum() < 0;
    int scale = number.scale() + (number.scale() & 1);
    String decimals = number.abs().setScale(scale).unscaledValue().toString();
    String pairs = decimals.length() % 2 == 0 ? decimals : "0" + decimals;
    int count = pairs.length() / 2;
    int exponent = count - 1 - scale / 2;
    out.write(negative ? NEGATIVE_EXPONENT_BIAS - exponent : POSITIVE_EXPONENT_BIAS + exponent);
    for (int index = 0; index < pairs.length(); index += 2) {
      int digit = Integer.parseInt(pairs, index, index + 2, 10);
      out.write(negative ? NEGATIVE_DIGIT_ZERO - digit : digit + 1);
    }
    if (negative && count < MAX_DIGITS) {
      out.write(TERMINATOR);
    }
  }

  @Override
  public boolean isCanonical() {
    return true;
  }

  @Override
  public List<ByteRun> order() {
    return ByteRun.NATURAL;
  }
}
