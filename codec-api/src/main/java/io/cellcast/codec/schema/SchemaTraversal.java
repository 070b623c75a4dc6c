package io.cellcast.codec.schema;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Tracks recursion, depth and size while a schema, which is a graph, is expanded into a type, which
 * is a tree. An empty result denotes a node that the type omits.
 */
public final class SchemaTraversal {
  /** The option that a provider must declare to use this class. */
  public static final Option<Integer> MAX_RECURSION =
      Option.integer(
          "maxRecursion",
          "How many times a recursive type may occur inside itself, the outermost included, when"
              + " the field declares no type. Deeper levels are omitted.",
          1,
          TypePath.MAX_DEPTH);

  private static final int MAX_NODE_COUNT = 100_000;

  private final String field;
  private final Optional<Integer> maxRecursion;
  private final Deque<String> path = new ArrayDeque<>();
  private final Deque<String> enclosingRecords = new ArrayDeque<>();
  private int nodeCount;

  /**
   * Starts a traversal at a field's root.
   *
   * @param binding the field and its options
   * @throws IllegalArgumentException if {@link #MAX_RECURSION} is invalid
   */
  public SchemaTraversal(Binding binding) {
    field = binding.field();
    maxRecursion = binding.option(MAX_RECURSION);
    path.add(field);
  }

  /**
   * Converts a named record.
   *
   * @param name the record's full name
   * @param converter converts the record's fields
   * @return the type; empty if the record exceeds {@link #MAX_RECURSION}
   * @throws IllegalArgumentException if the record is recursive and that option is not set
   */
  public Optional<Type> visitRecord(String name, Supplier<Optional<Type>> converter) {
    int occurrences = Collections.frequency(enclosingRecords, name);
    if (occurrences > 0 && maxRecursion.isEmpty()) {
      throw createMappingException(
          "makes %s recursive: set codec.%s.maxRecursion, or declare the field's type"
              .formatted(name, field));
    }
    if (occurrences >= maxRecursion.orElse(1)) {
      return Optional.empty();
    }
    enclosingRecords.addLast(name);
    Optional<Type> type = converter.get();
    enclosingRecords.removeLast();
    return type;
  }

  /**
   * Converts a struct's field, an array's element or a map's value.
   *
   * @param name the child's name in the path
   * @param converter converts the child
   * @return the result of {@code converter}
   * @throws IllegalArgumentException if the type exceeds the size or depth limit
   */
  public Optional<Type> visitChild(String name, Supplier<Optional<Type>> converter) {
    if (++nodeCount > MAX_NODE_COUNT || path.size() > TypePath.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "the schema of %s expands to more than %d fields or %d levels: declare a type with just the fields that you need"
              .formatted(field, MAX_NODE_COUNT, TypePath.MAX_DEPTH));
    }
    path.addLast(name);
    Optional<Type> type = converter.get();
    path.removeLast();
    return type;
  }

  /**
   * Creates the exception for a node that has no Spark type.
   *
   * @param reason the rest of a sentence whose subject is the current path
   * @return the exception, to be thrown by the caller
   */
  public IllegalArgumentException createMappingException(String reason) {
    return new IllegalArgumentException(String.join(".", path) + " " + reason);
  }
}
