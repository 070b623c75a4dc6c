package io.cellcast.codec.text;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.TextAbbreviator;
import java.util.List;
import java.util.OptionalInt;

/** An integer or DECIMAL in a row key: plain, or padded with zeros to the part's length. */
final class KeyNumberCodec implements ReadWriteCodec {
  static final List<ByteRun> PADDED_ORDER =
      List.of(
          ByteRun.descending(new byte[] {'-'}, new byte[] {'-' + 1}),
          ByteRun.ascending(new byte[] {'0'}, new byte[] {'9' + 1}));

  private final NumberCodec number;
  private final String field;
  private final int scale;
  private final OptionalInt width;

  KeyNumberCodec(Binding binding) {
    number = new NumberCodec(binding.requireType());
    field = binding.field();
    scale = binding.requireType().scale();
    width = binding.keyLength();
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    number.decode(bytes, offset, length, out);
    if (length != width.orElse(length) || !isCanonicalForm(bytes, offset, offset + length)) {
      throw new BadCellException(
          TextAbbreviator.quote(bytes, offset, length)
              + " is not "
              + describeCanonicalForm(length));
    }
  }

  private boolean isCanonicalForm(byte[] bytes, int start, int end) {
    int first = bytes[start] == '-' ? start + 1 : start;
    int point = scale == 0 ? end : end - scale - 1;
    if (point <= first || (width.isEmpty() && bytes[first] == '0' && point > first + 1)) {
      return false;
    }
    boolean isZero = true;
    for (int index = first; index < end; index++) {
      if (index == point ? bytes[index] != '.' : !Ascii.isDigit(bytes[index])) {
        return false;
      }
      isZero &= bytes[index] <= '0';
    }
    return first == start || !isZero;
  }

  private String describeCanonicalForm(int length) {
    String number = scale == 0 ? "number" : "number with " + scale + " digits after the point";
    return width.isPresent()
        ? "a %s padded with zeros to %d bytes, as rowkey declares"
            .formatted(number, width.getAsInt())
        : "a plain %s, as a key requires: if it is padded with zeros, write %s(%d) in rowkey"
            .formatted(number, field, length);
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    int start = out.size();
    number.encode(value, out);
    if (width.isPresent()) {
      Ascii.padNumber(out, start, width.getAsInt());
    }
  }

  @Override
  public OptionalInt fixedWidth() {
    return width;
  }

  @Override
  public boolean isCanonical() {
    return true;
  }

  @Override
  public List<ByteRun> order() {
    return width.isPresent() ? PADDED_ORDER : List.of();
  }
}
