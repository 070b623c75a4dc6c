package io.cellcast.mapping;

import static java.util.Objects.requireNonNull;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Type;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.codec.runtime.CodecRegistry;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.OptionValidator;
import io.cellcast.config.SchemaFileCache;
import io.cellcast.config.SessionContext;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Streams;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A table's fields with their locations and codecs. It is validated and immutable, and is sent to
 * each task.
 */
public final class TableMapping implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final List<FieldMapping> METADATA_FIELDS =
      List.of(
          FieldMapping.ofDefaultCodec(
              FieldMapping.ROWKEY, DataTypes.BinaryType, new FieldLocation.RawRowKey()),
          FieldMapping.ofDefaultCodec(
              FieldMapping.TIMESTAMP, DataTypes.LongType, new FieldLocation.CellTimestamp()));

  private final String tableName;
  private final TableDefinition definition;
  private final List<FieldMapping> fields;
  private final RowKeyLayout rowKey;
  private final CodecBinder codecBinder;
  private final Map<String, FieldMapping> fieldsByName = new HashMap<>();

  TableMapping(
      TableName table,
      TableDefinition definition,
      List<FieldMapping> fields,
      RowKeyLayout rowKey,
      CodecBinder codecBinder) {
    tableName = table.getNameAsString();
    this.definition = definition;
    this.fields = fields;
    this.rowKey = rowKey;
    this.codecBinder = codecBinder;
    getReservedFields().forEach(field -> fieldsByName.put(field.name(), field));
    fields.forEach(field -> fieldsByName.put(field.name(), field));
  }

  /**
   * Validates the options, and resolves the definition that they and a schema declare. The mapping
   * has no fields if neither declares any: see {@link #withFamilyMaps}.
   *
   * @param schema from {@code .schema(...)} or a column list; empty if there is none
   */
  public static TableMapping of(
      ConnectorOptions options,
      StructType schema,
      SchemaFileCache fileCache,
      SessionContext session) {
    OptionValidator.validate(options, CodecRegistry.forContextClassLoader());
    TableName table = MappingOptions.getTableName(options);
    return new TableMappingBuilder(TableDefinitionFormat.parse(options, schema), fileCache, session)
        .addUndeclaredFields()
        .build(table);
  }

  /** Maps only the declared fields, for a write whose options may also refer to other fields. */
  public static TableMapping ofDeclaredFields(
      TableName table,
      TableDefinition definition,
      SchemaFileCache fileCache,
      SessionContext session) {
    return new TableMappingBuilder(definition, fileCache, session).build(table);
  }

  /**
   * Maps the raw row key and one MAP per column family, for a table with no declared fields.
   *
   * @param isVersioned whether to add the timestamp, without which the versions of a row are
   *     indistinguishable
   */
  public TableMapping withFamilyMaps(Collection<ImmutableBytes> families, boolean isVersioned) {
    DataType mapType = DataTypes.createMapType(DataTypes.StringType, DataTypes.BinaryType);
    Stream<FieldMapping> mapFields =
        families.stream()
            .map(
                family ->
                    FieldMapping.ofDefaultCodec(
                        Bytes.toString(family.bytes()),
                        mapType,
                        new FieldLocation.ColumnPrefix(family, ImmutableBytes.EMPTY, true)));
    Stream<FieldMapping> timestamp =
        isVersioned ? Stream.of(METADATA_FIELDS.get(1)) : Stream.empty();
    return new TableMapping(
        table(),
        definition,
        Streams.concat(Stream.of(METADATA_FIELDS.get(0)), mapFields, timestamp).toList(),
        rowKey,
        codecBinder);
  }

  /** Adds fields that read the cells of existing fields a second time. */
  public TableMapping withExtraFields(List<FieldMapping> extraFields) {
    return new TableMapping(
        table(),
        definition,
        Stream.concat(fields.stream(), extraFields.stream()).toList(),
        rowKey,
        codecBinder);
  }

  public TableName table() {
    return TableName.valueOf(tableName);
  }

  public TableDefinition definition() {
    return definition;
  }

  public boolean isCellLayout() {
    return definition.isCellLayout();
  }

  private List<FieldMapping> getReservedFields() {
    return isCellLayout() ? CellLayout.FIELDS : METADATA_FIELDS;
  }

  /** The declared fields, in order. */
  public List<FieldMapping> fields() {
    return fields;
  }

  /** False if the fields come from {@link #withFamilyMaps}. */
  public boolean declaresFields() {
    return getColumnLocations().stream()
        .noneMatch(
            location ->
                location instanceof FieldLocation.ColumnPrefix prefix && prefix.hasEscapedKeys());
  }

  /** The reserved fields that are not declared, which Spark exposes as metadata columns. */
  public List<FieldMapping> getMetadataFields() {
    return getReservedFields().stream()
        .filter(
            metadataField ->
                fields.stream()
                    .noneMatch(field -> field.location().equals(metadataField.location())))
        .toList();
  }

  /** The declared or metadata field with exactly this name, as it was reported to Spark. */
  public FieldMapping getField(String name) {
    return requireNonNull(fieldsByName.get(name), name);
  }

  public Optional<FieldMapping> findField(String name) {
    return Optional.ofNullable(fieldsByName.get(name));
  }

  /** The declared or metadata field at the location of a reserved field. */
  public FieldMapping getField(FieldLocation location) {
    return Stream.concat(fields.stream(), getReservedFields().stream())
        .filter(field -> field.location().equals(location))
        .findFirst()
        .orElseThrow();
  }

  public StructType schema() {
    return new StructType(
        fields.stream().map(FieldMapping::structField).toArray(StructField[]::new));
  }

  public RowKeyLayout rowKey() {
    return rowKey;
  }

  /** The locations of the fields that are stored in cells. */
  public List<FieldLocation.ColumnLocation> getColumnLocations() {
    return fields.stream()
        .map(FieldMapping::location)
        .filter(FieldLocation.ColumnLocation.class::isInstance)
        .map(FieldLocation.ColumnLocation.class::cast)
        .toList();
  }

  /**
   * The mapped column families, in field order. Empty if only the row key is mapped, or if the cell
   * layout maps every family.
   */
  public List<ImmutableBytes> getFamilies() {
    if (isCellLayout()) {
      return Stream.ofNullable(definition.family()).toList();
    }
    return getColumnLocations().stream()
        .map(FieldLocation.ColumnLocation::family)
        .distinct()
        .toList();
  }

  public CodecBinder getCodecBinder() {
    return codecBinder;
  }

  /** Binds a new codec instance for a field of this mapping, or for a pruned copy of one. */
  public BoundCodec bindCodec(FieldMapping field) {
    // HBase defines the encodings of these two, so no codec option may change them.
    boolean isFixed =
        field.location().isCellTimestamp() || field.location().equals(CellLayout.FAMILY);
    CodecBinder binder =
        isFixed
            ? new CodecBinder(
                ConnectorOptions.EMPTY, codecBinder.fileLoader(), codecBinder.sessionZone())
            : codecBinder;
    return binder.bind(field, Optional.of(field.getCellType()));
  }

  /** The type that a field's codec gives its cells if none is declared; empty if it has none. */
  public Optional<Type> findCodecType(FieldMapping field) {
    try {
      return Optional.of(codecBinder.bind(field, Optional.empty()).type());
    } catch (IllegalArgumentException typeRequired) {
      return Optional.empty();
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableMapping that
        && tableName.equals(that.tableName)
        && definition.equals(that.definition)
        && fields.equals(that.fields)
        && codecBinder.equals(that.codecBinder);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }
}
