package io.cellcast.spark.write;

import io.cellcast.config.SessionContext;
import io.cellcast.config.WriteConfig;
import org.apache.spark.SparkContext;

/** Rejects option {@code increment} in a write that could count a row twice, or not apply it. */
final class IncrementValidator {
  /** Spark sets this on the thread of a streaming query, which also runs {@code foreachBatch}. */
  private static final String STREAM_ID_PROPERTY = "sql.streaming.queryId";

  private IncrementValidator() {}

  /** Does nothing without option {@code increment}. Makes no RPC. */
  static void validateWrite(WritePlan plan, boolean isOverwrite, SessionContext session) {
    WriteConfig config = plan.config();
    if (config.incrementFields().isEmpty()) {
      return;
    }
    SparkContext context = session.getSession().sparkContext();
    if (context.getLocalProperty(STREAM_ID_PROPERTY) != null) {
      throw createError(
          "in a stream or in foreachBatch, because a replayed micro-batch would be counted twice."
              + " Aggregate in the stream, and write the totals in output mode update");
    }
    if (config.isBulkLoad() || isOverwrite) {
      throw createError(
          "with bulkLoad or an overwrite, because HFiles hold only final values. Append without bulkLoad");
    }
    if (context.getConf().getBoolean("spark.speculation", false)) {
      throw createError(
          "with spark.speculation=true, because a speculative task would count its rows again. Set it to false");
    }
    if (context.applicationAttemptId().isDefined()
        && !context.applicationAttemptId().get().equals("1")) {
      throw createError(
          "in a repeated attempt of the application, because the earlier attempt may have counted the rows."
              + " Check the counters before you submit it again");
    }
    if (config.deleteColumn() != null) {
      throw createError("with deleteColumn. Delete the rows in a separate write");
    }
    if (config.cellTimestamp() != null || plan.newEncoder().hasTimestampField()) {
      throw createError(
          "with _timestamp or cellTime, because HBase assigns a counter's timestamp. Remove it");
    }
    var unused = plan.resolveCounterColumns();
  }

  private static IllegalArgumentException createError(String reason) {
    return new IllegalArgumentException("Option increment is not supported " + reason + ".");
  }
}
