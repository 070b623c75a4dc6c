package io.cellcast.codec.avro;

import io.cellcast.codec.Type.Kind;
import io.cellcast.codec.schema.TypePath;
import io.cellcast.codec.schema.WireReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.Schema;

/**
 * Creates the reader from a writer schema to a type that is compatible with the reader schema. The
 * type's depth bounds the recursion, even for a recursive schema.
 */
final class ReadPlanner {
  private final Schema writerRoot;
  private final Schema readerRoot;
  private final DatumSkipper.Planner skipPlanner;

  ReadPlanner(Schema writerRoot, Schema readerRoot) {
    this.writerRoot = writerRoot;
    this.readerRoot = readerRoot;
    skipPlanner = new DatumSkipper.Planner(writerRoot, readerRoot);
  }

  ValueReader plan(TypePath root) {
    return plan(writerRoot, readerRoot, root);
  }

  boolean isZeroLength() {
    return skipPlanner.plan(writerRoot).isEmpty();
  }

  private ValueReader plan(Schema writer, Schema reader, TypePath typePath) {
    Function<Schema, ValueReader> planBranch =
        reader.isUnion()
            ? planReaderUnion(reader, typePath)
            : branch -> planNonUnion(branch, reader, typePath);
    if (!writer.isUnion()) {
      return planBranch.apply(writer);
    }
    ValueReader[] branches = new ValueReader[writer.getTypes().size()];
    Arrays.setAll(branches, i -> planBranch.apply(writer.getTypes().get(i)));
    return (in, out) -> branches[ValueReader.readIndex(in, branches.length)].read(in, out);
  }

  private Function<Schema, ValueReader> planReaderUnion(Schema reader, TypePath typePath) {
    UnionSchema union = new UnionSchema(reader);
    boolean isSingleType = union.findSingleType().isPresent();
    int[] positions = isSingleType ? new int[0] : union.getMemberPositions(typePath);
    return writer -> {
      Optional<Schema> found = SchemaResolver.findBranch(writer, reader);
      if (found.isEmpty()) {
        return SchemaResolver.createMismatchReader(writer.getFullName(), "union");
      }
      Schema branch = found.get();
      return isSingleType || branch.isNullable()
          ? planNonUnion(writer, branch, typePath)
          : planMember(writer, branch, typePath, positions[union.getMemberIndex(branch)]);
    };
  }

  private ValueReader planMember(Schema writer, Schema reader, TypePath union, int position) {
    if (position < 0) {
      return new RecordReader(List.of(), List.of(skipPlanner.plan(writer)), union.depth() + 1);
    }
    ValueReader member = planNonUnion(writer, reader, union.field(position));
    return (in, out) -> member.read(in, out.field(position));
  }

  private ValueReader planNonUnion(Schema writer, Schema reader, TypePath typePath) {
    if (!SchemaResolver.matches(writer, reader)) {
      return SchemaResolver.createMismatchReader(writer.getFullName(), reader.getFullName());
    }
    return switch (reader.getType()) {
      case NULL -> (in, out) -> {};
      case RECORD ->
          planRecord(writer, reader, typePath.requireCompatible(Kind.STRUCT, "a record"));
      case ARRAY ->
          planArray(writer, reader, typePath.requireCompatible(Kind.ARRAY, "an array").element());
      case MAP -> planMap(writer, reader, typePath.requireCompatible(Kind.MAP, "a map"));
      default -> ScalarReaders.plan(new ScalarSchema(writer), new ScalarSchema(reader), typePath);
    };
  }

  private ValueReader planArray(Schema writer, Schema reader, TypePath typePath) {
    ValueReader element = plan(writer.getElementType(), reader.getElementType(), typePath);
    return new CollectionReader(
        (in, out) -> element.read(in, out.nextElement()),
        typePath.getValueCount(),
        !skipPlanner.plan(writer.getElementType()).isEmpty());
  }

  private ValueReader planMap(Schema writer, Schema reader, TypePath typePath) {
    typePath.key().requireCompatible(Kind.STRING, "string");
    ValueReader value = plan(writer.getValueType(), reader.getValueType(), typePath.value());
    ValueReader entry =
        (in, out) -> {
          in.copy(in.readZigZag(), out.nextKey());
          value.read(in, out.nextValue());
        };
    return new CollectionReader(entry, 1 + typePath.value().getValueCount(), true);
  }

  private ValueReader planRecord(Schema writer, Schema reader, TypePath typePath) {
    int[] positions = typePath.getFieldPositions(Schemas.getFieldNames(reader));
    List<RecordReader.Field> fields = new ArrayList<>();
    Schema.Field[] readerFieldsByWriterPosition = new Schema.Field[writer.getFields().size()];
    for (Schema.Field field : reader.getFields()) {
      int position = positions[field.pos()];
      Optional<Schema.Field> source = SchemaResolver.findWriterField(field, writer);
      if (source.isPresent() && readerFieldsByWriterPosition[source.get().pos()] == null) {
        readerFieldsByWriterPosition[source.get().pos()] = field;
      } else if (position >= 0) {
        ValueReader defaultReader = planDefault(field, typePath.field(position));
        fields.add(new RecordReader.Field(field.name(), List.of(), position, defaultReader));
      }
    }
    List<DatumSkipper> skipped = new ArrayList<>();
    for (Schema.Field writerField : writer.getFields()) {
      Schema.Field field = readerFieldsByWriterPosition[writerField.pos()];
      int position = field == null ? -1 : positions[field.pos()];
      if (field == null || position < 0) {
        skipped.add(skipPlanner.plan(writerField.schema()));
      } else {
        ValueReader valueReader =
            plan(writerField.schema(), field.schema(), typePath.field(position));
        fields.add(new RecordReader.Field(field.name(), skipped, position, valueReader));
        skipped.clear();
      }
    }
    return new RecordReader(fields, skipped, typePath.depth() + 1);
  }

  private ValueReader planDefault(Schema.Field field, TypePath typePath) {
    Optional<byte[]> encoded = DefaultValueEncoder.encode(field);
    if (encoded.isEmpty()) {
      return ValueReader.createFailing(
          "the field is missing from the writer schema: give it a valid default");
    }
    byte[] datum = encoded.get();
    ValueReader valueReader = plan(field.schema(), field.schema(), typePath);
    WireReader defaultInput = new WireReader();
    return (in, out) -> {
      in.reserveValues(datum.length, 1);
      valueReader.read(defaultInput.open(datum, 0, datum.length), out);
    };
  }
}
