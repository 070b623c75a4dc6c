package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestCluster.getSpark;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheRefreshTest {
  @AfterEach
  void clearCache() {
    getSpark().catalog().clearCache();
  }

  @ParameterizedTest
  @CsvSource({"spark_catalog, k", "spark_catalog, _rowkey", "hbase, k", "hbase, _rowkey"})
  void insertAndRefreshTableRefreshCachedQuery(String catalog, String column) {
    TestTable table = TestTable.create("cf").put("a", "cf:v=1");
    String name = catalog + ".default." + table;
    runSql(
        table,
        "CREATE TABLE %s (k STRING, v STRING) USING hbase OPTIONS (table '$name', rowkey 'k')"
            .formatted(name));
    Dataset<Row> cached = getSpark().table(name).select(column).cache();
    // A new query, because the cached one keeps its physical plan.
    Supplier<List<String>> readKeys = () -> collectSorted(cached.select("*"));
    assertThat(readKeys.get()).containsExactly("a");
    runSql(table, "CACHE TABLE " + name);

    runSql(table, "INSERT INTO %s VALUES ('b', '2')".formatted(name));
    assertThat(readKeys.get()).containsExactly("a", "b");

    table.put("c", "cf:v=3");
    assertThat(readKeys.get()).containsExactly("a", "b");
    getSpark().catalog().refreshTable(name);
    assertThat(readKeys.get()).containsExactly("a", "b", "c");

    table.put("d", "cf:v=4");
    runSql(table, "REFRESH TABLE " + name);
    assertThat(readKeys.get()).containsExactly("a", "b", "c", "d");
  }

  /** This is how foreachBatch passes a batch. */
  @Test
  void insertKeepsCachedRddOfItsTarget() {
    TestTable table = TestTable.create("cf").put("a", "cf:v=1");
    String name = "hbase.default." + table;
    runSql(table, "CREATE TABLE %s (k STRING, v STRING) OPTIONS (rowkey 'k')".formatted(name));
    Dataset<Row> rows = getSpark().sql("SELECT k, v || '+' AS v FROM " + name);
    Dataset<Row> batch = getSpark().createDataFrame(rows.javaRDD(), rows.schema()).persist();

    batch.write().insertInto(name);

    assertThat(table.scanCells()).containsExactly("a cf:v=1+");
    assertThat(collectSorted(batch.select("v"))).containsExactly("1+");
  }
}
