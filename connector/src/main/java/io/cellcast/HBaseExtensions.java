package io.cellcast;

import io.cellcast.spark.extension.CharPaddingRule;
import io.cellcast.spark.extension.MetadataColumnRule;
import io.cellcast.spark.extension.RowLevelRule;
import io.cellcast.spark.extension.SessionCatalogRule;
import io.cellcast.spark.extension.SessionRules;
import io.cellcast.spark.extension.TimestampComparisonRule;
import io.cellcast.spark.extension.WriteColumnsRule;
import io.cellcast.spark.join.LookupJoinStrategy;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/**
 * The Spark extension. Spark finds it as a service, or by {@code spark.sql.extensions}. Its rules
 * are idempotent, and change only plans that have an HBase table.
 */
public final class HBaseExtensions implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectResolutionRule(session -> new TimestampComparisonRule());
    extensions.injectResolutionRule(session -> new MetadataColumnRule());
    extensions.injectResolutionRule(session -> new RowLevelRule());
    extensions.injectPostHocResolutionRule(session -> new CharPaddingRule());
    extensions.injectPreCBORule(session -> new SessionCatalogRule(/* isAfterPushdown= */ false));
    extensions.injectPreCBORule(session -> new WriteColumnsRule());
    extensions.injectPlannerStrategy(session -> new LookupJoinStrategy());
    // Spark 3.5's load() does not activate its session, so the data source alone could give these
    // rules to another one.
    extensions.injectCheckRule(
        session -> {
          SessionRules.installRulesAfterPushdown(session);
          return plan -> BoxedUnit.UNIT;
        });
    return BoxedUnit.UNIT;
  }
}
