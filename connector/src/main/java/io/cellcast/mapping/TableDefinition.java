package io.cellcast.mapping;

import static java.util.Objects.requireNonNullElse;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Names;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A table's layout as the user declared it, before any codec is bound. {@link
 * TableDefinitionFormat} converts it from and to options, and {@link TableMapping} resolves it.
 *
 * @param schema the declared fields; empty if there are none
 * @param rowKey empty if the row key has no mapped parts
 * @param salt null if the row key is not salted
 * @param fields the per-field options by field name, also of fields that {@code schema} lacks
 * @param family the explicit default column family
 * @param codec the explicit default codec
 * @param codecDefaults {@code timeZone} and every {@code <codec>.<option>}
 * @param isCellLayout whether each cell is a Spark row
 */
public record TableDefinition(
    StructType schema,
    List<KeyPart> rowKey,
    @Nullable Salt salt,
    Map<String, FieldDefinition> fields,
    @Nullable ImmutableBytes family,
    @Nullable String codec,
    ConnectorOptions codecDefaults,
    boolean isCellLayout)
    implements Serializable {
  public static final TableDefinition EMPTY =
      new TableDefinition(
          new StructType(), List.of(), null, Map.of(), null, null, ConnectorOptions.EMPTY, false);

  public TableDefinition {
    fields = Collections.unmodifiableMap(new LinkedHashMap<>(fields));
  }

  public FieldDefinition getField(String name) {
    return fields.getOrDefault(name, FieldDefinition.DEFAULT);
  }

  public boolean isDeclared(String fieldName) {
    return schema.getFieldIndex(fieldName).isDefined();
  }

  /** For the reserved names, which match in any letter case. */
  public boolean isDeclaredIgnoringCase(String name) {
    return Stream.of(schema.fieldNames()).anyMatch(name::equalsIgnoreCase);
  }

  /** Whether {@code name} is a generated field that is in the row key, but not in the schema. */
  public boolean isHiddenKeyField(String name) {
    return getField(name).generated() != null && !isDeclared(name);
  }

  public ImmutableBytes getDefaultFamily() {
    return requireNonNullElse(family, MappingOptions.DEFAULT_FAMILY);
  }

  public String getDefaultCodec() {
    return requireNonNullElse(codec, MappingOptions.DEFAULT_CODEC);
  }

  /** The column families that {@code column.<field>} selects, also for undeclared fields. */
  public Set<ImmutableBytes> getExplicitColumnFamilies() {
    Set<ImmutableBytes> families = new TreeSet<>();
    for (FieldDefinition field : fields.values()) {
      Optional.ofNullable(field.column())
          .ifPresent(column -> families.add(column.toLocation(getDefaultFamily()).family()));
    }
    return families;
  }

  public TableDefinition withSchema(StructType newSchema) {
    return new TableDefinition(
        newSchema, rowKey, salt, fields, family, codec, codecDefaults, isCellLayout);
  }

  public TableDefinition withRowKey(List<KeyPart> newRowKey) {
    return new TableDefinition(
        schema, newRowKey, salt, fields, family, codec, codecDefaults, isCellLayout);
  }

  public TableDefinition withFamily(ImmutableBytes newFamily) {
    return new TableDefinition(
        schema, rowKey, salt, fields, newFamily, codec, codecDefaults, isCellLayout);
  }

  public TableDefinition withCodec(String newCodec) {
    return new TableDefinition(
        schema, rowKey, salt, fields, family, newCodec, codecDefaults, isCellLayout);
  }

  /** Changes the options of one field. {@link FieldDefinition#DEFAULT} removes them. */
  public TableDefinition withField(String name, UnaryOperator<FieldDefinition> change) {
    Map<String, FieldDefinition> changed = new LinkedHashMap<>(fields);
    changed.put(name, change.apply(getField(name)));
    changed.remove(name, FieldDefinition.DEFAULT);
    return new TableDefinition(
        schema, rowKey, salt, changed, family, codec, codecDefaults, isCellLayout);
  }

  /** Moves a field's options to {@code newName}, without changing where the field is stored. */
  public TableDefinition withRenamedField(String oldName, String newName) {
    List<String> names = List.of(schema.fieldNames());
    List<KeyPart> renamedKey =
        rowKey.stream()
            .map(
                part ->
                    part instanceof KeyPart.Field field
                            && Names.indexOf(field.name(), names) == names.indexOf(oldName)
                        ? new KeyPart.Field(newName, field.length())
                        : part)
            .toList();
    FieldDefinition field = getField(oldName);
    FieldDefinition moved =
        renamedKey.equals(rowKey) && field.column() == null
            ? field.withColumn(new ColumnDefinition(null, ImmutableBytes.of(oldName), false))
            : field;
    return withRenamedInput(name -> Names.indexOf(name, names) == names.indexOf(oldName), newName)
        .withRowKey(renamedKey)
        .withField(oldName, unused -> FieldDefinition.DEFAULT)
        .withField(newName, unused -> moved);
  }

  private TableDefinition withRenamedInput(Predicate<String> isRenamed, String newName) {
    TableDefinition renamed = this;
    for (String name : fields.keySet()) {
      String expression = getField(name).generated();
      if (expression != null) {
        renamed =
            renamed.withField(
                name,
                field ->
                    field.withGenerated(
                        KeyExpression.renameInput(name, expression, isRenamed, newName)));
      }
    }
    return renamed;
  }
}
