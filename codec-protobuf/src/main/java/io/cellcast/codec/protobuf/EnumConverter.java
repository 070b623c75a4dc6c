package io.cellcast.codec.protobuf;

import static io.cellcast.codec.schema.WireWriter.writeVarint;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.Type.Kind;
import io.cellcast.codec.schema.ExactNumberConverter;
import io.cellcast.codec.schema.TypePath;
import io.cellcast.codec.schema.WireReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads and writes enum fields as names or numbers. */
final class EnumConverter {
  private EnumConverter() {}

  /**
   * Returns the prefix of the name that protobuf-java generates for an unknown number of an open
   * enum.
   */
  private static String getUnknownValuePrefix(EnumDescriptor type) {
    return "UNKNOWN_ENUM_VALUE_" + type.getName() + "_";
  }

  static ValueReader createReader(EnumDescriptor type) {
    byte[][] names =
        type.getValues().stream()
            .map(enumValue -> enumValue.getName().getBytes(UTF_8))
            .toArray(byte[][]::new);
    return (in, out) -> {
      int number = ScalarConverter.readInt32(in);
      EnumValueDescriptor enumValue = type.findValueByNumber(number);
      if (enumValue == null) {
        out.putString(getUnknownValuePrefix(type) + number);
      } else {
        byte[] name = names[enumValue.getIndex()];
        out.putBytes(name, 0, name.length);
      }
    };
  }

  /**
   * For a closed enum or a map of closed enums, returns a lookahead predicate that tests whether
   * the enum defines the next value. An undefined value or its entry is treated as absent. Returns
   * null for other fields.
   */
  static @Nullable Predicate<WireReader> createKnownValuePredicate(
      FieldDescriptor field, int depth) {
    boolean isMap = field.isMapField();
    FieldDescriptor enumField = isMap ? FieldDescriptors.getMapValueField(field) : field;
    if (!FieldDescriptors.isClosedEnum(enumField)) {
      return null;
    }
    return in -> {
      int start = in.position();
      long number = isMap ? readMapEntryValue(Tags.of(enumField), in, depth + 1) : in.readVarint();
      in.rewind(start);
      return enumField.getEnumType().findValueByNumber((int) number) != null;
    };
  }

  private static long readMapEntryValue(int valueTag, WireReader in, int depth) {
    int previousLimit = in.pushLimit(in.readVarint());
    long number = 0;
    int tag;
    while ((tag = Tags.readTag(in, Tags.END)) != Tags.END) {
      if (tag == valueTag) {
        number = in.readVarint();
      } else {
        Tags.skipValue(tag, in, depth);
      }
    }
    in.popLimit(previousLimit);
    return number;
  }

  static Encoder createEncoder(FieldDescriptor field, TypePath typePath) {
    EnumDescriptor type = field.getEnumType();
    boolean isClosed = FieldDescriptors.isClosedEnum(field);
    if (typePath.kind() != Kind.STRING) {
      ExactNumberConverter converter = new ExactNumberConverter(typePath, "enum");
      return (value, out) -> {
        int number = converter.toInt(value);
        if (isClosed && type.findValueByNumber(number) == null) {
          throw typePath.createValueException(
              "is " + number + ", which enum " + type.getFullName() + " does not define");
        }
        writeVarint(number, out);
      };
    }
    Map<String, Integer> numbersByName = new HashMap<>();
    type.getValues()
        .forEach(enumValue -> numbersByName.put(enumValue.getName(), enumValue.getNumber()));
    return (value, out) -> {
      String name = value.getString();
      Integer number = numbersByName.get(name);
      writeVarint(number != null ? number : parseUnknownValue(name, field, typePath), out);
    };
  }

  /**
   * Parses the generated name of an unknown number, so that a value from a newer schema
   * round-trips.
   */
  private static int parseUnknownValue(String name, FieldDescriptor field, TypePath typePath) {
    String prefix = getUnknownValuePrefix(field.getEnumType());
    if (!FieldDescriptors.isClosedEnum(field) && name.matches(prefix + "-?\\d{1,10}")) {
      long number = Long.parseLong(name.substring(prefix.length()));
      if ((int) number == number) {
        return (int) number;
      }
    }
    List<String> names =
        field.getEnumType().getValues().stream().map(EnumValueDescriptor::getName).toList();
    throw typePath.createValueException(
        "is '%s', which is not one of %s".formatted(name, TypePath.formatNames(names)));
  }
}
