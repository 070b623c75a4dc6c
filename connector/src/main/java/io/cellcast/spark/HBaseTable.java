package io.cellcast.spark;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.FamilySettings;
import io.cellcast.config.FileContents;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.ReadConfig;
import io.cellcast.config.ReadOptions;
import io.cellcast.config.SchemaFileCache;
import io.cellcast.config.SessionContext;
import io.cellcast.config.WriteConfig;
import io.cellcast.config.WriteOptions;
import io.cellcast.hbase.ClientConfigLoader;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.hbase.ConnectionWarmup;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.mapping.CellLayout;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import io.cellcast.migrate.LegacyOptionTranslator;
import io.cellcast.sampling.InferredSchema;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.sampling.SchemaInference;
import io.cellcast.spark.compat.CallStack;
import io.cellcast.spark.read.HBaseScanBuilder;
import io.cellcast.spark.read.TemporarySnapshots;
import io.cellcast.spark.rowlevel.SparkExtension;
import io.cellcast.spark.write.MappedRelation;
import io.cellcast.spark.write.WriteExecutor;
import io.cellcast.spark.write.WriteMappingResolver;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.base.Suppliers;
import org.apache.hbase.thirdparty.com.google.common.cache.Cache;
import org.apache.hbase.thirdparty.com.google.common.cache.CacheBuilder;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * Spark's table. Spark also requests one on its way to a write, with the DataFrame's schema, so
 * nothing is validated until the schema, a scan or a write is requested.
 */
