package io.cellcast.codec.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.spelling.EpochConverter;
import io.cellcast.codec.spelling.TimeText;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Converts a date or timestamp to and from a string or, if the option unit is set, an epoch count.
 */
final class DateTimeConverter extends JsonConverter {
  private final String field;
  private final TimeText timeFormat;
  private final @Nullable EpochConverter epochConverter;
  private final ReusableJsonParser.TextReader stringReader = createQuotedReader(this::parseString);
  private final ReusableJsonParser.TextReader countReader = this::parseCount;

  DateTimeConverter(Binding binding, Type type) {
    super(type);
    field = binding.field();
    timeFormat = new TimeText(binding, type, TimeText.Style.ISO);
    epochConverter = EpochConverter.forText(binding, type).orElse(null);
  }

  @Override
  void read(ReusableJsonParser in, JsonToken token, ValueSink out) throws IOException {
    if (token.isNumeric()) {
      in.readRawValue(countReader, out);
    } else {
      requireToken(JsonToken.VALUE_STRING, token);
      in.readString(stringReader, out);
    }
  }

  private void parseCount(byte[] bytes, int offset, int length, ValueSink out) {
    if (epochConverter == null) {
      throw new BadCellException(
          "%s cannot hold a number without a unit: set codec.%s.unit to seconds, millis or micros"
              .formatted(type, field));
    }
    out.putLong(epochConverter.parse(bytes, offset, offset + length));
  }

  private void parseString(byte[] bytes, int offset, int length, ValueSink out) {
    if (epochConverter != null && !timeFormat.hasPattern() && isCount(bytes, offset, length)) {
      parseCount(bytes, offset, length, out);
    } else {
      out.putLong(timeFormat.parse(bytes, offset, length));
    }
  }

  /** An ISO-8601 date has a hyphen after a digit, which no number has. */
  private static boolean isCount(byte[] bytes, int offset, int length) {
    for (int index = offset + 1; index < offset + length; index++) {
      if (bytes[index] == '-' && Character.isDigit(bytes[index - 1])) {
        return false;
      }
    }
    return true;
  }

  @Override
  void write(ValueSource value, JsonGenerator out) throws IOException {
    if (epochConverter == null || timeFormat.hasPattern()) {
      out.writeString(timeFormat.format(value.getLong()));
    } else {
      out.writeNumber(epochConverter.toCount(value.getLong()));
    }
  }
}
