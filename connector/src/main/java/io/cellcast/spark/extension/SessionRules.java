package io.cellcast.spark.extension;

import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.join.LookupJoinStrategy;
import io.cellcast.spark.read.KeyAggregateRule;
import io.cellcast.spark.rowlevel.SparkExtension;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;

/** Adds to a running session the optimizer and planner rules that it does not have yet. */
public final class SessionRules {
  private SessionRules() {}

  /** For a session's first use of an HBase table. Analyzer rules require the extension. */
  public static void install(SparkSession session) {
    if (!SparkExtension.isLoaded(session)) {
      ExperimentalMethods methods = session.experimental();
      addOnce(methods, "extraOptimizations", new SessionCatalogRule(/* isAfterPushdown= */ true));
      addOnce(methods, "extraOptimizations", new WriteColumnsRule());
      addOnce(methods, "extraStrategies", new LookupJoinStrategy());
    }
    installRulesAfterPushdown(session);
  }

  /** Adds the rules that the extension cannot inject: no extension point runs after pushdown. */
  public static void installRulesAfterPushdown(SparkSession session) {
    addOnce(session.experimental(), "extraOptimizations", new KeyAggregateRule());
  }

  private static void addOnce(ExperimentalMethods methods, String property, Object rule) {
    synchronized (methods) {
      List<Object> rules = new ArrayList<>(ScalaInterop.getList(methods, property, Object.class));
      if (rules.stream().noneMatch(rule.getClass()::isInstance)) {
        rules.add(rule);
        ScalaInterop.invoke(methods, property + "_$eq", ScalaInterop.toScalaList(rules));
      }
    }
  }
}
