package io.cellcast.codec.avro;

import static io.cellcast.codec.schema.WireWriter.writeZigZag;

import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.schema.TypePath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;

/**
 * Creates the encoder of a type that is compatible with a schema. Its output equals that of Avro's
 * writer.
 */
final class WritePlanner {
  private WritePlanner() {}

  /** Returns an encoder that accepts NULL if the schema is nullable. */
  static Encoder plan(Schema schema, TypePath typePath) {
    NullableEncoder encoder = planNullable(schema, typePath);
    return encoder::write;
  }

  private static NullableEncoder planNullable(Schema schema, TypePath typePath) {
    return new NullableEncoder(planNonNull(schema, typePath), encodeNull(schema), typePath);
  }

  private record NullableEncoder(
      Encoder valueEncoder, Optional<byte[]> nullDatum, TypePath typePath) {
    void write(ValueSource value, CellBuffer out) throws IOException {
      if (!value.isNull()) {
        valueEncoder.encode(value, out);
      } else if (nullDatum.isPresent()) {
        out.write(nullDatum.get());
      } else {
        throw typePath.createValueException("is NULL, but its schema is not a union with null");
      }
    }
  }

  private static Optional<byte[]> encodeNull(Schema schema) {
    if (!schema.isNullable()) {
      return Optional.empty();
    }
    CellBuffer datum = new CellBuffer();
    if (schema.isUnion()) {
      writeZigZag(new UnionSchema(schema).getNullIndex(), datum);
    }
    return Optional.of(datum.toByteArray());
  }

  private static Encoder planNonNull(Schema schema, TypePath typePath) {
    return switch (schema.getType()) {
      case NULL ->
          (value, out) -> {
            throw typePath.createValueException("has a value, but its schema is the type null");
          };
      case RECORD -> planRecord(schema, typePath);
      case UNION -> planUnion(new UnionSchema(schema), typePath);
      case ARRAY -> {
        NullableEncoder element = planNullable(schema.getElementType(), typePath.element());
        yield createBlockEncoder((value, i, out) -> element.write(value.element(i), out));
      }
      case MAP -> {
        NullableEncoder entry = planNullable(schema.getValueType(), typePath.value());
        yield createBlockEncoder(
            (value, i, out) -> {
              ScalarEncoders.writeLengthPrefixed(value.key(i), out);
              entry.write(value.value(i), out);
            });
      }
      default -> ScalarEncoders.plan(new ScalarSchema(schema), typePath);
    };
  }

  private interface ItemEncoder {
    void write(ValueSource collection, int index, CellBuffer out) throws IOException;
  }

  private static Encoder createBlockEncoder(ItemEncoder itemEncoder) {
    return (value, out) -> {
      int size = value.size();
      if (size > 0) {
        writeZigZag(size, out);
      }
      for (int i = 0; i < size; i++) {
        itemEncoder.write(value, i, out);
      }
      out.write(0);
    };
  }

  private static Encoder planRecord(Schema schema, TypePath typePath) {
    int[] positions = typePath.getFieldPositions(Schemas.getFieldNames(schema));
    NullableEncoder[] fields = new NullableEncoder[positions.length];
    byte[][] omittedFieldData = new byte[positions.length][];
    for (Schema.Field field : schema.getFields()) {
      int i = field.pos();
      if (positions[i] >= 0) {
        fields[i] = planNullable(field.schema(), typePath.field(positions[i]));
      } else {
        omittedFieldData[i] = encodeOmittedField(field, typePath);
      }
    }
    return (value, out) -> {
      for (int i = 0; i < positions.length; i++) {
        if (positions[i] >= 0) {
          fields[i].write(value.field(positions[i]), out);
        } else {
          out.write(omittedFieldData[i]);
        }
      }
    };
  }

  /** Returns the datum for a field that the struct omits. */
  private static byte[] encodeOmittedField(Schema.Field field, TypePath struct) {
    return DefaultValueEncoder.encode(field)
        .or(() -> encodeNull(field.schema()))
        .orElseThrow(
            () ->
                struct.createMappingException(
                    "omits the field %s, which has no valid default in the schema: add it"
                        .formatted(field.name())));
  }

  private static Encoder planUnion(UnionSchema union, TypePath typePath) {
    Optional<Schema> singleType = union.findSingleType();
    if (singleType.isPresent()) {
      return planBranch(union, singleType.get(), typePath);
    }
    int[] positions = union.getMemberPositions(typePath);
    List<Member> declared = new ArrayList<>();
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] >= 0) {
        Encoder branch = planBranch(union, union.members().get(i), typePath.field(positions[i]));
        declared.add(new Member(positions[i], branch));
      }
    }
    Member[] members = declared.toArray(Member[]::new);
    return (value, out) -> {
      int nonNullCount = 0;
      for (Member member : members) {
        ValueSource field = value.field(member.position);
        if (!field.isNull() && nonNullCount++ == 0) {
          member.branch.encode(field, out);
        }
      }
      if (nonNullCount != 1) {
        throw typePath.createValueException(
            "is a union with " + nonNullCount + " members set: set exactly one");
      }
    };
  }

  private record Member(int position, Encoder branch) {}

  private static Encoder planBranch(UnionSchema union, Schema branch, TypePath typePath) {
    int index = union.indexOf(branch);
    Encoder datum = planNonNull(branch, typePath);
    return (value, out) -> {
      writeZigZag(index, out);
      datum.encode(value, out);
    };
  }
}
