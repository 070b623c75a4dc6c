package io.cellcast.spark.catalog;

import io.cellcast.codec.Option;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.FamilySettings;
import io.cellcast.config.TableCreationOptions;
import io.cellcast.hbase.HBaseTableAdmin;
import io.cellcast.mapping.TableMapping;
import io.cellcast.sampling.ResolvedTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.TableChange;

/** Applies or rejects the options of ALTER TABLE that describe the HBase table itself. */
final class TableSettings {
  private TableSettings() {}

  /** Rejects {@code changes} if they set an option that only determines a new table's regions. */
  static void rejectRegionOptions(List<TableChange> changes, String tableName) {
    for (Option<?> option :
        List.of(TableCreationOptions.SPLIT_KEYS, TableCreationOptions.NUM_REGIONS)) {
      if (getSetOptions(changes).isSet(option)) {
        throw new IllegalArgumentException(
            "Option %s applies only when table '%s' is created. Split its regions in the HBase shell."
                .formatted(option.name(), tableName));
      }
    }
  }

  /**
   * Applies only the settings in {@code changes}, since an operator may have altered the others.
   */
  static void applyChanges(List<TableChange> changes, ResolvedTable table) {
    FamilySettings settings = FamilySettings.parse(getSetOptions(changes));
    if (settings.equals(FamilySettings.NONE)) {
      return;
    }
    TableMapping mapping = table.mapping();
    if (table.readConfig().snapshot() != null || table.listMappedFamilies().isEmpty()) {
      throw new IllegalArgumentException(
          "Column family settings have no effect on table '%s', whose mapping reads a snapshot or no column family. Remove them."
              .formatted(mapping.table()));
    }
    new HBaseTableAdmin(table.client()).alterFamilies(table.listMappedFamilies(), settings);
  }

  private static ConnectorOptions getSetOptions(List<TableChange> changes) {
    Map<String, String> options = new HashMap<>();
    for (TableChange change : changes) {
      if (change instanceof TableChange.SetProperty set) {
        options.put(StoredMappingBuilder.toOptionName(set.property()), set.value());
      }
    }
    return ConnectorOptions.of(options);
  }
}
