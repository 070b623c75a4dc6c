package io.cellcast.spark.catalog;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.FileContents;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.errors.MissingTableException;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.hbase.HBaseTableAdmin;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.sampling.ResolvedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Loads, stages, alters and drops a catalog's tables. An instance serves one statement. */
public final class CatalogOperations {
  private static final SessionCache<HBaseCatalogTable> TABLE_CACHE = new SessionCache<>();
  private static final int MAX_ATTEMPTS = 20;

  private final CatalogOptions catalog;
  private final SessionContext session;
  private final ConnectionSpec connectionSpec;
  private final MappingStore store;

  CatalogOperations(CatalogOptions catalog, SessionContext session) {
    this.session = session;
    this.catalog = catalog;
    connectionSpec = catalog.resolveConnection(session);
    store = new MappingStore(new HBaseTableClient(connectionSpec, catalog.mappingTable()));
  }

  public boolean isMapped(TableName name) {
    return store.findMapping(name).isPresent();
  }

  /**
   * Loads a table with its stored mapping, or else with its column families. Returns empty if
   * neither the mapping nor the HBase table exists.
   */
  public Optional<Table> loadTable(TableName name) {
    Optional<ImmutableBytes> json = store.findMapping(name);
    if (json.isPresent()) {
      HBaseCatalogTable.CacheKey cacheKey = createCacheKey(name, List.of(json.get()));
      return Optional.of(
          TABLE_CACHE.get(
              session,
              cacheKey,
              () ->
                  new HBaseCatalogTable(
                      cacheKey, MappingJson.fromJson(name, json.get()), session)));
    }
    return findDescriptorIfExists(createClient(name))
        .map(
            descriptor ->
                descriptor.stream()
                    .flatMap(table -> table.getColumnFamilyNames().stream())
                    .map(ImmutableBytes::of)
                    .toList())
        .map(families -> createCacheKey(name, families))
        .map(
            cacheKey ->
                TABLE_CACHE.get(
                    session,
                    cacheKey,
                    () -> new HBaseCatalogTable(cacheKey, StoredMapping.NONE, session)));
  }

  /** Makes the session's next query of each table sample and validate it again. */
  public static void invalidateCache(SessionContext session) {
    TABLE_CACHE.clear(session);
  }

  /**
   * Stages a new mapping, which the commit validates and stores.
   *
   * @param isReplace whether it may replace the table's current mapping
   */
  public StagedTable stageTable(
      TableName name, StructType schema, Map<String, String> properties, boolean isReplace) {
    if (name.equals(catalog.mappingTable())) {
      throw new IllegalArgumentException(
          "Table '%s' stores the catalog's mappings. Use another name.".formatted(name));
    }
    Optional<ImmutableBytes> previousJson = isReplace ? store.findMapping(name) : Optional.empty();
    // The output of SHOW CREATE TABLE references the previous mapping's stored files.
    FileContents files =
        previousJson
            .map(json -> MappingJson.fromJson(name, json))
            .orElse(StoredMapping.NONE)
            .files();
    return new HBaseStagedTable(
        createClient(name),
        schema,
        writeOptions -> {
          // A write's declared fields take precedence over the DataFrame's schema, as in save().
          boolean declaresFields =
              ConnectorOptions.of(writeOptions).isSet(MappingOptions.SPARK_FIELD);
          StoredMapping initial =
              new StoredMapping(
                  declaresFields ? new StructType() : schema,
                  ConnectorOptions.of(Map.of()),
                  files,
                  Optional.empty());
          StoredMappingBuilder builder = new StoredMappingBuilder(catalog, name, initial, session);
          builder.setProperties(properties);
          builder.setProperties(writeOptions);
          return toTable(name, builder.build());
        },
        store,
        previousJson);
  }

  private HBaseCatalogTable toTable(TableName name, StoredMapping mapping) {
    return new HBaseCatalogTable(
        createCacheKey(name, List.of(MappingJson.toJson(mapping))), mapping, session);
  }

  /** Applies {@code changes} to the stored mapping, and retries after a concurrent modification. */
  public Table alterTable(TableName name, List<TableChange> changes) {
    TableSettings.rejectRegionOptions(changes, name.getNameAsString());
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      ImmutableBytes previousJson =
          store
              .findMapping(name)
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "Table '%s' has no mapping to alter. Create one with CREATE TABLE."
                              .formatted(name)));
      StoredMapping previous = MappingJson.fromJson(name, previousJson);
      changes.forEach(
          change ->
              ColumnChangeValidator.validateChange(
                  change, toTable(name, previous)::getResolvedTable));
      StoredMappingBuilder builder = new StoredMappingBuilder(catalog, name, previous, session);
      TableChangeApplier.apply(changes, builder);
      HBaseCatalogTable table = toTable(name, builder.build());
      ColumnChangeValidator.validateAddedFields(
          previous.fields(), table.getResolvedTable().mapping());
      validateTypeChanges(table.getResolvedTable(), previous.fields());
      TableSettings.applyChanges(changes, table.getResolvedTable());
      if (store.compareAndSet(name, Optional.of(previousJson), table.getMappingJson())) {
        return table;
      }
    }
    throw new IllegalStateException(
        "Repeated concurrent modification of the mapping of table '%s'. Retry the statement."
            .formatted(name));
  }

  /** A type change converts no cell, so the existing cells must decode as the new type. */
  private static void validateTypeChanges(ResolvedTable table, StructType previousSchema) {
    Set<String> fieldsWithDecodeErrors = table.getSample().fieldsWithDecodeErrors();
    for (StructField previousField : previousSchema.fields()) {
      FieldMapping field = table.mapping().findField(previousField.name()).orElse(null);
      if (field != null
          && fieldsWithDecodeErrors.contains(field.name())
          && !field.type().equals(previousField.dataType())
          && table.readConfig().validatesMapping()
          && !table.readConfig().isPermissive()) {
        throw new IllegalArgumentException(
            "The stored cells of field %s do not decode as %s, and ALTER TABLE converts no cell. CAST the column in queries."
                .formatted(field.name(), field.type().sql()));
      }
    }
  }

  /** Removes the stored mapping, and keeps the HBase table. */
  public boolean dropMapping(TableName name) {
    boolean mapped = isMapped(name);
    if (mapped) {
      store.removeMapping(name);
    }
    return mapped;
  }

  /** Drops the HBase table, then the mapping, so that a failed PURGE can be retried. */
  public boolean purgeTable(TableName name) {
    if (!isMapped(name)) {
      return false;
    }
    if (createClient(name).exists()) {
      new HBaseTableAdmin(createClient(name)).drop();
    }
    store.removeMapping(name);
    return true;
  }

  private HBaseTableClient createClient(TableName name) {
    return new HBaseTableClient(connectionSpec, name);
  }

  private HBaseCatalogTable.CacheKey createCacheKey(
      TableName name, List<ImmutableBytes> definition) {
    return new HBaseCatalogTable.CacheKey(catalog, createClient(name), definition);
  }

  /**
   * Empty if the table does not exist. The inner value is empty if the descriptor is unavailable.
   */
  private static Optional<Optional<TableDescriptor>> findDescriptorIfExists(
      HBaseTableClient table) {
    try {
      return Optional.of(table.findDescriptor());
    } catch (MissingTableException e) {
      return Optional.empty();
    }
  }
}
