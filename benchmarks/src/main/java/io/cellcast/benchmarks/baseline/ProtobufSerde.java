package io.cellcast.benchmarks.baseline;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import io.cellcast.benchmarks.BenchmarkDataset;
import io.cellcast.benchmarks.BenchmarkDataset.Field;
import java.io.IOException;
import java.util.Base64;
import java.util.List;

/** Uses {@link DynamicMessage}. */
public final class ProtobufSerde extends SingleCellSerde {
  public static final String MESSAGE_NAME = "Sample";

  private final Descriptor message;
  private final FieldDescriptor[] fields;

  public ProtobufSerde(List<Field> fields) {
    try {
      message =
          FileDescriptor.buildFrom(createFileDescriptor(), new FileDescriptor[0])
              .findMessageTypeByName(MESSAGE_NAME);
    } catch (DescriptorValidationException e) {
      throw new IllegalStateException(e);
    }
    this.fields =
        fields.stream().map(f -> message.findFieldByName(f.name())).toArray(FieldDescriptor[]::new);
  }

  /** Returns the serialized descriptor set in Base64. */
  public static String encodeDescriptorSet() {
    byte[] descriptorSet =
        FileDescriptorSet.newBuilder().addFile(createFileDescriptor()).build().toByteArray();
    return Base64.getEncoder().encodeToString(descriptorSet);
  }

  @Override
  Object[] decode(byte[] cell) throws IOException {
    DynamicMessage parsed = DynamicMessage.parseFrom(message, cell);
    Object[] values = new Object[fields.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = parsed.getField(fields[i]);
    }
    return values;
  }

  @Override
  byte[] encode(Object[] values) {
    DynamicMessage.Builder builder = DynamicMessage.newBuilder(message);
    for (int i = 0; i < values.length; i++) {
      builder.setField(fields[i], values[i]);
    }
    return builder.build().toByteArray();
  }

  private static FileDescriptorProto createFileDescriptor() {
    DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(MESSAGE_NAME);
    for (Field field : BenchmarkDataset.FIELDS) {
      message.addField(
          FieldDescriptorProto.newBuilder()
              .setName(field.name())
              .setNumber(message.getFieldCount() + 1)
              .setType(
                  switch (field.type()) {
                    case STRING -> FieldDescriptorProto.Type.TYPE_STRING;
                    case INT -> FieldDescriptorProto.Type.TYPE_INT32;
                    case LONG -> FieldDescriptorProto.Type.TYPE_INT64;
                    case DOUBLE -> FieldDescriptorProto.Type.TYPE_DOUBLE;
                  }));
    }
    return FileDescriptorProto.newBuilder()
        .setName("sample.proto")
        .setSyntax("proto3")
        .addMessageType(message)
        .build();
  }
}
