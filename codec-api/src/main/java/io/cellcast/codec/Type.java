package io.cellcast.codec;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Spark SQL type, with no dependency on Spark. Every value is nullable, except a map's key. */
public final class Type {
  /** The kinds of type, named as in SQL. {@code INTERVAL} is DAY TO SECOND. */
  public enum Kind {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    INTERVAL,
    ARRAY,
    MAP,
    STRUCT
  }

  /**
   * A field of a STRUCT.
   *
   * @param name the field's name
   * @param type the field's type
   */
  public record Field(String name, Type type) {}

  public static final Type BOOLEAN = createScalar(Kind.BOOLEAN);
  public static final Type TINYINT = createScalar(Kind.TINYINT);
  public static final Type SMALLINT = createScalar(Kind.SMALLINT);
  public static final Type INT = createScalar(Kind.INT);
  public static final Type BIGINT = createScalar(Kind.BIGINT);
  public static final Type FLOAT = createScalar(Kind.FLOAT);
  public static final Type DOUBLE = createScalar(Kind.DOUBLE);
  public static final Type STRING = createScalar(Kind.STRING);
  public static final Type BINARY = createScalar(Kind.BINARY);
  public static final Type DATE = createScalar(Kind.DATE);
  public static final Type TIMESTAMP = createScalar(Kind.TIMESTAMP);
  public static final Type TIMESTAMP_NTZ = createScalar(Kind.TIMESTAMP_NTZ);
  public static final Type INTERVAL = createScalar(Kind.INTERVAL);

  /** The maximum precision of a Spark DECIMAL. */
  public static final int MAX_PRECISION = 38;

  private final Kind kind;
  private final int precision;
  private final int scale;
  private final List<Field> children;

  private Type(Kind kind, int precision, int scale, List<Field> children) {
    this.kind = kind;
    this.precision = precision;
    this.scale = scale;
    this.children = List.copyOf(children);
  }

  private static Type createScalar(Kind kind) {
    return new Type(kind, 0, 0, List.of());
  }

  /**
   * Creates a DECIMAL type.
   *
   * @param precision the number of digits, from 1 to {@link #MAX_PRECISION}
   * @param scale the number of fractional digits, from 0 to {@code precision}
   * @return the type
   * @throws IllegalArgumentException if either argument is out of range
   */
  public static Type decimal(int precision, int scale) {
    if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
      throw new IllegalArgumentException(
          "Spark has no DECIMAL(%d,%d): the precision is 1 to %d, and the scale 0 to the precision"
              .formatted(precision, scale, MAX_PRECISION));
    }
    return new Type(Kind.DECIMAL, precision, scale, List.of());
  }

  /**
   * Creates an ARRAY type.
   *
   * @param element the element type
   * @return the type
   */
  public static Type array(Type element) {
    return new Type(Kind.ARRAY, 0, 0, List.of(new Field("element", element)));
  }

  /**
   * Creates a MAP type.
   *
   * @param key the key type
   * @param value the value type
   * @return the type
   * @throws IllegalArgumentException if {@code key} is nested
   */
  public static Type map(Type key, Type value) {
    if (key.isNested()) {
      throw new IllegalArgumentException("a map's key cannot be " + key + ": use a scalar type");
    }
    return new Type(Kind.MAP, 0, 0, List.of(new Field("key", key), new Field("value", value)));
  }

  /**
   * Creates a STRUCT type.
   *
   * @param fields the fields, in order
   * @return the type
   */
  public static Type struct(List<Field> fields) {
    return new Type(Kind.STRUCT, 0, 0, fields);
  }

  /**
   * Returns the type without its parameters.
   *
   * @return the kind
   */
  public Kind kind() {
    return kind;
  }

  /**
   * Returns whether this type has child types.
   *
   * @return true for ARRAY, MAP and STRUCT
   */
  public boolean isNested() {
    return kind == Kind.ARRAY || kind == Kind.MAP || kind == Kind.STRUCT;
  }

  /**
   * Returns a DECIMAL's precision.
   *
   * @return the number of digits, or 0 for other types
   */
  public int precision() {
    return precision;
  }

  /**
   * Returns a DECIMAL's scale.
   *
   * @return the number of fractional digits, or 0 for other types
   */
  public int scale() {
    return scale;
  }

  /**
   * Returns an ARRAY's element type.
   *
   * @return the element type
   * @throws IllegalStateException if this is not an ARRAY
   */
  public Type element() {
    return getChildren(Kind.ARRAY).get(0).type();
  }

  /**
   * Returns a MAP's key type.
   *
   * @return the key type
   * @throws IllegalStateException if this is not a MAP
   */
  public Type key() {
    return getChildren(Kind.MAP).get(0).type();
  }

  /**
   * Returns a MAP's value type.
   *
   * @return the value type
   * @throws IllegalStateException if this is not a MAP
   */
  public Type value() {
    return getChildren(Kind.MAP).get(1).type();
  }

  /**
   * Returns a STRUCT's fields.
   *
   * @return an immutable list
   * @throws IllegalStateException if this is not a STRUCT
   */
  public List<Field> fields() {
    return getChildren(Kind.STRUCT);
  }

  private List<Field> getChildren(Kind expected) {
    if (kind != expected) {
      throw new IllegalStateException(this + " is not of kind " + expected);
    }
    return children;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Type that
        && kind == that.kind
        && precision == that.precision
        && scale == that.scale
        && children.equals(that.children);
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, precision, scale, children);
  }

  /** Returns the type in SQL syntax. */
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
      case INTERVAL -> "INTERVAL DAY TO SECOND";
      case ARRAY -> "ARRAY<" + element() + ">";
      case MAP -> "MAP<" + key() + ", " + value() + ">";
      case STRUCT ->
          children.stream()
              .map(field -> field.name() + ": " + field.type())
              .collect(joining(", ", "STRUCT<", ">"));
      default -> kind.name();
    };
  }
}
