package io.cellcast.hfiles;

import static io.cellcast.testing.TestCluster.collectInOrder;
import static io.cellcast.testing.TestWriter.appendQuery;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestTable;
import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedKeyHFileTest {
  private static final String FIELDS = "id BIGINT, n BIGINT";
  private static final String ROWS = "SELECT id, -id n FROM range(500)";
  private static final String[] OPTIONS = {
    "rowkey=b, id", "generated.b=pmod(hash(id), 3)", "saltBuckets=4"
  };

  @Test
  void bulkLoadStoresTheKeysOfMutationsAndSnapshotFindsThem(@TempDir Path directory) {
    TestTable expected = TestTable.create("cf");
    appendQuery(expected, ROWS, OPTIONS);
    TestTable table = TestTable.ofMissingTable();
    appendQuery(
        table,
        ROWS,
        ArrayUtils.addAll(OPTIONS, "bulkLoad=true", "stagingDir=" + directory.toUri()));
    assertThat(table.scanCells()).hasSize(500).isEqualTo(expected.scanCells());

    TestTable.withAdmin(
        admin -> {
          admin.snapshot(table.name(), table.tableName());
          return null;
        });
    String[] snapshotOptions = ArrayUtils.add(OPTIONS, "snapshot=" + table.name());
    Dataset<Row> snapshot = table.load(FIELDS, snapshotOptions);
    assertThat(collectInOrder(snapshot.where("id = 7"))).containsExactly("7 | -7");
    assertThat(collectInOrder(snapshot.where("id < 400").orderBy(col("id").desc()).limit(2)))
        .containsExactly("399 | -399", "398 | -398");
    assertThatThrownBy(
            () -> table.load(FIELDS, ArrayUtils.add(snapshotOptions, "saltBuckets=2")).count())
        .hasMessageContainingAll("lookups would miss", "saltBuckets=2");
  }
}
