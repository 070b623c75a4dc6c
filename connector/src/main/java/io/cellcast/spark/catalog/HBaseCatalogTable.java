package io.cellcast.spark.catalog;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.TableMapping;
import io.cellcast.spark.HBaseTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table of {@code HBaseCatalog}. */
public class HBaseCatalogTable extends HBaseTable {
  /**
   * All inputs that determine what a table reads. Spark's CACHE TABLE matches tables by equality.
   *
   * @param definition the stored mapping's JSON, or the column families of a table without one
   */
  record CacheKey(
      CatalogOptions catalog, HBaseTableClient table, List<ImmutableBytes> definition) {}

  private final CacheKey cacheKey;
  private final StoredMapping mapping;
  private @Nullable Table deletableTable;

  HBaseCatalogTable(CacheKey cacheKey, StoredMapping mapping, SessionContext session) {
    super(
        cacheKey.catalog().getTableOptions(cacheKey.table().tableName(), mapping),
        mapping.fields(),
        mapping.files(),
        session);
    this.cacheKey = cacheKey;
    this.mapping = mapping;
  }

  /** Returns the JSON of the stored mapping. Valid only for a table that has one. */
  ImmutableBytes getMappingJson() {
    return cacheKey.definition().get(0);
  }

  @Override
  protected boolean hasValidatedFamilySettings() {
    return true;
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    validateWriteOptions(info);
    return super.newWriteBuilder(info);
  }

  void validateWriteOptions(LogicalWriteInfo info) {
    ConnectorOptions writeOptions = ConnectorOptions.of(info.options().asCaseSensitiveMap());
    SessionContext session = SessionContext.capture();
    WriteOptionValidator.requireSameCluster(
        name(), cacheKey.catalog().sharedOptions(), writeOptions, session);
    Map<String, String> layoutOptions =
        WriteOptionValidator.getLayoutOptions(writeOptions, session);
    if (!layoutOptions.isEmpty()) {
      // The builder inlines schema files, so that they are compared by content.
      StoredMappingBuilder builder =
          new StoredMappingBuilder(
              cacheKey.catalog(), cacheKey.table().tableName(), mapping, session);
      builder.setProperties(layoutOptions);
      boolean isUnmapped = mapping.fields().isEmpty();
      WriteOptionValidator.requireSameLayout(
          name(),
          mapping.options(),
          isUnmapped ? ConnectorOptions.of(builder.getOptions()) : builder.build().options(),
          session);
    }
  }

  /**
   * Marks the raw row key NOT NULL, which Spark requires of a row ID. It is never NULL, however it
   * was declared.
   */
  @Override
  @SuppressWarnings("deprecation") // Abstract in Spark 3.5.
  public StructType schema() {
    TableMapping resolved;
    try {
      resolved = getResolvedTable().mapping();
    } catch (IllegalArgumentException e) {
      if (mapping.fields().isEmpty()) {
        throw e;
      }
      // Spark requests the schema before ALTER TABLE, which must be able to repair an option that
      // no longer binds. A read or write resolves the table again, and throws.
      return mapping.fields();
    }
    return DataTypes.createStructType(
        resolved.fields().stream()
            .map(
                field ->
                    field.location() instanceof FieldLocation.RawRowKey
                        ? new StructField(
                            field.name(), field.type(), false, field.structField().metadata())
                        : field.structField())
            .toList());
  }

  /** Returns only the stored properties, and therefore none of the catalog's options. */
  @Override
  public Map<String, String> properties() {
    Map<String, String> properties =
        new HashMap<>(
            Maps.transformValues(mapping.options().asMap(), MetastoreTable::escapeBackslashes));
    properties.put(TableCatalog.PROP_PROVIDER, "hbase");
    properties.put(TableCatalog.PROP_EXTERNAL, "true");
    mapping.comment().ifPresent(comment -> properties.put(TableCatalog.PROP_COMMENT, comment));
    return LiveTableProperties.addForDescribe(properties, this);
  }

  /** Returns an equal table that supports DELETE without the Spark extension. */
  public final synchronized Table withDeleteSupport(SessionContext session) {
    if (deletableTable == null) {
      deletableTable = new DeletableCatalogTable(cacheKey, mapping, session);
    }
    return deletableTable;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof HBaseCatalogTable that && cacheKey.equals(that.cacheKey);
  }

  @Override
  public final int hashCode() {
    return cacheKey.hashCode();
  }
}
