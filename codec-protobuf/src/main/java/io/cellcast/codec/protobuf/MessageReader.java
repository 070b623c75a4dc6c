package io.cellcast.codec.protobuf;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.WireReader;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a message's fields in any order, then applies defaults to the absent ones. Read plans are
 * trees, so a reader is never re-entered and can hold the state of the current message.
 */
final class MessageReader implements ValueReader {
  private static final int LOOKUP_TABLE_PADDING = 64;

  private final FieldReader[] fields;
  private final int[] fieldNumbers;
  private final @Nullable FieldReader[] lookupTable;
  private final int depth;

  MessageReader(List<FieldReader> readers, int depth) {
    this.depth = depth;
    fields =
        readers.stream()
            .sorted(Comparator.comparingInt(FieldReader::getNumber))
            .toArray(FieldReader[]::new);
    fieldNumbers = Arrays.stream(fields).mapToInt(FieldReader::getNumber).toArray();
    lookupTable = new FieldReader[fields.length + LOOKUP_TABLE_PADDING];
    Arrays.setAll(lookupTable, this::findField);
  }

  private @Nullable FieldReader findField(int number) {
    int index = Arrays.binarySearch(fieldNumbers, number);
    return index < 0 ? null : fields[index];
  }

  @Override
  public void start() {
    for (FieldReader field : fields) {
      field.reset();
    }
  }

  /** Reads fields up to the end of the input. */
  @Override
  public void read(WireReader in, ValueSink out) {
    readUntil(Tags.END, in, out);
  }

  private void readUntil(int endTag, WireReader in, ValueSink out) {
    int tag;
    while ((tag = Tags.readTag(in, endTag)) != Tags.END) {
      int number = Tags.getFieldNumber(tag);
      FieldReader field = number < lookupTable.length ? lookupTable[number] : findField(number);
      if (field == null) {
        Tags.skipValue(tag, in, depth);
        continue;
      }
      try {
        field.read(tag, in, out);
      } catch (BadCellException e) {
        throw WireReader.prependFieldName(field.getName(), e);
      }
    }
  }

  @Override
  public void finish(ValueSink out) {
    for (FieldReader field : fields) {
      try {
        field.finish(out);
      } catch (BadCellException e) {
        throw WireReader.prependFieldName(field.getName(), e);
      }
    }
  }

  /** Returns a reader for this message embedded in a field with {@code tag}. */
  ValueReader toEmbeddedReader(int tag) {
    return new ValueReader() {
      @Override
      public void start() {
        MessageReader.this.start();
      }

      @Override
      public void read(WireReader in, ValueSink out) {
        out.begin();
        int previousLimit = Tags.enterMessage(tag, in);
        readUntil(Tags.getEndTag(tag), in, out);
        in.popLimit(previousLimit);
      }

      @Override
      public void finish(ValueSink out) {
        MessageReader.this.finish(out);
      }
    };
  }
}
