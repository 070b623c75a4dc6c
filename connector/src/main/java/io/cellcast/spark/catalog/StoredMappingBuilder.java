package io.cellcast.spark.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.FileContents;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.OptionScope;
import io.cellcast.config.SchemaFileCache;
import io.cellcast.config.SessionContext;
import io.cellcast.mapping.TableDefinition;
import io.cellcast.mapping.TableDefinitionFormat;
import io.cellcast.mapping.TableMapping;
import io.cellcast.migrate.LegacyOptionTranslator;
import io.cellcast.sampling.InferredSchema;
import io.cellcast.sampling.SchemaInference;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.TableName;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.hbase.thirdparty.com.google.common.hash.Hasher;
import org.apache.hbase.thirdparty.com.google.common.hash.Hashing;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.types.StructType;

/** Builds and validates the {@link StoredMapping} of a CREATE TABLE or ALTER TABLE statement. */
final class StoredMappingBuilder {
  private static final String STORED_NAME_PREFIX = "stored:";
  private static final int DIGEST_DIGITS = 16;
  private static final Pattern STORED_NAME =
      Pattern.compile(STORED_NAME_PREFIX + "\\p{XDigit}{" + DIGEST_DIGITS + "}");

  private final CatalogOptions catalog;
  private final TableName table;
  private final SessionContext session;
  private final FileContents previousFiles;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private StructType fields;
  private Optional<String> comment;

  StoredMappingBuilder(
      CatalogOptions catalog, TableName table, StoredMapping initial, SessionContext session) {
    this.session = session;
    this.catalog = catalog;
    this.table = table;
    previousFiles = initial.files();
    options.putAll(initial.options().asMap());
    fields = initial.fields();
    comment = initial.comment();
  }

  /**
   * Applies {@code properties} from CREATE TABLE. hbase-spark and SHC options are translated first,
   * so only Cellcast options are stored.
   */
  void setProperties(Map<String, String> properties) {
    Map<String, String> explicitOptions = new TreeMap<>();
    properties.forEach((property, value) -> explicitOptions.put(toOptionName(property), value));
    LegacyOptionTranslator.translateForCatalog(ConnectorOptions.of(explicitOptions), session)
        .asMap()
        .forEach(this::setProperty);
  }

  /** Applies one entry of OPTIONS or TBLPROPERTIES, or a property that Spark adds. */
  void setProperty(String property, String value) {
    String name = toOptionName(property);
    switch (name.toLowerCase(Locale.ROOT)) {
      case TableCatalog.PROP_COMMENT -> comment = Optional.of(value);
      case TableCatalog.PROP_PROVIDER ->
          checkArgument(
              MetastoreTable.isProviderName(value),
              "An HBase table cannot be stored as %s. Specify USING hbase, or omit USING."
                  .formatted(value));
      case TableCatalog.PROP_LOCATION, "path" ->
          checkArgument(false, "An HBase table has no LOCATION or path. Remove it.");
      case "table" ->
          checkArgument(
              MappingOptions.getTableName(ConnectorOptions.of(Map.of(name, value))).equals(table),
              "Option table='%s' differs from the table's name, which in this catalog is its HBase name. Remove the option table, or use its value as the name."
                  .formatted(value));
      default -> {
        LegacyOptionTranslator.rejectLegacyOption(name, "ALTER TABLE");
        if (OptionScope.CONNECTION.contains(name)) {
          throw catalog.createNotStorableError(name, name);
        }
        checkArgument(
            !STORED_NAME.matcher(value).matches()
                || previousFiles.files().containsKey(value)
                || previousFiles.directories().containsKey(value),
            "Option %s references a file that only a previous mapping stored. Set it to the file's path."
                .formatted(name));
        if (!OptionScope.SPARK.contains(name)) {
          options.remove(name);
          options.put(name, value);
        }
      }
    }
  }

  void removeProperty(String property) {
    if (property.equalsIgnoreCase(TableCatalog.PROP_COMMENT)) {
      comment = Optional.empty();
    }
    options.remove(toOptionName(property));
  }

  static String toOptionName(String property) {
    return property.strip().replaceFirst("^" + Pattern.quote(TableCatalog.OPTION_PREFIX), "");
  }

  private static void checkArgument(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }

