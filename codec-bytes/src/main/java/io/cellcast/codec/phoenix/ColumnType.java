package io.cellcast.codec.phoenix;

import static java.util.stream.Collectors.joining;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Type;
import io.cellcast.codec.Type.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A type in Phoenix's CREATE TABLE syntax; {@code size} has its length, or its precision and scale.
 */
record ColumnType(Base base, boolean unsigned, List<Integer> size) {
  /** Phoenix's signed types, each with the name of its unsigned variant if it has one. */
  enum Base {
    BOOLEAN(""),
    TINYINT("UNSIGNED_TINYINT"),
    SMALLINT("UNSIGNED_SMALLINT"),
    INTEGER("UNSIGNED_INT"),
    BIGINT("UNSIGNED_LONG"),
    FLOAT("UNSIGNED_FLOAT"),
    DOUBLE("UNSIGNED_DOUBLE"),
    DECIMAL(""),
    VARCHAR(""),
    CHAR(""),
    VARBINARY(""),
    BINARY(""),
    DATE("UNSIGNED_DATE"),
    TIME("UNSIGNED_TIME"),
    TIMESTAMP("UNSIGNED_TIMESTAMP");

    private final String unsignedName;

    Base(String unsignedName) {
      this.unsignedName = unsignedName;
    }
  }

  private static final Pattern SYNTAX =
      Pattern.compile("(\\w+)\\s*(?:\\(\\s*([1-9]\\d{0,6}(?:\\s*,\\s*\\d{1,2})?)\\s*\\))?");

  static ColumnType parse(String text) {
    Matcher parts = SYNTAX.matcher(text.toUpperCase(Locale.ROOT));
    String name = parts.matches() ? parts.group(1) : "";
    ColumnType named =
        streamAllTypes()
            .filter(type -> type.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "'%s' is not one of %s"
                            .formatted(text, streamAllTypes().map(ColumnType::name).toList())));
    List<Integer> size =
        Stream.ofNullable(parts.group(2))
            .flatMap(numbers -> Stream.of(numbers.split(",")))
            .map(number -> Integer.valueOf(number.strip()))
            .toList();
    boolean isSizeValid =
        switch (named.base) {
          case CHAR, BINARY -> size.size() == 1;
          case VARCHAR -> size.size() <= 1;
          case DECIMAL -> true;
          default -> size.isEmpty();
        };
    if (!isSizeValid) {
      throw new IllegalArgumentException(
          "'%s' has an invalid size: CHAR(n) and BINARY(n) require one, and only VARCHAR(n) and"
                  .formatted(text)
              + " DECIMAL(p,s) may also have one");
    }
    return new ColumnType(named.base, named.unsigned, size);
  }

  private static Stream<ColumnType> streamAllTypes() {
    return Stream.of(false, true)
        .flatMap(sign -> Stream.of(Base.values()).map(b -> new ColumnType(b, sign, List.of())))
        .filter(type -> !type.name().isEmpty());
  }

  static Optional<ColumnType> inferFrom(Type type) {
    return switch (type.kind()) {
      case ARRAY, MAP, STRUCT, INTERVAL -> Optional.empty();
      case INT -> Optional.of(parse("INTEGER"));
      case STRING -> Optional.of(parse("VARCHAR"));
      case BINARY -> Optional.of(parse("VARBINARY"));
      case TIMESTAMP_NTZ -> Optional.of(parse("TIMESTAMP"));
      default -> Optional.of(parse(type.kind().name()));
    };
  }

  void requireCompatible(Type type) {
    List<Kind> kinds =
        switch (base) {
          case TINYINT, SMALLINT, INTEGER, BIGINT ->
              List.of(Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT);
          case VARCHAR, CHAR -> List.of(Kind.STRING);
          case VARBINARY, BINARY -> List.of(Kind.BINARY);
          case DATE, TIME, TIMESTAMP -> List.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ);
          default -> List.of(Kind.valueOf(base.name()));
        };
    if (!kinds.contains(type.kind())) {
      throw createIncompatibleTypeException(type, "one of " + kinds);
    }
    if (base == Base.DECIMAL && !size.isEmpty()) {
      Type expectedType = Type.decimal(size.get(0), size.size() > 1 ? size.get(1) : 0);
      if (!expectedType.equals(type)) {
        throw createIncompatibleTypeException(type, expectedType);
      }
    }
  }

  private IllegalArgumentException createIncompatibleTypeException(Type type, Object expectedType) {
    return new IllegalArgumentException(
        "Phoenix's %s cannot be a %s: declare %s".formatted(this, type, expectedType));
  }

  /** Decodes the two's complement value {@code stored} of a cell of {@code width} bytes. */
  long fromStored(long stored, int width) {
    if (!unsigned) {
      return stored ^ getMinValue(width);
    }
    if (stored < 0) {
      throw createNegativeCellException();
    }
    return stored;
  }

  long toStored(long value, int width) {
    if (value < (unsigned ? 0 : getMinValue(width)) || value > ~getMinValue(width)) {
      throw createValueException(value);
    }
    return unsigned ? value : value ^ getMinValue(width);
  }

  private static long getMinValue(int width) {
    return -1L << (Byte.SIZE * width - 1);
  }

  BadCellException createNegativeCellException() {
    return new BadCellException(this + " is never negative: the column may be a signed " + base);
  }

  BadValueException createValueException(Object value) {
    return new BadValueException("Phoenix's " + this + " cannot hold " + value);
  }

  private String name() {
    return unsigned ? base.unsignedName : base.name();
  }

  @Override
  public String toString() {
    return size.isEmpty()
        ? name()
        : size.stream().map(String::valueOf).collect(joining(",", name() + "(", ")"));
  }
}
