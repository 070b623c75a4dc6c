package io.cellcast.codec.text;

import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.LiteralParser;

/** An integer or DECIMAL, in any notation of a value that the type represents exactly. */
final class NumberCodec implements ReadWriteCodec {

  /** Any 19 digits fit in 64 bits, so an overflow shows as a negative number. */
  private static final int LONG_DIGITS = 19;

  private final boolean isDecimal;

  NumberCodec(Type type) {
    isDecimal = type.kind() == Type.Kind.DECIMAL;
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    if (!decodePlain(bytes, offset, offset + length, out)) {
      int start = LiteralParser.trimStart(bytes, offset, offset + length);
      int end = LiteralParser.trimEnd(bytes, start, offset + length);
      if (!decodePlain(bytes, start, end, out)) {
        out.putDecimal(LiteralParser.parseDecimal(bytes, start, end));
      }
    }
  }

  /** Decodes a sign, digits and a decimal point, or returns false if they do not fit a long. */
  private static boolean decodePlain(byte[] bytes, int start, int end, ValueSink out) {
    if (start == end) {
      return false;
    }
    boolean negative = bytes[start] == '-';
    int first = negative || bytes[start] == '+' ? start + 1 : start;
    int point = -1;
    long unscaled = 0;
    int index = first;
    for (; end - index >= SwarDigitConverter.GROUP_SIZE; index += SwarDigitConverter.GROUP_SIZE) {
      long group = SwarDigitConverter.readGroup(bytes, index);
      if (group < 0) {
        break;
      }
      unscaled = unscaled * SwarDigitConverter.GROUP_BASE + group;
    }
    for (; index < end; index++) {
      int digit = bytes[index] - '0';
      if (digit >= 0 && digit <= 9) {
        unscaled = unscaled * 10 + digit;
      } else if (bytes[index] == '.' && point < 0) {
        point = index;
      } else {
        return false;
      }
    }
    int digits = end - first - (point < 0 ? 0 : 1);
    if (digits == 0 || digits > LONG_DIGITS || unscaled < 0) {
      return false;
    }
    if (point < 0) {
      out.putLong(negative ? -unscaled : unscaled);
    } else {
      out.putDecimal(negative ? -unscaled : unscaled, end - point - 1);
    }
    return true;
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    if (isDecimal) {
      Ascii.write(value.getDecimal().toPlainString(), out);
    } else {
      SwarDigitConverter.write(value.getLong(), out);
    }
  }
}
