package io.cellcast.spark.write;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.SessionContext;
import io.cellcast.config.WriteConfig;
import io.cellcast.encode.CastPolicy;
import io.cellcast.encode.CounterColumns;
import io.cellcast.encode.DeleteFlag;
import io.cellcast.encode.RowEncoder;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.Throttle;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import io.cellcast.sampling.ResolvedTable;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ConnectionConfiguration;
import org.apache.spark.sql.types.StructType;

/** What a task needs to encode the input's rows for a table. */
public record WritePlan(
    HBaseTableClient table,
    TableMapping mapping,
    WriteConfig config,
    StructType inputSchema,
    RowEncoder.Settings settings)
    implements Serializable {
  /** Rejects an input that cannot be written. Makes no RPC. */
  public static WritePlan of(ResolvedTable table, StructType inputSchema, SessionContext session) {
    TableMapping mapping = table.mapping();
    WriteConfig config = table.writeConfig();
    if (table.readConfig().snapshot() != null) {
      throw new IllegalArgumentException(
          ("Snapshot '%s' is read-only. To change the online table '%s', write through a"
                  + " mapping without the option snapshot.")
              .formatted(table.readConfig().snapshot(), mapping.table()));
    }
    if (mapping.isCellLayout()
        && (config.deleteColumn() != null || !config.incrementFields().isEmpty())) {
      throw new IllegalArgumentException(
          config.deleteColumn() != null
              ? "Option deleteColumn deletes whole rows, and does not support layout=cells. Remove it, and write a NULL _value to delete a cell."
              : "Option increment does not support layout=cells. Declare each counter as a field, without option layout.");
    }
    RowEncoder.Settings settings =
        new RowEncoder.Settings(
            config.deletesNulls(),
            Objects.requireNonNullElse(config.cellTimestamp(), HConstants.LATEST_TIMESTAMP),
            mapping.getFamilies().stream()
                .findFirst()
                .orElse(mapping.definition().getDefaultFamily()),
            table
                .connectionSpec()
                .newConfiguration()
                .getInt(
                    ConnectionConfiguration.MAX_KEYVALUE_SIZE_KEY,
                    ConnectionConfiguration.MAX_KEYVALUE_SIZE_DEFAULT),
            table.readConfig().bounds(),
            CastPolicy.of(session));
    WritePlan plan = new WritePlan(table.client(), mapping, config, inputSchema, settings);
    if (plan.newEncoder().hasTimestampField()
        && !config.isNullHandlingExplicit()
        && !mapping.isCellLayout()) {
      throw new IllegalArgumentException(
          ("The DataFrame has column %s, so a NULL may only mean that no cell was"
                  + " written at that timestamp. Set nulls=skip to keep such cells, or nulls=erase"
                  + " to delete them up to that timestamp.")
              .formatted(FieldMapping.TIMESTAMP));
    }
    return plan;
  }

  /**
   * A key-only mapping reads the rows of any column family, so its row markers can use one that the
   * table has.
   */
  public WritePlan withExistingMarkerFamily() {
    if (!mapping.getFamilies().isEmpty() || mapping.definition().family() != null) {
      return this;
    }
    return table
        .findDescriptor()
        .filter(descriptor -> !mapping.isCellLayout() || descriptor.getColumnFamilyCount() == 1)
        .filter(descriptor -> !descriptor.hasColumnFamily(settings.markerFamily().bytes()))
        .map(
            descriptor ->
                withSettings(
                    settings.deletesNulls(),
                    settings.defaultTimestamp(),
                    ImmutableBytes.of(descriptor.getColumnFamilies()[0].getName())))
        .orElse(this);
  }

  /** Uses {@code nowMillis} for the cells that would otherwise get the server's timestamp. */
  WritePlan withDefaultTimestamp(long nowMillis) {
    return withSettings(
        settings.deletesNulls(),
        Objects.requireNonNullElse(config.cellTimestamp(), nowMillis),
        settings.markerFamily());
  }

  /** Makes a NULL delete its cell, regardless of option {@code nulls}. */
  public WritePlan withDeletedNulls() {
    return withSettings(true, settings.defaultTimestamp(), settings.markerFamily());
  }

  private WritePlan withSettings(
      boolean deletesNulls, long defaultTimestamp, ImmutableBytes markerFamily) {
    return new WritePlan(
        table,
        mapping,
        config,
        inputSchema,
        new RowEncoder.Settings(
            deletesNulls,
            defaultTimestamp,
            markerFamily,
            settings.maxCellBytes(),
            settings.bounds(),
            settings.castPolicy()));
  }

  Throttle newThrottle() {
    return Throttle.forWrites(table.tableName(), config.rateLimit());
  }

  public RowEncoder newEncoder() {
    return new RowEncoder(
        mapping, inputSchema, DeleteFlag.resolve(config.deleteColumn(), inputSchema), settings);
  }

  List<FieldLocation.SingleColumn> resolveCounterColumns() {
    return CounterColumns.resolve(mapping, config.incrementFields(), settings.castPolicy());
  }
}
