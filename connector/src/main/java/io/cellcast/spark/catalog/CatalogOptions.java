package io.cellcast.spark.catalog;

import io.cellcast.codec.Option;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.OptionScope;
import io.cellcast.config.SessionContext;
import io.cellcast.config.WriteOptions;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.migrate.LegacyOptionTranslator;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;

/**
 * The options under {@code spark.sql.catalog.<name>}.
 *
 * @param sharedOptions the options that every table inherits, because a stored mapping must not
 *     contain them
 */
record CatalogOptions(String catalogName, TableName mappingTable, ConnectorOptions sharedOptions) {
  private static final Option<TableName> MAPPING_TABLE =
      Option.of("mappingTable", "The HBase table that holds the mappings.", TableName::valueOf)
          .withDefault("cellcast_mappings");

  static CatalogOptions parse(String catalogName, Map<String, String> properties) {
    ConnectorOptions options = ConnectorOptions.of(properties);
    Map<String, String> sharedOptions = new HashMap<>(options.asMap());
    sharedOptions.keySet().removeIf(MAPPING_TABLE.name()::equalsIgnoreCase);
    for (String name : sharedOptions.keySet()) {
      LegacyOptionTranslator.rejectLegacyOption(name, "the settings of catalog " + catalogName);
      if (!OptionScope.CONNECTION.contains(name)
          && !OptionScope.SECRET.contains(name)
          && !name.equalsIgnoreCase(WriteOptions.STAGING_DIR.name())) {
        throw new IllegalArgumentException(
            ("Catalog %s has no option '%s'. It accepts mappingTable, stagingDir, hbase.*,"
                    + " zookeeper.* and codec secrets. Set other options in CREATE TABLE.")
                .formatted(catalogName, name));
      }
    }
    return new CatalogOptions(
        catalogName, options.get(MAPPING_TABLE), ConnectorOptions.of(sharedOptions));
  }

  ConnectionSpec resolveConnection(SessionContext session) {
    return ConnectionSpec.of(sharedOptions, session);
  }

  /** Returns all options for a read or write of {@code table} with {@code mapping}. */
  ConnectorOptions getTableOptions(TableName table, StoredMapping mapping) {
    return sharedOptions
        .with(mapping.options().asMap())
        .with(Map.of(MappingOptions.TABLE.name(), table.getNameAsString()));
  }

  IllegalArgumentException createNotStorableError(String option, String catalogOption) {
    return new IllegalArgumentException(
        "A stored mapping cannot contain a connection option or secret. Instead of '%s', set spark.sql.catalog.%s.%s"
            .formatted(option, catalogName, catalogOption));
  }
}
