package io.cellcast.codec.protobuf;

import com.google.protobuf.Descriptors.FieldDescriptor;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.WireReader;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads each occurrence of one field, and tracks whether it is present in the current message. */
final class FieldReader {
  /** Position of a field that has no sink but is read to track its oneof or nesting depth. */
  static final int NOT_PROJECTED = -1;

  /** Position of a map entry's key or value, which is written directly to the parent's sink. */
  static final int PARENT_SINK = -2;

  /** Shared by the members of a oneof to track the member that was read last. */
  static final class OneofState {
    private @Nullable FieldReader lastMember;
  }

  private final FieldDescriptor field;
  private final int position;
  private final ValueReader valueReader;
  private final Consumer<ValueSink> absentHandler;
  private final @Nullable OneofState oneof;
  private final @Nullable Predicate<WireReader> isKnownEnumValue;
  private final int depth;
  private final int fieldTag;
  private final int packedTag;
  private final boolean isMergeable;

  /** The tag of occurrences that need no merge, oneof or enum handling, or {@link Tags#END}. */
  private final int fastPathTag;

  private boolean isPresent;

  FieldReader(
      FieldDescriptor field,
      int position,
      ValueReader valueReader,
      Consumer<ValueSink> absentHandler,
      @Nullable OneofState oneof,
      int depth) {
    this.field = field;
    this.position = position;
    this.valueReader = valueReader;
    this.absentHandler = absentHandler;
    this.oneof = oneof;
    this.depth = depth;
    isKnownEnumValue = EnumConverter.createKnownValuePredicate(field, depth);
    fieldTag = Tags.of(field);
    packedTag = field.isPackable() ? Tags.getPackedTag(field) : Tags.END;
    isMergeable = FieldDescriptors.isMessage(field) && !field.isRepeated();
    fastPathTag =
        position >= 0 && !isMergeable && oneof == null && isKnownEnumValue == null
            ? fieldTag
            : Tags.END;
  }

  String getName() {
    return field.getName();
  }

  int getNumber() {
    return field.getNumber();
  }

  void reset() {
    isPresent = false;
  }

  void read(int tag, WireReader in, ValueSink parent) {
    if (tag == fastPathTag) {
      isPresent = true;
      ValueSink sink = parent.field(position);
      if (valueReader instanceof ScalarConverter scalar) {
        scalar.read(in, sink); // Monomorphic, unlike the call below.
      } else {
        valueReader.read(in, sink);
      }
    } else if (tag == fieldTag) {
      readOccurrence(in, parent);
    } else {
      readPacked(tag, in, parent);
    }
  }

  private void readOccurrence(WireReader in, ValueSink parent) {
    if (isKnownEnumValue != null && !isKnownEnumValue.test(in)) {
      Tags.skipValue(fieldTag, in, depth);
      return;
    }
    if (oneof != null) {
      FieldReader previousMember = oneof.lastMember;
      if (previousMember != null && previousMember != this && previousMember.isPresent) {
        previousMember.clearValue(parent);
      }
      oneof.lastMember = this;
    }
    if (!isPresent) {
      isPresent = true;
      valueReader.start();
    }
    valueReader.read(in, getSink(parent));
  }

  private void clearValue(ValueSink parent) {
    isPresent = false;
    if (position != NOT_PROJECTED) {
      getSink(parent).putNull();
    }
  }

  private void readPacked(int tag, WireReader in, ValueSink parent) {
    if (tag != packedTag) {
      // protobuf-java would store this as an unknown field and return the default value.
      throw new BadCellException(
          "wire type %d does not match field type %s: check option messageName and the descriptor set"
              .formatted(Tags.getWireType(tag), FieldDescriptors.getTypeName(field)));
    }
    int previousLimit = in.pushLimit(in.readVarint());
    while (in.remaining() > 0) {
      read(fieldTag, in, parent);
    }
    in.popLimit(previousLimit);
  }

  void finish(ValueSink parent) {
    if (!isPresent) {
      absentHandler.accept(getSink(parent));
    } else if (isMergeable) {
      valueReader.finish(getSink(parent));
    }
  }

  private ValueSink getSink(ValueSink parent) {
    return position < 0 ? parent : parent.field(position);
  }
}
