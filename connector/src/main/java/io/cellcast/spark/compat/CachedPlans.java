package io.cellcast.spark.compat;

import java.util.function.Predicate;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CachedData;

/** Spark's cache of query results. */
public final class CachedPlans {
  private CachedPlans() {}

  /**
   * Discards the cached rows of each plan that meets {@code condition}. Spark's public methods
   * match only equal relations, which two names or views of one table are not.
   */
  public static void refreshIf(SparkSession session, Predicate<LogicalPlan> condition) {
    scala.Function1<CachedData, Object> matcher = cached -> condition.test(cached.plan());
    try {
      MethodUtils.invokeMethod(
          session.sharedState().cacheManager(), true, "recacheByCondition", session, matcher);
    } catch (ReflectiveOperationException e) {
      throw ScalaInterop.toUnchecked(e);
    }
  }
}
