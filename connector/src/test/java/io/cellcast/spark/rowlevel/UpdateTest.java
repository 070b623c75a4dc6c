package io.cellcast.spark.rowlevel;

import static io.cellcast.spark.catalog.CatalogSql.assertRejected;
import static io.cellcast.spark.catalog.CatalogSql.runSql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.cellcast.spark.catalog.CatalogSql;
import io.cellcast.testing.Polling;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.datasources.v2.WriteDeltaExec;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpdateTest {
  private static final long FUTURE_MILLIS = 4_102_444_800_000L;

  private static TestTable createTable(String columns, String options) {
    TestTable table = TestTable.create(List.of("m"), "cf");
    runSql(
        table,
        "CREATE TABLE $t (k STRING, %s) OPTIONS (rowkey 'k', codec 'text' %s)"
            .formatted(columns, options));
    return table;
  }

  private static Cell getCell(TestTable table, String row, String qualifier) {
    return table
        .withClient(client -> client.get(new Get(Bytes.toBytes(row))))
        .getColumnLatestCell(Bytes.toBytes("cf"), Bytes.toBytes(qualifier));
  }

  @Test
  void keepsBytesAndTimestampsOfUnassignedCells() {
    TestTable table = createTable("a STRING, b STRING, n INT", ", nulls 'skip'");
    table
        .putAt(100, "a", "cf:a=x", "cf:b=y", "cf:n=007", "cf:other=kept")
        .putAt(100, "z", "cf:a=x", "cf:n=1");
    runSql(table, "UPDATE $t t SET t.a = concat(a, '!'), b = NULL WHERE n = 7");
    assertThat(table.scanCells())
        .containsExactly("a cf:a=x! cf:n=007 cf:other=kept", "z cf:a=x cf:n=1");
    assertThat(getCell(table, "a", "n").getTimestamp()).isEqualTo(100);
    assertThat(getCell(table, "a", "a").getTimestamp()).isGreaterThan(100);

    runSql(table, "UPDATE $t SET n = n WHERE _timestamp = 100 AND _rowkey > binary('a')");
    assertThat(getCell(table, "z", "n").getTimestamp()).isGreaterThan(100);
    assertThat(getCell(table, "z", "a").getTimestamp()).isEqualTo(100);
  }

  @Test
  void keepsTtlOfUnassignedCells() throws Exception {
    TestTable table = createTable("a STRING, b STRING", ", ttl '86400'");
    runSql(table, "UPDATE $t SET a = 'warm-up'");
    table
        .put("a", "cf:a=x")
        .put(
            List.of(
                new Put(Bytes.toBytes("a"))
                    .addColumn(Bytes.toBytes("cf"), Bytes.toBytes("b"), Bytes.toBytes("y"))
                    .setTTL(2000)));
    runSql(table, "UPDATE $t SET a = 'z'");
    Polling.waitUntil("cf:b expires", () -> table.scanCells().equals(List.of("a cf:a=z")));
    assertThat(table.scanCells()).containsExactly("a cf:a=z");
  }

  @Test
  void keepsConcurrentChangesToOtherCells() {
    TestTable table = createTable("a STRING, b STRING, m MAP<STRING, INT>", ", column.m 'm_*'");
    table.put("a", "cf:a=old", "cf:b=old", "cf:m_1=1", "cf:m_2=2");
    String tableName = table.name();
    UDF1<String, String> writeAfterRead =
        value -> {
          new TestTable(tableName).put("a", "cf:b=concurrent", "cf:m_3=3");
          return value + "!";
        };
    SparkSession.active().udf().register("write_after_read", writeAfterRead, DataTypes.StringType);
    runSql(table, "UPDATE $t SET a = write_after_read(a), m = map('2', m['2'] * 10, '4', 4)");
    assertThat(table.scanCells())
        .containsExactly("a cf:a=old! cf:b=concurrent cf:m_2=20 cf:m_3=3 cf:m_4=4");
    runSql(table, "UPDATE $t SET m = NULL");
    assertThat(table.scanCells()).containsExactly("a cf:a=old! cf:b=concurrent");
  }

  @Test
  void keepsRowWhoseLastCellIsDeleted() {
    TestTable table = createTable("a STRING, b STRING", "");
    table.put("a", "cf:a=older").put("a", "cf:a=x").put("b", "cf:a=x", "cf:b=y");
    runSql(table, "UPDATE $t SET a = NULL");
    assertThat(table.scanCells()).containsExactly("a cf:_cellcast=", "b cf:b=y");
    assertThat(runSql(table, "SELECT * FROM $t"))
        .containsExactly("a | NULL | NULL", "b | NULL | y");
  }

  @Test
  void changesCellsWithFutureTimestamps() {
    for (String timestamp : List.of("", ", _timestamp TIMESTAMP")) {
      TestTable table = createTable("a STRING, b STRING, n INT" + timestamp, "");
      table
          .put("a", "cf:b=present", "cf:n=1")
          .putAt(FUTURE_MILLIS, "a", "cf:a=x", "cf:b=y")
          .putAt(FUTURE_MILLIS + 5, "a", "cf:b=z");
      TestTable.withAdmin(
          admin -> {
            admin.flush(table.tableName());
            return table;
          });
      runSql(table, "UPDATE $t SET a = 'new', b = NULL, n = 2");
      assertThat(table.scanCells()).containsExactly("a cf:a=new cf:n=2");
      assertThat(getCell(table, "a", "n").getTimestamp()).isLessThan(FUTURE_MILLIS);
      runSql(table, "UPDATE $t SET a = NULL, b = 'again'");
      assertThat(table.scanCells()).containsExactly("a cf:b=again cf:n=2");
      runSql(table, "UPDATE $t SET a = 'last'");
      assertThat(table.scanCells()).containsExactly("a cf:a=last cf:b=again cf:n=2");
    }
  }

  @Test
  void neverDeletesBadCellUnderPermissiveMode() {
    TestTable table =
        createTable("n INT, copy INT", ", mode 'PERMISSIVE', validateMapping 'false'");
    table.put("a", "cf:n=1", "cf:copy=0").put("b", "cf:n=two", "cf:copy=0");
    for (String statement :
        List.of(
            "UPDATE $t SET n = n + 1",
            "UPDATE $t SET copy = NULL WHERE n IS NULL",
            "UPDATE $t SET copy = NULL WHERE k IN (SELECT k FROM $t WHERE n IS NULL)",
            "MERGE INTO $t t USING $t s ON t.k = s.k WHEN MATCHED THEN UPDATE SET *")) {
      assertRejected(table, statement).hasStackTraceContaining("Bad cell");
    }
    runSql(table, "UPDATE $t SET copy = copy + 5");
    assertThat(table.scanCells()).containsExactly("a cf:copy=5 cf:n=1", "b cf:copy=5 cf:n=two");
    runSql(table, "UPDATE $t SET n = 2 WHERE k = 'b'");
    assertThat(runSql(table, "SELECT n FROM $t")).containsExactly("1", "2");
  }

  private static TestTable createCounters() {
    TestTable table = createTable("n INT", "");
    runSql(table, "INSERT INTO $t SELECT concat(char(97 + id % 26), id), 0 FROM range(2000)");
    return table;
  }

  private static void runWithoutAdaptiveExecution(Consumer<SparkSession> test) {
    TestCluster.runInSession(
        Map.of(
            "spark.sql.catalog.hbase",
            CatalogSql.CATALOG_CLASS,
            "spark.sql.adaptive.enabled",
            "false"),
        test);
  }

  private static WriteDeltaExec planIncrement(SparkSession session, TestTable table) {
    LogicalPlan update =
        assertDoesNotThrow(
            () ->
                session
                    .sessionState()
                    .sqlParser()
                    .parsePlan("UPDATE hbase.%s SET n = n + 1".formatted(table)));
    return (WriteDeltaExec)
        session.sessionState().executePlan(update, CommandExecutionMode.SKIP()).executedPlan();
  }

  @Test
  void repeatedWriteTasksApplyIncrementOnce() {
    TestTable table = createCounters();
    runWithoutAdaptiveExecution(
        session -> {
          // Local mode retries no task, so this runs the writing stage twice.
          WriteDeltaExec write = planIncrement(session, table);
          write.run();
          write.run();
        });
    assertThat(runSql(table, "SELECT n, count(*) FROM $t GROUP BY n")).containsExactly("1 | 2000");
  }

  @Test
  void failsInsteadOfRecomputingLostChanges() {
    TestTable table = createCounters();
    AtomicBoolean isDropped = new AtomicBoolean();
    SparkListener dropMapOutputs =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            if (end.taskType().equals("ResultTask") && !isDropped.getAndSet(true)) {
              ((MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker())
                  .removeOutputsOnExecutor("driver");
            }
          }
        };
    runWithoutAdaptiveExecution(
        session -> {
          session.conf().set("spark.sql.shuffle.partitions", 100);
          WriteDeltaExec write = planIncrement(session, table);
          assertDoesNotThrow(() -> session.sparkContext().listenerBus().waitUntilEmpty());
          session.sparkContext().addSparkListener(dropMapOutputs);
          try {
            assertThatThrownBy(write::run).hasStackTraceContaining("recomputed lost input");
          } finally {
            session.sparkContext().removeSparkListener(dropMapOutputs);
          }
        });
    assertThat(runSql(table, "SELECT DISTINCT n FROM $t")).containsExactly("0", "1");
  }

  @Test
  void changesNothingIfAnyValueFails() {
    TestTable table = createTable("s STRING", ", codec.s 'text', codec.s.charset 'US-ASCII'");
    table.put("a", "cf:s=x").put("z", "cf:s=y");
    assertRejected(table, "UPDATE $t SET s = if(k = 'z', 'é', 'e')")
        .hasStackTraceContaining("field s");
    assertThat(table.scanCells()).containsExactly("a cf:s=x", "z cf:s=y");
  }

  @Test
  void assignsStructsByFieldName() {
    TestTable table = createTable("r STRUCT<x: INT, y: INT>", ", codec.r 'json'");
    table.put("a", "cf:r={\"X\": 1, \"y\": 2}");
    runSql(table, "UPDATE $t SET r.y = r.y + 1");
    assertThat(table.scanCells()).containsExactly("a cf:r={\"x\":1,\"y\":3}");
    runSql(table, "UPDATE $t SET r = named_struct('y', 5, 'x', 4L)");
    assertThat(table.scanCells()).containsExactly("a cf:r={\"x\":4,\"y\":5}");
  }

  @Test
  void rejectsStructNarrowerThanSchema() {
    String avro =
        ", codec.r 'avro', codec.r.schema '{\"type\": \"record\", \"name\": \"R\", \"fields\": ["
            + "{\"name\": \"x\", \"type\": \"int\"}, {\"name\": \"y\", \"type\": \"int\", \"default\": 0}]}'";
    TestTable narrow = createTable("r STRUCT<x: INT>, n INT", avro).put("a", "cf:r=\\x02\\x04");
    assertRejected(narrow, "UPDATE $t SET r.x = 3").hasMessageContainingAll("narrower", "'y'");
    runSql(narrow, "UPDATE $t SET n = r.x");
    assertThat(narrow.scanCells()).containsExactly("a cf:n=1 cf:r=\\x02\\x04");
    TestTable complete = createTable("r STRUCT<y: INT, x: INT>", avro).put("a", "cf:r=\\x02\\x04");
    runSql(complete, "UPDATE $t SET r.x = 3");
    assertThat(complete.scanCells()).containsExactly("a cf:r=\\x06\\x04");
  }

  @Test
  void rejectsStructNarrowerThanStoredJson() {
    TestTable table =
        createTable("r STRUCT<x: INT, list: ARRAY<STRUCT<y: INT>>>", ", codec.r 'json'");
    String wideCell = "cf:r={\"x\":1,\"list\":[null,{\"y\":1,\"extra\":2}]}";
    table.put("z", wideCell);
    runSql(
        table,
        "INSERT INTO $t SELECT string(id), named_struct('x', 1, 'list', NULL) FROM range(200)");
    List<String> storedCells = table.scanCells();
    for (String statement :
        List.of(
            "UPDATE $t SET r.x = 2",
            "UPDATE $t SET r = named_struct('x', 2, 'list', NULL)",
            "MERGE INTO $t t USING (SELECT * FROM VALUES ('1'), ('z') v(k)) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET r.x = 2")) {
      assertRejected(table, statement).hasMessageContainingAll("narrower", "'extra'");
    }
    assertThat(table.scanCells()).isEqualTo(storedCells);

    runSql(table, "UPDATE $t SET r.x = 2 WHERE k LIKE '%1'");
    runSql(
        table,
        "MERGE INTO $t t USING (SELECT * FROM VALUES ('2'), ('new'), ('z') v(k)) s ON t.k = s.k"
            + " WHEN MATCHED AND s.k != 'z' THEN UPDATE SET r.x = 2"
            + " WHEN NOT MATCHED THEN INSERT (k, r) VALUES (s.k, named_struct('x', 2, 'list', NULL))");
    assertThat(runSql(table, "SELECT count(*) FROM $t WHERE r.x = 2")).containsExactly("22");
    assertThat(table.scanCells()).last().isEqualTo("z " + wideCell);
  }

  @Test
  void rejectsMapOfStructsNarrowerThanStoredJson() {
    TestTable table =
        createTable(
            "m MAP<STRING, STRUCT<x: INT>>",
            ", column.m 'm_*', codec.m 'json', bytes.emptyAsNull 'true'");
    table
        .put("a", "cf:m_0=", "cf:m_1={\"x\":1}")
        .put("z", "cf:m_1={\"x\":1}", "cf:m_2={\"x\":1,\"extra\":2}");
    String update =
        "UPDATE $t SET m = transform_values(m, (name, r) -> named_struct('x', r.x + 1))";
    assertRejected(table, update).hasMessageContaining("'extra'");
    runSql(table, update + " WHERE k = 'a'");
    assertThat(runSql(table, "SELECT m['1'].x FROM $t")).containsExactly("1", "2");
  }

  @Test
  void rejectsStructNarrowerThanAvroWriterSchema(@TempDir Path directory) throws IOException {
    String schema =
        "{\"type\": \"record\", \"name\": \"R\", \"fields\": [{\"name\": \"x\", \"type\": \"int\"}%s]}";
    Files.writeString(directory.resolve("1.avsc"), schema.formatted(""));
    Files.writeString(
        directory.resolve("2.avsc"), schema.formatted(", {\"name\": \"y\", \"type\": \"int\"}"));
    TestTable table =
        createTable(
            "r STRUCT<x: INT>",
            ", codec.r 'avro', codec.r.framing 'confluent', codec.r.schemaFile '%1$s/1.avsc', codec.r.writerSchemas '%1$s'"
                .formatted(directory));
    table
        .put("a", "cf:r=\\x00\\x00\\x00\\x00\\x01\\x02")
        .put("z", "cf:r=\\x00\\x00\\x00\\x00\\x02\\x02\\x04");
    assertRejected(table, "UPDATE $t SET r.x = 3").hasMessageContainingAll("narrower", "'y'");
    runSql(table, "UPDATE $t SET r.x = r.x + 1 WHERE k = 'a'");
    assertThat(runSql(table, "SELECT k, r.x FROM $t")).containsExactly("a | 2", "z | 1");
  }

  @Test
  void reportsWriteMetrics() {
    TestTable table = createTable("n INT", ", maxRowsPerSecond '50'");
    runSql(table, "INSERT INTO $t SELECT string(id), 0 FROM range(20)");
    runWithoutAdaptiveExecution(
        session -> {
          session.conf().set("spark.sql.shuffle.partitions", 1);
          WriteDeltaExec write = planIncrement(session, table);
          write.run();
          assertThat(write.metrics().apply("recordsWritten").value()).isEqualTo(20);
          assertThat(write.metrics().apply("bytesWritten").value()).isPositive();
          assertThat(write.metrics().contains("throttleMillis")).isTrue();
        });
  }

  @Test
  void padsAndChecksCharColumns() {
    TestTable table = createTable("c CHAR(3), s STRING", "");
    table.put("a", "cf:c=x").put("b", "cf:c=x  ").put("c", "cf:c=xy");
    runSql(table, "UPDATE $t SET s = concat(c, '|'), c = 'z' WHERE c = 'x'");
    assertRejected(table, "UPDATE $t SET c = 'long'").hasStackTraceContaining("length");
    assertThat(table.scanCells())
        .containsExactly("a cf:c=z   cf:s=x  |", "b cf:c=z   cf:s=x  |", "c cf:c=xy");
  }

  @Test
  void updatesViewAndUnmappedTable() {
    TestTable table = TestTable.create("cf").put("a", "cf:n=1", "cf:\\x00=x").put("b", "cf:n=1");
    runSql(
        table,
        "CREATE TEMPORARY VIEW view_$name (k STRING, n INT) USING hbase OPTIONS (table '$name', rowkey 'k', codec 'text', startRow 'b')");
    runSql(table, "UPDATE view_$name SET n = n + (SELECT max(n) FROM view_$name)");
    runSql(table, "UPDATE $t SET cf = map_filter(cf, (name, value) -> name = 'n')");
    assertThat(table.scanCells()).containsExactly("a cf:n=1", "b cf:n=2");
    runSql(table, "DELETE FROM view_$name");
    assertThat(table.scanCells()).containsExactly("a cf:n=1");
  }

  @Test
  void refreshesCachedQueries() {
    TestTable table = createTable("n INT", "").put("a", "cf:n=1");
    Dataset<Row> cached = SparkSession.active().sql("SELECT n * 10 FROM hbase." + table).cache();
    runSql(table, "CACHE TABLE $t");
    assertThat(TestCluster.collectSorted(cached)).containsExactly("10");
    table.put("a", "cf:n=2");
    runSql(table, "UPDATE $t SET n = n + 1");
    assertThat(runSql(table, "SELECT n * 10 FROM hbase.$name")).containsExactly("30");
    assertThat(runSql(table, "SELECT * FROM $t")).containsExactly("a | 3");
    runSql(table, "DELETE FROM $t");
    assertThat(runSql(table, "SELECT * FROM $t")).isEmpty();
    SparkSession.active().catalog().clearCache();
  }

  @Test
  void rejectsUnsafeUpdates() {
    TestTable table = createTable("n INT", "").put("a", "cf:n=1");
    assertRejected(table, "UPDATE $t SET k = 'z'").hasMessageContaining("key field 'k'");
    assertRejected(table, "UPDATE $t t SET _rowkey = binary('z')")
        .hasMessageContaining("key field");
    assertRejected(table, "UPDATE $t t SET n = 2, _timestamp = 5")
        .hasMessageContaining("'_timestamp'");
    assertRejected(table, "UPDATE $t SET n = '2'").hasMessageContaining("CANNOT_SAFELY_CAST");
    for (String option : List.of("versions", "minTimestamp", "cellTime")) {
      runSql(table, "ALTER TABLE $t SET TBLPROPERTIES (" + option + " '2')");
      assertRejected(table, "UPDATE $t SET n = 2").hasMessageContaining(option);
      runSql(table, "ALTER TABLE $t UNSET TBLPROPERTIES (" + option + ")");
    }
    table.put("a", "cf:_0=x");
    runSql(table, "REFRESH TABLE $t");
    for (String statement :
        List.of(
            "UPDATE $t SET n = 2",
            "MERGE INTO $t USING (SELECT * FROM range(1)) s ON n = id WHEN NOT MATCHED THEN INSERT (k) VALUES ('b')",
            "INSERT INTO $t (k) VALUES ('b')")) {
      assertRejected(table, statement).hasMessageContaining("Phoenix");
    }
    assertThat(table.scanCells()).containsExactly("a cf:_0=x cf:n=1");
  }

  @Test
  void namesSettingWithoutExtension() {
    TestTable table = createTable("n INT", "").put("a", "cf:n=1").put("b", "cf:n=2");
    CatalogSql.runWithoutExtension(
        () -> {
          runSql(
              table,
              "CREATE TABLE own_$name (k STRING, n INT) USING hbase OPTIONS (table '$name', rowkey 'k', codec 'text')");
          for (String statement :
              List.of(
                  "UPDATE $t SET n = 2",
                  "UPDATE own_$name SET n = 2",
                  "MERGE INTO $t USING (SELECT * FROM range(2)) s ON n = id WHEN MATCHED THEN DELETE",
                  "MERGE INTO $t USING (SELECT * FROM range(1)) s ON n = id WHEN NOT MATCHED THEN INSERT (k) VALUES ('a')")) {
            assertRejected(table, statement).hasMessageContaining("spark.sql.extensions");
          }
          runSql(table, "DELETE FROM $t WHERE n = 2");
        });
    assertThat(table.scanCells()).containsExactly("a cf:n=1");
  }
}
