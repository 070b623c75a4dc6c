package io.cellcast.sampling;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.spelling.PlainText;
import java.util.ArrayList;
import java.util.List;

/** The sampled values of a column, of the entries of a MAP, or of a part of the row key. */
final class ValueSample {
  private final List<byte[]> values = new ArrayList<>();
  private int count;
  private boolean hasOmittedValues;
  private boolean hasOmittedBinary;

  void addValue(byte[] value) {
    count++;
    if (value.length > 0) {
      values.add(value);
    }
  }

  /** Counts a value without retaining it. */
  void addOmittedValue(byte[] value) {
    count++;
    hasOmittedValues = true;
    hasOmittedBinary = hasOmittedBinary || !PlainText.isText(value, UTF_8);
  }

  void addAll(ValueSample other) {
    count += other.count;
    values.addAll(other.values);
    hasOmittedValues |= other.hasOmittedValues;
    hasOmittedBinary |= other.hasOmittedBinary;
  }

  /** The values that are neither empty nor omitted. */
  List<byte[]> getValues() {
    return values;
  }

  int getCount() {
    return count;
  }

  boolean hasOmittedValues() {
    return hasOmittedValues;
  }

  boolean isText() {
    return !hasOmittedBinary && values.stream().allMatch(value -> PlainText.isText(value, UTF_8));
  }
}