  StructType getFields() {
    return fields;
  }

  void setFields(StructType fields) {
    this.fields = fields;
  }

  /** Returns the current options as a mutable map with case-insensitive keys. */
  Map<String, String> getOptions() {
    return options;
  }

  /**
   * Applies {@code change} to the definition of {@code schema}. Unaffected options keep their
   * original text.
   */
  void updateDefinition(StructType schema, UnaryOperator<TableDefinition> change) {
    TableDefinition before = TableDefinitionFormat.parse(ConnectorOptions.of(options), schema);
    var difference =
        Maps.difference(
            TableDefinitionFormat.print(before), TableDefinitionFormat.print(change.apply(before)));
    difference.entriesOnlyOnLeft().keySet().forEach(options::remove);
    options.putAll(difference.entriesOnlyOnRight());
    difference.entriesDiffering().forEach((name, values) -> options.put(name, values.rightValue()));
  }

  /** Validates the options against the fields, and inlines the files that they reference. */
  StoredMapping build() {
    SchemaFileCache files = SchemaFileCache.of(session, previousFiles);
    if (ConnectorOptions.of(options).get(MappingOptions.INFER_SCHEMA)) {
      applyInferredSchema(files);
    }
    StoredMapping candidate =
        new StoredMapping(fields, ConnectorOptions.of(options), previousFiles, comment);
    ConnectorOptions allOptions = catalog.getTableOptions(table, candidate);
    TableMapping mapping = TableMapping.of(allOptions, fields, files, session);
    checkArgument(
        !mapping.fields().isEmpty(),
        "Table '%s' declares no columns. Declare them, or query the table without a mapping."
            .formatted(table));
    options.remove(MappingOptions.SPARK_FIELD.name());
    List<String> codecOptions =
        TableDefinitionFormat.printCodecOptions(mapping.definition()).keySet().stream()
            .filter(options::containsKey)
            .toList();
    for (String name : codecOptions) {
      if (OptionScope.SECRET.contains(name)) {
        throw catalog.createNotStorableError(
            name, "<codec>" + name.substring(name.lastIndexOf('.')));
      }
    }
    FileContents inlined = inlineFiles(codecOptions, files.getContents());
    return new StoredMapping(mapping.schema(), ConnectorOptions.of(options), inlined, comment);
  }

  /** Replaces the option {@code inferSchema} with its result. */
  private void applyInferredSchema(SchemaFileCache files) {
    ConnectorOptions explicitOptions = ConnectorOptions.of(options);
    ConnectorOptions allOptions =
        catalog.getTableOptions(
            table, new StoredMapping(fields, explicitOptions, previousFiles, comment));
    InferredSchema inferred =
        SchemaInference.inferSchema(
            allOptions, fields, files, catalog.resolveConnection(session), session);
    fields = inferred.schema();
    options.clear();
    options.putAll(inferred.applyTo(explicitOptions).asMap());
  }

  /**
   * Replaces each path with a digest of its content, so that the mapping no longer depends on the
   * path.
   */
  private FileContents inlineFiles(List<String> codecOptions, FileContents loadedFiles) {
    Map<String, ImmutableBytes> files = new TreeMap<>();
    Map<String, Map<String, ImmutableBytes>> directories = new TreeMap<>();
    for (String name : codecOptions) {
      String path = requireNonNull(options.get(name)).strip();
      ImmutableBytes file = loadedFiles.files().get(path);
      Map<String, ImmutableBytes> directory = loadedFiles.directories().get(path);
      if (file != null) {
        options.put(name, computeStoredName(Map.of("", file)));
        files.put(computeStoredName(Map.of("", file)), file);
      } else if (directory != null) {
        options.put(name, computeStoredName(directory));
        directories.put(computeStoredName(directory), directory);
      }
    }
    return new FileContents(files, directories);
  }

  private static String computeStoredName(Map<String, ImmutableBytes> contents) {
    Hasher digest = Hashing.sha256().newHasher();
    new TreeMap<>(contents)
        .forEach(
            (name, content) ->
                digest.putString(name, UTF_8).putInt(content.length()).putBytes(content.bytes()));
    return STORED_NAME_PREFIX + digest.hash().toString().substring(0, DIGEST_DIGITS);
  }
}
