package io.cellcast.spark.read;

import static io.cellcast.spark.compat.ScalaInterop.getList;
import static io.cellcast.spark.compat.ScalaInterop.toJavaList;

import io.cellcast.spark.compat.CatalystExpressions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.planning.PhysicalOperation;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/**
 * A logical plan that is only projections and filters over an HBase scan.
 *
 * @param filters over {@code scanOutput}
 * @param projection over {@code scanOutput}, one expression for each of {@code output}
 */
public record ScanSubplan(
    HBaseScan scan,
    List<Attribute> scanOutput,
    List<Expression> filters,
    List<Expression> projection,
    List<Attribute> output) {
  public static Optional<ScanSubplan> match(LogicalPlan plan) {
    scala.Option<? extends scala.Tuple3<?, ?, LogicalPlan>> operation =
        PhysicalOperation.unapply(plan);
    if (operation.isEmpty()
        || !(operation.get()._3() instanceof DataSourceV2ScanRelation relation)
        || !(relation.scan() instanceof HBaseScan scan)) {
      return matchAboveProjection(plan);
    }
    List<Expression> projection = toJavaList(operation.get()._1(), Expression.class);
    List<Expression> filters =
        removeRuntimeFilters(toJavaList(operation.get()._2(), Expression.class));
    if (!filters.stream().allMatch(Expression::deterministic)
        || Stream.concat(filters.stream(), projection.stream())
            .anyMatch(ScanSubplan::hasSubquery)) {
      return Optional.empty();
    }
    return Optional.of(
        new ScanSubplan(
            scan,
            getList(relation, "output", Attribute.class),
            filters,
            projection,
            getList(plan, "output", Attribute.class)));
  }

  /**
   * Spark pushes no filter beneath a non-deterministic projection, such as the one that numbers the
   * target rows of a MERGE.
   */
  private static Optional<ScanSubplan> matchAboveProjection(LogicalPlan plan) {
    if (plan instanceof Filter filter) {
      return match(filter.child()).flatMap(child -> child.addFilter(filter.condition()));
    }
    if (plan instanceof Project project
        && getList(project, "projectList", Expression.class).stream()
            .allMatch(Attribute.class::isInstance)) {
      return match(project.child())
          .map(child -> child.select(getList(project, "output", Attribute.class)));
    }
    return Optional.empty();
  }

  private Optional<ScanSubplan> addFilter(Expression condition) {
    List<Expression> conjuncts =
        removeRuntimeFilters(CatalystExpressions.splitConjuncts(condition)).stream()
            .map(this::inlineProjection)
            .toList();
    return conjuncts.stream()
            .allMatch(conjunct -> conjunct.deterministic() && !hasSubquery(conjunct))
        ? Optional.of(
            new ScanSubplan(
                scan,
                scanOutput,
                Stream.concat(filters.stream(), conjuncts.stream()).toList(),
                projection,
                output))
        : Optional.empty();
  }

  private ScanSubplan select(List<Attribute> columns) {
    return new ScanSubplan(
        scan,
        scanOutput,
        filters,
        columns.stream()
            .map(column -> projection.get(CatalystExpressions.indexOf(column, output)))
            .toList(),
        columns);
  }

  /** Spark's runtime filters only drop rows that cannot match, so they are optional. */
  private static List<Expression> removeRuntimeFilters(List<Expression> filters) {
    return filters.stream()
        .filter(filter -> !(filter instanceof DynamicPruning || isRuntimeBloomFilter(filter)))
        .toList();
  }

  private static boolean isRuntimeBloomFilter(Expression filter) {
    return filter instanceof BloomFilterMightContain && hasSubquery(filter);
  }

  public static boolean hasSubquery(Expression expression) {
    return expression.exists(PlanExpression.class::isInstance);
  }

  /** Rewrites an expression over {@code output} as one over {@code scanOutput}. */
  public Expression inlineProjection(Expression expression) {
    if (expression instanceof Attribute attribute) {
      Expression projected = projection.get(CatalystExpressions.indexOf(attribute, output));
      return projected instanceof Alias alias ? alias.child() : projected;
    }
    return expression.mapChildren(this::inlineProjection);
  }

  /** The field of a column of {@code scanOutput}. An attribute has the letter case of the query. */
  public String getFieldName(Attribute attribute) {
    return scanOutput.get(CatalystExpressions.indexOf(attribute, scanOutput)).name();
  }

  /** False for the target of a MERGE, whose rows Spark numbers as they are read. */
  public boolean isDeterministic() {
    return projection.stream().allMatch(Expression::deterministic);
  }
}
