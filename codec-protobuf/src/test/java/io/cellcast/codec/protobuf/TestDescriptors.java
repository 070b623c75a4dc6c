package io.cellcast.codec.protobuf;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.TextFormat;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.TestField;
import java.util.Base64;
import java.util.List;

/** Builds descriptors from protobuf's text format, so that the build does not require protoc. */
final class TestDescriptors {
  private TestDescriptors() {}

  /** Parses a file in package {@code t} that imports the well-known Timestamp and Duration. */
  static FileDescriptorProto parseFile(String syntax, String body) {
    try {
      return TextFormat.parse(
          "name: 't.proto' package: 't' syntax: '%s' %s".formatted(syntax, body)
              + " dependency: ['google/protobuf/timestamp.proto', 'google/protobuf/duration.proto']",
          FileDescriptorProto.class);
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(body, e);
    }
  }

  static String formatMessage(String name, String... parts) {
    return "message_type { name: '" + name + "' " + String.join(" ", parts) + " } ";
  }

  /** {@code type} is a scalar type name or, with a leading dot, a message or enum name. */
  static String formatField(
      String label, String type, String name, int number, String extraAttributes) {
    String typeAttribute =
        type.startsWith(".") ? "type_name: '" + type + "'" : "type: TYPE_" + type;
    return "field { label: LABEL_%s %s name: '%s' number: %d %s } "
        .formatted(label, typeAttribute, name, number, extraAttributes);
  }

  static String formatOptionalField(String type, String name, int number) {
    return formatField("OPTIONAL", type, name, number, "");
  }

  static String formatMapField(String key, String value, String name, int number) {
    String entry = "E" + name + "Entry";
    return "nested_type { name: '%s' options { map_entry: true } %s %s } "
            .formatted(
                entry, formatOptionalField(key, "key", 1), formatOptionalField(value, "value", 2))
        + "field { label: LABEL_REPEATED type_name: '%s' name: '%s' number: %d } "
            .formatted(entry, name, number);
  }

  static Type createStruct(String name, Type type) {
    return Type.struct(List.of(new Type.Field(name, type)));
  }

  static byte[] serializeDescriptorSet(FileDescriptorProto... files) {
    return FileDescriptorSet.newBuilder().addAllFile(List.of(files)).build().toByteArray();
  }

  static Descriptor findRootMessage(FileDescriptorProto file) {
    return new DescriptorSet(serializeDescriptorSet(file)).findMessage("t.Root");
  }

  /** Creates a field whose cells contain the message {@code t.Root}. */
  static TestField createRootField(FileDescriptorProto... files) {
    return TestField.of("protobuf", null)
        .with("descriptor", Base64.getMimeEncoder().encodeToString(serializeDescriptorSet(files)))
        .with("messageName", "t.Root");
  }
}
