package io.cellcast.spark.write;

import io.cellcast.config.SessionContext;
import io.cellcast.hbase.HBaseAdminClient;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.read.RddLineage;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.execution.ExternalRDD;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.streaming.StreamExecution;

/**
 * Keeps a write from reading its own output. If the input reads the target table, it is computed in
 * full before the first mutation, and the job fails rather than recompute it.
 *
 * <p>A write that has a DataFrame calls {@link #runWrite}. A row-level operation, whose plan Spark
 * runs, requests {@link #getDistribution} and calls {@link #requireOriginalInput} in each task. A
 * stream only requests a shuffle: after a failure, Spark would replay its batch anyway.
 *
 * @param isRequired false if the input is independent of the target, and is passed on unchanged
 */
public record InputBarrier(boolean isRequired) implements Serializable {
  /** The barrier for writing {@code input} to {@code target}. */
  public static InputBarrier forInput(Dataset<Row> input, HBaseTableClient target) {
    return new InputBarrier(readsTable(input.queryExecution().analyzed(), target));
  }

  /**
   * The barrier for the row-level statement that this thread is planning. The operation's own scan
   * of the rows to change does not count: only a subquery or a source that reads the target does.
   */
  public static InputBarrier forCurrentStatement(HBaseTableClient target, SessionContext session) {
    // Spark gives a row-level operation no access to its plan.
    String executionId =
        session.getSession().sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    QueryExecution execution =
        executionId == null ? null : SQLExecution.getQueryExecution(Long.parseLong(executionId));
    return new InputBarrier(execution == null || readsTable(execution.analyzed(), target));
  }

  /** The barrier for the micro-batch that this thread is planning. */
  static InputBarrier forCurrentStream(HBaseTableClient target, SessionContext session) {
    // Spark gives a sink no access to its plan.
    String queryId =
        session.getSession().sparkContext().getLocalProperty(StreamExecution.QUERY_ID_KEY());
    StreamExecution stream =
        queryId == null
            ? null
            : session
                .getSession()
                .sharedState()
                .activeStreamingQueries()
                .get(UUID.fromString(queryId));
    return new InputBarrier(stream == null || readsTable(stream.analyzedPlan(), target));
  }

  /** Passes the rows of {@code input} to {@code write}, in the same partitions and order. */
  public void runWrite(Dataset<Row> input, Consumer<Dataset<Row>> write) {
    if (!isRequired) {
      write.accept(input);
      return;
    }
    // Unlike a cache, a local checkpoint drops the lineage, so a lost block fails the job.
    Dataset<Row> checkpoint = input.localCheckpoint(false);
    var rows = ((LogicalRDD) checkpoint.queryExecution().logical()).rdd();
    try {
      rows.count();
      write.accept(checkpoint);
    } finally {
      rows.unpersist(false);
    }
  }

  /** A shuffle by {@code rowId}, whose map stage ends before the first writing task starts. */
  public Distribution getDistribution(NamedReference[] rowId) {
    return isRequired ? Distributions.clustered(rowId) : Distributions.unspecified();
  }

  /** Spark resubmits the writing stage only after it has recomputed lost shuffle output. */
  public void requireOriginalInput(HBaseTableClient target) {
    if (isRequired && TaskContext.get().stageAttemptNumber() > 0) {
      throw new IllegalStateException(
          ("The statement reads and changes table '%s', and Spark recomputed lost input"
                  + " after the changes began. Some rows are already changed: check them before"
                  + " you run it again.")
              .formatted(target.name()));
    }
  }

  /** Whether an analyzed plan, or an RDD in it, reads the online table {@code target}. */
  private static boolean readsTable(LogicalPlan plan, HBaseTableClient target) {
    return containsTable(
        streamNodes(plan)
            .flatMap(node -> Stream.concat(findRelationTable(node), findRddTables(node))),
        target);
  }

  /** Whether a relation of an analyzed plan reads the online table {@code target}. */
  static boolean hasRelation(LogicalPlan plan, HBaseTableClient target) {
    return containsTable(streamNodes(plan).flatMap(InputBarrier::findRelationTable), target);
  }

  private static boolean containsTable(Stream<HBaseTableClient> tables, HBaseTableClient target) {
    return tables.distinct().anyMatch(table -> isSameTable(table, target));
  }

  private static Stream<LogicalPlan> streamNodes(LogicalPlan plan) {
    return Stream.concat(
        Stream.of(plan),
        Stream.of("children", "subqueries")
            .flatMap(method -> ScalaInterop.getList(plan, method, LogicalPlan.class).stream())
            .flatMap(InputBarrier::streamNodes));
  }

  private static Stream<HBaseTableClient> findRelationTable(LogicalPlan node) {
    return MappedRelation.findRead(node).stream()
        .filter(read -> read.config().snapshot() == null)
        .map(MappedRelation.TableRead::table);
  }

  private static Stream<HBaseTableClient> findRddTables(LogicalPlan node) {
    if (node instanceof LogicalRDD rows) {
      return RddLineage.findScannedTables(rows.rdd()).stream();
    }
    if (node instanceof ExternalRDD<?> objects) {
      return RddLineage.findScannedTables(objects.rdd()).stream();
    }
    return Stream.empty();
  }

  /** Different settings can address one cluster. If its id is unavailable, assume that they do. */
  private static boolean isSameTable(HBaseTableClient table, HBaseTableClient target) {
    if (!table.tableName().equals(target.tableName())) {
      return false;
    }
    try {
      return table.connectionSpec().equals(target.connectionSpec())
          || fetchClusterId(table).equals(fetchClusterId(target));
    } catch (UncheckedIOException e) {
      return true;
    }
  }

  private static String fetchClusterId(HBaseTableClient table) {
    return new HBaseAdminClient(table.connectionSpec()).fetchClusterId();
  }
}
