package io.cellcast.spark.rowlevel;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.HBaseExtensions;
import io.cellcast.spark.catalog.CatalogSql;
import io.cellcast.testing.TestTable;
import java.util.List;
import org.apache.spark.sql.SparkSessionExtensions;
import org.junit.jupiter.api.Test;

class MergeTest {
  private static TestTable createTable() {
    TestTable table = TestTable.create(List.of("c"), "cf");
    runSql(
        table, "CREATE TABLE $t (k STRING, n INT, note STRING) OPTIONS (rowkey 'k', codec 'text')");
    for (String key : List.of("a", "b", "c", "d")) {
      table.put(key, "cf:n=1", "cf:note=kept");
    }
    return table;
  }

  @Test
  void appliesEveryClause() {
    TestTable table = createTable().put("e", "cf:n=5");
    runSql(
        table,
        """
        MERGE INTO $t t
        USING (VALUES ('a', 'D', 0), ('b', 'U', 4), ('c', 'C', 0), ('x', 'I', 7), ('y', 'N', 8), ('z', 'D', 0) s(k, op, n)) s
        ON t.k = s.k
        WHEN MATCHED AND op = 'D' THEN DELETE
        WHEN MATCHED AND op = 'U' THEN UPDATE SET n = t.n + s.n
        WHEN MATCHED THEN UPDATE SET note = NULL
        WHEN NOT MATCHED AND op = 'I' THEN INSERT (k, n) VALUES (s.k, s.n)
        WHEN NOT MATCHED AND op = 'N' THEN INSERT (note, k) VALUES (op, s.k)
        WHEN NOT MATCHED BY SOURCE AND t.n = 5 THEN DELETE
        WHEN NOT MATCHED BY SOURCE THEN UPDATE SET note = 'stale'
        """);
    assertThat(table.scanCells())
        .containsExactly(
            "b cf:n=5 cf:note=kept",
            "c cf:n=1",
            "d cf:n=1 cf:note=stale",
            "x cf:n=7",
            "y cf:note=N");
  }

  @Test
  void supportsStarsWithCompositeKey() {
    TestTable table = TestTable.ofMissingTable();
    runSql(
        table,
        "CREATE TABLE $t (region VARCHAR(2), id BIGINT, n INT) OPTIONS (rowkey \"region, '|', id\", codec 'text')");
    table.put("eu|1", "cf:n=1");
    String merge =
        "MERGE INTO $t t USING (VALUES ('eu', 1, 2), ('us', 2, 3) s(region, id, n)) s ON %s"
            + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
    assertRejected(table, merge.formatted("t.id = s.id"))
        .hasMessageContaining("key field 'region'");
    runSql(table, merge.formatted("s.id = t.id AND t.region = s.region"));
    assertThat(table.scanCells()).containsExactly("eu|1 cf:n=2", "us|2 cf:n=3");
  }

