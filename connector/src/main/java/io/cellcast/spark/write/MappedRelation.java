package io.cellcast.spark.write;

import io.cellcast.config.ReadConfig;
import io.cellcast.hbase.HBaseTableClient;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A V2 table or V1 relation over HBase. A write uses it to find the tables that its input reads.
 */
public interface MappedRelation {
  /** A read of {@code table}, or of its snapshot if {@code config} names one. */
  record TableRead(HBaseTableClient table, ReadConfig config) {}

  TableRead describeRead(CaseInsensitiveStringMap scanOptions);

  /**
   * Returns the read that {@code node} of an analyzed plan represents; empty for any other node.
   */
  static Optional<TableRead> findRead(LogicalPlan node) {
    if (node instanceof DataSourceV2Relation v2 && v2.table() instanceof MappedRelation mapped) {
      return Optional.of(mapped.describeRead(v2.options()));
    }
    if (node instanceof LogicalRelation v1 && v1.relation() instanceof MappedRelation mapped) {
      return Optional.of(mapped.describeRead(CaseInsensitiveStringMap.empty()));
    }
    return Optional.empty();
  }
}
