package io.cellcast.codec.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.LiteralParser;
import io.cellcast.codec.spelling.TextAbbreviator;
import io.cellcast.codec.spelling.TimeText;
import java.util.List;
import java.util.OptionalInt;

/** A date or timestamp. In a key, a format such as {@code yyyyMMdd} has a width and an order. */
final class TimeCodec implements ReadWriteCodec {
  private final TimeText text;
  private final OptionalInt width;

  TimeCodec(Binding binding) {
    text = new TimeText(binding, binding.requireType(), TimeText.Style.SQL);
    width = binding.isKey() ? text.sortableWidth() : OptionalInt.empty();
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    int start = LiteralParser.trimStart(bytes, offset, offset + length);
    int end = LiteralParser.trimEnd(bytes, start, offset + length);
    out.putLong(text.parse(bytes, start, end - start));
    if (length != width.orElse(length)) {
      throw new BadCellException(formatWidthError(bytes, offset, length));
    }
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) {
    byte[] bytes = text.format(value.getLong()).getBytes(UTF_8);
    if (bytes.length != width.orElse(bytes.length)) {
      throw new BadValueException(formatWidthError(bytes, 0, bytes.length));
    }
    out.write(bytes);
  }

  private String formatWidthError(byte[] bytes, int offset, int length) {
    return "%s does not have the %d bytes of this format in a key"
        .formatted(TextAbbreviator.quote(bytes, offset, length), width.getAsInt());
  }

  @Override
  public OptionalInt fixedWidth() {
    return width;
  }

  @Override
  public List<ByteRun> order() {
    return width.isPresent() ? ByteRun.NATURAL : List.of();
  }
}
