package io.cellcast.spark.changes;

import io.cellcast.config.SessionContext;
import io.cellcast.spark.v1.PartitionScanFunction;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.PrunedScan;
import org.apache.spark.sql.types.StructType;

/** One batch of a {@link ChangeStream}. It opens the snapshots when Spark plans the batch. */
final class ChangeBatchRelation extends BaseRelation implements PrunedScan {
  private final SQLContext context;
  private final StructType schema;
  private final Supplier<ChangeFeed> feed;
  private final SessionContext session;

  ChangeBatchRelation(
      SQLContext context, StructType schema, Supplier<ChangeFeed> feed, SessionContext session) {
    this.context = context;
    this.schema = schema;
    this.feed = feed;
    this.session = session;
  }

  @Override
  public SQLContext sqlContext() {
    return context;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  /** Declares that {@link #buildScan} returns {@code InternalRow}s. */
  @Override
  public boolean needConversion() {
    return false;
  }

  @Override
  public RDD<Row> buildScan(String[] columns) {
    return PartitionScanFunction.createRdd(
        context, new ChangeScan(feed.get(), List.of(columns), List.of(), session));
  }

  @Override
  public String toString() {
    return "HBase changes";
  }
}
