package io.cellcast.codec.avro;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** Avro's schema resolution rules. */
final class SchemaResolver {
  private SchemaResolver() {}

  /**
   * Finds the branch of the reader's union for {@code writer}: the same type, or else a promotion.
   */
  static Optional<Schema> findBranch(Schema writer, Schema union) {
    Integer sameNameIndex = union.getIndexNamed(writer.getFullName());
    List<Schema> branches = union.getTypes();
    if (sameNameIndex != null && isSameType(writer, branches.get(sameNameIndex))) {
      return Optional.of(branches.get(sameNameIndex));
    }
    return Stream.<Predicate<Schema>>of(
            branch -> isSameType(writer, branch), branch -> isPromotable(writer, branch))
        .flatMap(rule -> branches.stream().filter(rule))
        .findFirst();
  }

  /** Whether {@code writer} resolves to {@code reader}, ignoring children. Neither is a union. */
  static boolean matches(Schema writer, Schema reader) {
    return isSameType(writer, reader) || isPromotable(writer, reader) || isRenamed(writer, reader);
  }

  /** Finds the writer's field that matches a reader's {@code field} by name or alias. */
  static Optional<Schema.Field> findWriterField(Schema.Field field, Schema writer) {
    return Stream.concat(Stream.of(field.name()), field.aliases().stream())
        .flatMap(name -> Stream.ofNullable(writer.getField(name)))
        .findFirst();
  }

  /**
   * Finds a field of {@code writer}, at any depth, that resolution to {@code reader} skips.
   *
   * @param visitedPairs the writer's and reader's record names that are already compared
   */
  static Optional<String> findUnknownField(
      Schema writer, Schema reader, Set<List<String>> visitedPairs) {
    if (writer.isUnion()) {
      return writer.getTypes().stream()
          .flatMap(branch -> findUnknownField(branch, reader, visitedPairs).stream())
          .findFirst();
    } else if (reader.isUnion()) {
      return findBranch(writer, reader)
          .flatMap(branch -> findUnknownField(writer, branch, visitedPairs));
    } else if (writer.getType() != reader.getType()) {
      return Optional.empty();
    }
    return switch (writer.getType()) {
      case ARRAY ->
          findUnknownField(writer.getElementType(), reader.getElementType(), visitedPairs);
      case MAP -> findUnknownField(writer.getValueType(), reader.getValueType(), visitedPairs);
      case RECORD ->
          visitedPairs.add(List.of(writer.getFullName(), reader.getFullName()))
              ? writer.getFields().stream()
                  .flatMap(field -> findUnknownField(field, writer, reader, visitedPairs).stream())
                  .findFirst()
              : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static Optional<String> findUnknownField(
      Schema.Field writerField, Schema writer, Schema reader, Set<List<String>> visitedPairs) {
    return reader.getFields().stream()
        .filter(field -> findWriterField(field, writer).equals(Optional.of(writerField)))
        .findFirst()
        .map(field -> findUnknownField(writerField.schema(), field.schema(), visitedPairs))
        .orElse(Optional.of(writerField.name()));
  }

  private static boolean isSameType(Schema writer, Schema reader) {
    return writer.getType() == reader.getType()
        && (writer.getType() != Schema.Type.FIXED || writer.getFixedSize() == reader.getFixedSize())
        && (writer.getName().equals(reader.getName())
            || reader.getAliases().contains(writer.getFullName()));
  }

  /**
   * Avro's Java reader ignores a record's name, and existing data relies on that. Requiring a
   * common field prevents an unrelated record from being read as only defaults.
   */
  private static boolean isRenamed(Schema writer, Schema reader) {
    return writer.getType() == Schema.Type.RECORD
        && reader.getType() == Schema.Type.RECORD
        && reader.getFields().stream()
            .anyMatch(field -> findWriterField(field, writer).isPresent());
  }

  private static boolean isPromotable(Schema writer, Schema reader) {
    Schema.Type to = reader.getType();
    return switch (writer.getType()) {
      case INT -> to == Schema.Type.LONG || to == Schema.Type.FLOAT || to == Schema.Type.DOUBLE;
      case LONG -> to == Schema.Type.FLOAT || to == Schema.Type.DOUBLE;
      case FLOAT -> to == Schema.Type.DOUBLE;
      case STRING -> to == Schema.Type.BYTES;
      case BYTES -> to == Schema.Type.STRING;
      default -> false;
    };
  }

  static ValueReader createMismatchReader(Object writer, Object reader) {
    return ValueReader.createFailing(
        "the datum was written as %s, which does not resolve to the schema's %s"
            .formatted(writer, reader));
  }
}
