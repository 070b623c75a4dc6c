package io.cellcast.spark.extension;

import io.cellcast.spark.compat.CatalystExpressions;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;

/**
 * Pads the CHAR columns that a DELETE, UPDATE or MERGE reads from its target, as a query does.
 * Spark pads in a projection, beneath which its rewrite would not find the table. This rule must
 * follow Spark's padding of the literals that such columns are compared with.
 */
public final class CharPaddingRule extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return RowLevelCommands.transform(
        plan,
        (node, command) ->
            RowLevelCommands.findTarget(node)
                .filter(
                    target ->
                        target.table() instanceof RowLevelTable && conf().readSideCharPadding())
                .map(
                    target ->
                        (LogicalPlan)
                            node.mapExpressions(
                                expression -> padColumns(expression, target.outputSet())))
                .orElse(node));
  }

  private static Expression padColumns(Expression expression, AttributeSet columns) {
    if (expression instanceof AttributeReference column && columns.contains(column)) {
      Expression padded = CharVarcharUtils.addPaddingForScan(column);
      // Without its CHAR type, the reference is not padded again if the extension is loaded twice.
      return CatalystExpressions.transformUp(
          padded, node -> node.equals(column) ? CharVarcharUtils.cleanAttrMetadata(column) : node);
    }
    return expression instanceof PlanExpression<?>
        ? expression
        : expression.mapChildren(child -> padColumns(child, columns));
  }
}
