package io.cellcast.spark.write;

import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.V1Write;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.internal.connector.SupportsStreamingUpdateAsAppend;
import org.apache.spark.sql.sources.InsertableRelation;
import org.apache.spark.sql.types.StructType;

/**
 * The write of an INSERT or a micro-batch. INSERT uses Spark's V1 path, which passes the DataFrame
 * itself: a bulk load must sort it by the encoded row key, which is not one of its columns.
 */
final class HBaseWriteBuilder
    implements SupportsTruncate,
        SupportsStreamingUpdateAsAppend,
        V1Write,
        RequiresDistributionAndOrdering {
  private final WriteExecutor executor;
  private final StructType inputSchema;
  private final boolean isOverwrite;

  /** Spark calls {@link #toStreaming} before it requests a stream's distribution. */
  private boolean isStream;

  HBaseWriteBuilder(WriteExecutor executor, StructType inputSchema, boolean isOverwrite) {
    this.executor = executor;
    this.inputSchema = inputSchema;
    this.isOverwrite = isOverwrite;
  }

  /** Has no side effect, because Spark also calls this for EXPLAIN. */
  @Override
  public WriteBuilder truncate() {
    return new HBaseWriteBuilder(executor, inputSchema, true);
  }

  @Override
  public Write build() {
    return this;
  }

  /**
   * Applies the input barrier and {@code numPartitions} to a stream. The columns of an INSERT are
   * not yet named here.
   */
  @Override
  public Distribution requiredDistribution() {
    boolean needsShuffle =
        isStream
            && (requiredNumPartitions() > 0
                || executor.createStreamBarrier(inputSchema).isRequired());
    return needsShuffle
        ? Distributions.clustered(
            executor.findKeyColumns(inputSchema).stream()
                .map(name -> Expressions.column(QuotingUtils.quoteIdentifier(name)))
                .toArray(NamedReference[]::new))
        : Distributions.unspecified();
  }

  @Override
  public int requiredNumPartitions() {
    return isStream ? executor.getMaxPartitionCount() : 0;
  }

  @Override
  public SortOrder[] requiredOrdering() {
    return new SortOrder[0];
  }

  @Override
  public InsertableRelation toInsertableRelation() {
    return (rows, alwaysFalse) -> executor.insert(rows, isOverwrite);
  }

  @Override
  public StreamingWrite toStreaming() {
    if (isOverwrite) {
      throw new IllegalArgumentException(
          "Output mode complete would truncate the table for each batch. Use update or append.");
    }
    isStream = true;
    return executor.newStreamingWrite(inputSchema);
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return WriteMetrics.getSupportedMetrics();
  }

  @Override
  public String toString() {
    return "HBase write";
  }
}
