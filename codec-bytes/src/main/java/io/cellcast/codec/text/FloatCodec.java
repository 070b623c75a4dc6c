package io.cellcast.codec.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.FloatLiteralParser;
import io.cellcast.codec.spelling.LiteralParser;
import java.util.OptionalInt;

/** A FLOAT or DOUBLE, which reads as the value nearest to its digits. */
final class FloatCodec implements ReadWriteCodec {
  private final Type type;
  private final boolean isFloat;
  private final OptionalInt keyLength;

  FloatCodec(Type type, OptionalInt keyLength) {
    this.type = type;
    this.isFloat = type.equals(Type.FLOAT);
    this.keyLength = keyLength;
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    int start = LiteralParser.trimStart(bytes, offset, offset + length);
    int end = LiteralParser.trimEnd(bytes, start, offset + length);
    out.putDouble(parse(bytes, start, end - start));
  }

  private double parse(byte[] bytes, int offset, int length) {
    if (!FloatLiteralParser.isDecimalLiteral(bytes, offset, length)) {
      return FloatLiteralParser.parseNonFinite(bytes, offset, length);
    }
    try {
      double value =
          isFloat
              ? JavaFloatParser.parseFloat(bytes, offset, length)
              : JavaDoubleParser.parseDouble(bytes, offset, length);
      return FloatLiteralParser.requireInRange(value, type, bytes, offset, length);
    } catch (NumberFormatException e) {
      return FloatLiteralParser.parseNonFinite(bytes, offset, length);
    }
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    double number = value.getDouble();
    int start = out.size();
    if (isFloat) {
      Ascii.write(Float.toString((float) number), out);
    } else if (!tryWritePlain(number, out)) {
      Ascii.write(Double.toString(number), out);
    }
    if (keyLength.isPresent() && Double.isFinite(number)) {
      Ascii.padNumber(out, start, keyLength.getAsInt());
    }
  }

  /**
   * Writes the output of Double.toString, if that has no exponent and at most eight fractional
   * digits.
   */
  private static boolean tryWritePlain(double number, CellBuffer out) {
    double magnitude = Math.abs(number);
    long scaled = Math.round(magnitude * SwarDigitConverter.GROUP_BASE);
    // Both sides of this division are exact, so it rounds just as a parser of the digits does.
    if (magnitude < 1e-3
        || magnitude >= 1e7
        || (double) scaled / SwarDigitConverter.GROUP_BASE != magnitude) {
      return false;
    }
    if (number < 0) {
      out.write('-');
    }
    SwarDigitConverter.write(scaled / SwarDigitConverter.GROUP_BASE, out);
    out.write('.');
    SwarDigitConverter.writeFraction(scaled % SwarDigitConverter.GROUP_BASE, out);
    return true;
  }
}
