package io.cellcast.hbase;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.FamilySettings;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/**
 * Runs the HMaster's DDL procedures on one table. They are exempt from the metadata timeout,
 * because closing a large table's regions can take minutes.
 */
public final class HBaseTableAdmin {
  private final HBaseTableClient table;
  private final TableName name;

  public HBaseTableAdmin(HBaseTableClient table) {
    this.table = table;
    name = table.tableName();
  }

  /** Creates the table. Returns false, and changes nothing, if it already exists. */
  public boolean createIfMissing(
      Collection<ImmutableBytes> families,
      FamilySettings settings,
      List<ImmutableBytes> splitKeys) {
    if (table.exists()) {
      return false;
    }
    TableDescriptorBuilder descriptor = TableDescriptorBuilder.newBuilder(name);
    for (ImmutableBytes family : families) {
      descriptor.setColumnFamily(
          settings.applyTo(ColumnFamilyDescriptorBuilder.of(family.bytes())));
    }
    CompressionProbe.requireSupported(table, settings.compression());
    byte[][] splits = splitKeys.stream().map(ImmutableBytes::bytes).toArray(byte[][]::new);
    try {
      awaitProcedure(
          admin ->
              splits.length == 0
                  ? admin.createTable(descriptor.build())
                  : admin.createTable(descriptor.build(), splits));
      return true;
    } catch (IOException e) {
      if (ExceptionTranslator.isCausedBy(e, TableExistsException.class)) {
        return false;
      }
      if (ExceptionTranslator.isCausedBy(e, NamespaceNotFoundException.class)) {
        throw new IllegalArgumentException(
            "Cannot create table '%s': HBase has no namespace '%s'. Check its name, or create it."
                .formatted(name, name.getNamespaceAsString()),
            e);
      }
      throw table.translateException("create", e);
    }
  }

  /** Drops the table. If that fails, a table that was enabled remains enabled. */
  public void drop() {
    AdminSteps.runUninterruptibly(this::disableAndDelete);
  }

  private void disableAndDelete() {
    Runnable delete = () -> execute("drop", admin -> admin.deleteTable(name));
    if (table.isEnabled()) {
      execute("drop", admin -> admin.disableTable(name));
      AdminSteps.runWithRollback(delete, () -> execute("drop", admin -> admin.enableTable(name)));
    } else {
      delete.run();
    }
  }

  /**
   * Drops the table if it has no cells. It is read-only meanwhile, so that no write is lost, and
   * writable again if it is not dropped. Call within {@link AdminSteps#runUninterruptibly}.
   */
  public void dropIfEmpty() {
    if (!table.isEmpty()) {
      return;
    }
    TableDescriptor writable = table.getDescriptor("drop");
    TableDescriptor readOnly =
        TableDescriptorBuilder.newBuilder(writable).setReadOnly(true).build();
    Runnable restoreWritable = () -> execute("drop", admin -> admin.modifyTable(writable));
    AdminSteps.runWithRollback(
        () -> {
          execute("drop", admin -> admin.modifyTable(readOnly));
          if (table.isEmpty()) {
            disableAndDelete();
          } else {
            restoreWritable.run();
          }
        },
        restoreWritable);
  }

  public void enable() {
    execute("enable", admin -> admin.enableTable(name));
  }

  public void disable() {
    execute("disable", admin -> admin.disableTable(name));
  }

  /** Removes all rows of a disabled table and enables it. Preserves its split keys. */
  public void truncate() {
    execute("truncate", admin -> admin.truncateTable(name, true));
  }

  /**
   * Applies {@code settings} to all of {@code families} in one procedure, unless they have them.
   */
  public void alterFamilies(Collection<ImmutableBytes> families, FamilySettings settings) {
    CompressionProbe.requireSupported(table, settings.compression());
    TableDescriptor descriptor = table.getDescriptor("alter");
    TableDescriptorBuilder modified = TableDescriptorBuilder.newBuilder(descriptor);
    for (ImmutableBytes family : families) {
      modified.modifyColumnFamily(settings.applyTo(descriptor.getColumnFamily(family.bytes())));
    }
    if (!modified.build().equals(descriptor)) {
      execute("alter", admin -> admin.modifyTable(modified.build()));
    }
  }

  void execute(String operation, Function<AsyncAdmin, Future<?>> procedure) {
    try {
      awaitProcedure(procedure);
    } catch (IOException e) {
      throw table.translateException(operation, e);
    }
  }

  void awaitProcedure(Function<AsyncAdmin, Future<?>> procedure) throws IOException {
    try (ConnectionHandle handle = ConnectionHandle.acquire(table.connectionSpec())) {
      InterruptibleFutures.await(procedure.apply(handle.getConnection().getAdmin()));
    }
  }
}
