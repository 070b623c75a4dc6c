package io.cellcast.spark.extension;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.HBaseExtensions;
import io.cellcast.spark.catalog.CatalogSql;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.internal.SessionState;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionRulesTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void registersEachRuleOnce(boolean hasExtension) {
    SparkSessionExtensions extensions = new SparkSessionExtensions();
    if (hasExtension) {
      new HBaseExtensions().apply(extensions);
    }
    TestTable table = TestTable.create("cf").put("a", "cf:v=1");
    CatalogSql.runWithExtensions(
        extensions,
        () -> {
          SparkSession session = SparkSession.active();
          assertThat(session.table("hbase.default." + table).count()).isEqualTo(1);
          assertThat(listConnectorRules(session.sessionState()))
              .containsExactlyInAnyOrder(
                  "SessionCatalogRule",
                  "WriteColumnsRule",
                  "KeyAggregateRule",
                  "LookupJoinStrategy");
        });
  }

  private static List<String> listConnectorRules(SessionState state) {
    return Stream.concat(
            ScalaInterop.getList(state.optimizer(), "batches", Object.class).stream()
                .flatMap(batch -> ScalaInterop.getList(batch, "rules", Object.class).stream()),
            ScalaInterop.getList(state.planner(), "strategies", Object.class).stream())
        .map(Object::getClass)
        .filter(type -> type.getName().startsWith("io.cellcast."))
        .map(Class::getSimpleName)
        .toList();
  }
}
