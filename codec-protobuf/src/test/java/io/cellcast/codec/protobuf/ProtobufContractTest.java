package io.cellcast.codec.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests the codec contract and compatibility with protobuf-java on random descriptors. */
class ProtobufContractTest extends CodecContract {
  @Override
  protected List<Sample> samples() {
    RandomProtobuf generator = new RandomProtobuf(new Random(1));
    return IntStream.range(0, 8).mapToObj(i -> createSample(generator.generateFile())).toList();
  }

  private static Sample createSample(FileDescriptorProto file) {
    Descriptor root = TestDescriptors.findRootMessage(file);
    return Sample.of(
        TestDescriptors.createRootField(file),
        random -> RandomProtobuf.toExpectedValue(new RandomProtobuf(random).generateMessage(root)));
  }

  @Test
  void roundTripsWithDynamicMessage() throws IOException {
    RandomProtobuf random = new RandomProtobuf(new Random(2));
    for (int round = 0; round < 300; round++) {
      FileDescriptorProto file = random.generateFile();
      Descriptor root = TestDescriptors.findRootMessage(file);
      TestField field = TestDescriptors.createRootField(file);
      for (int i = 0; i < 4; i++) {
        Message message = random.generateMessage(root);
        Object value = RandomProtobuf.toExpectedValue(message);
        assertThat(field.decode(message.toByteArray())).isEqualTo(value);
        byte[] cell = field.encode(value);
        Message parsed = DynamicMessage.parseFrom(root, cell);
        assertThat(RandomProtobuf.toExpectedValue(parsed)).isEqualTo(value);
        // DynamicMessage may omit a default value from a map entry, unlike generated code.
        if (!file.toString().contains("map_entry")) {
          assertThat(cell).isEqualTo(message.toByteArray());
        }
      }
    }
  }

  @Test
  void mergesConcatenatedMessagesUnderEveryProjection() throws IOException {
    RandomProtobuf random = new RandomProtobuf(new Random(3));
    for (int round = 0; round < 300; round++) {
      FileDescriptorProto file = random.generateFile();
      Descriptor root = TestDescriptors.findRootMessage(file);
      ByteString cell = ByteString.EMPTY;
      for (int i = 0; i < 3; i++) {
        cell = cell.concat(random.generateMessage(root).toByteString());
      }
      List<?> expected =
          (List<?>) RandomProtobuf.toExpectedValue(DynamicMessage.parseFrom(root, cell));
      TestField field = TestDescriptors.createRootField(file);
      assertThat(field.decode(cell.toByteArray())).as("%s", file).isEqualTo(expected);
      int projectedIndex = round % expected.size();
      Type pruned = Type.struct(field.type().fields().subList(projectedIndex, projectedIndex + 1));
      assertThat(field.withType(pruned).decode(cell.toByteArray()))
          .isEqualTo(expected.subList(projectedIndex, projectedIndex + 1));
    }
  }
}