  @Test
  void generatesKeyFieldsAndSalts() {
    for (String options :
        List.of(
            "rowkey 'k', saltBuckets '4'",
            "rowkey 'h(2), k', generated.h 'substr(md5(k), 1, 2)'")) {
      TestTable table = TestTable.ofMissingTable();
      runSql(table, "CREATE TABLE $t (k STRING, h STRING, n INT) OPTIONS (%s)".formatted(options));
      runSql(table, "INSERT INTO $t (k, n) VALUES ('a', 1), ('b', 1)");
      runSql(
          table,
          "MERGE INTO $t t USING (VALUES ('a', NULL, 2), ('c', NULL, 3) s(k, h, n)) s ON t.k = s.k"
              + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT (k, n) VALUES (k, n)");
      runSql(table, "UPDATE $t SET n = n * 10 WHERE k IN ('b', 'c')");
      if (options.contains("generated")) {
        assertRejected(table, "UPDATE $t SET h = 'zz', n = 0")
            .hasStackTraceContaining("key field h");
      }
      assertThat(runSql(table, "SELECT k, n FROM $t")).containsExactly("a | 2", "b | 10", "c | 30");
    }
  }

  @Test
  void insertOnlyMergeIgnoresMatchesAndKeepsOmittedColumns() {
    TestTable table = createTable();
    runSql(
        table,
        "MERGE INTO $t t USING (VALUES ('a', 1), ('a', 1), ('b', 2), ('x', 3) s(k, n)) s ON t.k = s.k AND t.n = s.n"
            + " WHEN NOT MATCHED THEN INSERT (k, n) VALUES (k, n * 10)");
    runSql(
        table,
        "MERGE INTO $t t USING (VALUES ('x'), ('y'), ('z') s(k)) s ON t.k = s.k"
            + " WHEN NOT MATCHED AND k = 'y' THEN INSERT (k, n) VALUES (k, 9) WHEN NOT MATCHED THEN INSERT (k) VALUES (k)");
    assertThat(runSql(table, "SELECT * FROM $t WHERE k NOT IN ('c', 'd')"))
        .containsExactly(
            "a | 1 | kept", "b | 20 | kept", "x | 30 | NULL", "y | 9 | NULL", "z | NULL | NULL");
  }

  @Test
  void insertsKeyThatItDeletes() {
    TestTable table = createTable();
    runSql(
        table,
        "MERGE INTO $t t USING (VALUES ('a', 1), ('b', 2), ('d', 3) s(k, n)) s ON t.k = s.k AND t.n = s.n"
            + " WHEN NOT MATCHED THEN INSERT (k, n) VALUES (k, n) WHEN NOT MATCHED BY SOURCE THEN DELETE");
    assertThat(table.scanCells()).containsExactly("a cf:n=1 cf:note=kept", "b cf:n=2", "d cf:n=3");
  }

  @Test
  void usesMetadataColumns() {
    TestTable table = createTable().putAt(50, "old", "cf:n=1");
    runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (nulls 'erase')");
    runSql(
        table,
        "MERGE INTO $t t USING (VALUES ('a', 60L), ('old', 60L), ('x', 60L) s(k, time)) s ON t._rowkey = binary(s.k)"
            + " WHEN MATCHED AND time > t._timestamp THEN UPDATE SET n = t._timestamp"
            + " WHEN NOT MATCHED THEN INSERT (k, n, _timestamp) VALUES (s.k, 2, time)");
    assertThat(runSql(table, "SELECT k, n, _timestamp = 60 FROM $t WHERE k IN ('a', 'old', 'x')"))
        .containsExactly("a | 1 | false", "old | 50 | false", "x | 2 | true");
  }

  @Test
  void changesNothingIfCardinalitySourceOrKeyFails() {
    TestTable table = createTable();
    List<String> cells = table.scanCells();
    String merge =
        "MERGE INTO $t t USING (SELECT %s k FROM range(0, 8, 1, 4)) s ON t.k = s.k"
            + " WHEN MATCHED THEN UPDATE SET n = 2 WHEN NOT MATCHED THEN INSERT (k) VALUES (k)";
    for (String policy : List.of("always", "never")) {
      runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (lookupJoin '" + policy + "')");
      assertRejected(table, merge.formatted("char(97 + id % 7)"))
          .hasStackTraceContaining("MERGE_CARDINALITY_VIOLATION");
      assertRejected(table, merge.formatted("if(id = 7, raise_error('bad source'), char(97 + id))"))
          .hasStackTraceContaining("bad source");
      assertRejected(table, merge.formatted("if(id = 7, NULL, char(97 + id))"))
          .hasStackTraceContaining("key field k");
    }
    assertThat(table.scanCells()).isEqualTo(cells);
  }

  @Test
  void readsOnlySourceKeys() {
    TestTable table = TestTable.ofMissingTable();
    runSql(
        table,
        "CREATE TABLE $t OPTIONS (rowkey 'k', splitKeys '5') AS SELECT string(id) k, id n FROM range(5000)");
    runSql(
        table,
        "CREATE TEMPORARY VIEW keys_$name AS SELECT * FROM VALUES ('1'), ('7'), ('new') s(k)");
    String merge = "MERGE INTO $t t USING keys_$name s ON t.k = s.k ";
    String insert = "WHEN NOT MATCHED THEN INSERT (k, n) VALUES (k, 0)";
    // The first statement validates the mapping on a sample.
    runSql(table, merge + "WHEN MATCHED THEN UPDATE SET n = n");
    for (String statement :
        List.of(
            merge + insert,
            merge + "WHEN MATCHED THEN UPDATE SET n = n",
            merge + "WHEN MATCHED THEN UPDATE SET n = n + 1 " + insert,
            "UPDATE $t SET n = n + 1 WHERE k IN (SELECT k FROM keys_$name)")) {
      assertThat(table.countReadsDuring(() -> runSql(table, statement)).total())
          .as(statement)
          .isLessThan(10);
    }
    assertThat(runSql(table, "SELECT * FROM $t WHERE k IN ('1', '2', '7', 'new')"))
        .containsExactly("1 | 3", "2 | 2", "7 | 9", "new | 2");
    assertThat(
            table
                .countReadsDuring(
                    () -> runSql(table, "DELETE FROM $t WHERE k IN (SELECT k FROM keys_$name)"))
                .total())
        .isLessThan(10);
    assertThat(runSql(table, "SELECT count(*) FROM $t")).containsExactly("4998");
  }

  @Test
  void changesTableOfSparksOwnCatalog() {
    TestTable table = createTable();
    runSql(
        table,
        "CREATE TABLE own_$name (k STRING, n INT, note STRING) USING hbase OPTIONS (table '$name', rowkey 'k', codec 'text')");
    runSql(table, "CACHE TABLE own_$name");
    runSql(table, "UPDATE own_$name SET n = n + 1 WHERE k < 'c' AND _timestamp > 0");
    runSql(table, "DELETE FROM own_$name WHERE k = 'd'");
    runSql(
        table,
        "MERGE INTO own_$name t USING (SELECT if(k = 'b', 'x', k) k, n FROM own_$name WHERE n = 2) s ON t.k = s.k"
            + " WHEN MATCHED THEN UPDATE SET n = t.n + s.n WHEN NOT MATCHED THEN INSERT (k, n) VALUES (k, n)");
    assertThat(runSql(table, "SELECT * FROM own_$name"))
        .containsExactly("a | 4 | kept", "b | 2 | kept", "c | 1 | kept", "x | 2 | NULL");
    runSql(table, "DROP TABLE own_$name");
  }

  @Test
  void extensionLoadedTwiceEqualsOnce() {
    TestTable table = createTable();
    runSql(table, "ALTER TABLE $t ADD COLUMN c CHAR(3)");
    SparkSessionExtensions extensions = new SparkSessionExtensions();
    new HBaseExtensions().apply(extensions);
    new HBaseExtensions().apply(extensions);
    CatalogSql.runWithExtensions(
        extensions,
        () -> {
          runSql(table, "INSERT INTO $t (k, c) VALUES ('a', 'x')");
          runSql(
              table,
              "MERGE INTO $t t USING $t s ON t.k = s.k WHEN MATCHED AND t.c = 'x' THEN UPDATE SET n = t.n + s.n");
        });
    assertThat(table.scanCells())
        .startsWith("a cf:c=x   cf:n=2 cf:note=kept", "b cf:n=1 cf:note=kept");
  }
}
