package io.cellcast.spark.extension;

import io.cellcast.mapping.FieldMapping;
import io.cellcast.spark.catalog.MetastoreTable;
import io.cellcast.spark.changes.ChangeFeedTable;
import io.cellcast.spark.compat.LogicalPlans;
import io.cellcast.spark.compat.ScalaInterop;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MicrosToTimestamp;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UnixMicros;
import org.apache.spark.sql.catalyst.expressions.UnixMillis;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.streaming.StreamingRelation;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import scala.Option;

/**
 * An analyzer rule that lets a BIGINT {@code _timestamp} be compared with a TIMESTAMP or DATE,
 * which Spark rejects, or with a constant string of one, which Spark casts to NULL. It converts the
 * other operand to epoch milliseconds, so that it can be pushed down.
 */
public final class TimestampComparisonRule extends Rule<LogicalPlan> {
  private static final String BETWEEN_CLASS_NAME =
      "org.apache.spark.sql.catalyst.expressions.Between";

  /** A time in epoch milliseconds, rounded down and up. */
  private record RoundedMillis(Expression floor, Expression ceiling) {
    static RoundedMillis of(Expression time) {
      Expression timestamp = new Cast(time, DataTypes.TimestampType, Option.empty());
      Expression floor = new UnixMillis(timestamp);
      Expression ceiling =
          new UnixMillis(
              new MicrosToTimestamp(
                  new Add(new UnixMicros(timestamp), new Literal(999L, DataTypes.LongType))));
      if (!(time.dataType() instanceof StringType)) {
        return new RoundedMillis(floor, ceiling);
      }
      Expression number = castToLongOrNull(time);
      return new RoundedMillis(
          new If(new IsNull(number), floor, number), new If(new IsNull(number), ceiling, number));
    }

    /** The time itself, or -1, which no cell has, if it is not a whole millisecond. */
    Expression toExactValue() {
      return new If(new LessThan(floor, ceiling), new Literal(-1L, DataTypes.LongType), floor);
    }
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.exists(TimestampComparisonRule::isHBaseRelation) ? rewritePlan(plan) : plan;
  }

  private static LogicalPlan rewritePlan(LogicalPlan plan) {
    return LogicalPlans.transformUp(
        plan,
        node -> {
          LogicalPlan rewritten = node.mapExpressions(TimestampComparisonRule::rewriteComparisons);
          return rewritten.fastEquals(node) || mayReadHBase(node) ? rewritten : node;
        });
  }

  /** A reference to a common table expression does not have its definition as a child. */
  private static boolean mayReadHBase(LogicalPlan plan) {
    return plan.exists(node -> node instanceof CTERelationRef || isHBaseRelation(node))
        || ScalaInterop.getList(plan, "subqueries", LogicalPlan.class).stream()
            .anyMatch(TimestampComparisonRule::mayReadHBase);
  }

  private static boolean isHBaseRelation(LogicalPlan plan) {
    return (plan instanceof DataSourceV2Relation v2 && v2.table() instanceof ChangeFeedTable)
        || (plan instanceof StreamingRelation stream
            && MetastoreTable.isProviderName(stream.sourceName()))
        || SessionCatalogGuard.isHBaseTable(plan);
  }

  private static Expression rewriteComparisons(Expression original) {
    if (original.getClass().getName().equals(BETWEEN_CLASS_NAME)) {
      return rewriteBetween(original);
    }
    Expression expression = original.mapChildren(TimestampComparisonRule::rewriteComparisons);
    if (expression instanceof SubqueryExpression subquery) {
      LogicalPlan rewritten = rewritePlan(subquery.plan());
      return rewritten.fastEquals(subquery.plan()) ? subquery : subquery.withNewPlan(rewritten);
    }
    if (expression instanceof In in && in.childrenResolved()) {
      return rewriteIn(in);
    }
    return expression instanceof BinaryComparison comparison && comparison.childrenResolved()
        ? rewriteComparison(comparison)
        : expression;
  }

