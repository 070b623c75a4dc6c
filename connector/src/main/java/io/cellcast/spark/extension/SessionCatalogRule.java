package io.cellcast.spark.extension;

import io.cellcast.spark.catalog.MetastoreTable;
import io.cellcast.spark.compat.LogicalPlans;
import io.cellcast.spark.v1.MetastoreRelation;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowCreateTable;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.V2ScanRelationPushDown;
import org.apache.spark.sql.types.StructType;

/** An optimizer rule that corrects or rejects plans on HBase tables of Spark's session catalog. */
public final class SessionCatalogRule extends Rule<LogicalPlan> {
  private final boolean isAfterPushdown;

  /** {@code isAfterPushdown} is whether Spark has already built its V2 scans when this runs. */
  public SessionCatalogRule(boolean isAfterPushdown) {
    this.isAfterPushdown = isAfterPushdown;
  }

  /** The table as SHOW CREATE TABLE prints it. */
  private record DisplayedTable(String name, StructType schema, Map<String, String> properties)
      implements Table {
    @Override
    public Set<TableCapability> capabilities() {
      return Set.of();
    }
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    SessionCatalogGuard.checkCommand(plan);
    if (plan instanceof ShowCreateTable) {
      return plan.mapChildren(SessionCatalogRule::escapeOptions);
    }
    LogicalPlan v2Plan = LogicalPlans.transformUp(plan, SessionCatalogRule::toV2Relation);
    return isAfterPushdown && !v2Plan.fastEquals(plan)
        ? V2ScanRelationPushDown.apply(v2Plan)
        : v2Plan;
  }

  /** Spark 3.5 prints backslashes unescaped, so its statement would map other columns. */
  private static LogicalPlan escapeOptions(LogicalPlan plan) {
    if (plan instanceof ResolvedTable resolved
        && resolved.table() instanceof V1Table table
        && SessionCatalogGuard.isHBaseTable(table.catalogTable())) {
      Map<String, String> properties = MetastoreTable.toDisplayedProperties(table.properties());
      return LogicalPlans.replaceArgument(
          plan, table, new DisplayedTable(table.name(), table.schema(), properties));
    }
    return plan;
  }

  /**
   * Spark 3.5 loads the table through V1, which has little pushdown. Replacing it only here, in the
   * optimizer, lets an INSERT still find the cached plans to refresh. It also drops the statistics
   * of ANALYZE TABLE, the size of an empty directory, which would cause a broadcast.
   */
  static LogicalPlan toV2Relation(LogicalPlan plan) {
    return plan instanceof LogicalRelation v1 && v1.relation() instanceof MetastoreRelation relation
        ? relation.toV2Relation(v1)
        : plan;
  }
}
