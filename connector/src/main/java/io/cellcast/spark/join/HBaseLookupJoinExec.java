package io.cellcast.spark.join;

import static io.cellcast.spark.compat.ScalaInterop.toScalaList;

import io.cellcast.spark.compat.CatalystExpressions;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.compat.UnaryExec;
import io.cellcast.spark.read.RddLineage;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.ClusteredDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag$;
import scala.runtime.AbstractFunction2;

/** Joins its child with an HBase table, of which its tasks read only the rows that it names. */
final class HBaseLookupJoinExec extends UnaryExec {
  private static final long serialVersionUID = 1L;

  // Code generation serializes a stage's plan with its tasks, and this is for the driver.
  private final transient LookupJoin join;
  private final String description;
  private final List<Attribute> output;
  private final int partitionCount;
  private @Nullable LookupJoinMetrics metrics;

  /** {@code partitionCount} is that of a shuffle of the probe side, or 0 if none is required. */
  HBaseLookupJoinExec(LookupJoin join, int partitionCount, SparkPlan probeSide) {
    super(probeSide);
    this.join = join;
    this.partitionCount = partitionCount;
    description = join.describe();
    output = join.getOutput();
  }

  @Override
  protected UnaryExec withChild(SparkPlan newChild) {
    return new HBaseLookupJoinExec(join, partitionCount, newChild);
  }

  @Override
  protected String describeArguments() {
    return description;
  }

  @Override
  public Seq<Attribute> output() {
    return toScalaList(output);
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    Distribution distribution =
        partitionCount > 0 || join.groupsKeys()
            ? ScalaInterop.construct(
                ClusteredDistribution.class,
                toScalaList(join.probeKeys()),
                false,
                scala.Option.apply(partitionCount > 0 ? partitionCount : null))
            : UnspecifiedDistribution$.MODULE$;
    return toScalaList(List.of(distribution));
  }

  @Override
  public Seq<scala.collection.Seq<SortOrder>> requiredChildOrdering() {
    List<Expression> keys = join.groupsKeys() ? join.probeKeys() : List.of();
    Seq<SortOrder> ordering =
        toScalaList(keys.stream().map(CatalystExpressions::toAscendingOrder).toList());
    return toScalaList(List.of(ordering));
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return ScalaInterop.toScalaMap(getMetrics().toMap());
  }

  private synchronized LookupJoinMetrics getMetrics() {
    if (metrics == null) {
      metrics = LookupJoinMetrics.register(sparkContext());
    }
    return metrics;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    LookupJoinPlan plan = join.bind(ScalaInterop.getList(child(), "output", Attribute.class));
    RDD<InternalRow> joined =
        child()
            .execute()
            .mapPartitionsWithIndex(
                new JoinFunction(plan, getMetrics()),
                false,
                ClassTag$.MODULE$.apply(InternalRow.class));
    RddLineage.registerLookup(joined, plan.lookup());
    return joined;
  }

  private static final class JoinFunction
      extends AbstractFunction2<Object, Iterator<InternalRow>, Iterator<InternalRow>>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    private final LookupJoinPlan plan;
    private final LookupJoinMetrics metrics;

    JoinFunction(LookupJoinPlan plan, LookupJoinMetrics metrics) {
      this.plan = plan;
      this.metrics = metrics;
    }

    @Override
    public Iterator<InternalRow> apply(Object partitionIndex, Iterator<InternalRow> probeRows) {
      return ScalaInterop.toScalaIterator(
          new LookupJoinIterator(plan, metrics, probeRows, (Integer) partitionIndex));
    }
  }
}
