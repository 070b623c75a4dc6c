package io.cellcast.spark.changes;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.ReadOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.AdminSteps;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.HBaseTable;
import io.cellcast.spark.compat.LogicalPlans;
import io.cellcast.storage.SnapshotSource;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.execution.streaming.Offset;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.execution.streaming.StreamExecution;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The source of {@code readStream}. Each batch is the change feed between two snapshots. It is a V1
 * source, because a V2 table cannot have an extra column only when it is streamed.
 */
public final class ChangeStream implements Source, SupportsTriggerAvailableNow {
  private final SQLContext context;
  private final SessionContext session;
  private final ResolvedTable table;
  private final StreamSnapshots snapshots;

  /** The mapping over this run's first snapshot, against which it is validated. */
  private @Nullable ResolvedTable validatedTable;

  private boolean isAvailableNow;
  private boolean hasTakenSnapshot;

  /** {@code metadataPath} is the source's directory in the checkpoint. */
  public ChangeStream(
      SQLContext context,
      ConnectorOptions options,
      StructType declaredSchema,
      String metadataPath,
      SessionContext session) {
    this.context = context;
    this.session = session;
    table = resolveTable(options, declaredSchema, session);
    String queryId = context.sparkContext().getLocalProperty(StreamExecution.QUERY_ID_KEY());
    snapshots =
        new StreamSnapshots(table.client(), Objects.requireNonNull(queryId), metadataPath, session);
  }

  public static StructType getSchema(
      ConnectorOptions options, StructType declaredSchema, SessionContext session) {
    return ChangeFeed.getSchema(resolveTable(options, declaredSchema, session));
  }

  private static ResolvedTable resolveTable(
      ConnectorOptions options, StructType declaredSchema, SessionContext session) {
    if (options.isSet(ReadOptions.SNAPSHOT)) {
      throw new IllegalArgumentException(
          "A stream takes its own snapshots. Remove option snapshot, or set changesSince=%s to start from it."
              .formatted(options.get(ReadOptions.SNAPSHOT)));
    }
    HBaseTable table =
        new HBaseTable(options, ChangeFeed.removeChangeType(declaredSchema), session);
    table.rejectInference(
        "A stream's columns must not change when it starts or restarts. Replace option inferSchema with the fields and options of the inferred mapping",
        "TEMPORARY VIEW");
    return table.getResolvedTable();
  }

  @Override
  public StructType schema() {
    return ChangeFeed.getSchema(table);
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    isAvailableNow = true;
  }

  /** Differs from the limit that Spark passes for {@code Trigger.Once}, which must not wait. */
  @Override
  public ReadLimit getDefaultReadLimit() {
    return ReadLimit.maxFiles(1);
  }

  @Override
  public org.apache.spark.sql.connector.read.streaming.Offset latestOffset(
      org.apache.spark.sql.connector.read.streaming.@Nullable Offset start, ReadLimit limit) {
    SnapshotOffset previous = start == null ? null : SnapshotOffset.parse(start);
    if (start != null && !isSnapshotDue(Objects.requireNonNull(previous), limit)) {
      return start;
    }
    String changesSince =
        previous == null ? table.readConfig().snapshotConfig().changesSince() : null;
    long sequence = previous == null ? 0 : previous.sequence() + 1;
    // A driver that was killed before it logged an offset has left that offset's snapshot.
    snapshots.deleteSnapshots(other -> other >= sequence);
    SnapshotOffset next =
        new SnapshotOffset(
            snapshots.createName(sequence), sequence, System.currentTimeMillis(), changesSince);
    // An offset whose batch cannot be read must not reach the checkpoint.
    AdminSteps.runWithRollback(
        () -> {
          snapshots.takeSnapshot(next.snapshot());
          if (changesSince != null) {
            SnapshotSource.open(table.client(), changesSince);
          }
          openFeed(previous, next).table().getSample();
        },
        () ->
            AdminSteps.runUninterruptibly(
                () -> snapshots.deleteSnapshots(other -> other >= sequence)));
    hasTakenSnapshot = true;
    return next.serialize();
  }

  private boolean isSnapshotDue(SnapshotOffset previous, ReadLimit limit) {
    if (isAvailableNow || limit.equals(ReadLimit.allAvailable())) {
      return !hasTakenSnapshot;
    }
    // The previous driver's clock may have been ahead of this one's.
    long elapsedMillis = Math.abs(System.currentTimeMillis() - previous.timestamp());
    return elapsedMillis >= table.readConfig().snapshotConfig().minInterval().toMillis();
  }

  @Override
  public scala.Option<Offset> getOffset() {
    throw new UnsupportedOperationException("Spark calls latestOffset instead of getOffset");
  }

  /**
   * Opens no snapshot: on a restart, Spark also requests the last committed batch and discards it.
   */
  @Override
  public Dataset<Row> getBatch(scala.Option<Offset> start, Offset end) {
    SnapshotOffset previous = start.isDefined() ? SnapshotOffset.parse(start.get()) : null;
    SnapshotOffset next = SnapshotOffset.parse(end);
    return LogicalPlans.createStreamingDataFrame(
        new ChangeBatchRelation(context, schema(), () -> openFeed(previous, next), session));
  }

  private synchronized ChangeFeed openFeed(@Nullable SnapshotOffset start, SnapshotOffset end) {
    String earlierName = start == null ? end.changesSince() : start.snapshot();
    SnapshotSource earlier = earlierName == null ? null : openSnapshot(earlierName);
    SnapshotSource later = openSnapshot(end.snapshot());
    // A sample without rows has validated nothing.
    if (validatedTable == null || validatedTable.getSample().rowCount() == 0) {
      validatedTable = new ResolvedTable(table, later);
    }
    return new ChangeFeed(validatedTable, earlier, later);
  }

  private SnapshotSource openSnapshot(String name) {
    try {
      return SnapshotSource.open(table.client(), name);
    } catch (IllegalArgumentException e) {
      throw new IllegalStateException(
          "The stream of table '%s' needs snapshot '%s', and cannot open it: %s If it was deleted, the changes since then cannot be computed: empty the sink, and restart with a new checkpointLocation."
              .formatted(table.client().name(), name, e.getMessage()),
          e);
    }
  }

  @Override
  public void commit(Offset end) {
    long committedSequence = SnapshotOffset.parse(end).sequence();
    snapshots.deleteSnapshots(sequence -> sequence < committedSequence);
  }

  @Override
  public void stop() {
    snapshots.close();
  }

  @Override
  public String toString() {
    return "HBaseChangeStream[" + table.client().name() + "]";
  }
}
