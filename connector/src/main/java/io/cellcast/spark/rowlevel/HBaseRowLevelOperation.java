package io.cellcast.spark.rowlevel;

import io.cellcast.codec.Option;
import io.cellcast.config.ReadConfig;
import io.cellcast.config.ReadOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.config.WriteConfig;
import io.cellcast.config.WriteOptions;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.sampling.MappingValidator;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.read.HBaseScanBuilder;
import io.cellcast.spark.write.InputBarrier;
import io.cellcast.spark.write.WritePlan;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The operation behind DELETE, UPDATE and MERGE. Spark finds the rows to change, and its tasks
 * apply the changes by row key.
 */
public final class HBaseRowLevelOperation implements SupportsDelta {
  private final Command command;
  private final ResolvedTable table;
  private final SessionContext session;
  private final Runnable cacheRefresher;

  /**
   * Rejects a table that {@code command} cannot change safely.
   *
   * @param table must be resolved with {@link #getReadOverrides}
   * @param cacheRefresher runs after the last change, also if the job fails
   */
  public HBaseRowLevelOperation(
      Command command, ResolvedTable table, SessionContext session, Runnable cacheRefresher) {
    this.command = command;
    this.table = table;
    this.session = session;
    this.cacheRefresher = cacheRefresher;
    List<String> optionNames =
        table
            .readConfig()
            .findExplicitNames(
                ReadOptions.VERSIONS,
                ReadOptions.MIN_TIMESTAMP,
                ReadOptions.MAX_TIMESTAMP,
                ReadOptions.SNAPSHOT,
                ReadOptions.CHANGES_SINCE);
    if (!optionNames.isEmpty()) {
      throw new IllegalArgumentException(
          ("%s changes rows in their current state, but option %s makes the mapping of table '%s'"
                  + " read other cells. Unset that option first.")
              .formatted(command, optionNames.get(0), table.mapping().table()));
    }
    MappingValidator.validateRowLevelOperation(table, command.name());
    if (command != Command.DELETE) {
      WriteConfig config = table.writeConfig();
      rejectWriteOption(WriteOptions.CELL_TIME, config.cellTimestamp() != null);
      rejectWriteOption(WriteOptions.DELETE_COLUMN, config.deleteColumn() != null);
      rejectWriteOption(WriteOptions.INCREMENT, !config.incrementFields().isEmpty());
    }
  }

  private void rejectWriteOption(Option<?> option, boolean isSet) {
    if (isSet) {
      throw new IllegalArgumentException(
          "%s does not support option %s of table '%s'. Unset that option first."
              .formatted(command, option.name(), table.mapping().table()));
    }
  }

  /** A bad cell that is read as NULL could satisfy a condition, or delete an assigned cell. */
  public static Map<String, String> getReadOverrides(ReadConfig config) {
    return config.isPermissive()
        ? Map.of(ReadOptions.MODE.name(), ReadOptions.ParseMode.FAILFAST.name())
        : Map.of();
  }

  public ResolvedTable getTable() {
    return table;
  }

  /** The raw row key, which is the row ID. */
  public FieldMapping getKeyField() {
    return table.mapping().getField(new FieldLocation.RawRowKey());
  }

  /** The scan's extra fields, with the stored cells that an assigned struct must cover. */
  public List<FieldMapping> listRawFields() {
    return command == Command.DELETE
        ? List.of()
        : table.mapping().fields().stream()
            .filter(RecordWidthValidator::appliesTo)
            .map(RecordWidthValidator::toRawField)
            .toList();
  }

  private FieldMapping getTimestampField() {
    return table.mapping().getField(new FieldLocation.CellTimestamp());
  }

  @Override
  public Command command() {
    return command;
  }

  @Override
  public NamedReference[] rowId() {
    return new NamedReference[] {Expressions.column(getKeyField().name())};
  }

  @Override
  public NamedReference[] requiredMetadataAttributes() {
    return new NamedReference[] {Expressions.column(getTimestampField().name())};
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    List<FieldMapping> rawFields = listRawFields();
    return new HBaseScanBuilder(
        rawFields.isEmpty()
            ? table
            : new ResolvedTable(table, table.mapping().withExtraFields(rawFields)),
        session);
  }

  @Override
  public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    StructType keySchema = new StructType().add(getKeyField().structField());
    // A retried task must not compute an assignment from the cells that it has already changed.
    InputBarrier barrier =
        command == Command.DELETE
            ? InputBarrier.forCurrentStatement(table.client(), session)
            : new InputBarrier(true);
    RowChangeWriter.Factory writerFactory =
        new RowChangeWriter.Factory(
            table.client(),
            command == Command.DELETE ? null : WritePlan.of(table, keySchema, session),
            barrier,
            table.writeConfig().rateLimit(),
            info.schema(),
            getKeyField().name(),
            getTimestampField().type() instanceof TimestampType
                ? TimeUnit.MICROSECONDS
                : TimeUnit.MILLISECONDS);
    return new RowLevelWrite(
        command,
        writerFactory,
        info.rowIdSchema().isPresent(),
        table.writeConfig().maxPartitionCount(),
        cacheRefresher);
  }

  @Override
  public String description() {
    return command + " on HBase " + table.mapping().table();
  }
}
