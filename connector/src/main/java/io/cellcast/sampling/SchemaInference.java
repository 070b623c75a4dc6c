package io.cellcast.sampling;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.codec.Type;
import io.cellcast.codec.runtime.CodecRegistry;
import io.cellcast.codec.spelling.PlainText;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.OptionValidator;
import io.cellcast.config.ReadOptions;
import io.cellcast.config.ScanBounds;
import io.cellcast.config.SchemaFileCache;
import io.cellcast.config.SessionContext;
import io.cellcast.errors.InvalidMappingException;
import io.cellcast.errors.MissingTableException;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.mapping.CodecBinder;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldLocation.ColumnLocation;
import io.cellcast.mapping.FieldLocation.ColumnPrefix;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.KeyPart;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.SparkTypeConverter;
import io.cellcast.mapping.TableDefinition;
import io.cellcast.mapping.TableDefinitionFormat;
import io.cellcast.mapping.TableMapping;
import io.cellcast.sampling.CodecSelector.Selection;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.collect.Streams;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Implements {@code inferSchema}: completes a table's definition from a sample of its rows. */
public final class SchemaInference {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaInference.class);
  private static final int SAMPLE_ROW_COUNT = 1000;
  private static final String KEY_NAME = "rowkey";

  private final ConnectorOptions options;
  private final TableDefinition explicit;
  private final CodecBinder binder;
  private final TableSample sample = new TableSample();
  private final Map<String, InferredField> inferredFields = new LinkedHashMap<>();

  private SchemaInference(
      ConnectorOptions options,
      StructType declaredSchema,
      SchemaFileCache files,
      SessionContext session) {
    OptionValidator.validate(options, CodecRegistry.forContextClassLoader());
    this.options = options;
    explicit = TableDefinitionFormat.parse(options, declaredSchema);
    if (explicit.isCellLayout()) {
      throw new IllegalArgumentException(
          "Option inferSchema does not support layout=cells. Remove it, and declare _qualifier and _value if they are not BINARY.");
    }
    binder = new CodecBinder(explicit.codecDefaults(), files, session.getTimeZone());
  }

  /**
   * Samples the table, infers what {@code options} and {@code declaredSchema} leave open, and logs
   * the result as a statement.
   *
   * @param declaredSchema empty if the user gave no schema
   */
  public static InferredSchema inferSchema(
      ConnectorOptions options,
      StructType declaredSchema,
      SchemaFileCache files,
      ConnectionSpec connectionSpec,
      SessionContext session) {
    SchemaInference inference = new SchemaInference(options, declaredSchema, files, session);
    TableMapping keyMapping =
        TableMapping.ofDeclaredFields(
            MappingOptions.getTableName(options),
            KeySampleSplitter.createKeyDefinition(inference.explicit),
            files,
            session);
    ResolvedTable table = new ResolvedTable(keyMapping, options, connectionSpec, session);
    try {
      inference.sampleTable(table);
    } catch (MissingTableException e) {
      throw new MissingTableException(
          "Option inferSchema requires an existing table. " + e.getMessage(), e);
    }
    InferredSchema inferred =
        inference.inferFields(keyMapping.rowKey(), table.readConfig().bounds().isVersioned());
    // A warning, because Spark's shells show no lower level, and the next sample can differ.
    LOG.warn(
        "Inferred the mapping of table '{}' from {} sampled rows. To keep or edit it, run:\n{}",
        keyMapping.table(),
        inference.sample.getRowCount(),
        inferred.toStatement("TEMPORARY VIEW", options));
    return inferred;
  }

  private void sampleTable(ResolvedTable table) {
    ScanBounds.requireUnquotedKeyBounds(options);
    int versions = Math.max(1, table.readConfig().bounds().versions());
    RowSampler.of(table)
        .sampleRegions(
            RowSampler.Purpose.INFERENCE,
            options.find(ReadOptions.SAMPLE_ROWS).orElse(SAMPLE_ROW_COUNT),
            List.of(),
            scan ->
                scan.readVersions(versions)
                    .setMaxResultsPerColumnFamily(TableSample.MAX_COLUMNS_PER_FAMILY),
            sample::addCells);
    if (sample.getRowCount() == 0) {
      throw new InvalidMappingException(
          "Option inferSchema found no rows in table '%s' (row keys: %s). Remove the option, and declare the fields."
              .formatted(
                  table.mapping().table(), KeyRanges.formatRanges(RowSampler.of(table).ranges())));
    }
    if (sample.hasPhoenixMarker() && explicit.codec() == null) {
      throw new InvalidMappingException(
          ("The rows of table '%s' have Phoenix's marker cell, and inferSchema would misread Phoenix's numbers."
                  + " Set codec=phoenix, and declare the fields that are not text.")
              .formatted(table.mapping().table()));
    }
  }

  private InferredSchema inferFields(RowKeyLayout layout, boolean isVersioned) {
    Map<String, RowKeyLayout.Part> keyParts = new LinkedHashMap<>();
    layout.parts().forEach(part -> keyParts.put(part.field().name(), part));
    Optional<String> wholeKeyName = findWholeKeyName();
    List<String> keyNames =
        Stream.concat(keyParts.keySet().stream(), wholeKeyName.stream()).toList();
    FieldLocator locator = new FieldLocator(explicit, keyNames, sample);

    // Only the field names can tell whether codec.a.b is an option of a, or the codec of a.b.
    StructType names = new StructType();
    for (String name :
        Streams.concat(
                Stream.of(explicit.schema().fieldNames()),
                keyNames.stream(),
                locator.getLocations().keySet().stream())
            .distinct()
            .toList()) {
      names = names.add(name, DataTypes.NullType);
    }
    TableDefinition definition =
        TableDefinitionFormat.parse(
            options.filter(name -> !name.equalsIgnoreCase(MappingOptions.SPARK_FIELD.name())),
            names);

    Iterator<ValueSample> keyValues =
        KeySampleSplitter.splitKeys(layout, sample.getKeys()).iterator();
    keyParts.forEach(
        (name, part) -> addField(definition, name, part.field().location(), keyValues.next()));
    inferredFields.keySet().removeIf(explicit::isHiddenKeyField);
    wholeKeyName.ifPresent(name -> addWholeKeyField(definition, name));
    locator
        .getLocations()
        .forEach(
            (name, location) ->
                addColumnField(definition, name, location, locator.getColumns(location)));

    InferredSchemaBuilder builder =
        new InferredSchemaBuilder(
            explicit, List.copyOf(inferredFields.values()), sample.getRowCount());
    TableDefinition completed =
        builder.completeDefinition(
            wholeKeyName
                .map(name -> definition.withRowKey(List.of(new KeyPart.Field(name, 0))))
                .orElse(definition),
            locator.getDefaultFamily());
    Map<String, String> inferredOptions = new HashMap<>(TableDefinitionFormat.print(completed));
    inferredOptions.entrySet().removeAll(TableDefinitionFormat.print(definition).entrySet());
    return new InferredSchema(
        builder.createSchema(keyNames.isEmpty(), isVersioned),
        ConnectorOptions.of(inferredOptions));
  }

  /**
   * The field of the whole key, unless the options map the key, or it is the binary {@code
   * _rowkey}.
   */
  private Optional<String> findWholeKeyName() {
    if (!explicit.rowKey().isEmpty() || explicit.isDeclaredIgnoringCase(FieldMapping.ROWKEY)) {
      return Optional.empty();
    }
    Optional<String> explicitName =
        Stream.concat(
                Stream.of(explicit.schema().fieldNames()), explicit.fields().keySet().stream())
            .filter(KEY_NAME::equalsIgnoreCase)
            .findFirst();
    return explicitName.isPresent()
        ? explicitName.filter(name -> explicit.getField(name).column() == null)
        : Optional.of(KEY_NAME).filter(name -> sample.getKeys().isText());
  }

  private void addWholeKeyField(TableDefinition definition, String name) {
    FieldLocation location = new FieldLocation.RowKeyPart(0);
    if (explicit.isDeclared(name) || explicit.fields().containsKey(name)) {
      addField(definition, name, location, sample.getKeys());
    } else {
      String codec =
          new CodecSelector(definition, binder, name, location, sample.getKeys())
              .selectCodec(Type.STRING)
              .codec();
      inferredFields.put(
          name,
          new InferredField(
              name,
              location,
              DataTypes.StringType,
              new Selection(codec, Type.STRING, "text"),
              sample.getRowCount()));
    }
  }

  private void addColumnField(
      TableDefinition definition,
      String name,
      ColumnLocation location,
      Map<ImmutableBytes, ValueSample> columns) {
    ValueSample values = new ValueSample();
    columns.values().forEach(values::addAll);
    InferredField field = addField(definition, name, location, values);
    if (location instanceof ColumnPrefix) {
      boolean hasTextKeys =
          columns.keySet().stream()
              .map(
                  qualifier ->
                      Arrays.copyOfRange(
                          qualifier.bytes(), location.qualifier().length(), qualifier.length()))
              .allMatch(key -> PlainText.isText(key, UTF_8));
      DataType type =
          DataTypes.createMapType(
              hasTextKeys ? DataTypes.StringType : DataTypes.BinaryType, field.type());
      inferredFields.put(
          name, new InferredField(name, location, type, field.selection(), field.valueCount()));
    }
  }

  private InferredField addField(
      TableDefinition definition, String name, FieldLocation location, ValueSample values) {
    CodecSelector selector = new CodecSelector(definition, binder, name, location, values);
    Selection selection;
    if (explicit.isDeclared(name)) {
      Type type = SparkTypeConverter.toCodec(explicit.schema().apply(name).dataType());
      selection =
          selector.selectCodec(
              location instanceof ColumnPrefix && type.kind() == Type.Kind.MAP
                  ? type.value()
                  : type);
    } else {
      selection = selector.selectCodecAndType();
    }
    InferredField field =
        new InferredField(
            name,
            location,
            SparkTypeConverter.toSpark(selection.type()),
            selection,
            values.getCount());
    inferredFields.put(name, field);
    return field;
  }
}
