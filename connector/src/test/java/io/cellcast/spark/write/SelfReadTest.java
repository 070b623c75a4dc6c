package io.cellcast.spark.write;

import static io.cellcast.testing.TestCluster.getSpark;
import static io.cellcast.testing.TestCluster.runSql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.HBaseCatalog;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import io.cellcast.testing.TestWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes whose input reads their target. Later tasks scan the regions that earlier ones write. */
class SelfReadTest {
  private static final int ROW_COUNT = 20;
  private static final String COLUMNS = "(id INT, v STRING)";
  private static final String OPTIONS = "rowkey 'id(3)', codec 'text'";
  private static final TestTable TABLE = TestTable.create(List.of("1", "2", "3"), "cf");
  private static final AtomicBoolean OUTPUTS_DROPPED = new AtomicBoolean();

  @BeforeEach
  void fillTable() {
    getSpark().conf().set("spark.sql.catalog.hbase", HBaseCatalog.class.getName());
    runSql("CREATE OR REPLACE TABLE hbase.%s %s OPTIONS (%s)".formatted(TABLE, COLUMNS, OPTIONS));
    runSql("DELETE FROM hbase." + TABLE);
    IntStream.range(0, ROW_COUNT).forEach(id -> TABLE.put("%03d".formatted(id), "cf:v=x"));
  }

  @AfterEach
  void clearCache() {
    getSpark().catalog().clearCache();
  }

  /** The sandbox under other settings than the session's. */
  private static HBaseTableClient resolveTable(TestTable table) {
    return new HBaseTableClient(
        ConnectionSpec.of(
            ConnectorOptions.of(Map.of("hbase.client.pause", "99")), SessionContext.capture()),
        table.tableName());
  }

  private static Dataset<Row> loadSource(String kind) {
    String definition =
        "%s USING hbase OPTIONS (table '%s', numPartitions '4', %s)"
            .formatted(COLUMNS, TABLE, OPTIONS);
    if (kind.contains("metastore")) {
      runSql("CREATE TABLE IF NOT EXISTS self_read " + definition);
      return getSpark().table("self_read");
    }
    if (kind.contains("catalog")) {
      return getSpark().read().option("numPartitions", 4).table("hbase." + TABLE);
    }
    runSql("CREATE OR REPLACE TEMPORARY VIEW self_read_view " + definition);
    return getSpark().table("self_read_view");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"view", "catalog", "metastore", "cached view", "rdd of view", "rdd of metastore"})
  void writeDoesNotReadItsOwnRows(String kind) {
    Dataset<Row> source = loadSource(kind);
    if (kind.startsWith("cached")) {
      source.cache();
    } else if (kind.startsWith("rdd")) {
      source = getSpark().createDataFrame(source.javaRDD(), source.schema());
    }
    assertThat(InputBarrier.forInput(source, resolveTable(TABLE)).isRequired()).isTrue();
    assertThat(InputBarrier.forInput(source, resolveTable(TestTable.ofMissingTable())).isRequired())
        .isFalse();
    source.createOrReplaceTempView("self_read_source");
    String query = "SELECT id + 300 id, v FROM self_read_source";
    if (kind.equals("metastore")) {
      runSql("INSERT INTO self_read " + query);
    } else if (kind.equals("catalog")) {
      runSql("INSERT INTO hbase.%s %s".formatted(TABLE, query));
    } else {
      TestWriter.appendQuery(TABLE, query, "rowkey=id(3)", "codec=text", "numPartitions=4");
    }

    assertThat(TABLE.scanCells()).hasSize(2 * ROW_COUNT).last().isEqualTo("319 cf:v=x");
    getSpark().catalog().clearCache();
    assertThat(getSpark().sparkContext().getPersistentRDDs().size()).isZero();
  }

  @Test
  void failedInputWritesNoRows() {
    loadSource("view");
    TABLE.put("399", "cf:v=last");
    assertThatThrownBy(
            () ->
                runSql(
                    "INSERT INTO self_read_view SELECT id, if(v = 'last', raise_error('bad input'),"
                        + " 'changed') FROM self_read_view"))
        .hasStackTraceContaining("bad input");
    assertThat(TABLE.scanCells()).noneMatch(row -> row.contains("changed"));
  }

  @Test
  void lostInputIsNotRecomputed() {
    Dataset<Row> source = loadSource("view");
    Consumer<Dataset<Row>> write =
        input -> {
          assertThat(input.count()).isEqualTo(ROW_COUNT);
          int rddId = ((LogicalRDD) input.queryExecution().logical()).rdd().id();
          SparkEnv.get().blockManager().master().removeRdd(rddId, true);
          input.count();
        };
    assertThatThrownBy(
            () -> InputBarrier.forInput(source, resolveTable(TABLE)).runWrite(source, write))
        .hasStackTraceContaining("Checkpoint block");
  }

  /** Discards the map outputs of every shuffle once, as the loss of an executor does. */
  private static void dropMapOutputsAfterFirstDelete() {
    if (!OUTPUTS_DROPPED.get()
        && TABLE.scanCells().size() < ROW_COUNT
        && !OUTPUTS_DROPPED.getAndSet(true)) {
      ((MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker())
          .removeOutputsOnExecutor("driver");
    }
  }

  /** Deletes every row but 0, which has no predecessor. A recomputed subquery would miss some. */
  private static void deleteSuccessors(int partitionCount, UDF1<Integer, Boolean> joinCallback) {
    OUTPUTS_DROPPED.set(false);
    TestCluster.runInSession(
        Map.of(
            "spark.sql.catalog.hbase",
            HBaseCatalog.class.getName(),
            "spark.sql.autoBroadcastJoinThreshold",
            "-1",
            "spark.sql.adaptive.enabled",
            "false",
            "spark.sql.shuffle.partitions",
            String.valueOf(partitionCount)),
        session -> {
          session.udf().register("join_callback", joinCallback, DataTypes.BooleanType);
          session.sql(
              ("DELETE FROM hbase.%1$s a WHERE EXISTS (SELECT 1 FROM hbase.%1$s b"
                      + " WHERE b.id + 1 = a.id AND join_callback(a.id + b.id))")
                  .formatted(TABLE));
        });
  }

  @Test
  void deleteEvaluatesSubqueryBeforeMutations() {
    deleteSuccessors(
        8,
        id -> {
          dropMapOutputsAfterFirstDelete();
          return true;
        });
    assertThat(TABLE.scanCells()).containsExactly("000 cf:v=x");
  }

  @Test
  void deleteFailsIfInputIsRecomputed() {
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            if (end.taskType().equals("ResultTask")) {
              dropMapOutputsAfterFirstDelete();
            }
          }
        };
    getSpark().sparkContext().addSparkListener(listener);
    try {
      assertThatThrownBy(() -> deleteSuccessors(100, id -> true))
          .hasStackTraceContaining("recomputed lost input");
    } finally {
      getSpark().sparkContext().removeSparkListener(listener);
    }
  }
}
