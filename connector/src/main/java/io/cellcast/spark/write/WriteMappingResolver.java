package io.cellcast.spark.write;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Names;
import io.cellcast.codec.runtime.CodecRegistry;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.NameSuggester;
import io.cellcast.config.OptionScope;
import io.cellcast.config.OptionValidator;
import io.cellcast.config.SchemaFileCache;
import io.cellcast.config.SessionContext;
import io.cellcast.config.WriteOptions;
import io.cellcast.encode.DeleteFlag;
import io.cellcast.mapping.ColumnDefinition;
import io.cellcast.mapping.FieldDefinition;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableDefinition;
import io.cellcast.mapping.TableDefinitionFormat;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Resolves the mapping with which a DataFrame is written. */
public final class WriteMappingResolver {
  private static final DataType FAMILY_MAP =
      DataTypes.createMapType(DataTypes.StringType, DataTypes.BinaryType);

  private WriteMappingResolver() {}

  /**
   * {@code declaredSchema} is the table's schema. If the table has none, it is empty or equals
   * {@code inputSchema}.
   */
  public static TableMapping resolve(
      ConnectorOptions options,
      StructType declaredSchema,
      StructType inputSchema,
      SchemaFileCache files,
      SessionContext session) {
    if (options.isSet(MappingOptions.SPARK_FIELD)) {
      return TableMapping.of(options, new StructType(), files, session);
    }
    if (!declaredSchema.isEmpty()
        && !declaredSchema.catalogString().equals(inputSchema.catalogString())) {
      return TableMapping.of(options, declaredSchema, files, session);
    }
    DeleteFlag deleteFlag =
        DeleteFlag.resolve(options.find(WriteOptions.DELETE_COLUMN).orElse(null), inputSchema);
    return deriveMapping(options, deleteFlag.removeFrom(inputSchema), files, session);
  }

  private static TableMapping deriveMapping(
      ConnectorOptions options,
      StructType inputSchema,
      SchemaFileCache files,
      SessionContext session) {
    if (hasOnlyFamilyMaps(options, inputSchema)) {
      return TableMapping.of(options, new StructType(), files, session)
          .withFamilyMaps(findFamilyMaps(inputSchema), false);
    }
    OptionValidator.validate(options, CodecRegistry.forContextClassLoader());
    TableDefinition definition = TableDefinitionFormat.parse(options, inputSchema);
    rejectTypos(
        definition, TableDefinitionFormat::getColumnOptionName, field -> field.column() != null);
    rejectTypos(
        definition, TableDefinitionFormat::getCodecOptionName, field -> field.codec() != null);
    return TableMapping.ofDeclaredFields(
        MappingOptions.getTableName(options), withStorableTypes(definition), files, session);
  }

  /** Whether {@code schema} is what a read with no declared fields gives. */
  public static boolean hasOnlyFamilyMaps(ConnectorOptions options, StructType schema) {
    // Spark must be able to load, and so to drop, a table whose layout options are invalid.
    return options.asMap().keySet().stream().noneMatch(OptionScope::isFieldOption)
        && !options.isSet(MappingOptions.ROWKEY)
        && !options.isSet(MappingOptions.CODEC)
        && !findFamilyMaps(schema).isEmpty();
  }

  private static List<ImmutableBytes> findFamilyMaps(StructType schema) {
    List<StructField> maps =
        Stream.of(schema.fields())
            .filter(
                field ->
                    !List.of(FieldMapping.ROWKEY, FieldMapping.TIMESTAMP).contains(field.name()))
            .toList();
    return maps.stream().allMatch(field -> field.dataType().sameType(FAMILY_MAP))
        ? maps.stream().map(field -> ImmutableBytes.of(field.name())).toList()
        : List.of();
  }

  /**
   * An option may be for a field that the input lacks. But if its name is a typo of a column that
   * has no such option, that column would get the wrong qualifier or codec.
   */
  private static void rejectTypos(
      TableDefinition definition,
      UnaryOperator<String> optionName,
      Predicate<FieldDefinition> hasOption) {
    for (String name : definition.fields().keySet()) {
      if (definition.isDeclared(name)
          || definition.getField(name).generated() != null
          || !hasOption.test(definition.getField(name))) {
        continue;
      }
      for (String column : definition.schema().fieldNames()) {
        if (!hasOption.test(definition.getField(column)) && NameSuggester.isTypo(name, column)) {
          throw new IllegalArgumentException(
              "Option %s is for a field that the DataFrame lacks. Did you mean '%s'? If not, declare both fields in sparkField"
                  .formatted(optionName.apply(name), optionName.apply(column)));
        }
      }
    }
  }

  /**
   * A column of untyped NULLs needs only its location, and has no type that its codec would accept.
   */
  private static TableDefinition withStorableTypes(TableDefinition definition) {
    TableDefinition storable = definition;
    List<StructField> fields = new ArrayList<>();
    for (StructField field : definition.schema().fields()) {
      if (field.dataType() instanceof NullType
          && definition.getField(field.name()).generated() != null) {
        continue; // As a hidden field, it has its expression's type.
      }
      fields.add(
          DataTypes.createStructField(field.name(), getStorableType(definition, field), true));
      if (field.dataType() instanceof NullType
          && Names.indexOf(field.name(), List.of(FieldMapping.ROWKEY, FieldMapping.TIMESTAMP))
              < 0) {
        storable =
            storable.withField(
                field.name(),
                options ->
                    options
                        .withCodec(MappingOptions.DEFAULT_CODEC)
                        .withCodecOptions(ConnectorOptions.EMPTY));
      }
    }
    return storable.withSchema(DataTypes.createStructType(fields));
  }

  private static DataType getStorableType(TableDefinition definition, StructField field) {
    DataType type = field.dataType();
    if (field.name().equalsIgnoreCase(FieldMapping.TIMESTAMP)) {
      return type instanceof IntegerType || type instanceof NullType ? DataTypes.LongType : type;
    }
    if (type instanceof NullType) {
      ColumnDefinition column = definition.getField(field.name()).column();
      return column != null && column.isPrefix() ? FAMILY_MAP : DataTypes.BinaryType;
    }
    return replaceNullTypes(type);
  }

  /**
   * An untyped NULL or {@code array()} has a type that no codec supports, and no value to encode.
   */
  private static DataType replaceNullTypes(DataType type) {
    if (type instanceof StructType struct) {
      return DataTypes.createStructType(
          Stream.of(struct.fields())
              .filter(field -> !(field.dataType() instanceof NullType))
              .map(
                  field ->
                      DataTypes.createStructField(
                          field.name(), replaceNullTypes(field.dataType()), true))
              .toList());
    } else if (type instanceof ArrayType array) {
      return DataTypes.createArrayType(replaceNullTypes(array.elementType()));
    } else if (type instanceof MapType map) {
      return DataTypes.createMapType(
          replaceNullTypes(map.keyType()), replaceNullTypes(map.valueType()));
    }
    return type instanceof NullType ? DataTypes.StringType : type;
  }
}
