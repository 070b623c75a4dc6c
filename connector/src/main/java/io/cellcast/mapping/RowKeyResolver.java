package io.cellcast.mapping;

import static java.util.Objects.requireNonNull;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Names;
import io.cellcast.codec.NullableKeyFormat;
import io.cellcast.codec.runtime.BoundCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Resolves a definition's key parts to a {@link RowKeyLayout}, and rejects invalid ones. */
final class RowKeyResolver {
  private final TableDefinition definition;
  private final CodecBinder codecBinder;
  private final List<String> fieldNames;
  private final List<String> hiddenNames;
  private final Map<String, KeyField> keyFields = new LinkedHashMap<>();
  private final Map<String, KeyExpression> expressions = new HashMap<>();
  private ImmutableBytes keyPrefix = ImmutableBytes.EMPTY;

  /** A field of the row key, with its explicit length or 0 and the literal bytes that follow it. */
  private record KeyField(int length, ImmutableBytes suffix) {}

  /** Matches the key's parts with the schema's {@code fieldNames} and the {@code hiddenNames}. */
  RowKeyResolver(
      TableDefinition definition,
      CodecBinder codecBinder,
      List<String> fieldNames,
      List<String> hiddenNames) {
    this.definition = definition;
    this.codecBinder = codecBinder;
    this.fieldNames = fieldNames;
    this.hiddenNames = hiddenNames;
    resolveNames();
    requireKeyFields();
  }

  /** Returns empty if the field {@code name} is not a part of the key. */
  Optional<FieldLocation> findLocation(String name) {
    return Optional.ofNullable(keyFields.get(name))
        .map(keyField -> new FieldLocation.RowKeyPart(keyField.length()));
  }

  /**
   * @param visibleFields the schema's fields
   * @param resolveHiddenField maps a generated field that is not in the schema, given its type
   */
  RowKeyLayout resolveLayout(
      List<FieldMapping> visibleFields, Function<StructField, FieldMapping> resolveHiddenField) {
    Map<String, FieldMapping> fields = new HashMap<>();
    visibleFields.forEach(field -> fields.put(field.name(), field));
    resolveGeneratedFields(fields, resolveHiddenField);
    List<RowKeyLayout.Part> parts = new ArrayList<>();
    // From the last part backwards, since a part can be omitted only if all later ones can.
    List<String> keyNames = List.copyOf(keyFields.keySet());
    for (int i = keyNames.size() - 1; i >= 0; i--) {
      FieldMapping field = requireNonNull(fields.get(keyNames.get(i)));
      parts.add(0, resolveKeyPart(field, i == 0, parts.isEmpty() ? null : parts.get(0)));
    }
    return new RowKeyLayout(definition.salt(), keyPrefix, List.copyOf(parts));
  }

  private void resolveNames() {
    // rowkey=_rowkey is redundant: that field is always the raw row key.
    if (definition.rowKey().size() == 1
        && definition.rowKey().get(0) instanceof KeyPart.Field onlyPart
        && onlyPart.name().equalsIgnoreCase(FieldMapping.ROWKEY)
        && onlyPart.length() == 0) {
      return;
    }
    String previousName = null;
    for (KeyPart part : definition.rowKey()) {
      if (part instanceof KeyPart.Field field) {
        previousName = addKeyField(field);
      } else if (part instanceof KeyPart.Literal literal && previousName != null) {
        keyFields.computeIfPresent(
            previousName,
            (name, previous) ->
                new KeyField(previous.length(), previous.suffix().concat(literal.bytes())));
      } else if (part instanceof KeyPart.Literal literal) {
        keyPrefix = keyPrefix.concat(literal.bytes());
      }
    }
  }

  /** Returns the name as it was declared. */
  private String addKeyField(KeyPart.Field part) {
    List<String> names = Stream.concat(fieldNames.stream(), hiddenNames.stream()).toList();
    int index = Names.indexOf(part.name(), names);
    if (index < 0) {
      throw new IllegalArgumentException(
          ("Option rowkey names '%s', which is not among the fields %s. Declare it, or quote"
                  + " it if it is a literal.")
              .formatted(part.name(), fieldNames));
    }
    if (keyFields.put(names.get(index), new KeyField(part.length(), ImmutableBytes.EMPTY))
        != null) {
      throw new IllegalArgumentException(
          "Option rowkey names '%s' twice. Remove one occurrence.".formatted(part.name()));
    }
    return names.get(index);
  }

