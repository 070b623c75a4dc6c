package io.cellcast.codec.avro;

import io.cellcast.codec.Type.Kind;
import io.cellcast.codec.schema.TypePath;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.Schema;

/** A union schema, which maps to a single type or to a struct with a member for each branch. */
final class UnionSchema {
  private final Schema schema;
  private final List<Schema> members;

  UnionSchema(Schema schema) {
    this.schema = schema;
    members = schema.getTypes().stream().filter(branch -> !branch.isNullable()).toList();
  }

  /** The branches other than null. */
  List<Schema> members() {
    return members;
  }

  static String getMemberName(int member) {
    return "member" + member;
  }

  /**
   * Returns the branch whose type represents the whole union, or empty if the union maps to a
   * struct.
   */
  Optional<Schema> findSingleType() {
    if (members.size() < 2) {
      return Optional.of(members.isEmpty() ? Schema.create(Schema.Type.NULL) : members.get(0));
    }
    return findWiderBranch(Kind.INT, Kind.BIGINT)
        .or(() -> findWiderBranch(Kind.FLOAT, Kind.DOUBLE));
  }

  private Optional<Schema> findWiderBranch(Kind narrow, Kind wide) {
    List<Kind> kinds =
        members.stream().map(member -> new ScalarSchema(member).getLogicalKind()).toList();
    return kinds.size() == 2 && kinds.containsAll(Set.of(narrow, wide))
        ? Optional.of(members.get(kinds.indexOf(wide)))
        : Optional.empty();
  }

  /** For each member, its position in a declared struct, or -1. */
  int[] getMemberPositions(TypePath typePath) {
    List<String> names =
        IntStream.range(0, members.size()).mapToObj(UnionSchema::getMemberName).toList();
    return typePath.requireCompatible(Kind.STRUCT, "a union").getFieldPositions(names);
  }

  /** Returns the encoded index of {@code branch}, or -1 if the union has no such branch. */
  int indexOf(Schema branch) {
    Integer index = schema.getIndexNamed(branch.getFullName());
    return index == null ? -1 : index;
  }

  int getNullIndex() {
    return indexOf(Schema.create(Schema.Type.NULL));
  }

  /** A branch's position among the {@link #members}. */
  int getMemberIndex(Schema branch) {
    int index = indexOf(branch);
    return getNullIndex() >= 0 && getNullIndex() < index ? index - 1 : index;
  }
}
