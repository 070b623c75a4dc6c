package io.cellcast.codec.schema;

import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Names;
import io.cellcast.codec.Type;
import io.cellcast.codec.Type.Kind;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A node of a declared type, with its path from the field. A codec traverses it in parallel with
 * its schema, and reports a mismatch by its path.
 */
public final class TypePath {
  /** The maximum nesting depth of structs, arrays and maps, in a type or in a cell. */
  public static final int MAX_DEPTH = 100;

  private static final int MAX_LISTED_NAMES = 50;
  private static final Set<Kind> NUMERIC_KINDS = EnumSet.range(Kind.TINYINT, Kind.DECIMAL);

  private final String path;
  private final Type type;
  private final int depth;

  private TypePath(String path, Type type, int depth) {
    this.path = path;
    this.type = type;
    this.depth = depth;
    if (depth > MAX_DEPTH) {
      throw createMappingException(
          "is nested more than " + MAX_DEPTH + " levels deep: declare a flatter type");
    }
  }

  /**
   * Creates the root node of a field.
   *
   * @param field the field's name
   * @param type the field's type
   * @return the root node
   */
  public static TypePath of(String field, Type type) {
    return new TypePath(field, type, 0);
  }

  /**
   * Formats names for a message.
   *
   * @param names the names
   * @return the list as text, truncated if it is long
   */
  public static String formatNames(List<String> names) {
    return names.size() <= MAX_LISTED_NAMES
        ? names.toString()
        : names.subList(0, MAX_LISTED_NAMES)
            + " and "
            + (names.size() - MAX_LISTED_NAMES)
            + " more";
  }

  /**
   * Returns the kind of this node's type.
   *
   * @return the kind
   */
  public Kind kind() {
    return type.kind();
  }

  /**
   * Returns this node's nesting depth.
   *
   * @return the number of enclosing structs, arrays and maps
   */
  public int depth() {
    return depth;
  }

  /**
   * Tests this node against a stored kind. All numeric kinds are compatible, since each value is
   * checked when it is converted.
   *
   * @param stored the kind in the schema
   * @return true if the kinds are equal or both numeric
   */
  public boolean isCompatibleWith(Kind stored) {
    return kind() == stored || (NUMERIC_KINDS.contains(kind()) && NUMERIC_KINDS.contains(stored));
  }

  /**
   * Requires that this node {@link #isCompatibleWith} a stored kind.
   *
   * @param stored the kind in the schema
   * @param schemaType the name of the schema's type, for the message
   * @return this node
   * @throws IllegalArgumentException if the kinds are incompatible
   */
  public TypePath requireCompatible(Kind stored, String schemaType) {
    if (!isCompatibleWith(stored)) {
      throw createMappingException(
          "is declared as %s, but its schema is %s: declare it as %s"
              .formatted(type.isNested() ? kind() : type, schemaType, stored));
    }
    return this;
  }

  /**
   * Descends into an ARRAY.
   *
   * @return the element's node
   * @throws IllegalArgumentException if it exceeds {@link #MAX_DEPTH}
   */
  public TypePath element() {
    return createChild("element", type.element());
  }

  /**
   * Descends into a MAP's key.
   *
   * @return the key's node
   * @throws IllegalArgumentException if it exceeds {@link #MAX_DEPTH}
   */
  public TypePath key() {
    return createChild("key", type.key());
  }

  /**
   * Descends into a MAP's value.
   *
   * @return the value's node
   * @throws IllegalArgumentException if it exceeds {@link #MAX_DEPTH}
   */
  public TypePath value() {
    return createChild("value", type.value());
  }

  /**
   * Descends into a STRUCT.
   *
   * @param index the field's position
   * @return the field's node
   * @throws IllegalArgumentException if it exceeds {@link #MAX_DEPTH}
   */
  public TypePath field(int index) {
    Type.Field field = type.fields().get(index);
    return createChild(field.name(), field.type());
  }

  private TypePath createChild(String name, Type childType) {
    return new TypePath(path + "." + name, childType, depth + 1);
  }

  /**
   * Matches a record's fields with those of this STRUCT, as {@link Names#indexOf} does.
   *
   * @param names the record's field names
   * @return for each name, its position in the STRUCT, or -1 if it is not declared
   * @throws IllegalArgumentException if a declared field is unknown, ambiguous or duplicated
   */
  public int[] getFieldPositions(List<String> names) {
    Map<String, Integer> indexByName = new HashMap<>();
    int[] positions = new int[names.size()];
    Arrays.fill(positions, -1);
    for (int i = 0; i < positions.length; i++) {
      indexByName.put(names.get(i), i);
    }
    for (int i = 0; i < type.fields().size(); i++) {
      String name = type.fields().get(i).name();
      int schemaIndex = indexByName.computeIfAbsent(name, other -> Names.indexOf(other, names));
      if (schemaIndex < 0) {
        throw field(i)
            .createMappingException("is not in the schema, whose fields are " + formatNames(names));
      }
      if (positions[schemaIndex] >= 0) {
        throw field(i).createMappingException("is declared twice: remove one");
      }
      positions[schemaIndex] = i;
    }
    return positions;
  }

  /**
   * Returns the cost of one value of this node in a {@link ValueBudget}.
   *
   * @return the result of {@link ValueBudget#widthOf}
   */
  public int getValueCount() {
    return ValueBudget.widthOf(type);
  }

  /**
   * Creates the exception for an invalid mapping.
   *
   * @param reason the rest of a sentence whose subject is the path
   * @return the exception, to be thrown by the caller
   */
  public IllegalArgumentException createMappingException(String reason) {
    return new IllegalArgumentException(path + " " + reason);
  }

  /**
   * Creates the exception for a value that cannot be encoded.
   *
   * @param reason the rest of a sentence whose subject is the path
   * @return the exception, to be thrown by the caller
   */
  public BadValueException createValueException(String reason) {
    return new BadValueException(path + " " + reason);
  }
}
