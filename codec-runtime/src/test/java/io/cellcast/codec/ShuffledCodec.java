package io.cellcast.codec;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A format that fills sinks out of order, as protobuf can. A cell is a list of operations, each a
 * path and a value. Operations on sibling fields interleave, and every number is overwritten once.
 */
public final class ShuffledCodec implements CodecProvider {
  private static final int BEGIN = -1;

  @Override
  public String name() {
    return "shuffled";
  }

  @Override
  public Codec bind(Binding binding) {
    Type type = binding.requireType();
    return new Codec() {
      @Override
      public void decode(byte[] bytes, int offset, int length, ValueSink out) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes, offset, length));
        while (in.available() > 0) {
          readOperation(type, in, out);
        }
      }

      @Override
      public Optional<Encoder> encoder() {
        return Optional.of((value, out) -> writeOperations(toOperations(type, value), out));
      }
    };
  }

  private static void readOperation(Type type, DataInputStream in, ValueSink out)
      throws IOException {
    if (!type.isNested()) {
      out.putLong(in.readInt());
      return;
    }
    int index = in.readInt();
    if (index == BEGIN) {
      out.begin();
    } else if (type.kind() == Type.Kind.STRUCT) {
      if (index < 0 || index >= type.fields().size()) {
        throw new BadCellException("no field " + index);
      }
      readOperation(type.fields().get(index).type(), in, out.field(index));
    } else {
      ValueSink element = out.nextElement();
      for (int i = 0; i < index; i++) {
        readOperation(type.element(), in, element);
      }
    }
  }

  private static List<List<Integer>> toOperations(Type type, ValueSource value) {
    List<List<Integer>> operations = new ArrayList<>();
    if (value.isNull()) {
      return operations;
    }
    if (!type.isNested()) {
      return List.of(List.of(42), List.of((int) value.getLong()));
    }
    if (type.kind() == Type.Kind.STRUCT) {
      List<List<List<Integer>>> fields = new ArrayList<>();
      for (int i = 0; i < type.fields().size(); i++) {
        fields.add(toOperations(type.fields().get(i).type(), value.field(i)));
      }
      for (int round = 0; round < fields.stream().mapToInt(List::size).max().orElse(0); round++) {
        for (int i = fields.size() - 1; i >= 0; i--) {
          if (round < fields.get(i).size()) {
            operations.add(prependIndex(i, List.of(fields.get(i).get(round))));
          }
        }
      }
    } else {
      for (int i = 0; i < value.size(); i++) {
        List<List<Integer>> element = toOperations(type.element(), value.element(i));
        operations.add(prependIndex(element.size(), element));
      }
    }
    operations.add(List.of(BEGIN));
    return operations;
  }

  private static List<Integer> prependIndex(int head, List<List<Integer>> operations) {
    return Stream.concat(Stream.of(head), operations.stream().flatMap(List::stream)).toList();
  }

  private static void writeOperations(List<List<Integer>> operations, CellBuffer out)
      throws IOException {
    DataOutputStream data = new DataOutputStream(out);
    for (int word : operations.stream().flatMap(List::stream).toList()) {
      data.writeInt(word);
    }
  }
}
