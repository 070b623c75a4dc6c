package io.cellcast.mapping;

import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Type;
import io.cellcast.codec.runtime.CodecRegistry;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.NameSuggester;
import io.cellcast.config.SchemaFileCache;
import io.cellcast.config.SessionContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.TableName;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Resolves each field's location, codec and type from a definition, and rejects invalid ones. */
final class TableMappingBuilder {
  private final TableDefinition definition;
  private final SchemaFileCache fileCache;
  private final SessionContext session;
  private final CodecBinder codecBinder;
  private final StructField[] declaredFields;

  /** The declared fields, then those that only {@code codec.<field>} declares. */
  private final List<String> fieldNames;

  /**
   * The generated key fields that are not declared. They are in the row key, but not the schema.
   */
  private final List<String> hiddenNames;

  TableMappingBuilder(
      TableDefinition definition, SchemaFileCache fileCache, SessionContext session) {
    this.definition = definition;
    this.fileCache = fileCache;
    this.session = session;
    codecBinder = new CodecBinder(definition.codecDefaults(), fileCache, session.getTimeZone());
    // Every field is nullable regardless of its declaration, since a cell can always be missing.
    declaredFields = definition.schema().asNullable().fields();
    fieldNames = new ArrayList<>(List.of(definition.schema().fieldNames()));
    hiddenNames =
        definition.fields().keySet().stream().filter(definition::isHiddenKeyField).toList();
  }

  /** Adds the fields that take their type from their codec. */
  TableMappingBuilder addUndeclaredFields() {
    if (definition.isCellLayout() && declaredFields.length == 0) {
      fieldNames.addAll(CellLayout.FIELD_NAMES);
    }
    definition.fields().forEach(this::addUndeclaredField);
    return this;
  }

  TableMapping build(TableName table) {
    requireDistinctNames();
    RowKeyResolver rowKey = new RowKeyResolver(definition, codecBinder, fieldNames, hiddenNames);
    List<FieldMapping> fields = new ArrayList<>();
    for (int i = 0; i < fieldNames.size(); i++) {
      String name = fieldNames.get(i);
      fields.add(
          resolveField(
              name,
              i < declaredFields.length ? declaredFields[i] : findDefaultField(name),
              rowKey));
    }
    return new TableMapping(
        table,
        definition,
        List.copyOf(fields),
        rowKey.resolveLayout(fields, hidden -> resolveField(hidden.name(), hidden, rowKey)),
        new CodecBinder(
            codecBinder.codecDefaults(), fileCache.getContents(), codecBinder.sessionZone()));
  }

  /** Returns an undeclared field of the cell layout, unless its codec determines its type. */
  private @Nullable StructField findDefaultField(String name) {
    return definition.isCellLayout() && definition.getField(name).codec() == null
        ? CellLayout.findField(name).map(FieldMapping::structField).orElse(null)
        : null;
  }

  private void addUndeclaredField(String name, FieldDefinition field) {
    if (fieldNames.contains(name) || hiddenNames.contains(name)) {
      return;
    }
    if (field.codec() == null) {
      String optionName = TableDefinitionFormat.printField(name, field).keySet().iterator().next();
      throw new IllegalArgumentException(
          "Option %s is for a field '%s', which is not declared.%s"
              .formatted(optionName, name, NameSuggester.suggestNearest(name, fieldNames)));
    }
    fieldNames.add(name);
  }

