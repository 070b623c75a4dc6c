package io.cellcast.spark.write;

import io.cellcast.config.SessionContext;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.spark.compat.CachedPlans;

/**
 * The cached queries that read a table. Spark refreshes only those with an equal relation, which
 * excludes any query that adds a metadata column.
 */
public final class CachedReads {
  private CachedReads() {}

  public static void refreshTable(HBaseTableClient table, SessionContext session) {
    // A cached RDD stays, such as the batch that foreachBatch has persisted for several sinks.
    CachedPlans.refreshIf(session.getSession(), plan -> InputBarrier.hasRelation(plan, table));
  }
}
