package io.cellcast.codec.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.spelling.Utf8Validator;
import java.util.Arrays;
import java.util.Objects;

/** STRING and BINARY values, stored contiguously in one array. */
public final class BytesVector extends ValueVector {
  private static final int MAX_RETAINED_BYTES = 1 << 20;

  private final boolean isText;
  private long[] slices = new long[VectorCursor.INITIAL_CAPACITY];
  private byte[] data = new byte[256];
  private int usedBytes;

  BytesVector(Type type, VectorCursor cursor) {
    super(type, cursor);
    isText = type.kind() == Type.Kind.STRING;
  }

  public byte[] data() {
    return data;
  }

  public int offsetAt(int position) {
    return (int) (slices[position] >>> 32);
  }

  public int lengthAt(int position) {
    return (int) slices[position];
  }

  public byte[] bytesAt(int position) {
    return Arrays.copyOfRange(data, offsetAt(position), endAt(position));
  }

  private int endAt(int position) {
    return offsetAt(position) + lengthAt(position);
  }

  @Override
  public void putBytes(byte[] bytes, int offset, int length) {
    int start = usedBytes;
    if (length > data.length - start) {
      Objects.checkFromIndexSize(offset, length, bytes.length);
      data = Arrays.copyOf(data, Math.max(Math.addExact(start, length), data.length * 2));
    }
    boolean knownAscii = Utf8Validator.copy(bytes, offset, data, start, length);
    if (!knownAscii && isText && !Utf8Validator.isValid(bytes, offset, length)) {
      throw new BadCellException("the text is not valid UTF-8");
    }
    usedBytes = start + length;
    int position = cursor.position;
    slices[position] = (long) start << 32 | length;
    present[position] = true;
  }

  @Override
  public void putString(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    // The JDK encodes an unpaired surrogate as a question mark.
    if (!Utf8Validator.isWellFormed(value)) {
      throw createMismatchException("text with an unpaired surrogate");
    }
    putBytes(bytes, 0, bytes.length);
  }

  @Override
  public byte[] getBytes() {
    return bytesAt(cursor.position);
  }

  @Override
  int compare(int left, int right) {
    return Arrays.compareUnsigned(
        data, offsetAt(left), endAt(left), data, offsetAt(right), endAt(right));
  }

  @Override
  long getVariableWidthBytes() {
    return usedBytes;
  }

  @Override
  void reset(int positions) {
    super.reset(positions);
    // Otherwise each vector would retain the capacity of its largest batch.
    if (data.length > MAX_RETAINED_BYTES && usedBytes < data.length / 4) {
      data = new byte[usedBytes];
    }
    usedBytes = 0;
  }

  @Override
  void grow(int capacity) {
    super.grow(capacity);
    slices = Arrays.copyOf(slices, capacity);
  }
}
