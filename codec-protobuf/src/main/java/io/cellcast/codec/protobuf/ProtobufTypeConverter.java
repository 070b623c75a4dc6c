package io.cellcast.codec.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.cellcast.codec.Type;
import io.cellcast.codec.schema.SchemaTraversal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Derives a field's type from its message if none is declared. Omits empty messages, as
 * spark-protobuf does.
 */
record ProtobufTypeConverter(SchemaTraversal traversal) {
  Type toType(Descriptor message) {
    return convertMessage(message).orElse(Type.struct(List.of()));
  }

  private Optional<Type> convertMessage(Descriptor message) {
    return traversal.visitRecord(
        message.getFullName(),
        () -> {
          List<Type.Field> fields = new ArrayList<>();
          for (FieldDescriptor field : message.getFields()) {
            traversal
                .visitChild(field.getName(), () -> convertField(field))
                .ifPresent(type -> fields.add(new Type.Field(field.getName(), type)));
          }
          return fields.isEmpty() ? Optional.empty() : Optional.of(Type.struct(fields));
        });
  }

  private Optional<Type> convertField(FieldDescriptor field) {
    if (field.isMapField()) {
      Type key =
          FieldDescriptors.getScalarType(FieldDescriptors.getMapKeyField(field))
              .orElse(Type.STRING);
      return traversal
          .visitChild("value", () -> convertSingleValue(FieldDescriptors.getMapValueField(field)))
          .map(v -> Type.map(key, v));
    }
    return field.isRepeated()
        ? traversal.visitChild("element", () -> convertSingleValue(field)).map(Type::array)
        : convertSingleValue(field);
  }

  private Optional<Type> convertSingleValue(FieldDescriptor field) {
    return FieldDescriptors.getScalarType(field).or(() -> convertMessage(field.getMessageType()));
  }
}
