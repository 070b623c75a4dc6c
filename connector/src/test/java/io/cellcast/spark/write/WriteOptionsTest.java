package io.cellcast.spark.write;

import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestCluster.getSpark;
import static io.cellcast.testing.TestCluster.runSql;
import static io.cellcast.testing.TestWriter.appendQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Read options and session settings that a write must apply or reject. */
class WriteOptionsTest {
  private static int countWritingTasks(Executable write) throws Throwable {
    Set<Long> taskIds = ConcurrentHashMap.newKeySet();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            if (end.taskMetrics().outputMetrics().recordsWritten() > 0) {
              taskIds.add(end.taskInfo().taskId());
            }
          }
        };
    var context = getSpark().sparkContext();
    context.listenerBus().waitUntilEmpty();
    context.addSparkListener(listener);
    try {
      write.execute();
      context.listenerBus().waitUntilEmpty();
    } finally {
      context.removeSparkListener(listener);
    }
    return taskIds.size();
  }

  @Test
  void numPartitionsLimitsBatchAndStreamingTasks(@TempDir Path checkpoint) throws Throwable {
    TestTable table = TestTable.create("cf");
    String[] options = {"rowkey=value", "numPartitions=2"};
    assertThat(
            countWritingTasks(
                () -> appendQuery(table, "SELECT id value FROM range(100, 200, 1, 7)", options)))
        .isEqualTo(2);
    assertThat(
            countWritingTasks(
                () ->
                    getSpark()
                        .readStream()
                        .format("rate-micro-batch")
                        .option("rowsPerBatch", 50)
                        .option("numPartitions", 7)
                        .load()
                        .select("value")
                        .writeStream()
                        .format("hbase")
                        .options(table.buildOptions(options))
                        .option("checkpointLocation", checkpoint.toString())
                        .trigger(Trigger.AvailableNow())
                        .start()
                        .awaitTermination()))
        .isEqualTo(2);
    assertThat(table.scanCells()).hasSize(150);
  }

  @Test
  void optionsThatAWriteWouldViolateAreRejected() {
    TestTable table = TestTable.create("cf").put("m", "cf:v=old");
    String row = "SELECT 'm' id, 'new' v";
    runSql(
        ("CREATE TEMPORARY VIEW %1$s (id STRING, v STRING) USING hbase"
                + " OPTIONS (table '%1$s', rowkey 'id', snapshot 'monday')")
            .formatted(table));
    assertThatThrownBy(() -> runSql("INSERT INTO %s %s".formatted(table, row)))
        .hasMessageContainingAll("snapshot", "monday");
    assertThatThrownBy(() -> appendQuery(table, row, "rowkey=id", "snapshot=monday"))
        .hasMessageContaining("read-only");
    assertThatThrownBy(() -> appendQuery(table, row, "rowkey=id", "stopRow=m"))
        .hasStackTraceContaining("stopRow 'm'");
    assertThatThrownBy(() -> appendQuery(table, row, "rowkey=id", "startRow=n"))
        .hasStackTraceContaining("startRow 'n'");
    assertThatThrownBy(() -> appendQuery(table, row, "rowkey=id", "familyVersions=4"))
        .hasMessageContainingAll("familyVersions", "3");
    assertThat(table.scanCells()).containsExactly("m cf:v=old");

    appendQuery(table, row, "rowkey=id", "startRow=m", "stopRow=n", "familyVersions=3");
    assertThat(table.scanCells()).containsExactly("m cf:v=new");
  }

  @Test
  void copyOfVersionsPreservesTimestamps() {
    TestTable table = TestTable.create("cf").putAt(1000, "r", "cf:a=old", "cf:b=once");
    table.putAt(2000, "r", "cf:a=new");
    TestTable copy = TestTable.create("cf");
    table.load("id STRING, a STRING", "rowkey=id", "versions=all").createOrReplaceTempView("typed");
    table.createReader("versions=all").load().createOrReplaceTempView("raw");

    appendQuery(copy, "SELECT * FROM raw", "nulls=skip");
    assertThat(collectSorted(copy.load("a STRING, b STRING, _timestamp BIGINT", "versions=all")))
        .containsExactly("new | NULL | 2000", "old | once | 1000");

    assertThatThrownBy(() -> appendQuery(copy, "SELECT * FROM typed WHERE id = 'r'", "rowkey=id"))
        .hasMessageContainingAll("versions", "_timestamp");
    assertThatThrownBy(
            () ->
                appendQuery(
                    copy, "SELECT typed.* FROM typed CROSS JOIN range(1) LIMIT 5", "rowkey=id"))
        .hasMessageContainingAll("versions", "_timestamp");
    appendQuery(copy, "SELECT id, string(count(a)) n FROM typed GROUP BY id", "rowkey=id");
    assertThat(copy.scanCells()).containsExactly("r cf:a=new cf:b=once cf:n=2");
  }

  @Test
  void viewKeepsClusterAfterSessionChanges() {
    TestTable table = TestTable.create("cf").put("a", "cf:v=1");
    TestCluster.runInSession(
        Map.of(),
        session -> {
          session.sql(
              "CREATE TEMPORARY VIEW v (id STRING, v STRING) USING hbase OPTIONS (table '%s', rowkey 'id')"
                  .formatted(table));
          // The sandbox's ZooKeeper has no cluster under this znode.
          session.conf().set("spark.hadoop.zookeeper.znode.parent", "/other-cluster");
          session.sql("INSERT INTO v VALUES ('b', '2')");
          session.sql("SELECT 'c', '3'").write().option("nulls", "skip").insertInto("v");
          assertThat(session.table("v").count()).isEqualTo(3);
        });
    assertThat(table.scanCells()).containsExactly("a cf:v=1", "b cf:v=2", "c cf:v=3");
  }
}
