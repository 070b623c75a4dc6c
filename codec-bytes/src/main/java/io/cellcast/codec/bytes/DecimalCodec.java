package io.cellcast.codec.bytes;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.math.BigDecimal;
import java.math.BigInteger;

/** A 4-byte scale and then the unscaled value, so that 1.5 and 1.50 differ as bytes. */
final class DecimalCodec implements ReadWriteCodec {
  private static final int MIN_BYTES = Integer.BYTES + 1;

  /** Enough for 38 digits and hundreds of trailing zeros. */
  private static final int MAX_BYTES = 256;

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    if (length < MIN_BYTES || length > MAX_BYTES) {
      throw new BadCellException(
          "DECIMAL takes %d to %d bytes, not %d".formatted(MIN_BYTES, MAX_BYTES, length));
    }
    int scale = (int) FixedWidthCodec.readSigned(bytes, offset, Integer.BYTES);
    int start = offset + Integer.BYTES;
    int size = length - Integer.BYTES;
    if (size <= Long.BYTES) {
      out.putDecimal(FixedWidthCodec.readSigned(bytes, start, size), scale);
    } else {
      out.putDecimal(new BigDecimal(new BigInteger(bytes, start, size), scale));
    }
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    BigDecimal decimal = value.getDecimal();
    out.writeBigEndian(decimal.scale(), Integer.BYTES);
    out.write(decimal.unscaledValue().toByteArray());
  }
}
