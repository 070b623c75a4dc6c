package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static io.cellcast.testing.TestCluster.collectSorted;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark would optimize away null checks on a column that it regards as NOT NULL. */
class NotNullTest {
  private static final String FIELDS =
      "k STRING NOT NULL, n INT NOT NULL, s STRUCT<x: INT NOT NULL> NOT NULL";
  private static final String OPTIONS = "rowkey 'k', codec 'text', codec.s 'json'";
  private static final String AGGREGATES =
      "count(n), count(s), count(s.x), count_if(n IS NULL), sum(coalesce(s.x, 10))";
  private static final String EXPECTED_ROW = "1 | 2 | 1 | 2 | 22";

  private final TestTable table =
      TestTable.create("cf").put("a", "cf:n=1").put("b", "cf:s={}").put("c", "cf:s={\"x\":2}");

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
      TABLE          # $t    # ""
      TABLE          # $name # table '$name',
      TEMPORARY VIEW # $name # table '$name',
      """)
  void missingCellOfNotNullColumnIsNull(String objectType, String name, String tableOption) {
    runSql(
        table,
        "CREATE %s %s (%s) USING hbase OPTIONS (%s %s)"
            .formatted(objectType, name, FIELDS, tableOption, OPTIONS));
    assertThat(runSql(table, "SELECT %s FROM %s".formatted(AGGREGATES, name)))
        .containsExactly(EXPECTED_ROW);
    assertThat(runSql(table, "SELECT k FROM %s WHERE n IS NULL".formatted(name)))
        .containsExactly("b", "c");
    assertThat(
            runSql(table, "SELECT id FROM range(3) WHERE id NOT IN (SELECT n FROM " + name + ")"))
        .isEmpty();

    runSql(table, "INSERT INTO %s VALUES ('a', NULL, named_struct('x', 3))".formatted(name));
    assertThat(runSql(table, "SELECT n, s.x FROM %s WHERE k = 'a'".formatted(name)))
        .containsExactly("NULL | 3");
  }

  @Test
  void readerSchemaIsNullable() {
    assertThat(
            collectSorted(
                table
                    .createReader("rowkey=k", "codec=text", "codec.s=json")
                    .schema(FIELDS)
                    .load()
                    .selectExpr("concat_ws(' | ', %s)".formatted(AGGREGATES))))
        .containsExactly(EXPECTED_ROW);
  }
}
