package io.cellcast.spark.read;

import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static io.cellcast.testing.TestCluster.collectSorted;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.time.Instant;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares a BIGINT {@code _timestamp} with strings. */
class TimestampComparisonTest {
  private static final long MIDNIGHT_MILLIS = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();
  private static TestTable table;

  @BeforeAll
  static void createSharedTable() {
    table = createTable();
    runSql(
        table,
        "CREATE TABLE $name (k STRING, v STRING) USING hbase OPTIONS (table '$name', rowkey 'k')");
  }

  private static TestTable createTable() {
    TestTable created =
        TestTable.create("cf")
            .putAt(MIDNIGHT_MILLIS - 1, "a", "cf:v=1")
            .putAt(MIDNIGHT_MILLIS, "b", "cf:v=2")
            .putAt(MIDNIGHT_MILLIS + 1, "c", "cf:v=3");
    runSql(created, "CREATE TABLE $t (k STRING, v STRING) OPTIONS (rowkey 'k')");
    return created;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
      _timestamp >= '2025-01-01'                                        # bc
      '2025-01-01 00:00:00.0005' > _timestamp                           # ab
      _timestamp = '2025-01-01T01:00:00+01:00'                          # b
      _timestamp != '2025-01-01'                                        # ac
      _timestamp <=> '2025-01-01'                                       # b
      _timestamp BETWEEN '2024-12-31' AND '1735689600000'               # ab
      _timestamp IN ('2025-01-01', '1735689600001', 5)                  # bc
      _timestamp NOT IN ('2024-12-31 23:59:59.9995', DATE '2025-01-01') # ac
      _timestamp < date_format(DATE '2025-01-01', 'yyyy-MM-dd')         # a
      _timestamp < 'today'                                              # abc
      _timestamp > '1735689600000'                                      # c
      _timestamp > concat('1735689600', '000')                          # c
      _timestamp > '2026'                                               # abc
      _timestamp > bigint(TIMESTAMP '2026-01-01 00:00:00')              # abc
      (_timestamp > CAST('2025-01-01' AS BIGINT)) IS NULL               # abc
      """)
  void stringIsTimeOrMilliseconds(String condition, String expectedKeys) {
    assertThat(String.join("", runSql(table, "SELECT k FROM $t WHERE " + condition)))
        .isEqualTo(expectedKeys);
    assertThat(String.join("", runSql(table, "SELECT k FROM $name WHERE " + condition)))
        .isEqualTo(expectedKeys);
  }

  @Test
  void stringUsesSessionTimeZoneAndIsPushedDown() {
    TestCluster.runInSession(
        Map.of("spark.sql.session.timeZone", "Europe/Oslo", "spark.sql.ansi.enabled", "true"),
        session -> {
          Dataset<Row> rows =
              table.load("k STRING, v STRING, _timestamp BIGINT", "rowkey=k").select("k");
          Dataset<Row> changedRows = rows.where(col("_timestamp").geq("2025-01-01 01:00:00"));
          assertThat(collectSorted(rows.where(col("_timestamp").isin("2025-01-01 01:00:00", "5"))))
              .containsExactly("b");
          assertThat(collectSorted(changedRows)).containsExactly("b", "c");
          assertThat(changedRows.queryExecution().executedPlan().toString())
              .contains("(_timestamp#")
              .contains(">= " + MIDNIGHT_MILLIS);
        });
  }

  @Test
  void comparesColumnOfCommonTableExpression() {
    assertThat(
            runSql(
                table,
                "WITH times AS (SELECT _timestamp FROM $t)"
                    + " SELECT count(*), (SELECT count(*) FROM times WHERE _timestamp < '2025-01-01')"
                    + " FROM times WHERE _timestamp >= '2025-01-01'"))
        .containsExactly("2 | 1");
  }

  @Test
  void deletesRowsBeforeDate() {
    TestTable target = createTable();
    runSql(target, "DELETE FROM $t WHERE _timestamp < '2025-01-01'");
    assertThat(target.scanCells()).containsExactly("b cf:v=2", "c cf:v=3");
  }

  @Test
  void keepsSparksCastForOtherSources() {
    assertThat(
            runSql(
                table,
                "SELECT k, is_later FROM $t, (SELECT _timestamp > '1970-01-01' is_later"
                    + " FROM VALUES (5L) other(_timestamp)) WHERE k = 'a'"))
        .containsExactly("a | NULL");
  }
}
