package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.spark.extension.SessionCatalogRule;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests Spark 3.5's session catalog. The bundle's scripts test that of Spark 4. */
class MetastoreRelationTest {
  /** The settings of a session that lacks the rule that replaces the V1 relation. */
  static final Map<String, String> V1_READS =
      Map.of("spark.sql.optimizer.excludedRules", SessionCatalogRule.class.getName());

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void matchesViewResultsAndPushesDownFilters(boolean usesV1) {
    TestCluster.runInSession(usesV1 ? V1_READS : Map.of(), spark -> compareWithView());
  }

  private static void compareWithView() {
    TestTable table = TestTable.ofMissingTable();
    String definition =
        "(k INT, n INT, price DECIMAL(6,2), day DATE, `a b` STRING, `n.x` STRING, tags MAP<STRING, STRING>)"
            + " USING hbase OPTIONS (table '$name', rowkey 'k', codec.n 'bytes', codec.k 'bytes',"
            + " column.tags 't:*', splitKeys r'\\x00\\x00\\x10')";
    runSql(table, "CREATE TABLE $name " + definition);
    runSql(table, "CREATE TEMPORARY VIEW $name_view " + definition);
    runSql(
        table,
        "INSERT INTO $name SELECT id - 5, nullif(id % 7, 0), id / 4, date_add('2024-01-01', int(id)),"
            + " string(id), string(id), map('t', string(id)) FROM range(9000)");
    for (String query :
        List.of(
            "SELECT count(*), sum(n), max(tags['t']) FROM %s",
            "SELECT count(*) FROM %s",
            "SELECT tags, n, k FROM %s WHERE k BETWEEN -2 AND 2",
            "SELECT n FROM %s WHERE k IN (3, NULL, 5000) OR k = -1",
            "SELECT k FROM %s WHERE k NOT IN (3, NULL)",
            "SELECT k FROM %s WHERE k > 9 AND k < 3",
            "SELECT k FROM %s WHERE k < 20 AND NOT n <=> 3",
            "SELECT k FROM %s WHERE price = 2.5 OR day = DATE '2024-01-03'",
            "SELECT k FROM %s WHERE `a b` = '7' AND `n.x` LIKE '7%%' AND n IS NULL",
            "SELECT a.k FROM %1$s a JOIN %1$s b ON a.k = b.n WHERE b.k = 4")) {
      assertThat(runSql(table, query.formatted("$name")))
          .as(query)
          .isEqualTo(runSql(table, query.formatted("$name_view")));
    }
    assertThat(runSql(table, "SELECT count(*) FROM $name")).containsExactly("9000");
    assertThat(
            table
                .countReadsDuring(() -> runSql(table, "SELECT * FROM $name WHERE k IN (1, 2)"))
                .total())
        .isEqualTo(2);
    assertThat(
            table
                .countReadsDuring(() -> runSql(table, "SELECT k FROM $name WHERE n = 3"))
                .returned())
        .isLessThan(1300);

    runSql(table, "DROP TABLE $name");
    assertThat(table.scanCells()).hasSize(9000);
  }

  @Test
  void derivesSchemaFromOptionsOrColumnFamilies() {
    TestTable table = TestTable.create("cf").put("a", "cf:s=x");
    runSql(table, "CREATE TABLE $name USING hbase OPTIONS (table '$name', sparkField 's STRING')");
    runSql(table, "CREATE TABLE $name_raw USING hbase OPTIONS (table '$name')");
    runSql(table, "INSERT INTO $name_raw VALUES (binary('b'), map('s', binary('y')))");
    assertThat(runSql(table, "SELECT * FROM $name")).containsExactly("x", "y");
    assertThat(runSql(table, "SELECT _rowkey FROM $name_raw")).containsExactly("a", "b");
  }

  @Test
  void insertWithColumnListPreservesOmittedColumns() {
    TestTable table = createPopulatedTable("a", "b", "c");
    runSql(table, "INSERT INTO $name (k, s) VALUES ('a', 'new')");
    runSql(table, "INSERT INTO $name (s, k) SELECT 'new', 'b' FROM range(1)");
    runSql(table, "INSERT INTO $name BY NAME SELECT 'new' s, 'c' k");
    assertThat(runSql(table, "SELECT * FROM $name"))
        .containsExactly("a | new | old", "b | new | old", "c | new | old");
  }

  @Test
  void explicitNullDeletesCell() {
    TestTable table = createPopulatedTable("a", "b", "c", "d", "e");
    runSql(table, "INSERT INTO $name (k, s, t) VALUES ('a', 'new', NULL)");
    runSql(table, "INSERT INTO $name SELECT 'b' k, 'new' s, NULL t");
    runSql(table, "INSERT INTO $name SELECT 'c' k, 'new' s, CAST(NULL AS STRING) t");
    runSql(table, "INSERT INTO $name (k, t) SELECT 'd', NULL");
    TestCluster.getSpark()
        .sql("SELECT 'e' k, 'new' s")
        .withColumn("t", new Column(Literal.create(null, DataTypes.StringType)))
        .write()
        .insertInto(table.name());
    assertThat(runSql(table, "SELECT t FROM $name")).hasSize(5).containsOnly("NULL");
  }

  private static TestTable createPopulatedTable(String... keys) {
    TestTable table = TestTable.create("cf");
    List.of(keys).forEach(key -> table.put(key, "cf:t=old"));
    runSql(
        table,
        "CREATE TABLE $name (k STRING, s STRING, t STRING) USING hbase OPTIONS (table '$name', rowkey 'k')");
    return table;
  }

  @Test
  void reportsInvalidMappingOnFirstQuery() {
    TestTable table = TestTable.create("cf").put("a", "cf:n=1");
    runSql(table, "CREATE TABLE $name (n INT) USING hbase OPTIONS (table '$name', codec 'bytes')");
    assertRejected(table, "SELECT * FROM $name").hasStackTraceContaining("codec.n=text");
    runSql(
        table,
        "CREATE TABLE $name_more (n STRING) USING hbase OPTIONS (table '$name', codec.x 'avro',"
            + " avro.schema '\"int\"')");
    assertRejected(table, "SELECT * FROM $name_more")
        .hasMessageContaining("Add it to the column list");
    runSql(table, "DROP TABLE $name_more");
  }
}
