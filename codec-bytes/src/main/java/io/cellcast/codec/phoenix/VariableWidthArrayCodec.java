package io.cellcast.codec.phoenix;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.bytes.FixedWidthCodec;
import java.io.IOException;

/**
 * An ARRAY of VARCHAR or DECIMAL. Each element ends in a zero byte, and a run of NULLs is a zero
 * byte and its length. Two zero bytes, the elements' offsets, the position of those offsets, the
 * element count and a version follow. A negative count means offsets of four bytes instead of two.
 */
final class VariableWidthArrayCodec implements ReadWriteCodec {
  private static final byte VERSION = 1;
  private static final int END_MARKER_LENGTH = 2;
  private static final int TRAILER_LENGTH = 2 * Integer.BYTES + 1;
  private static final int MAX_SHORT_OFFSET = 2 * Short.MAX_VALUE;
  private static final int MAX_NULL_RUN = 255;

  private final ReadWriteCodec element;
  private final boolean emptyAsNull;
  private final CellBuffer elementBytes = new CellBuffer();

  VariableWidthArrayCodec(ReadWriteCodec element, boolean emptyAsNull) {
    this.element = element;
    this.emptyAsNull = emptyAsNull;
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) throws IOException {
    out.begin();
    if (length == 0) {
      return;
    }
    if (length <= END_MARKER_LENGTH + TRAILER_LENGTH || bytes[offset + length - 1] != VERSION) {
      throw createMalformedException("it does not end in a trailer of version 1");
    }
    int trailer = offset + length - TRAILER_LENGTH;
    long tablePosition = FixedWidthCodec.readSigned(bytes, trailer, Integer.BYTES);
    long signedCount = FixedWidthCodec.readSigned(bytes, trailer + Integer.BYTES, Integer.BYTES);
    int offsetWidth = signedCount < 0 ? Integer.BYTES : Short.BYTES;
    if (signedCount == 0
        || tablePosition < END_MARKER_LENGTH
        || offset + tablePosition + Math.abs(signedCount) * offsetWidth != trailer) {
      throw createMalformedException(
          "%d offsets at position %d do not end at its trailer"
              .formatted(Math.abs(signedCount), tablePosition));
    }
    int table = offset + (int) tablePosition;
    int dataLength = (int) tablePosition - END_MARKER_LENGTH;
    if (bytes[table - 1] != 0
        || bytes[table - 2] != 0
        || readOffset(bytes, table, offsetWidth) != 0) {
      throw createMalformedException("its end marker or first offset is not zero");
    }
    int start = 0;
    for (int entry = table + offsetWidth; entry <= trailer; entry += offsetWidth) {
      int end = entry == trailer ? dataLength : readOffset(bytes, entry, offsetWidth);
      if (end < start || end > dataLength) {
        throw createMalformedException(
            "the offset %d is not between %d and %d".formatted(end, start, dataLength));
      }
      decodeElement(bytes, offset + start, end - start, out.nextElement());
      start = end;
    }
  }

  private void decodeElement(byte[] bytes, int offset, int length, ValueSink out)
      throws IOException {
    // All NULLs of a run have its offset, so only the last one has any bytes.
    if (length == 0 || bytes[offset] == 0) {
      for (int i = 1; i < length - 1; i++) {
        if (bytes[offset + i] != 1) {
          throw createMalformedException("a run of NULLs overlaps an element");
        }
      }
    } else if (bytes[offset + length - 1] == 0) {
      element.decode(bytes, offset, length - 1, out);
    } else {
      throw createMalformedException("an element does not end in a zero byte");
    }
  }

  private static int readOffset(byte[] bytes, int index, int width) {
    return (int) FixedWidthCodec.readSigned(bytes, index, width)
        + (width == Short.BYTES ? Short.MAX_VALUE : 0);
  }

  private static BadCellException createMalformedException(String reason) {
    return new BadCellException("the cell is not a valid Phoenix array: " + reason);
  }

  @Override
  public void encode(ValueSource value, CellBuffer out) throws IOException {
    int[] offsets = new int[value.size()];
    if (offsets.length == 0) {
      return;
    }
    int start = out.size();
    int nullCount = 0;
    for (int i = 0; i < offsets.length; i++) {
      elementBytes.truncate(0);
      ValueSource item = value.element(i);
      if (!item.isNull()) {
        element.encode(item, elementBytes);
      }
      if (elementBytes.size() == 0 && (emptyAsNull || item.isNull())) {
        offsets[i] = out.size() - start;
        nullCount++;
        continue;
      }
      if (elementBytes.size() == 0 || elementBytes.array()[0] == 0) {
        throw new BadValueException(
            "a Phoenix array cannot hold the string at index %d, which is empty or starts with U+0000: it would read back as NULL"
                .formatted(i));
      }
      writeNullRun(nullCount, out);
      nullCount = 0;
      offsets[i] = out.size() - start;
      out.write(elementBytes.array(), 0, elementBytes.size());
      out.write(0);
    }
    out.writeBigEndian(0, END_MARKER_LENGTH);
    writeTrailer(offsets, out.size() - start, out);
  }

  private static void writeNullRun(int nullCount, CellBuffer out) {
    if (nullCount > 0) {
      out.write(0);
      for (int i = 0; i < nullCount / MAX_NULL_RUN; i++) {
        out.write(1);
      }
      if (nullCount % MAX_NULL_RUN > 0) {
        out.write(-(nullCount % MAX_NULL_RUN));
      }
    }
  }

  private static void writeTrailer(int[] offsets, int tablePosition, CellBuffer out) {
    boolean isShort = offsets[offsets.length - 1] <= MAX_SHORT_OFFSET;
    for (int offset : offsets) {
      out.writeBigEndian(
          isShort ? offset - Short.MAX_VALUE : offset, isShort ? Short.BYTES : Integer.BYTES);
    }
    out.writeBigEndian(tablePosition, Integer.BYTES);
    out.writeBigEndian(isShort ? offsets.length : -offsets.length, Integer.BYTES);
    out.write(VERSION);
  }

  @Override
  public boolean decodesEmptyCell() {
    return !emptyAsNull;
  }
}
