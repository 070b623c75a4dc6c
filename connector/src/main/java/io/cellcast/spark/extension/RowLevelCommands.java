package io.cellcast.spark.extension;

import io.cellcast.spark.compat.ScalaInterop;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Finds DELETE, UPDATE and MERGE in logical plans. Each has its target as its first child. */
final class RowLevelCommands {
  private RowLevelCommands() {}

  static Optional<Command> findCommand(LogicalPlan plan) {
    if (plan instanceof DeleteFromTable) {
      return Optional.of(Command.DELETE);
    } else if (plan instanceof UpdateTable) {
      return Optional.of(Command.UPDATE);
    }
    return plan instanceof MergeIntoTable ? Optional.of(Command.MERGE) : Optional.empty();
  }

  /** Applies {@code rule} to each command, and skips subtrees that are already analyzed. */
  static LogicalPlan transform(
      LogicalPlan plan, BiFunction<LogicalPlan, Command, LogicalPlan> rule) {
    return plan.analyzed()
        ? plan
        : findCommand(plan)
            .map(command -> rule.apply(plan, command))
            .orElseGet(() -> plan.mapChildren(child -> transform(child, rule)));
  }

  static LogicalPlan getTarget(LogicalPlan command) {
    return (LogicalPlan) command.productElement(0);
  }

  /** The relation that {@code command} changes, beneath aliases and temporary views. */
  static Optional<DataSourceV2Relation> findTarget(LogicalPlan command) {
    LogicalPlan target = getTarget(command);
    while (target instanceof SubqueryAlias || (target instanceof View view && view.isTempView())) {
      target = ScalaInterop.getList(target, "children", LogicalPlan.class).get(0);
    }
    return SessionCatalogRule.toV2Relation(target) instanceof DataSourceV2Relation relation
        ? Optional.of(relation)
        : Optional.empty();
  }
}
