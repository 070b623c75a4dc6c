package io.cellcast.spark.join;

import io.cellcast.config.SessionContext;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.join.LookupCostModel.Decision;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.collection.immutable.Seq;

/** Plans a join on the row key of an HBase table as a lookup, where that costs less than a scan. */
public final class LookupJoinStrategy extends SparkStrategy {
  private record Candidate(LookupJoin join, Decision decision) {}

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return ScalaInterop.toScalaList(
        plan instanceof Join join ? planJoin(join).stream().toList() : List.of());
  }

  private static Optional<SparkPlan> planJoin(Join join) {
    SessionContext session = SessionContext.capture();
    return Stream.of(false, true)
        .flatMap(isTableLeft -> LookupJoin.match(join, isTableLeft).stream())
        .map(lookup -> new Candidate(lookup, new LookupCostModel(lookup, session).decide()))
        .filter(candidate -> candidate.decision() != Decision.SCAN)
        .min(
            Comparator.comparing(Candidate::decision)
                .thenComparingDouble(
                    candidate -> -candidate.join().lookup().estimateScanRowCount()))
        .map(
            candidate ->
                candidate.decision() == Decision.LOOKUP
                    ? planLookup(candidate.join(), session)
                    : planCountFirst(candidate.join(), session));
  }

  private static SparkPlan planLookup(LookupJoin join, SessionContext session) {
    return new HBaseLookupJoinExec(
        join,
        new LookupCostModel(join, session).choosePartitionCount(),
        new PlanLater(join.getProbeSide()));
  }

  /**
   * Adaptive execution plans the join again when the probe side's shuffle has counted its rows, but
   * adopts a plan only if that has no more shuffles. The outer one reserves the scan's, and never
   * runs.
   */
  private static SparkPlan planCountFirst(LookupJoin join, SessionContext session) {
    int partitionCount = session.getShufflePartitionCount();
    SparkPlan probeSide = new PlanLater(join.getProbeSide());
    if (!(join.getProbeSide() instanceof LogicalQueryStage)) {
      // As a sort-merge join would, which can then use this shuffle.
      probeSide =
          shuffle(
              ScalaInterop.construct(
                  HashPartitioning.class,
                  ScalaInterop.toScalaList(join.probeKeys()),
                  partitionCount),
              probeSide);
      // Without this link, the finished stage would replace the whole join in the logical plan.
      probeSide.setLogicalLink(join.getProbeSide());
    }
    return shuffle(
        new RoundRobinPartitioning(partitionCount), new HBaseLookupJoinExec(join, 0, probeSide));
  }

  private static SparkPlan shuffle(Partitioning partitioning, SparkPlan child) {
    return new ShuffleExchangeExec(
        partitioning, child, ENSURE_REQUIREMENTS$.MODULE$, scala.Option.empty());
  }
}
