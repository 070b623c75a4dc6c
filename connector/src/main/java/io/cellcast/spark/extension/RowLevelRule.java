package io.cellcast.spark.extension;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.HBaseTable;
import io.cellcast.spark.compat.LogicalPlans;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.rowlevel.HBaseRowLevelOperation;
import io.cellcast.spark.rowlevel.SparkExtension;
import io.cellcast.spark.write.CachedReads;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * An analyzer rule that prepares a DELETE, UPDATE or MERGE on an HBase table for Spark's rewrite.
 * The table supports row-level operations only from here on: Spark would otherwise complete the
 * assignments first, and hide which columns the statement assigns.
 */
public final class RowLevelRule extends Rule<LogicalPlan> implements SparkExtension.AnalyzerRule {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return RowLevelCommands.transform(plan, RowLevelRule::prepareCommand);
  }

  private static LogicalPlan prepareCommand(LogicalPlan original, Command command) {
    DataSourceV2Relation relation = RowLevelCommands.findTarget(original).orElse(null);
    if (relation == null || !(relation.table() instanceof HBaseTable table)) {
      return original;
    }
    LogicalPlan plan = removeSparkCasts(original);
    if (!plan.resolved()) {
      return original;
    }
    SessionContext session = SessionContext.capture();
    Map<String, String> options = getFailFastOptions(relation, table);
    ResolvedTable resolved = table.getResolvedTable(options, session);
    HBaseRowLevelOperation operation =
        new HBaseRowLevelOperation(
            command, resolved, session, () -> CachedReads.refreshTable(resolved.client(), session));
    AssignmentEncoder encoder =
        new AssignmentEncoder(operation, listColumns(plan, relation), session);
    if (command != Command.DELETE) {
      plan = encoder.encodeClauses(plan);
    }
    LogicalPlan target =
        LogicalPlans.replaceArguments(
            relation,
            Map.of(
                0,
                new RowLevelTable(table, operation),
                1,
                ScalaInterop.toScalaList(encoder.getOutput())));
    plan = LogicalPlans.replaceArguments(plan, Map.of(0, target));
    return command == Command.DELETE ? plan : readFailFast(plan, table.name());
  }

  /**
   * Undoes the casts that Spark adds to assignments on a table without row-level operations. They
   * are more lenient than those of INSERT, and match a struct's fields by position.
   */
  private static LogicalPlan removeSparkCasts(LogicalPlan command) {
    return LogicalPlans.transformExpressions(
        command,
        expression ->
            expression instanceof Assignment assignment
                ? new Assignment(assignment.key(), removeSparkCast(assignment.value()))
                : expression);
  }

  private static Expression removeSparkCast(Expression value) {
    scala.Option<Expression> cast =
        value.find(
            node ->
                node instanceof Cast && node.getTagValue(Cast.BY_TABLE_INSERTION()).isDefined());
    if (cast.isDefined()) {
      return removeSparkCast(((Cast) cast.get()).child());
    } else if (value instanceof StaticInvoke call
        && call.functionName().endsWith("WriteSideCheck")) {
      return removeSparkCast(ScalaInterop.getList(call, "arguments", Expression.class).get(0));
    }
    return value instanceof AssertNotNull check ? check.child() : value;
  }

  /** The table's columns, and the metadata columns that {@code command} uses. */
  private static List<Attribute> listColumns(LogicalPlan command, DataSourceV2Relation relation) {
    return Stream.concat(
            ScalaInterop.getList(relation, "output", Attribute.class).stream(),
            ScalaInterop.getList(relation, "metadataOutput", Attribute.class).stream()
                .filter(command.references()::contains))
        .toList();
  }

  private static Map<String, String> getFailFastOptions(
      DataSourceV2Relation relation, HBaseTable table) {
    return ConnectorOptions.of(relation.options().asCaseSensitiveMap())
        .with(
            HBaseRowLevelOperation.getReadOverrides(
                table.describeRead(relation.options()).config()))
        .asMap();
  }

  /** A source or subquery that read a bad cell of the target as NULL would have it deleted. */
  private static LogicalPlan readFailFast(LogicalPlan plan, String tableName) {
    return LogicalPlans.transformUp(
        plan,
        node -> {
          if (SessionCatalogRule.toV2Relation(node) instanceof DataSourceV2Relation relation
              && relation.table() instanceof HBaseTable table
              && table.name().equals(tableName)
              && table.describeRead(relation.options()).config().isPermissive()) {
            return LogicalPlans.replaceArgument(
                relation,
                relation.options(),
                new CaseInsensitiveStringMap(getFailFastOptions(relation, table)));
          }
          return LogicalPlans.transformExpressions(
              node,
              expression ->
                  expression instanceof SubqueryExpression subquery
                      ? subquery.withNewPlan(readFailFast(subquery.plan(), tableName))
                      : expression);
        });
  }
}
