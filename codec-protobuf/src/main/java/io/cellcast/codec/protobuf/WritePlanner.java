package io.cellcast.codec.protobuf;

import static io.cellcast.codec.schema.WireWriter.beginLength;
import static io.cellcast.codec.schema.WireWriter.endLength;
import static io.cellcast.codec.schema.WireWriter.writeVarint;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.schema.TypePath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Builds the encoders for a type that is already validated against its message. The output is
 * byte-identical to protobuf-java's.
 */
final class WritePlanner {
  private WritePlanner() {}

  private record FieldWriter(
      int number, int position, boolean required, Encoder encoder, TypePath typePath) {}

  /** Checks that a struct sets at most one member of a oneof. */
  private static final class OneofValidator {
    private final String name;
    private final int[] positions;

    OneofValidator(OneofDescriptor oneof, int[] structPositions) {
      name = oneof.getName();
      positions =
          oneof.getFields().stream()
              .mapToInt(f -> structPositions[f.getIndex()])
              .filter(p -> p >= 0)
              .toArray();
    }

    void validateAtMostOneSet(ValueSource struct, TypePath typePath) {
      int setCount = 0;
      for (int position : positions) {
        setCount += struct.field(position).isNull() ? 0 : 1;
      }
      if (setCount > 1) {
        throw typePath.createValueException(
            "sets " + setCount + " members of the oneof " + name + ": set at most one");
      }
    }
  }

  /** Returns an encoder for the message's fields, without a tag or length prefix. */
  static Encoder planMessage(Descriptor message, TypePath typePath) {
    int[] positions = FieldDescriptors.getStructPositions(typePath, message);
    List<FieldWriter> fieldWriters = new ArrayList<>();
    for (FieldDescriptor field : message.getFields()) {
      int position = positions[field.getIndex()];
      if (position >= 0) {
        TypePath child = typePath.field(position);
        fieldWriters.add(
            new FieldWriter(
                field.getNumber(), position, field.isRequired(), planField(field, child), child));
      } else if (field.isRequired()) {
        throw typePath.createMappingException(
            "is missing the required field " + field.getName() + ": add it");
      }
    }
    fieldWriters.sort(Comparator.comparingInt(FieldWriter::number));
    FieldWriter[] fields = fieldWriters.toArray(FieldWriter[]::new);
    OneofValidator[] oneofValidators =
        message.getRealOneofs().stream()
            .map(o -> new OneofValidator(o, positions))
            .toArray(OneofValidator[]::new);
    return (struct, out) -> {
      for (OneofValidator validator : oneofValidators) {
        validator.validateAtMostOneSet(struct, typePath);
      }
      for (FieldWriter field : fields) {
        ValueSource value = struct.field(field.position);
        if (!value.isNull()) {
          field.encoder.encode(value, out);
        } else if (field.required) {
          throw field.typePath.createValueException("is NULL, but the field is required");
        }
      }
    };
  }

  private static Encoder planField(FieldDescriptor field, TypePath typePath) {
    if (field.isMapField()) {
      return planMap(field, typePath);
    }
    if (field.isRepeated()) {
      return planRepeated(field, typePath.element());
    }
    return field.hasPresence() ? planTagged(field, typePath) : planUnlessDefault(field, typePath);
  }

  private static Encoder planUnlessDefault(FieldDescriptor field, TypePath typePath) {
    long tag = Integer.toUnsignedLong(Tags.of(field));
    Encoder untagged = planUntagged(field, typePath);
    return (value, out) -> {
      int start = out.size();
      writeVarint(tag, out);
      int valueStart = out.size();
      untagged.encode(value, out);
      if (isZeroFrom(valueStart, out)) {
        out.truncate(start);
      }
    };
  }

  /** A value encodes to all zero bytes if and only if it is its type's default. */
  private static boolean isZeroFrom(int start, CellBuffer out) {
    for (int i = start; i < out.size(); i++) {
      if (out.array()[i] != 0) {
        return false;
      }
    }
    return true;
  }

  private static Encoder planRepeated(FieldDescriptor field, TypePath typePath) {
    Encoder element =
        field.isPacked() ? planUntagged(field, typePath) : planTagged(field, typePath);
    Encoder elements =
        (array, out) -> {
          for (int i = 0; i < array.size(); i++) {
            element.encode(requireNonNullItem(array.element(i), typePath), out);
          }
        };
    if (!field.isPacked()) {
      return elements;
    }
    Encoder packed = withTag(Tags.getPackedTag(field), withLengthPrefix(elements));
    return (array, out) -> {
      if (array.size() > 0) {
        packed.encode(array, out);
      }
    };
  }

  private static Encoder planMap(FieldDescriptor field, TypePath typePath) {
    long tag = Integer.toUnsignedLong(Tags.of(field));
    TypePath values = typePath.value();
    Encoder key = planTagged(FieldDescriptors.getMapKeyField(field), typePath.key());
    Encoder value = planTagged(FieldDescriptors.getMapValueField(field), values);
    return (map, out) -> {
      for (int i = 0; i < map.size(); i++) {
        writeVarint(tag, out);
        int lengthOffset = beginLength(out);
        key.encode(map.key(i), out);
        value.encode(requireNonNullItem(map.value(i), values), out);
        endLength(lengthOffset, out);
      }
    };
  }

  private static ValueSource requireNonNullItem(ValueSource item, TypePath typePath) {
    if (item.isNull()) {
      throw typePath.createValueException(
          "is NULL, which protobuf repeated fields and maps do not support: filter it out");
    }
    return item;
  }

  private static Encoder planTagged(FieldDescriptor field, TypePath typePath) {
    return withTag(Tags.of(field), planUntagged(field, typePath));
  }

  private static Encoder planUntagged(FieldDescriptor field, TypePath typePath) {
    if (!FieldDescriptors.isMessage(field)) {
      return field.getType() == FieldDescriptor.Type.ENUM
          ? EnumConverter.createEncoder(field, typePath)
          : ScalarConverter.createEncoder(field, typePath);
    }
    Encoder body =
        FieldDescriptors.isMappedAsStruct(field, typePath)
            ? planMessage(field.getMessageType(), typePath)
            : TimestampDurationConverter.createEncoder(typePath);
    long endGroupTag = Integer.toUnsignedLong(Tags.getEndTag(Tags.of(field)));
    if (endGroupTag == Tags.END) {
      return withLengthPrefix(body);
    }
    return (value, out) -> {
      body.encode(value, out);
      writeVarint(endGroupTag, out);
    };
  }

  private static Encoder withTag(int tag, Encoder untagged) {
    return (value, out) -> {
      writeVarint(Integer.toUnsignedLong(tag), out);
      untagged.encode(value, out);
    };
  }

  private static Encoder withLengthPrefix(Encoder body) {
    return (value, out) -> {
      int lengthOffset = beginLength(out);
      body.encode(value, out);
      endLength(lengthOffset, out);
    };
  }
}
