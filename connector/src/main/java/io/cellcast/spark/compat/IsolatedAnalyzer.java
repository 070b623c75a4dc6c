package io.cellcast.spark.compat;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.SimpleAnalyzer$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;
import scala.Function0;

/**
 * Parses and analyzes expressions without a session: with Spark's built-in functions only, and with
 * settings that are the same in every job.
 */
public final class IsolatedAnalyzer {
  private static final SQLConf SETTINGS = new SQLConf();

  static {
    // The defaults that differ between JVMs or Spark versions. Stored row keys depend on these.
    Map.of(
            "spark.sql.session.timeZone", "UTC",
            "spark.sql.ansi.enabled", "false",
            "spark.sql.legacy.timeParserPolicy", "CORRECTED",
            "spark.sql.legacy.codingErrorAction", "true",
            "spark.sql.icu.caseMappings.enabled", "false",
            "spark.sql.chunkBase64String.enabled", "true",
            "spark.sql.alwaysInlineCommonExpr", "true")
        .forEach(SETTINGS::setConfString);
  }

  private IsolatedAnalyzer() {}

  /** Runs {@code action} with the fixed settings. Some expressions read them when evaluated. */
  public static <T> T withFixedSettings(Function0<T> action) {
    return SQLConf$.MODULE$.withExistingConf(SETTINGS, action);
  }

  /** Throws Spark's checked ParseException undeclared. Unlike a session, it expands no variable. */
  public static Expression parse(String text) {
    return withFixedSettings(() -> CatalystSqlParser$.MODULE$.parseExpression(text));
  }

  /**
   * Resolves the functions and implicit casts of an expression over {@code input}. Throws Spark's
   * checked AnalysisException undeclared.
   */
  public static Expression analyze(Expression expression, List<Attribute> input) {
    LogicalPlan relation =
        (LogicalPlan)
            ScalaInterop.invoke(
                LocalRelation$.MODULE$,
                "fromExternalRows",
                ScalaInterop.toScalaList(input),
                ScalaInterop.toScalaList(List.of()));
    return withFixedSettings(
        () -> {
          // Unlike Project and Alias, these have the same constructors in all builds.
          LogicalPlan plan =
              SimpleAnalyzer$.MODULE$.execute(new Filter(new IsNull(expression), relation));
          SimpleAnalyzer$.MODULE$.checkAnalysis(plan);
          return ((IsNull) ((Filter) plan).condition()).child();
        });
  }
}
