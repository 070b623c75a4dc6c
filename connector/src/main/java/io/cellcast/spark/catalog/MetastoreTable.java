package io.cellcast.spark.catalog;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.OptionScope;
import io.cellcast.config.OptionValidator;
import io.cellcast.config.SessionContext;
import io.cellcast.migrate.LegacyOptionTranslator;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.HBaseTable;
import io.cellcast.spark.write.WriteMappingResolver;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table of Spark 4's session catalog, which requests a new instance for every statement. */
public final class MetastoreTable extends HBaseTable {
  private static final SessionCache<ResolvedTable> RESOLVED_TABLE_CACHE = new SessionCache<>();

  private final ConnectorOptions tableOptions;
  private final StructType declaredSchema;
  private final Map<String, String> properties;

  /**
   * {@code properties} are as Spark passes them, and {@code tableOptions} are the options among
   * them.
   */
  public MetastoreTable(
      ConnectorOptions tableOptions,
      StructType declaredSchema,
      Map<String, String> properties,
      SessionContext session) {
    // For a table that declares no fields, Spark stores those derived from its column families.
    super(
        tableOptions,
        WriteMappingResolver.hasOnlyFamilyMaps(tableOptions, declaredSchema)
            ? new StructType()
            : declaredSchema,
        session);
    this.tableOptions = tableOptions;
    this.declaredSchema = declaredSchema;
    this.properties = properties;
    rejectInference();
  }

  /**
   * Returns the entries of the table's OPTIONS clause; empty if {@code properties} are not from the
   * session catalog. Spark passes each twice, with and without a prefix, among unrelated
   * TBLPROPERTIES.
   */
  public static Map<String, String> extractOptions(Map<String, String> properties) {
    return ConnectorOptions.of(properties).getWithPrefix(TableCatalog.OPTION_PREFIX);
  }

  @Override
  protected ResolvedTable intern(ResolvedTable table, SessionContext session) {
    return RESOLVED_TABLE_CACHE.get(session, table, () -> table);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    ConnectorOptions writeOptions = ConnectorOptions.of(info.options().asCaseSensitiveMap());
    SessionContext session = SessionContext.capture();
    WriteOptionValidator.requireSameCluster(name(), tableOptions, writeOptions, session);
    WriteOptionValidator.requireSameLayout(
        name(), tableOptions, tableOptions.with(writeOptions.asMap()), session);
    return super.newWriteBuilder(info);
  }

  /** Whether a USING clause names this source. */
  public static boolean isProviderName(String provider) {
    return provider.matches("(?i)hbase|cellcast|io\\.cellcast(\\.DefaultSource)?");
  }

  @Override
  public Map<String, String> properties() {
    return LiveTableProperties.addForDescribe(toDisplayedProperties(properties), this);
  }

  /**
   * Returns the properties for DESCRIBE and SHOW CREATE TABLE. Client settings other than the
   * cluster address are redacted.
   */
  public static Map<String, String> toDisplayedProperties(Map<String, String> properties) {
    Map<String, String> displayed = new HashMap<>(properties);
    displayed.remove("path");
    extractOptions(properties)
        .forEach(
            (name, value) -> {
              displayed.remove(name);
              displayed.put(
                  TableCatalog.OPTION_PREFIX + name,
                  isRedacted(name) ? OptionValidator.REDACTED : escapeBackslashes(value));
            });
    return displayed;
  }

  /** SHOW CREATE TABLE escapes no backslash, so {@code t\x01} would be parsed again as tx01. */
  static String escapeBackslashes(String value) {
    return value.replace("\\", "\\\\");
  }

  private static boolean isRedacted(String name) {
    if (LegacyOptionTranslator.isLegacyOption(name)) {
      return LegacyOptionTranslator.containsClientSettings(name);
    }
    return OptionScope.isRedacted(name);
  }

  /** Spark's CACHE TABLE matches tables by equality. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MetastoreTable that
        && tableOptions.equals(that.tableOptions)
        && declaredSchema.equals(that.declaredSchema);
  }

  @Override
  public int hashCode() {
    return tableOptions.hashCode();
  }
}
