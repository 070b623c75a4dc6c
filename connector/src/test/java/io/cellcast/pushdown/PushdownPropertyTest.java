package io.cellcast.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.apache.hbase.thirdparty.com.google.common.base.Throwables;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/**
 * Compares random queries on random tables with Spark over the same rows in memory. For a long run,
 * or another seed: {@code -Dpushdown.tables=300 -Dpushdown.seed=7}.
 */
class PushdownPropertyTest {
  private static final int QUERIES_PER_TABLE = 40;
  private static final int JOINS_PER_TABLE = 6;

  @Test
  void pushdownPreservesResults() {
    compareTables(RandomTable.KeyStyle.MIXED, 10);
  }

  @Test
  void pushdownPreservesResultsWithMultiByteKeys() {
    compareTables(RandomTable.KeyStyle.MULTI_BYTE, 3);
  }

  @Test
  void pushdownPreservesResultsWithPhoenixNullKeyParts() {
    compareTables(RandomTable.KeyStyle.PHOENIX, 5);
  }

  @Test
  void pushdownPreservesResultsWithSaltsAndGeneratedFields() {
    compareTables(RandomTable.KeyStyle.MIXED, true, 4);
    compareTables(RandomTable.KeyStyle.PHOENIX, true, 2);
  }

  @Test
  void pushdownPreservesResultsWithOrderedBytes() {
    compareTables(RandomTable.KeyStyle.ORDERED, 4);
    compareTables(RandomTable.KeyStyle.ORDERED, true, 1);
  }

  private static void compareTables(RandomTable.KeyStyle keyStyle, int defaultTableCount) {
    compareTables(keyStyle, false, defaultTableCount);
  }

  private static void compareTables(
      RandomTable.KeyStyle keyStyle, boolean hasComputedBytes, int defaultTableCount) {
    // Compiling each query would take most of the time.
    Map<String, String> interpreted =
        Map.of(
            "spark.sql.codegen.wholeStage",
            "false",
            "spark.sql.codegen.factoryMode",
            "NO_CODEGEN",
            "spark.sql.adaptive.enabled",
            "false");
    TestCluster.runInSession(
        interpreted,
        spark -> {
          long firstSeed = Long.getLong("pushdown.seed", 1);
          for (long seed = firstSeed;
              seed < firstSeed + Integer.getInteger("pushdown.tables", defaultTableCount);
              seed++) {
            compareQueries(spark, seed, keyStyle, hasComputedBytes);
          }
        });
  }

  private static void compareQueries(
      SparkSession spark, long seed, RandomTable.KeyStyle keyStyle, boolean hasComputedBytes) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    RandomTable table = new RandomTable(random, spark, keyStyle, hasComputedBytes);
    RandomQueryGenerator queries = new RandomQueryGenerator(random, table);
    String context = "seed %d, %s".formatted(seed, table);
    for (int i = 0; i < QUERIES_PER_TABLE; i++) {
      compareQuery(spark, queries.generateQuery(), context, List.of("auto"));
    }
    RandomJoins joins = new RandomJoins(random, table);
    Dataset<Row> probe = spark.sql(joins.createProbeQuery());
    spark.createDataFrame(probe.collectAsList(), probe.schema()).createOrReplaceTempView("probe");
    for (int i = 0; i < JOINS_PER_TABLE; i++) {
      compareQuery(spark, joins.generateQuery(), context, List.of("always", "never"));
    }
  }

  private static void compareQuery(
      SparkSession spark, String query, String context, List<String> lookupJoinPolicies) {
    List<String> expected = TestCluster.collectSorted(spark.sql(query.replace("$T", "expected")));
    for (String policy : lookupJoinPolicies) {
      spark.conf().set("spark.cellcast.lookupJoin", policy);
      String description = "%s, lookupJoin=%s: %s".formatted(context, policy, query);
      try {
        assertThat(TestCluster.collectSorted(spark.sql(query.replace("$T", "stored"))))
            .as("%s", description)
            .isEqualTo(expected);
      } catch (Exception e) {
        // Spark 3.5 fails an assertion on "(x AND NULL) IS NOT NULL" before pushdown.
        assertThat(Throwables.getRootCause(e).getStackTrace())
            .as("%s: %s", description, Throwables.getStackTraceAsString(e))
            .anyMatch(frame -> frame.getClassName().endsWith(".V2ExpressionBuilder"));
      }
    }
  }
}
