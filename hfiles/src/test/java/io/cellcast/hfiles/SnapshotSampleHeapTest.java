package io.cellcast.hfiles;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.sandbox.ChildJvmClient;
import io.cellcast.testing.SmallHeapDriver;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Samples a snapshot in a child JVM whose heap is smaller than one row. */
class SnapshotSampleHeapTest {
  @Test
  void samplesRowLargerThanHeap() throws IOException {
    TestTable table = SmallHeapDriver.createOversizedRow();
    String snapshot = TestSnapshots.takeSnapshot(table);
    try (ChildJvmClient driver = SmallHeapDriver.startDriver()) {
      assertThat(driver.sendRequest(table + " snapshot=" + snapshot))
          .contains("age:bigint", "c0:string", "c219:string", "last:binary");
    } finally {
      TestSnapshots.deleteSnapshot(snapshot);
      table.drop();
    }
  }
}