public class HBaseTable
    implements SupportsRead, SupportsWrite, SupportsMetadataColumns, MappedRelation {
  private static final int MAX_CACHED_RESOLUTIONS = 16;
  private static final int MAX_WRITE_CHECK_STACK_DEPTH = 8;

  private final ConnectorOptions untranslatedOptions;
  private final ConnectorOptions options;
  private final StructType declaredSchema;
  private final SchemaFileCache files;

  /** Resolved once, so that no later change of the session redirects a read or a write. */
  private final Supplier<ConnectionSpec> connectionSpec;

  /** Inferred once, so that every query and write has the schema that Spark was given. */
  private final Supplier<InferredSchema> inferredSchema;

  private final Supplier<TableMapping> mapping =
      Suppliers.memoize(() -> getResolvedTable().mapping());
  private final Cache<ResolutionKey, ResolvedTable> resolutions =
      CacheBuilder.newBuilder().maximumSize(MAX_CACHED_RESOLUTIONS).build();

  /**
   * All inputs of a resolution. The connection includes the user, because a view can outlive its
   * creator and must not pass that user's permissions to others.
   *
   * @param inputSchema null for a read
   */
  private record ResolutionKey(
      ConnectorOptions options,
      @Nullable StructType inputSchema,
      ZoneId timeZone,
      ConnectionSpec connectionSpec) {}

  private record HBaseMetadataColumn(String name, DataType dataType, boolean isNullable)
      implements MetadataColumn {}

  /** {@code declaredSchema} is empty if the user gave no schema. */
  public HBaseTable(ConnectorOptions options, StructType declaredSchema, SessionContext session) {
    this(options, declaredSchema, FileContents.NONE, session);
  }

  protected HBaseTable(
      ConnectorOptions untranslatedOptions,
      StructType declaredSchema,
      FileContents storedFiles,
      SessionContext session) {
    this.untranslatedOptions = untranslatedOptions;
    this.declaredSchema = declaredSchema;
    options = LegacyOptionTranslator.translate(untranslatedOptions, session);
    files = SchemaFileCache.of(session, storedFiles);
    connectionSpec = Suppliers.memoize(() -> ConnectionSpec.of(options, session));
    inferredSchema =
        Suppliers.memoize(
            () ->
                SchemaInference.inferSchema(
                    options, declaredSchema, files, connectionSpec.get(), session));
  }

  /**
   * Rejects {@code inferSchema} for a table of Spark's session catalog, which would store the
   * inferred fields without their columns and codecs.
   */
  public void rejectInference() {
    rejectInference(
        "Spark's own catalog cannot store the options that inferSchema infers. Use io.cellcast.HBaseCatalog or a temporary view, or declare the inferred mapping (after DROP TABLE, if the table was created)",
        "TABLE");
  }

  /** Rejects {@code inferSchema} with {@code reason} and the statement that replaces the option. */
  public void rejectInference(String reason, String objectType) {
    if (options.get(MappingOptions.INFER_SCHEMA)) {
      throw new IllegalArgumentException(
          reason + ":\n" + inferredSchema.get().toStatement(objectType, options));
    }
  }

  /** Resolves the table for a read with the table's own options. */
  public ResolvedTable getResolvedTable() {
    return getResolvedTable(Map.of(), SessionContext.capture());
  }

  /** Resolves the table for a read. {@code overrides} take precedence over the table's options. */
  public ResolvedTable getResolvedTable(Map<String, String> overrides, SessionContext session) {
    return resolve(mergeOptions(overrides, session), null, session);
  }

  /**
   * Creates the executor of a write. {@code overrides} take precedence over the table's options.
   */
  public WriteExecutor newWriteExecutor(Map<String, String> overrides, SessionContext session) {
    ConnectorOptions merged = mergeOptions(overrides, session);
    return new WriteExecutor(
        WriteConfig.parse(merged),
        session,
        new WriteExecutor.TableResolver() {
          @Override
          public ResolvedTable resolve(StructType inputSchema) {
            return HBaseTable.this.resolve(merged, inputSchema, session);
          }

          @Override
          public FamilySettings getRequiredFamilySettings() {
            return FamilySettings.parse(
                hasValidatedFamilySettings() ? ConnectorOptions.of(overrides) : merged);
          }

          @Override
          public boolean declaresTypes(StructType inputSchema, boolean isStream) {
            // Spark passes a stream's own schema as the table's.
            return merged.isSet(MappingOptions.SPARK_FIELD)
                || !(declaredSchema.isEmpty()
                    || (isStream && declaredSchema.sameType(inputSchema)));
          }
        });
  }

  /**
   * Whether the column family settings among the table's own options were applied or checked when
   * it was defined. Writes then keep working after an operator alters the families.
   */
  protected boolean hasValidatedFamilySettings() {
    return false;
  }

  /** The input columns that a write accepts although they are not in the schema. */
  public List<String> listControlColumns(Map<String, String> overrides, SessionContext session) {
    return Stream.concat(
            options.get(MappingOptions.LAYOUT) == MappingOptions.Layout.CELLS
                ? CellLayout.FIELD_NAMES.stream()
                : Stream.of(FieldMapping.ROWKEY, FieldMapping.TIMESTAMP),
            mergeOptions(overrides, session).find(WriteOptions.DELETE_COLUMN).stream())
        .toList();
  }

  private ResolvedTable resolve(
      ConnectorOptions merged, @Nullable StructType inputSchema, SessionContext session) {
    ConnectionSpec connection = resolveConnection(merged);
    if (merged.get(MappingOptions.LAYOUT) != options.get(MappingOptions.LAYOUT)) {
      throw new IllegalArgumentException(
          "Option layout cannot change the columns of catalog table '%s' for one read or write. Set it in CREATE TABLE, or use load() or save()."
              .formatted(name()));
    }
    if (options.get(MappingOptions.INFER_SCHEMA)) {
      InferredSchema inferred = inferredSchema.get();
      return resolve(inferred.applyTo(merged), inferred.schema(), inputSchema, connection, session);
    }
    if (merged.get(MappingOptions.INFER_SCHEMA)) {
      throw new IllegalArgumentException(
          "Option inferSchema cannot change the columns of catalog table '%s' for one read or write. Set it in CREATE TABLE, or use load()."
              .formatted(name()));
    }
    return resolve(merged, declaredSchema, inputSchema, connection, session);
  }

  private ResolvedTable resolve(
      ConnectorOptions merged,
      StructType schema,
      @Nullable StructType inputSchema,
      ConnectionSpec connection,
      SessionContext session) {
    return resolutions
        .asMap()
        .computeIfAbsent(
            new ResolutionKey(merged, inputSchema, session.getTimeZone(), connection),
            unused ->
                inputSchema == null
                    ? intern(
                        new ResolvedTable(
                            TableMapping.of(merged, schema, files, session),
                            merged,
                            connection,
                            session),
                        session)
                    : new ResolvedTable(
                        WriteMappingResolver.resolve(merged, schema, inputSchema, files, session),
                        merged,
                        connection,
                        session));
  }

  /** Lets a subclass substitute an equal table for reads that has been validated already. */
  protected ResolvedTable intern(ResolvedTable table, SessionContext session) {
    return table;
  }

  private ConnectionSpec resolveConnection(ConnectorOptions merged) {
    ConnectionSpec tableConnection = connectionSpec.get();
    return merged.equals(options) && tableConnection.isForCurrentUser()
        ? tableConnection
        : tableConnection.withOptions(merged);
  }

  private ConnectorOptions mergeOptions(Map<String, String> overrides, SessionContext session) {
    ConnectorOptions merged = ClientConfigLoader.mergeOptions(untranslatedOptions, overrides);
    return merged.equals(untranslatedOptions)
        ? options
        : LegacyOptionTranslator.translate(merged, session);
  }

  @Override
  public TableRead describeRead(CaseInsensitiveStringMap scanOptions) {
    SessionContext session = SessionContext.capture();
    ConnectorOptions merged = mergeOptions(scanOptions.asCaseSensitiveMap(), session);
    return new TableRead(
        new HBaseTableClient(resolveConnection(merged), MappingOptions.getTableName(merged)),
        ReadConfig.parse(merged, session));
  }

  @Override
  public String name() {
    return MappingOptions.getTableName(options).getNameAsString();
  }

  @Override
  @SuppressWarnings("deprecation") // Abstract in Spark 3.5.
  public StructType schema() {
    return mapping.get().schema();
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return mapping.get().getMetadataFields().stream()
        .map(
            field ->
                new HBaseMetadataColumn(
                    field.name(),
                    field.type(),
                    !(field.location() instanceof FieldLocation.RawRowKey)))
        .toArray(MetadataColumn[]::new);
  }

  @Override
  public Set<TableCapability> capabilities() {
    // Spark's only call while it starts a stream, whose first write can be much later.
    ConnectionSpec connection = connectionSpec.get();
    // A snapshot is read without a connection.
    if (connection.hasExplicitAddress() && !options.isSet(ReadOptions.SNAPSHOT)) {
      ConnectionWarmup.startOnce(() -> new HBaseTableClient(connection, name()));
    }
    Set<TableCapability> capabilities = EnumSet.of(TableCapability.BATCH_READ);
    capabilities.addAll(WriteExecutor.CAPABILITIES);
    // Spark's check of a write requires every column, so a rule of the connector replaces it.
    // For any other caller, this capability would stop the resolution of MERGE.
    if (CallStack.containsClass(V2WriteCommand.class.getName(), MAX_WRITE_CHECK_STACK_DEPTH)
        && SparkExtension.resolvesWriteColumns(SessionContext.capture())) {
      capabilities.add(TableCapability.ACCEPT_ANY_SCHEMA);
    }
    return capabilities;
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return newWriteExecutor(info.options().asCaseSensitiveMap(), SessionContext.capture())
        .newWriteBuilder(info.schema());
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap scanOptions) {
    SessionContext session = SessionContext.capture();
    ResolvedTable resolved = getResolvedTable(scanOptions.asCaseSensitiveMap(), session);
    // Spark has one instance of scanOptions for each relation, whereas catalogs share tables.
    return new HBaseScanBuilder(
        TemporarySnapshots.resolve(resolved, scanOptions, session), session);
  }
}
