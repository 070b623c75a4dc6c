package io.cellcast.spark.catalog;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.OptionScope;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.ClientConfigLoader;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.migrate.LegacyOptionTranslator;
import java.util.Map;

/**
 * Validates the options of a write to a catalog table. Queries do not have these options, so they
 * must not change the cluster or the layout that the table's options define.
 */
final class WriteOptionValidator {
  private WriteOptionValidator() {}

  /** Returns the options that define the locations and encodings of fields. */
  static Map<String, String> getLayoutOptions(ConnectorOptions options, SessionContext session) {
    return LegacyOptionTranslator.translateForCatalog(options, session)
        .filter(OptionScope.LAYOUT::contains)
        .asMap();
  }

  /** Returns the options that are stored with a table that this write creates. */
  static Map<String, String> getStorableOptions(ConnectorOptions options, SessionContext session) {
    return LegacyOptionTranslator.translateForCatalog(options, session)
        .filter(
            name -> OptionScope.LAYOUT.contains(name) || OptionScope.TABLE_CREATION.contains(name))
        .asMap();
  }

  static void requireSameLayout(
      String table,
      ConnectorOptions tableOptions,
      ConnectorOptions writeOptions,
      SessionContext session) {
    ConnectorOptions stored = ConnectorOptions.of(getLayoutOptions(tableOptions, session));
    getLayoutOptions(writeOptions, session)
        .forEach(
            (name, value) -> {
              if (!value.equals(stored.getRaw(name))) {
                throw new IllegalArgumentException(
                    ("Table '%s' does not have this write's option %s, so queries could misread"
                            + " the rows. Remove the option, or set it in CREATE TABLE or ALTER TABLE.")
                        .formatted(table, name));
              }
            });
  }

  static void requireSameCluster(
      String table,
      ConnectorOptions tableOptions,
      ConnectorOptions writeOptions,
      SessionContext session) {
    if (writeOptions.asMap().keySet().stream().noneMatch(OptionScope.CONNECTION::contains)) {
      return;
    }
    String tableCluster =
        ConnectionSpec.of(LegacyOptionTranslator.translate(tableOptions, session), session)
            .toString();
    String writeCluster =
        ConnectionSpec.of(
                LegacyOptionTranslator.translate(
                    ClientConfigLoader.mergeOptions(tableOptions, writeOptions.asMap()), session),
                session)
            .toString();
    if (!tableCluster.equals(writeCluster)) {
      throw new IllegalArgumentException(
          "Table '%s' is at %s, but this write's connection options specify %s. Remove them."
              .formatted(table, tableCluster, writeCluster));
    }
  }
}
