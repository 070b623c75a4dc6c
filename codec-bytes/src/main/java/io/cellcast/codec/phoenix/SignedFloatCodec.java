package io.cellcast.codec.phoenix;

import io.cellcast.codec.ByteRun;
import io.cellcast.codec.Type;
import io.cellcast.codec.bytes.FloatCodec;
import java.util.List;

/** IEEE bits with the sign flipped, and the rest too if it was set, plus one. */
final class SignedFloatCodec extends FloatCodec {
  private final int unusedBits;

  SignedFloatCodec(Type type) {
    super(type);
    unusedBits = Long.SIZE - Byte.SIZE * width;
  }

  @Override
  protected double fromStored(long stored) {
    long bits = (stored - 1) << unusedBits;
    return super.fromStored((bits ^ ((~bits >> 63) | Long.MIN_VALUE)) >> unusedBits);
  }

  @Override
  protected long toStored(double value) {
    long bits = super.toStored(value) << unusedBits;
    return ((bits ^ ((bits >> 63) | Long.MIN_VALUE)) >> unusedBits) + 1;
  }

  @Override
  public List<ByteRun> order() {
    return List.of(
        ByteRun.ascending(
            encodeBound(Double.NEGATIVE_INFINITY, 0), encodeBound(Double.POSITIVE_INFINITY, 1)));
  }
}
