package io.cellcast.spark.extension;

import io.cellcast.config.SessionContext;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.spark.compat.CallStack;
import io.cellcast.spark.compat.LogicalPlans;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.write.CachedReads;
import io.cellcast.spark.write.MappedRelation;
import io.cellcast.spark.write.MappedRelation.TableRead;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RefreshTable;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * An analyzer rule that exposes {@code _rowkey} and {@code _timestamp} on a table of Spark 3.5's
 * session catalog, whose V1 relation can have no metadata columns. It also extends REFRESH TABLE to
 * the cached queries of such columns.
 */
public final class MetadataColumnRule extends Rule<LogicalPlan> {
  private static final int MAX_REFRESH_STACK_DEPTH = 100;

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    forwardRefreshTable(plan);
    List<String> unresolvedNames =
        Stream.of(FieldMapping.ROWKEY, FieldMapping.TIMESTAMP)
            .filter(
                name -> !plan.resolved() && plan.exists(node -> hasUnresolvedReference(node, name)))
            .toList();
    return unresolvedNames.isEmpty()
        ? plan
        : LogicalPlans.transformUp(
            plan,
            node ->
                node instanceof LogicalRelation
                        && unresolvedNames.stream().anyMatch(name -> !hasColumn(node, name))
                    ? SessionCatalogRule.toV2Relation(node)
                    : node);
  }

  /**
   * A refresh misses the cached queries that have a metadata column, in any catalog. Spark's {@code
   * refreshTable} method does not call the connector, but analyzes the table's name.
   */
  private static void forwardRefreshTable(LogicalPlan plan) {
    Optional<TableRead> read = Optional.empty();
    if (plan instanceof RefreshTable refresh
        && refresh.child() instanceof ResolvedTable resolved
        && resolved.table() instanceof MappedRelation mapped) {
      read = Optional.of(mapped.describeRead(CaseInsensitiveStringMap.empty()));
    } else if (plan instanceof SubqueryAlias alias
        && SessionCatalogGuard.isHBaseTable(alias.child())
        && CallStack.containsSparkMethod("refreshTable", MAX_REFRESH_STACK_DEPTH)) {
      read = MappedRelation.findRead(alias.child());
    }
    read.ifPresent(found -> CachedReads.refreshTable(found.table(), SessionContext.capture()));
  }

  private static boolean hasColumn(LogicalPlan relation, String name) {
    return Stream.of(relation.schema().fieldNames()).anyMatch(name::equalsIgnoreCase);
  }

  private static boolean hasUnresolvedReference(LogicalPlan node, String name) {
    return ScalaInterop.getList(node, "expressions", Expression.class).stream()
        .anyMatch(
            root ->
                root.exists(
                    expression ->
                        expression instanceof UnresolvedAttribute attribute
                            && name.equalsIgnoreCase(
                                Iterables.getLast(
                                    ScalaInterop.getList(attribute, "nameParts", String.class)))));
  }
}
