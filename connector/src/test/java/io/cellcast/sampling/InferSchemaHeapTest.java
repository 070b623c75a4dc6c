package io.cellcast.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.sandbox.ChildJvmClient;
import io.cellcast.testing.SmallHeapDriver;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Infers a schema in a child JVM whose heap is smaller than one row. */
class InferSchemaHeapTest {
  @Test
  void infersRowLargerThanHeap() throws IOException {
    TestTable table = SmallHeapDriver.createOversizedRow();
    try (ChildJvmClient driver = SmallHeapDriver.startDriver()) {
      assertThat(driver.sendRequest(table.name()))
          .contains("age:bigint", "c0:string", "c219:string", "last:binary");
    } finally {
      table.drop();
    }
  }
}
