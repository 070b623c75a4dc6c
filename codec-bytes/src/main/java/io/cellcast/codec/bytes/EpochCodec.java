package io.cellcast.codec.bytes;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Type;
import io.cellcast.codec.spelling.EpochConverter;

/** A DATE or timestamp stored as an 8-byte count since 1970. */
final class EpochCodec extends ReversibleLongCodec {
  private final EpochConverter converter;
  private final String fourByteHint;

  EpochCodec(Binding binding, boolean reversed, EpochConverter converter) {
    super(binding.requireType(), reversed);
    this.converter = converter;
    fourByteHint =
        (binding.requireType().equals(Type.DATE)
                ? ": if the value is in days, set codec.%s.unit=days"
                : ": if the value is in seconds, set codec.%s.width=4, or else declare an INT")
            .formatted(binding.field());
  }

  @Override
  long fromStored(long count) {
    return converter.toValue(count);
  }

  @Override
  long toStored(long value) {
    return converter.toCount(value);
  }

  @Override
  protected String getWidthHint(int length) {
    return length == Integer.BYTES ? fourByteHint : super.getWidthHint(length);
  }
}
