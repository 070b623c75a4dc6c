package io.cellcast.spark.compat;

import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation$;
import org.apache.spark.sql.sources.BaseRelation;

/** Rewrites logical plans without their constructors, which differ between Spark versions. */
public final class LogicalPlans {
  private LogicalPlans() {}

  /** Applies {@code rule} to each node, children first. Unchanged subtrees keep their identity. */
  public static LogicalPlan transformUp(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
    return rule.apply(plan.mapChildren(child -> transformUp(child, rule)));
  }

  /** Copies a node, with {@code replacement} for the constructor argument {@code original}. */
  @SuppressWarnings("ReferenceEquality")
  public static LogicalPlan replaceArgument(LogicalPlan node, Object original, Object replacement) {
    Object[] arguments = new Object[node.productArity()];
    Arrays.setAll(
        arguments, i -> node.productElement(i) == original ? replacement : node.productElement(i));
    return node.makeCopy(arguments);
  }

  /**
   * A streaming DataFrame of {@code relation}. Spark 4 moved the factory to a subclass of Dataset.
   */
  @SuppressWarnings("unchecked")
  public static Dataset<Row> createStreamingDataFrame(BaseRelation relation) {
    SparkSession session = relation.sqlContext().sparkSession();
    try {
      return (Dataset<Row>)
          MethodUtils.invokeStaticMethod(
              session.emptyDataFrame().getClass(),
              "ofRows",
              session,
              LogicalRelation$.MODULE$.apply(relation, true));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot create the DataFrame of a micro-batch", e);
    }
  }

  /** Copies a node, with {@code replacements} for the constructor arguments at their indexes. */
  public static LogicalPlan replaceArguments(LogicalPlan node, Map<Integer, Object> replacements) {
    Object[] arguments = new Object[node.productArity()];
    Arrays.setAll(arguments, i -> replacements.getOrDefault(i, node.productElement(i)));
    return node.makeCopy(arguments);
  }

  /** Applies {@code rule} to each expression of one node, children first. */
  public static LogicalPlan transformExpressions(LogicalPlan node, UnaryOperator<Expression> rule) {
    return (LogicalPlan)
        node.mapExpressions(expression -> CatalystExpressions.transformUp(expression, rule));
  }
}
