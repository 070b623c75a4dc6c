package io.cellcast.spark.catalog;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.createMappedTable;
import static io.cellcast.spark.catalog.CatalogSql.readStoredJson;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.config.SessionContext;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class AlterTableTest {
  @Test
  void renamePreservesColumnAndEncoding() {
    TestTable table = TestTable.create("d").put("u|07", "d:n=1", "d:odd*=x", "d:Q=-", "d:x00=y");
    runSql(
        table,
        "CREATE TABLE $t (k STRING, id INT, n INT, `odd*` STRING, s STRING, x00 STRING) OPTIONS ("
            + " rowkey \"K, '|', id(2)\", family 'd', codec.id 'text', codec.N 'text',"
            + " column.s 'Q', codec.s 'text', codec.s.nullValue '-')");
    Map.of("k", "`k, 2`", "id", "no", "n", "count", "`odd*`", "odd", "s", "note", "x00", "y")
        .forEach((from, to) -> runSql(table, "ALTER TABLE $t RENAME COLUMN " + from + " TO " + to));

    assertThat(runSql(table, "SELECT `k, 2`, no, count, odd, note, y FROM $t"))
        .containsExactly("u | 7 | 1 | x | NULL | y");
    runSql(table, "INSERT INTO $t VALUES ('v', 8, 2, 'o', 's', 'z')");
    assertThat(table.scanCells()).contains("v|08 d:Q=s d:n=2 d:odd*=o d:x00=z");
  }

  @Test
  void addingAndDroppingColumnsPreservesCells() {
    TestTable table = createMappedTable().put("a", "d:s=x", "d:doc={\"a\":1,\"b\":2}");
    runSql(table, "ALTER TABLE $t ADD COLUMN s STRING COMMENT 'new' FIRST");
    runSql(table, "ALTER TABLE $t ALTER COLUMN k AFTER n");
    runSql(table, "ALTER TABLE $t ALTER COLUMN n TYPE BIGINT");
    assertThat(runSql(table, "SELECT *, typeof(n) FROM $t")).containsExactly("x | 1 | a | bigint");

    runSql(
        table,
        "ALTER TABLE $t SET TBLPROPERTIES (sparkField 'doc STRUCT<a: INT>', codec.doc 'json')");
    runSql(table, "ALTER TABLE $t ADD COLUMN doc.b INT");
    runSql(table, "ALTER TABLE $t DROP COLUMN doc.a");
    assertThat(runSql(table, "SELECT doc FROM $t")).containsExactly("[2]");
    assertRejected(table, "ALTER TABLE $t RENAME COLUMN doc.b TO c").hasMessageContaining("nested");

    runSql(table, "ALTER TABLE $t REPLACE COLUMNS (k STRING, doc STRUCT<a: INT>)");
    assertThat(runSql(table, "SELECT * FROM $t")).containsExactly("a | [1]");
    runSql(table, "ALTER TABLE $t DROP COLUMN doc");
    assertThat(readStoredJson(table)).doesNotContain("doc");
    assertThat(table.scanCells()).containsExactly("a d:doc={\"a\":1,\"b\":2} d:n=1 d:s=x");
  }

  @Test
  void appliesOptionsImmediately() {
    TestTable table = createMappedTable().put("b", "d:n=2");
    runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (startRow 'b')");
    assertThat(runSql(table, "SELECT k FROM $t")).containsExactly("b");
    assertThat(runSql(table, "SHOW TBLPROPERTIES $t")).contains("startRow | b");
    runSql(table, "ALTER TABLE $t UNSET TBLPROPERTIES (STARTROW)");
    assertThat(runSql(table, "SELECT k FROM $t")).containsExactly("a", "b");
  }

  @Test
  void invalidChangeLeavesMappingUnchanged() {
    TestTable table = TestTable.create("cf").put("a", "cf:n=\\x00\\x00\\x00\\x01", "cf:year=2024");
    runSql(table, "CREATE TABLE $t (k STRING, n INT) OPTIONS (rowkey 'k')");
    String stored = readStoredJson(table);
    Map.of(
            "ALTER COLUMN n TYPE BIGINT", "converts no cell",
            "ADD COLUMN year INT", "together with its options",
            "ADD COLUMN list ARRAY<INT>", "cannot use codec",
            "DROP COLUMN k", "rowkey",
            "RENAME COLUMN n TO _timestamp", "reserved",
            "SET TBLPROPERTIES (codec.n 'txet')", "txet",
            "SET TBLPROPERTIES (column.year 'y')", "not declared",
            "SET TBLPROPERTIES (hbase.rpc.timeout '1')", "cannot contain a connection option",
            "RENAME TO other", "cannot rename")
        .forEach(
            (change, expectedMessage) ->
                assertRejected(table, "ALTER TABLE $t " + change)
                    .hasMessageContaining(expectedMessage));
    assertThat(readStoredJson(table)).isEqualTo(stored);
  }

  @Test
  void appliesAllConcurrentChanges() {
    TestTable table = createMappedTable();
    ExecutorService executor = Executors.newFixedThreadPool(6);
    IntStream.range(0, 6)
        .mapToObj(i -> "ALTER TABLE hbase.%s ADD COLUMN c%d STRING".formatted(table, i))
        .map(change -> CompletableFuture.runAsync(() -> TestCluster.runSql(change), executor))
        .toList()
        .forEach(CompletableFuture::join);
    executor.shutdown();
    assertThat(TestCluster.getSpark().table("hbase." + table).columns())
        .containsExactlyInAnyOrder("k", "n", "c0", "c1", "c2", "c3", "c4", "c5");
  }

  @Test
  void replaceFailsOnConcurrentModification() {
    TestTable table = createMappedTable();
    StagedTable replacement =
        new CatalogOperations(CatalogOptions.parse("hbase", Map.of()), SessionContext.capture())
            .stageTable(
                table.tableName(), StructType.fromDDL("n STRING"), Map.of("family", "d"), true);
    runSql(table, "ALTER TABLE $t ADD COLUMN s STRING");
    assertThatThrownBy(replacement::commitStagedChanges)
        .hasMessageContaining("Concurrent modification");
    assertThat(runSql(table, "SELECT * FROM $t")).containsExactly("a | 1 | NULL");
  }

  @Test
  void rejectsAddedColumnThatAliasesRenamedColumn() {
    TestTable table = CatalogSql.createMappedTable();
    runSql(table, "ALTER TABLE $t RENAME COLUMN n TO weight");
    assertRejected(table, "ALTER TABLE $t ADD COLUMN n INT")
        .hasMessageContainingAll("column.n", "weight");
    assertRejected(table, "ALTER TABLE $t SET TBLPROPERTIES (sparkField 'n INT')")
        .hasMessageContaining("weight");
    runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (sparkField 'n INT', column.n 'second')");
    assertThat(runSql(table, "SELECT weight, n FROM $t")).containsExactly("1 | NULL");
  }

  @Test
  void rejectsSettingsWithoutEffect() {
    TestTable table = CatalogSql.createMappedTable();
    assertRejected(table, "ALTER TABLE $t ADD COLUMN note STRING DEFAULT 'x'")
        .hasMessageContaining("DEFAULT");
    assertRejected(table, "ALTER TABLE $t ADD COLUMN note STRING NOT NULL")
        .hasMessageContaining("NOT NULL");
    assertRejected(table, "ALTER TABLE $t SET TBLPROPERTIES (splitkeys 'm')")
        .hasMessageContaining("splitKeys");
  }

  @Test
  void appliesFamilyVersionsToMappedFamilies() {
    TestTable table = TestTable.create("d", "other");
    runSql(table, "CREATE TABLE $t (k STRING, n INT) OPTIONS (rowkey 'k', family 'd')");
    runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (familyVersions '7')");
    assertThat(table.withClient(client -> client.getDescriptor()).getColumnFamilies())
        .extracting(family -> family.getMaxVersions())
        .containsExactly(7, 3);
  }

  @Test
  void rejectsTypeThatReinterpretsIntegerBytes() {
    TestTable table = TestTable.ofMissingTable();
    runSql(
        table,
        "CREATE TABLE $t (k STRING, n BIGINT, t BIGINT) OPTIONS (rowkey 'k', codec.t 'text')");
    runSql(table, "INSERT INTO $t VALUES ('a', 5, 5)");
    assertRejected(table, "ALTER TABLE $t ALTER COLUMN n TYPE DOUBLE").hasMessageContaining("CAST");
    runSql(table, "ALTER TABLE $t ALTER COLUMN t TYPE DOUBLE");
    assertThat(runSql(table, "SELECT n, t FROM $t")).containsExactly("5 | 5.0");
  }
}
