package io.cellcast.codec.schema;

import io.cellcast.codec.Codec;
import io.cellcast.codec.ValueSink;
import java.io.IOException;
import java.math.BigDecimal;

/** A sink that accepts and discards every value, to test whether a cell is well-formed. */
public final class DiscardingSink implements ValueSink {
  private static final DiscardingSink INSTANCE = new DiscardingSink();

  private DiscardingSink() {}

  /**
   * Tests whether a codec decodes the end of a cell. The range of the values is not checked.
   *
   * @param codec the codec
   * @param cell the cell
   * @param offset the index of the first byte to decode
   * @return false if the codec throws an exception
   */
  public static boolean canDecode(Codec codec, byte[] cell, int offset) {
    try {
      codec.decode(cell, offset, cell.length - offset, INSTANCE);
      return true;
    } catch (IOException | RuntimeException e) {
      return false;
    }
  }

  @Override
  public void putNull() {}

  @Override
  public void putBoolean(boolean value) {}

  @Override
  public void putLong(long value) {}

  @Override
  public void putDouble(double value) {}

  @Override
  public void putDecimal(long unscaled, int scale) {}

  @Override
  public void putDecimal(BigDecimal value) {}

  @Override
  public void putBytes(byte[] bytes, int offset, int length) {}

  @Override
  public void putString(String value) {}

  @Override
  public void begin() {}

  @Override
  public ValueSink field(int index) {
    return this;
  }

  @Override
  public ValueSink nextElement() {
    return this;
  }

  @Override
  public ValueSink nextKey() {
    return this;
  }

  @Override
  public ValueSink nextValue() {
    return this;
  }
}
