package io.cellcast.spark.catalog;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.AdminSteps;
import io.cellcast.hbase.HBaseTableAdmin;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.write.ExistingTableValidator;
import io.cellcast.spark.write.InputDesign;
import io.cellcast.spark.write.TableCreator;
import io.cellcast.spark.write.WriteExecutor;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A table staged by CREATE or REPLACE TABLE. Its mapping is built lazily, because {@code
 * saveAsTable} passes its options only to the write, and is stored as the last step of a successful
 * commit.
 */
final class HBaseStagedTable implements StagedTable, SupportsWrite {
  private final HBaseTableClient table;
  private final StructType schema;
  private final Function<Map<String, String>, HBaseCatalogTable> tableFactory;
  private final MappingStore store;
  private final Optional<ImmutableBytes> replacedJson;
  private @Nullable HBaseCatalogTable ctasTable;
  private boolean isCreated;

  /** A table that was just created has nothing to overwrite, so it needs no {@code truncate}. */
  private record CtasWriteBuilder(WriteBuilder delegate) implements SupportsTruncate {
    @Override
    public WriteBuilder truncate() {
      return this;
    }

    @Override
    public Write build() {
      return delegate.build();
    }
  }

  /** {@code tableFactory} builds the table from the options that its first write adds. */
  HBaseStagedTable(
      HBaseTableClient table,
      StructType schema,
      Function<Map<String, String>, HBaseCatalogTable> tableFactory,
      MappingStore store,
      Optional<ImmutableBytes> replacedJson) {
    this.table = table;
    this.schema = schema;
    this.tableFactory = tableFactory;
    this.store = store;
    this.replacedJson = replacedJson;
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  @SuppressWarnings("deprecation") // Abstract in Spark 3.5.
  public StructType schema() {
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return WriteExecutor.CAPABILITIES;
  }

  /** Only AS SELECT writes to a table before its commit. */
  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    HBaseCatalogTable catalogTable =
        tableFactory.apply(
            WriteOptionValidator.getStorableOptions(
                ConnectorOptions.of(info.options().asCaseSensitiveMap()),
                SessionContext.capture()));
    catalogTable.validateWriteOptions(info);
    ctasTable = catalogTable;
    // The write creates the table, because it may choose the split keys from its rows.
    return new CtasWriteBuilder(
        catalogTable
            .newWriteExecutor(info.options().asCaseSensitiveMap(), SessionContext.capture())
            .withTableFactory(this::createForCtas)
            .newWriteBuilder(info.schema()));
  }

  private boolean createForCtas(ResolvedTable resolved, InputDesign inputDesign) {
    if (!createIfMissing(resolved, inputDesign)) {
      throw new IllegalArgumentException(
          ("HBase table '%s' already exists, and AS SELECT or saveAsTable writes only to"
                  + " a new table. Map it with a plain CREATE TABLE, then INSERT (insertInto) or"
                  + " DROP it with PURGE.")
              .formatted(table.name()));
    }
    return true;
  }

  /** Creates the HBase table if it is missing. Returns whether this instance created it. */
  private boolean createIfMissing(ResolvedTable resolved, InputDesign inputDesign) {
    // Create the store first, so that a user who may not store mappings leaves no table behind.
    store.createIfMissing();
    resolved.readConfig().snapshotConfig().rejectChangeFeed();
    if (!isCreated && resolved.readConfig().snapshot() == null) {
      // After an interrupt, HBase would still create the table, but isCreated would be false.
      AdminSteps.runUninterruptibly(
          () -> isCreated = TableCreator.createIfMissing(resolved, inputDesign));
    }
    return isCreated;
  }

  /** Aborts on failure, since Spark does not do so for a plain CREATE TABLE. */
  @Override
  public void commitStagedChanges() {
    AdminSteps.runWithRollback(this::storeMapping, this::abortStagedChanges);
  }

  private void storeMapping() {
    HBaseCatalogTable catalogTable = ctasTable != null ? ctasTable : tableFactory.apply(Map.of());
    ResolvedTable resolved = catalogTable.getResolvedTable();
    if (!createIfMissing(resolved, InputDesign.NONE)) {
      resolved.getSample();
      ExistingTableValidator.validate(
          resolved, resolved.writeConfig().tableCreation().familySettings());
    }
    if (!store.compareAndSet(table.tableName(), replacedJson, catalogTable.getMappingJson())) {
      throw new IllegalStateException(
          "Concurrent %s of the mapping of table '%s'. Check the current mapping, and retry the statement."
              .formatted(replacedJson.isPresent() ? "modification" : "creation", table.name()));
    }
  }

  /**
   * Keeps any rows, even those of a failed AS SELECT: other clients may have written some
   * concurrently.
   */
  @Override
  public void abortStagedChanges() {
    if (!isCreated) {
      return;
    }
    isCreated = false;
    AdminSteps.runUninterruptibly(
        () -> {
          if (store.findMapping(table.tableName()).equals(replacedJson)) {
            new HBaseTableAdmin(table).dropIfEmpty();
          }
        });
  }
}
