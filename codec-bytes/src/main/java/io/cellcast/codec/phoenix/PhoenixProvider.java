package io.cellcast.codec.phoenix;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.FormatDetector.Confidence;
import io.cellcast.codec.FormatDetector.Match;
import io.cellcast.codec.NullableKeyFormat;
import io.cellcast.codec.Option;
import io.cellcast.codec.ReadWriteCodec;
import io.cellcast.codec.Type;
import io.cellcast.codec.bytes.CodecErrors;
import io.cellcast.codec.bytes.RawBytesCodec;
import io.cellcast.codec.schema.DiscardingSink;
import java.util.List;
import java.util.Optional;

/** Selects the encoding of the configured Phoenix type, or of the default for the Spark type. */
public final class PhoenixProvider implements CodecProvider {
  private static final Option<ColumnType> TYPE =
      Option.of(
          "type",
          "The column's type in Phoenix, if it is not the Spark type's default: `UNSIGNED_INT`,"
              + " `CHAR(3)`, `DATE`. For an ARRAY, the type of its elements.",
          text ->
              ColumnType.parse(text.replaceFirst("(?i)(\\s+ARRAY)?\\s*(\\[\\s*\\d*\\s*])?$", "")));
  private static final Option<Boolean> DESCENDING =
      Option.flag(
          "descending",
          "The key part is declared `DESC`, so its bytes are inverted. Cells ignore it.");
  private static final Option<Boolean> EMPTY_AS_NULL =
      Option.flag("emptyAsNull", "An empty cell or key part is NULL, as in Phoenix.")
          .withDefault("true");

  @Override
  public String name() {
    return "phoenix";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(TYPE, DESCENDING, EMPTY_AS_NULL);
  }

  @Override
  public Codec bind(Binding binding) {
    boolean isArray = binding.requireType().kind() == Type.Kind.ARRAY;
    Type type = isArray ? binding.requireType().element() : binding.requireType();
    ColumnType column =
        binding
            .option(TYPE)
            .or(() -> ColumnType.inferFrom(type))
            .orElseThrow(() -> CodecErrors.createUnsupportedTypeException(binding));
    column.requireCompatible(type);
    if (isArray) {
      return createArrayCodec(column, type, binding);
    }
    // The connector handles the NULLs of a key.
    Codec ascending =
        createAscendingCodec(
            column, type, binding.field(), binding.require(EMPTY_AS_NULL) && !binding.isKey());
    if (!binding.require(DESCENDING) || !binding.isKey()) {
      return ascending;
    }
    if (type.equals(Type.BOOLEAN)) {
      throw new IllegalArgumentException(
          "a DESC BOOLEAN is not supported: declare a BINARY of length 1 to see its byte");
    }
    return new DescendingCodec(ascending);
  }

  @Override
  public Optional<NullableKeyFormat> getNullableKeyFormat(Binding binding) {
    // An inverted VARBINARY can start with a zero byte, so Phoenix allows it only as the last part.
    boolean invertsTerminator =
        binding.require(DESCENDING) && !binding.requireType().equals(Type.BINARY);
    return binding.require(EMPTY_AS_NULL)
        ? Optional.of(new NullableKeyFormat((byte) (invertsTerminator ? 0xFF : 0), (byte) 0))
        : Optional.empty();
  }

  @Override
  public Optional<FormatDetector> getFormatDetector() {
    return Optional.of(
        (binding, cells) ->
            binding
                .declaredType()
                .filter(type -> cells.stream().allMatch(cell -> isTypicalValue(type, cell)))
                .map(type -> new Match(type, Confidence.LOW, "a Phoenix value")));
  }

  /**
   * Small integers and recent times start with a flipped sign bit, unlike those of Bytes.toBytes.
   */
  private static boolean isTypicalValue(Type type, byte[] cell) {
    return switch (type.kind()) {
      case SMALLINT, INT, BIGINT, DATE, TIMESTAMP, TIMESTAMP_NTZ ->
          cell[0] == (byte) 0x80 || cell[0] == 0x7F;
      case DECIMAL -> DiscardingSink.canDecode(new DecimalCodec(), cell, 0);
      case ARRAY ->
          (type.element().kind() == Type.Kind.STRING || type.element().kind() == Type.Kind.DECIMAL)
              ? DiscardingSink.canDecode(
                  new VariableWidthArrayCodec(new RawBytesCodec(false), true), cell, 0)
              : isTypicalValue(type.element(), cell);
      default -> false;
    };
  }

  private static Codec createArrayCodec(ColumnType column, Type elementType, Binding binding) {
    if (column.base() == ColumnType.Base.VARBINARY) {
      throw new IllegalArgumentException(
          "Phoenix has no array of VARBINARY: set codec.%s.type to BINARY(n)"
              .formatted(binding.field()));
    }
    if (binding.isKey() && binding.require(DESCENDING)) {
      throw new IllegalArgumentException(
          "a DESC array is not supported: declare a BINARY to see its bytes");
    }
    ReadWriteCodec element = createAscendingCodec(column, elementType, binding.field(), false);
    boolean emptyAsNull = binding.require(EMPTY_AS_NULL);
    return element.fixedWidth().isPresent()
        ? new FixedWidthArrayCodec(element, emptyAsNull)
        : new VariableWidthArrayCodec(element, emptyAsNull);
  }

  private static ReadWriteCodec createAscendingCodec(
      ColumnType column, Type type, String field, boolean emptyAsNull) {
    return switch (column.base()) {
      case BOOLEAN -> new BooleanCodec();
      case TINYINT -> new PhoenixIntegerCodec(column, Byte.BYTES);
      case SMALLINT -> new PhoenixIntegerCodec(column, Short.BYTES);
      case INTEGER -> new PhoenixIntegerCodec(column, Integer.BYTES);
      case BIGINT -> new PhoenixIntegerCodec(column, Long.BYTES);
      case FLOAT, DOUBLE ->
          column.unsigned() ? new UnsignedFloatCodec(column, type) : new SignedFloatCodec(type);
      case DECIMAL -> new DecimalCodec();
      case VARCHAR, VARBINARY -> new RawBytesCodec(emptyAsNull);
      case CHAR -> new CharCodec(column, emptyAsNull);
      case BINARY -> new BinaryCodec(column, emptyAsNull);
      case DATE, TIME, TIMESTAMP -> new TimeCodec(column, type, field);
    };
  }
}
