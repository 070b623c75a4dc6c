package io.cellcast.codec.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.DynamicMessage;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type.Kind;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.TypePath;
import io.cellcast.codec.schema.WireReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Builds the readers that convert a message to a type. The type bounds the traversal, so recursive
 * messages need no special handling. {@code depth} is the number of enclosing messages.
 */
final class ReadPlanner {
  /** Zero bytes encode the default of every type, including an empty message. */
  private static final byte[] ZEROS = new byte[Long.BYTES];

  private final RecursionLimiter recursionLimiter = new RecursionLimiter();
  private final WireReader constantReader = new WireReader();

  MessageReader planMessage(Descriptor message, TypePath typePath, int depth) {
    int[] positions = FieldDescriptors.getStructPositions(typePath, message);
    Map<OneofDescriptor, FieldReader.OneofState> oneofs = new HashMap<>();
    for (OneofDescriptor oneof : message.getRealOneofs()) {
      if (oneof.getFields().stream().anyMatch(member -> positions[member.getIndex()] >= 0)) {
        oneofs.put(oneof, new FieldReader.OneofState());
      }
    }
    List<FieldReader> readers = new ArrayList<>();
    for (FieldDescriptor field : message.getFields()) {
      int position = positions[field.getIndex()];
      FieldReader.OneofState oneof = oneofs.get(field.getContainingOneof());
      if (position >= 0) {
        ValueReader value = planField(field, typePath.field(position), depth);
        readers.add(
            new FieldReader(
                field, position, value, createAbsentHandler(field, value), oneof, depth));
      } else if (oneof != null || recursionLimiter.isUnbounded(field)) {
        int tag = Tags.of(field);
        ValueReader skip = (in, out) -> RecursionLimiter.skipValue(field, tag, in, depth);
        readers.add(
            new FieldReader(field, FieldReader.NOT_PROJECTED, skip, out -> {}, oneof, depth));
      }
    }
    return new MessageReader(readers, depth);
  }

  private Consumer<ValueSink> createAbsentHandler(FieldDescriptor field, ValueReader value) {
    if (field.isRepeated()) {
      return ValueSink::begin;
    }
    if (field.isRequired()) {
      return out -> {
        throw new BadCellException("required field is missing");
      };
    }
    if (!field.hasPresence()) {
      return createConstantHandler(value, ZEROS);
    }
    if (field.hasDefaultValue() && field.getRealContainingOneof() == null) {
      return createConstantHandler(value, encodeExplicitDefault(field));
    }
    return out -> {};
  }

  /** Returns the wire encoding of the field's {@code [default = ...]}, without the tag. */
  private byte[] encodeExplicitDefault(FieldDescriptor field) {
    byte[] tagged =
        DynamicMessage.newBuilder(field.getContainingType())
            .setField(field, field.getDefaultValue())
            .buildPartial()
            .toByteArray();
    constantReader.open(tagged, 0, tagged.length).readVarint();
    return Arrays.copyOfRange(tagged, constantReader.position(), tagged.length);
  }

  private Consumer<ValueSink> createConstantHandler(ValueReader value, byte[] bytes) {
    return out -> value.readComplete(constantReader.open(bytes, 0, bytes.length), out);
  }

  private ValueReader planField(FieldDescriptor field, TypePath typePath, int depth) {
    if (field.isMapField()) {
      return planMap(field, typePath.requireCompatible(Kind.MAP, "a map"), depth + 1);
    }
    if (!field.isRepeated()) {
      return planValue(field, typePath, depth);
    }
    TypePath element = typePath.requireCompatible(Kind.ARRAY, "a repeated field").element();
    ValueReader value = planValue(field, element, depth);
    int width = element.getValueCount();
    return (in, out) -> {
      in.reserveValues(1, width);
      value.readComplete(in, out.nextElement());
    };
  }

  private ValueReader planMap(FieldDescriptor field, TypePath typePath, int depth) {
    MessageReader key =
        planMapEntryField(FieldDescriptors.getMapKeyField(field), typePath.key(), depth);
    MessageReader value =
        planMapEntryField(FieldDescriptors.getMapValueField(field), typePath.value(), depth);
    int width = 1 + typePath.value().getValueCount();
    return (in, out) -> {
      in.reserveValues(1, width);
      int previousLimit = in.pushLimit(in.readVarint());
      // Reads the entry twice, because the sink requires the key first and the wire order is
      // arbitrary.
      int start = in.position();
      key.readComplete(in, out.nextKey());
      in.rewind(start);
      value.readComplete(in, out.nextValue());
      in.popLimit(previousLimit);
    };
  }

  private MessageReader planMapEntryField(
      FieldDescriptor entryField, TypePath typePath, int depth) {
    ValueReader value = planValue(entryField, typePath, depth);
    return new MessageReader(
        List.of(
            new FieldReader(
                entryField,
                FieldReader.PARENT_SINK,
                value,
                createConstantHandler(value, ZEROS),
                null,
                depth)),
        depth);
  }

  private ValueReader planValue(FieldDescriptor field, TypePath typePath, int depth) {
    if (FieldDescriptors.isMessage(field) && FieldDescriptors.isMappedAsStruct(field, typePath)) {
      return planMessage(field.getMessageType(), typePath, depth + 1)
          .toEmbeddedReader(Tags.of(field));
    }
    if (field.getType() == FieldDescriptor.Type.ENUM && typePath.isCompatibleWith(Kind.INT)) {
      return new ScalarConverter(field.getType());
    }
    typePath.requireCompatible(
        FieldDescriptors.getScalarType(field).orElseThrow().kind(),
        FieldDescriptors.getTypeName(field));
    return switch (field.getJavaType()) {
      case MESSAGE -> new TimestampDurationConverter(Tags.of(field), depth + 1);
      case ENUM -> EnumConverter.createReader(field.getEnumType());
      default -> new ScalarConverter(field.getType());
    };
  }
}
