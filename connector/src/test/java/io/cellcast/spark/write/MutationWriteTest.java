package io.cellcast.spark.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.MutationSender;
import io.cellcast.hbase.Throttle;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.HBaseTable;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import io.cellcast.testing.TestWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.junit.jupiter.api.Test;

class MutationWriteTest {
  private static HBaseTableClient createTableClient(TestTable table) {
    TestCluster.getSpark();
    return new HBaseTableClient(
        ConnectionSpec.of(ConnectorOptions.of(Map.of()), SessionContext.capture()),
        table.tableName());
  }

  @Test
  void abortedAttemptAfterCommitChangesNoValue() throws IOException {
    TestTable table = TestTable.create("cf");
    Dataset<Row> dataFrame =
        TestCluster.getSpark().sql("SELECT id, id a, nullif(id % 2, 0) b FROM range(5000)");
    SessionContext session = SessionContext.capture();
    ResolvedTable resolved =
        new HBaseTable(
                ConnectorOptions.of(table.buildOptions("rowkey=id")), dataFrame.schema(), session)
            .getResolvedTable();
    DataWriterFactory writerFactory =
        new MutationWrite(WritePlan.of(resolved, dataFrame.schema(), session))
            .createBatchWriterFactory(() -> 1);
    InternalRow[] rows = dataFrame.queryExecution().executedPlan().executeCollect();

    try (DataWriter<InternalRow> committedAttempt = writerFactory.createWriter(0, 1)) {
      for (InternalRow row : rows) {
        committedAttempt.write(row);
      }
      committedAttempt.commit();
    }
    List<String> committed = table.scanCells();
    try (DataWriter<InternalRow> abortedAttempt = writerFactory.createWriter(0, 2)) {
      for (InternalRow row : rows) {
        abortedAttempt.write(row);
      }
      abortedAttempt.abort();
    }
    assertThat(table.scanCells()).hasSize(rows.length).isEqualTo(committed);
  }

  @Test
  void failedOverwriteNamesSnapshotThatRestoresRows() {
    TestTable table = TestTable.create("cf").put("p", "cf:v=old");
    Runnable load =
        () -> {
          throw new IllegalStateException("the disk is full");
        };
    assertThatThrownBy(() -> new Overwrite(createTableClient(table)).replaceTable(load))
        .hasMessageContaining("the disk is full")
        .satisfies(
            failure -> {
              Matcher hintMatcher =
                  Pattern.compile("restore_snapshot '(.+?)'").matcher(failure.getMessage());
              assertThat(hintMatcher.find()).isTrue();
              assertThat(table.scanCells()).isEmpty();
              TestTable.withAdmin(
                  admin -> {
                    admin.disableTable(table.tableName());
                    admin.restoreSnapshot(hintMatcher.group(1));
                    admin.enableTable(table.tableName());
                    return table;
                  });
            });
    assertThat(table.scanCells()).containsExactly("p cf:v=old");
  }

  @Test
  void senderAppliesRowDeletes() {
    TestTable table = TestTable.create("a", "b").put("p", "a:x=1", "b:y=2").put("q", "a:x=3");
    try (MutationSender sender =
        new MutationSender(createTableClient(table), "delete from", Throttle.createUnlimited())) {
      sender.add(new Delete(TestTable.parseBytes("p")));
      sender.flush();
    }
    assertThat(table.scanCells()).containsExactly("q a:x=3");
  }

  @Test
  void tasksReportOutputMetrics() throws Exception {
    AtomicLong rows = new AtomicLong();
    AtomicLong bytes = new AtomicLong();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            rows.addAndGet(end.taskMetrics().outputMetrics().recordsWritten());
            bytes.addAndGet(end.taskMetrics().outputMetrics().bytesWritten());
          }
        };
    var context = TestCluster.getSpark().sparkContext();
    context.listenerBus().waitUntilEmpty();
    context.addSparkListener(listener);
    TestWriter.appendQuery(
        TestTable.ofMissingTable(), "SELECT id, 'abc' v FROM range(250)", "rowkey=id");
    context.listenerBus().waitUntilEmpty();
    context.removeSparkListener(listener);

    assertThat(rows).hasValue(250);
    assertThat(bytes).hasValue(250 * KeyValue.getKeyValueDataStructureSize(8, 2, 1, 3));
  }
}
