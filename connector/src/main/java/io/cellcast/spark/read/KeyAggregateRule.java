package io.cellcast.spark.read;

import static io.cellcast.spark.compat.CatalystExpressions.getChildren;

import io.cellcast.spark.compat.LogicalPlans;
import io.cellcast.spark.compat.ScalaInterop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/**
 * An optimizer rule that makes the scan under min, max, DISTINCT or GROUP BY on row key fields skip
 * the rows that cannot affect the result. Spark still computes the aggregate.
 */
public final class KeyAggregateRule extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return LogicalPlans.transformUp(
        plan,
        node ->
            node instanceof Aggregate aggregate
                ? ScanSubplan.match(aggregate.child())
                    .flatMap(
                        input ->
                            input.isDeterministic()
                                ? reduceScan(aggregate, input)
                                : Optional.empty())
                    .map(scan -> replaceScan(aggregate, scan))
                    .orElse(node)
                : node);
  }

  private static Optional<HBaseScan> reduceScan(Aggregate aggregate, ScanSubplan input) {
    KeyAggregate fields = new KeyAggregate(new HashSet<>(), new LinkedHashSet<>());
    List<Expression> expressions = ScalaInterop.getList(aggregate, "expressions", Expression.class);
    if (expressions.stream()
        .anyMatch(
            expression -> !expression.deterministic() || ScanSubplan.hasSubquery(expression))) {
      return Optional.empty();
    }
    Deque<Expression> pending = new ArrayDeque<>(input.filters());
    expressions.forEach(expression -> pending.add(input.inlineProjection(expression)));
    while (!pending.isEmpty()) {
      Expression expression = pending.remove();
      if (expression instanceof Attribute attribute) {
        fields.distinctFields().add(input.getFieldName(attribute));
      } else if (expression instanceof AggregateExpression call) {
        AggregateFunction function = call.aggregateFunction();
        boolean isExtreme = function instanceof Min || function instanceof Max;
        if (!isExtreme && !call.isDistinct()) {
          return Optional.empty();
        }
        if (isExtreme
            && call.filter().isEmpty()
            && getChildren(function).get(0) instanceof Attribute attribute) {
          fields
              .extremes()
              .add(
                  new KeyAggregate.Extreme(input.getFieldName(attribute), function instanceof Max));
          continue;
        }
      }
      pending.addAll(getChildren(expression));
    }
    return input.scan().reduceFor(fields);
  }

  private static LogicalPlan replaceScan(Aggregate aggregate, HBaseScan scan) {
    LogicalPlan input =
        LogicalPlans.transformUp(
            aggregate.child(),
            node ->
                node instanceof DataSourceV2ScanRelation relation
                    ? LogicalPlans.replaceArgument(relation, relation.scan(), scan)
                    : node);
    // Spark shuffles the input of an aggregate unless it knows that there is one partition.
    return LogicalPlans.replaceArgument(
        aggregate,
        aggregate.child(),
        scan.isSingleTask() ? new Repartition(1, /* shuffle= */ false, input) : input);
  }
}
