package io.cellcast.codec.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.cellcast.codec.Type;
import io.cellcast.codec.Type.Kind;
import io.cellcast.codec.schema.TypePath;
import java.util.Locale;
import java.util.Optional;

/** Field descriptor utilities that readers and writers share. */
final class FieldDescriptors {
  private FieldDescriptors() {}

  /**
   * Returns the type of a single value of {@code field}, or empty for a message that maps to a
   * struct.
   */
  static Optional<Type> getScalarType(FieldDescriptor field) {
    return switch (field.getType()) {
      case BOOL -> Optional.of(Type.BOOLEAN);
      case INT32, SINT32, SFIXED32 -> Optional.of(Type.INT);
      case INT64, SINT64, SFIXED64, UINT32, FIXED32 -> Optional.of(Type.BIGINT);
      case UINT64, FIXED64 -> Optional.of(Type.decimal(20, 0));
      case FLOAT -> Optional.of(Type.FLOAT);
      case DOUBLE -> Optional.of(Type.DOUBLE);
      case STRING, ENUM -> Optional.of(Type.STRING);
      case BYTES -> Optional.of(Type.BINARY);
      case MESSAGE, GROUP ->
          switch (field.getMessageType().getFullName()) {
            case "google.protobuf.Timestamp" -> Optional.of(Type.TIMESTAMP);
            case "google.protobuf.Duration" -> Optional.of(Type.INTERVAL);
            default -> Optional.empty();
          };
    };
  }

  static boolean isMessage(FieldDescriptor field) {
    return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
  }

  /**
   * Returns whether a message field maps to a struct at {@code typePath}, rather than to a
   * timestamp or interval.
   */
  static boolean isMappedAsStruct(FieldDescriptor field, TypePath typePath) {
    return typePath.kind() == Kind.STRUCT || getScalarType(field).isEmpty();
  }

  /** Returns whether {@code field} drops numbers that its enum does not define, as in proto2. */
  static boolean isClosedEnum(FieldDescriptor field) {
    return field.getType() == FieldDescriptor.Type.ENUM && field.legacyEnumFieldTreatedAsClosed();
  }

  static String getTypeName(FieldDescriptor field) {
    return isMessage(field)
        ? field.getMessageType().getFullName()
        : field.getType().name().toLowerCase(Locale.ROOT);
  }

  static FieldDescriptor getMapKeyField(FieldDescriptor map) {
    return getMapEntryField(map, 1);
  }

  static FieldDescriptor getMapValueField(FieldDescriptor map) {
    return getMapEntryField(map, 2);
  }

  /**
   * Validates the map entry type, which protobuf-java does not check. protoc always generates a
   * valid one.
   */
  private static FieldDescriptor getMapEntryField(FieldDescriptor map, int number) {
    FieldDescriptor field = map.getMessageType().findFieldByNumber(number);
    if (field == null || field.isRepeated()) {
      throw new IllegalArgumentException(
          "the map "
              + map.getFullName()
              + " has an invalid entry type: regenerate the descriptor set with protoc");
    }
    return field;
  }

  /**
   * Returns, by field index, each field's position in the declared struct, or -1 if it is not
   * declared.
   */
  static int[] getStructPositions(TypePath typePath, Descriptor message) {
    return typePath
        .requireCompatible(Kind.STRUCT, "the message " + message.getFullName())
        .getFieldPositions(message.getFields().stream().map(FieldDescriptor::getName).toList());
  }
}
