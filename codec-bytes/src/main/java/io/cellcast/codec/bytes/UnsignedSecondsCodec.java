package io.cellcast.codec.bytes;

import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.EpochConverter;
import java.time.Instant;
import java.util.List;

/** A DATE or timestamp stored as unsigned seconds since 1970 in 4 bytes. */
final class UnsignedSecondsCodec extends FixedWidthCodec {
  private final EpochConverter converter;
  private final String widthOption;

  UnsignedSecondsCodec(Binding binding, EpochConverter converter) {
    super(binding.requireType().toString(), Integer.BYTES);
    this.converter = converter;
    widthOption = "codec." + binding.field() + ".width";
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    out.putLong(
        converter.toValue(Integer.toUnsignedLong((int) readFixedWidth(bytes, offset, length))));
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    long seconds = converter.toCount(value.getLong());
    if (seconds >>> Integer.SIZE != 0) {
      throw new BadValueException(
          "%s is outside 1970 to 2106, the range of %s=4"
              .formatted(Instant.ofEpochSecond(seconds), widthOption));
    }
    out.writeBigEndian(seconds, width);
  }

  @Override
  protected String getWidthHint(int length) {
    return length == Long.BYTES ? ": set " + widthOption + "=8" : super.getWidthHint(length);
  }

  @Override
  public List<ByteRun> order() {
    return ByteRun.NATURAL;
  }
}