  private static Expression rewriteComparison(BinaryComparison comparison) {
    boolean isFlipped = isCellTimestamp(comparison.right());
    Expression millis = isFlipped ? comparison.right() : comparison.left();
    Expression time = removeImplicitCast(isFlipped ? comparison.left() : comparison.right());
    if (!isCellTimestamp(millis) || !mayBeTime(time)) {
      return comparison;
    }
    RoundedMillis rounded = RoundedMillis.of(time);
    Expression floor = rounded.floor();
    Expression ceiling = rounded.ceiling();
    return switch (comparison.symbol()) {
      case ">=" ->
          isFlipped ? new LessThanOrEqual(millis, floor) : new GreaterThanOrEqual(millis, ceiling);
      case ">" -> isFlipped ? new LessThan(millis, ceiling) : new GreaterThan(millis, floor);
      case "<=" ->
          isFlipped ? new GreaterThanOrEqual(millis, ceiling) : new LessThanOrEqual(millis, floor);
      case "<" -> isFlipped ? new GreaterThan(millis, floor) : new LessThan(millis, ceiling);
      case "=" ->
          new And(new GreaterThanOrEqual(millis, ceiling), new LessThanOrEqual(millis, floor));
      case "<=>" -> new EqualNullSafe(millis, rounded.toExactValue());
      default -> comparison;
    };
  }

  private static Expression rewriteIn(In in) {
    Expression millis = removeImplicitCast(in.value());
    if (!isCellTimestamp(millis)) {
      return in;
    }
    List<Expression> values =
        ScalaInterop.getList(in, "list", Expression.class).stream()
            .map(TimestampComparisonRule::removeImplicitCast)
            .toList();
    if (values.stream().noneMatch(TimestampComparisonRule::mayBeTime)) {
      return in;
    }
    List<Expression> converted =
        values.stream()
            .map(value -> mayBeTime(value) ? RoundedMillis.of(value).toExactValue() : value)
            .toList();
    return ScalaInterop.construct(In.class, millis, ScalaInterop.toScalaList(converted));
  }

  /** Undoes Spark's type coercion between BIGINT and STRING, which runs before this rule. */
  private static Expression removeImplicitCast(Expression expression) {
    return expression instanceof Cast cast
            && cast.getTagValue(Cast.USER_SPECIFIED_CAST()).isEmpty()
            && (cast.dataType() instanceof StringType
                || (cast.dataType() instanceof LongType && isLongOrString(cast.child())))
        ? cast.child()
        : expression;
  }

  private static boolean isLongOrString(Expression expression) {
    return expression.dataType() instanceof LongType || expression.dataType() instanceof StringType;
  }

  /** A string that is not a literal has no value yet, so its conversion accepts a number too. */
  private static boolean mayBeTime(Expression operand) {
    if (operand.dataType() instanceof StringType) {
      return operand instanceof Literal
          ? castToLongOrNull(operand).eval(null) == null
          : operand.foldable();
    }
    return List.of(DataTypes.TimestampType, DataTypes.DateType).contains(operand.dataType());
  }

  private static Expression castToLongOrNull(Expression string) {
    return new Cast(string, DataTypes.LongType, Option.empty(), EvalMode.LEGACY());
  }

  /** Spark 4 has a class for BETWEEN, whose comparisons reference their operand indirectly. */
  private static Expression rewriteBetween(Expression between) {
    List<Expression> operands = ScalaInterop.getList(between, "parameters", Expression.class);
    Expression comparisons =
        new And(
            new GreaterThanOrEqual(operands.get(0), operands.get(1)),
            new LessThanOrEqual(operands.get(0), operands.get(2)));
    Expression rewritten = rewriteComparisons(comparisons);
    return rewritten.fastEquals(comparisons) ? between : rewritten;
  }

  private static boolean isCellTimestamp(Expression expression) {
    return expression instanceof AttributeReference attribute
        && attribute.name().equalsIgnoreCase(FieldMapping.TIMESTAMP)
        && attribute.dataType().equals(DataTypes.LongType);
  }
}
