package io.cellcast.codec.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * Generates random descriptors and messages, and the values that the codec is expected to decode.
 */
final class RandomProtobuf {
  private static final List<String> MAP_KEY_TYPES =
      List.of(
          "STRING",
          "BOOL",
          "INT32",
          "INT64",
          "UINT32",
          "UINT64",
          "SINT32",
          "SINT64",
          "FIXED32",
          "FIXED64",
          "SFIXED32",
          "SFIXED64");
  private static final List<String> OTHER_PACKABLE_TYPES = List.of("FLOAT", "DOUBLE", ".t.Color");
  private static final List<String> OTHER_SCALAR_TYPES =
      List.of("BYTES", ".google.protobuf.Timestamp", ".google.protobuf.Duration");

  private final Random random;
  private final StringBuilder messages = new StringBuilder();
  private boolean proto3;
  private int nameCounter;

  RandomProtobuf(Random random) {
    this.random = random;
  }

  FileDescriptorProto generateFile() {
    proto3 = random.nextBoolean();
    messages.setLength(0);
    addMessage("Root", 3);
    return TestDescriptors.parseFile(
        proto3 ? "proto3" : "proto2",
        messages
            + "enum_type { name: 'Color' value { name: 'RED' number: 0 }"
            + " value { name: 'BLUE' number: 700 } value { name: 'DARK' number: -1 } }");
  }

  private void addMessage(String name, int depth) {
    StringBuilder body = new StringBuilder();
    int number = 0;
    int oneofCount = 0;
    for (int i = random.nextInt(1, 7); i > 0; i--) {
      number += random.nextInt(8) == 0 ? random.nextInt(20_000, 80_000_000) : random.nextInt(1, 9);
      String type = generateTypeName(depth);
      String field = "f" + nameCounter++;
      boolean packable =
          !type.equals("STRING")
              && (MAP_KEY_TYPES.contains(type) || OTHER_PACKABLE_TYPES.contains(type));
      String group =
          !proto3 && type.startsWith(".t.M") && random.nextBoolean() ? "type: TYPE_GROUP" : "";
      String packed = packable ? "options { packed: " + random.nextBoolean() + " }" : group;
      // Prepends, so that declaration order differs from field number order.
      body.insert(
          0,
          switch (random.nextInt(6)) {
            case 0 -> TestDescriptors.formatField("REPEATED", type, field, number, packed);
            case 1 ->
                TestDescriptors.formatMapField(chooseRandom(MAP_KEY_TYPES), type, field, number);
            case 2 -> {
              String member = "oneof_index: " + oneofCount;
              yield "oneof_decl { name: 'o"
                  + oneofCount++
                  + "' } "
                  + TestDescriptors.formatField("OPTIONAL", type, field, number, member)
                  + TestDescriptors.formatField(
                      "OPTIONAL", generateTypeName(depth), "f" + nameCounter++, ++number, member);
            }
            default -> TestDescriptors.formatField("OPTIONAL", type, field, number, group);
          });
    }
    messages.append(TestDescriptors.formatMessage(name, body.toString()));
  }

  private String generateTypeName(int depth) {
    if (depth > 0 && random.nextInt(3) == 0) {
      String name = "M" + nameCounter++;
      addMessage(name, depth - 1);
      return ".t." + name;
    }
    return chooseRandom(
        chooseRandom(
            List.of(MAP_KEY_TYPES, MAP_KEY_TYPES, OTHER_PACKABLE_TYPES, OTHER_SCALAR_TYPES)));
  }

  private <T> T chooseRandom(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  Message generateMessage(Descriptor type) {
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    if (isTimestampOrDuration(type)) {
      int sign = type.getName().equals("Duration") && random.nextBoolean() ? -1 : 1;
      long seconds =
          random.nextLong(sign > 0 && type.getName().equals("Timestamp") ? -9_999 : 0, 1L << 33);
      return message
          .setField(type.findFieldByNumber(1), sign * (seconds >> random.nextInt(40)))
          .setField(type.findFieldByNumber(2), sign * 1000 * (1 + random.nextInt(999_999)))
          .build();
    }
    for (FieldDescriptor field : type.getFields()) {
      Set<Object> keys = new HashSet<>();
      for (int i = random.nextInt(4); i > 0; i--) {
        Object element = generateValue(field);
        if (!field.isRepeated()) {
          message.setField(field, element);
        } else if (!field.isMapField()
            || keys.add(((Message) element).getField(FieldDescriptors.getMapKeyField(field)))) {
          message.addRepeatedField(field, element);
        }
      }
    }
    return message.build();
  }

  private Object generateValue(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case BOOLEAN -> random.nextBoolean();
      case INT -> ((Long) Values.random(Type.INT, random)).intValue();
      case LONG -> Values.random(Type.BIGINT, random);
      case FLOAT -> ((Double) Values.random(Type.FLOAT, random)).floatValue();
      case DOUBLE -> Values.random(Type.DOUBLE, random);
      case STRING -> Values.random(Type.STRING, random);
      case BYTE_STRING -> ByteString.copyFrom((ByteBuffer) Values.random(Type.BINARY, random));
      case ENUM -> chooseRandom(field.getEnumType().getValues());
      case MESSAGE -> generateMessage(field.getMessageType());
    };
  }

  private static boolean isTimestampOrDuration(Descriptor type) {
    return type.getFile().getPackage().equals("google.protobuf");
  }

  /** Converts {@code message} to the representation of {@link Values}. */
  static Object toExpectedValue(Message message) {
    Descriptor type = message.getDescriptorForType();
    if (isTimestampOrDuration(type)) {
      return (Long) message.getField(type.findFieldByNumber(1)) * 1_000_000
          + (Integer) message.getField(type.findFieldByNumber(2)) / 1000;
    }
    return type.getFields().stream().map(field -> getExpectedFieldValue(message, field)).toList();
  }

  private static Object getExpectedFieldValue(Message message, FieldDescriptor field) {
    Object stored = message.getField(field);
    if (field.isMapField()) {
      Map<Object, Object> map = new LinkedHashMap<>();
      FieldDescriptor key = FieldDescriptors.getMapKeyField(field);
      FieldDescriptor value = FieldDescriptors.getMapValueField(field);
      for (Object item : (List<?>) stored) {
        Message entry = (Message) item;
        map.put(
            toExpectedValue(key, entry.getField(key)),
            toExpectedValue(value, entry.getField(value)));
      }
      return map;
    }
    if (field.isRepeated()) {
      return ((List<?>) stored).stream().map(item -> toExpectedValue(field, item)).toList();
    }
    return field.hasPresence() && !message.hasField(field) ? null : toExpectedValue(field, stored);
  }

  private static Object toExpectedValue(FieldDescriptor field, Object stored) {
    return switch (field.getType()) {
      case UINT32, FIXED32 -> Integer.toUnsignedLong((Integer) stored);
      case UINT64, FIXED64 -> new BigDecimal(Long.toUnsignedString((Long) stored));
      case INT32, SINT32, SFIXED32 -> ((Integer) stored).longValue();
      case FLOAT -> ((Float) stored).doubleValue();
      case BYTES -> ByteBuffer.wrap(((ByteString) stored).toByteArray());
      case ENUM -> stored.toString();
      case MESSAGE, GROUP -> toExpectedValue((Message) stored);
      default -> stored;
    };
  }
}