  private void requireKeyFields() {
    if (definition.salt() != null && keyFields.isEmpty()) {
      throw new IllegalArgumentException(
          "Option saltBuckets requires key fields. Set option rowkey to one or more fields.");
    }
    definition
        .fields()
        .forEach(
            (name, field) -> {
              if (field.generated() != null && !keyFields.containsKey(name)) {
                throw new IllegalArgumentException(
                    "Option %s is for a field that rowkey does not name. Only key fields can be generated. Add '%s' to rowkey, or remove the option."
                        .formatted(TableDefinitionFormat.getGeneratedOptionName(name), name));
              }
            });
  }

  /** Compiles the expressions, and adds the hidden fields to {@code fields}. */
  private void resolveGeneratedFields(
      Map<String, FieldMapping> fields, Function<StructField, FieldMapping> resolveHiddenField) {
    List<FieldMapping> inputs =
        keyFields.keySet().stream()
            .filter(name -> definition.getField(name).generated() == null)
            .map(name -> requireNonNull(fields.get(name)))
            .toList();
    for (String name : keyFields.keySet()) {
      String text = definition.getField(name).generated();
      if (text != null) {
        FieldMapping declared = fields.get(name);
        KeyExpression expression =
            KeyExpression.compile(name, text, declared == null ? null : declared.type(), inputs);
        expressions.put(name, expression);
        if (declared == null) {
          fields.put(
              name,
              resolveHiddenField.apply(DataTypes.createStructField(name, expression.type(), true)));
        }
      }
    }
  }

  private RowKeyLayout.Part resolveKeyPart(
      FieldMapping field, boolean isFirst, RowKeyLayout.@Nullable Part next) {
    KeyField keyField = requireNonNull(keyFields.get(field.name()));
    BoundCodec codec = codecBinder.bind(field, Optional.of(field.getCellType()));
    OptionalInt codecWidth = codec.codec().fixedWidth();
    if (codecWidth.isPresent()
        && keyField.length() > 0
        && codecWidth.getAsInt() != keyField.length()) {
      throw new IllegalArgumentException(
          ("Option rowkey gives field %s a length of %d bytes, but codec %s stores %s in %d."
                  + " Change the length, the type or codec.%1$s.")
              .formatted(
                  field.name(),
                  keyField.length(),
                  field.codec(),
                  field.getCellType(),
                  codecWidth.getAsInt()));
    }
    int width = codecWidth.orElse(keyField.length());
    ImmutableBytes suffix = keyField.suffix();
    CharacterBoundaries boundaries =
        codec
            .getKeyCharset()
            .filter(charset -> width == 0 && !suffix.isEmpty())
            .filter(charset -> CharacterBoundaries.canOverlap(charset, suffix))
            .map(charset -> new CharacterBoundaries(charset.name()))
            .orElse(null);
    boolean isOmissible = next == null || next.isOmissible();
    // A part of fixed width is NULL only where the key ends before it.
    NullableKeyFormat format =
        width == 0 || (isOmissible && !isFirst) ? codec.getNullableKeyFormat().orElse(null) : null;
    KeyExpression expression = expressions.get(field.name());
    Optional<RowKeyLayout.NullEncoding> selfDelimitingNull =
        codec
            .getSelfDelimitingKeyFormat()
            .filter(unused -> width == 0)
            .map(keyFormat -> RowKeyLayout.NullEncoding.of(keyFormat, suffix));
    if (format == null || selfDelimitingNull.isPresent()) {
      return new RowKeyLayout.Part(
          field, width, suffix, boundaries, selfDelimitingNull.orElse(null), expression);
    }
    ImmutableBytes valueTerminator = ImmutableBytes.of(new byte[] {format.valueTerminator()});
    ImmutableBytes nullTerminator = ImmutableBytes.of(new byte[] {format.nullTerminator()});
    boolean isDelimited = width == 0 && next != null;
    RowKeyLayout.NullEncoding nullEncoding =
        new RowKeyLayout.NullEncoding(
            isDelimited && suffix.equals(valueTerminator) ? nullTerminator : suffix,
            isOmissible,
            isDelimited && isOmissible && suffix.equals(nullTerminator),
            null);
    return new RowKeyLayout.Part(field, width, suffix, boundaries, nullEncoding, expression);
  }
}
