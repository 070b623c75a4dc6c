package io.cellcast.spark.rowlevel;

import io.cellcast.config.SessionContext;
import io.cellcast.spark.compat.ScalaInterop;
import org.apache.spark.sql.SparkSession;

/** Detects which of the connector's rules a session runs. */
public final class SparkExtension {
  /** Marks the analyzer rule, which only the extension can add. */
  public interface AnalyzerRule {}

  /** Marks the optimizer rule that matches the columns of an INSERT with those of its table. */
  public interface WriteColumnsResolver {}

  private SparkExtension() {}

  public static boolean isLoaded(SessionContext session) {
    return isLoaded(session.getSession());
  }

  public static boolean isLoaded(SparkSession session) {
    return containsRule(
        session.sessionState().analyzer(), "extendedResolutionRules", AnalyzerRule.class);
  }

  public static boolean resolvesWriteColumns(SessionContext session) {
    return containsRule(
            session.getSession().experimental(), "extraOptimizations", WriteColumnsResolver.class)
        || isLoaded(session);
  }

  private static boolean containsRule(Object owner, String property, Class<?> ruleType) {
    return ScalaInterop.getList(owner, property, Object.class).stream()
        .anyMatch(ruleType::isInstance);
  }

  public static UnsupportedOperationException createMissingError(String statement) {
    return new UnsupportedOperationException(
        ("%s requires the HBase connector's Spark extension. Start the session with"
                + " spark.sql.extensions=io.cellcast.HBaseExtensions.")
            .formatted(statement));
  }
}