  private void requireDistinctNames() {
    Set<String> seenNames =
        session.isCaseSensitive() ? new HashSet<>() : new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : fieldNames) {
      if (!seenNames.add(name)) {
        throw new IllegalArgumentException(
            ("Duplicate field name '%s'. Rename one field, and set its qualifier in"
                    + " column.<field>.")
                .formatted(name));
      }
    }
  }

  private FieldMapping resolveField(
      String name, @Nullable StructField declaredField, RowKeyResolver rowKey) {
    Optional<FieldLocation> keyLocation = rowKey.findLocation(name);
    boolean isKeyPart = keyLocation.isPresent();
    if (name.equalsIgnoreCase(FieldMapping.ROWKEY)) {
      return resolveReservedField(
          name,
          declaredField,
          isKeyPart,
          new FieldLocation.RawRowKey(),
          List.of(DataTypes.BinaryType));
    }
    if (name.equalsIgnoreCase(FieldMapping.TIMESTAMP)) {
      return resolveReservedField(
          name,
          declaredField,
          isKeyPart,
          new FieldLocation.CellTimestamp(),
          List.of(DataTypes.LongType, DataTypes.TimestampType));
    }
    if (definition.isCellLayout() && name.equalsIgnoreCase("_family")) {
      return resolveReservedField(
          name, declaredField, isKeyPart, CellLayout.FAMILY, List.of(DataTypes.StringType));
    }
    FieldLocation location = resolveLocation(name, keyLocation);
    String codec = definition.getField(name).codec();
    boolean isCodecExplicit = codec != null || definition.codec() != null;
    if (codec == null) {
      codec = definition.getDefaultCodec();
      if (location.isRowKeyPart()
          && !CodecRegistry.forContextClassLoader().get(codec).suitsKeys()) {
        codec = MappingOptions.DEFAULT_CODEC;
        isCodecExplicit = false;
      }
    }
    StructField structField =
        declaredField != null
            ? declaredField
            : DataTypes.createStructField(name, DataTypes.NullType, true);
    FieldMapping field =
        new FieldMapping(
            structField,
            location,
            codec,
            isCodecExplicit,
            definition.getField(name).codecOptions());
    return declaredField != null ? validateField(field) : withTypeFromCodec(field);
  }

  private FieldMapping validateField(FieldMapping field) {
    Type type;
    try {
      type = SparkTypeConverter.toCodec(field.type());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Invalid field %s: %s".formatted(field.name(), e.getMessage()), e);
    }
    if (field.location().isColumnPrefix()
        && !(type.kind() == Type.Kind.MAP
            && List.of(Type.STRING, Type.BINARY).contains(type.key()))) {
      throw new IllegalArgumentException(
          ("Field %s maps the column prefix %s, so its type must be MAP<STRING, ...> or"
                  + " MAP<BINARY, ...>, not %s")
              .formatted(field.name(), field.location(), type));
    }
    try {
      // Also create the encoder, so that the driver reads every file that a task will need.
      var unused = codecBinder.bind(field, Optional.of(field.getCellType())).encoderIfWritable();
    } catch (IllegalArgumentException e) {
      if (type.kind() == Type.Kind.MAP
          && field.location() instanceof FieldLocation.SingleColumn cell
          && !field.isCodecExplicit()) {
        throw new IllegalArgumentException(
            "%s. For a MAP with a cell per entry, set column.%s to '%s:*'"
                .formatted(e.getMessage(), field.name(), cell.family()),
            e);
      }
      throw e;
    }
    return field;
  }

  private FieldMapping withTypeFromCodec(FieldMapping field) {
    DataType type;
    try {
      type = SparkTypeConverter.toSpark(codecBinder.bind(field, Optional.empty()).type());
    } catch (IllegalArgumentException e) {
      if (definition.isCellLayout() && !field.location().isRowKey()) {
        return validateField(field.withType(DataTypes.BinaryType));
      }
      List<String> declaredNames = fieldNames.subList(0, declaredFields.length);
      throw new IllegalArgumentException(
          e.getMessage()
              + (declaredNames.isEmpty() ? "" : ". The declared fields are " + declaredNames),
          e);
    }
    return field.withCellType(type);
  }

  private FieldMapping resolveReservedField(
      String name,
      @Nullable StructField declaredField,
      boolean isKeyPart,
      FieldLocation location,
      List<DataType> allowedTypes) {
    if (definition.fields().containsKey(name) || isKeyPart) {
      throw new IllegalArgumentException(
          ("Field name %s is reserved. It cannot have a codec or column option, or be a part"
                  + " of rowkey. Use another name.")
              .formatted(name));
    }
    if (declaredField == null || !allowedTypes.contains(declaredField.dataType())) {
      throw new IllegalArgumentException(
          "Field name %s is reserved. Declare it as %s."
              .formatted(name, allowedTypes.stream().map(DataType::sql).collect(joining(" or "))));
    }
    return new FieldMapping(
        declaredField, location, MappingOptions.DEFAULT_CODEC, false, ConnectorOptions.EMPTY);
  }

  private FieldLocation resolveLocation(String name, Optional<FieldLocation> keyLocation) {
    ColumnDefinition column = definition.getField(name).column();

    if (keyLocation.isPresent() && column != null) {
      throw new IllegalArgumentException(
          ("Field %1$s is in option rowkey and also has option column.%1$s. Remove one of"
                  + " them.")
              .formatted(name));
    }
    if (keyLocation.isPresent()) {
      return keyLocation.get();
    }
    if (definition.isCellLayout()) {
      return CellLayout.resolveLocation(name, definition.getField(name));
    }
    return column != null
        ? column.toLocation(definition.getDefaultFamily())
        : new FieldLocation.SingleColumn(
            definition.getDefaultFamily(), ImmutableBytes.of(name), false);
  }
}
