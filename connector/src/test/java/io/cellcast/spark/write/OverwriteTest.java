package io.cellcast.spark.write;

import static io.cellcast.testing.Polling.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.junit.jupiter.api.Test;

/** Interrupted and concurrent overwrites. */
class OverwriteTest {
  private final TestTable table = TestTable.create("cf").put("p", "cf:v=old");

  private Overwrite createOverwrite() {
    TestCluster.getSpark();
    return new Overwrite(
        new HBaseTableClient(
            ConnectionSpec.of(ConnectorOptions.of(Map.of()), SessionContext.capture()),
            table.tableName()));
  }

  private boolean isEnabled() {
    return TestTable.withAdmin(admin -> admin.isTableEnabled(table.tableName()));
  }

  @Test
  void interruptWhileTheTableIsDisabledDoesNotStopTheOverwrite() throws Exception {
    Overwrite overwrite = createOverwrite();
    FutureTask<Void> task =
        new FutureTask<>(() -> overwrite.replaceTable(() -> table.put("q", "cf:v=new")), null);
    Thread thread = new Thread(task);
    thread.start();
    waitUntil("the table is disabled", () -> task.isDone() || !isEnabled());
    thread.interrupt();
    task.get();

    assertThat(table.scanCells()).containsExactly("q cf:v=new");
    assertThat(TestTable.<List<SnapshotDescription>>withAdmin(admin -> admin.listSnapshots()))
        .noneMatch(snapshot -> snapshot.getTableName().equals(table.tableName()));
  }

  @Test
  void interruptBeforeTheOverwriteLeavesTheTableUnchanged() {
    Overwrite overwrite = createOverwrite();
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> overwrite.replaceTable(() -> {})).hasMessageContaining("unchanged");
    } finally {
      Thread.interrupted();
    }
    assertThat(table.scanCells()).containsExactly("p cf:v=old");
  }

  @Test
  void concurrentOverwriteIsRejected() {
    Overwrite second = createOverwrite();
    createOverwrite()
        .replaceTable(
            () -> {
              assertThatThrownBy(() -> second.replaceTable(() -> table.put("r", "cf:v=second")))
                  .hasMessageContainingAll("Another overwrite", "delete_snapshot");
              table.put("q", "cf:v=first");
            });
    assertThat(table.scanCells()).containsExactly("q cf:v=first");
  }
}
