package io.cellcast.pushdown;

import static io.cellcast.testing.TestCluster.collectSorted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestTable;
import java.util.List;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Tests pushdown with MOB cells, region replicas, type mismatches and scan reuse. */
class PushdownEdgeCaseTest {
  @Test
  void filterMatchesMobValues() {
    TestTable table =
        TestTable.create(
            List.of(),
            settings ->
                settings.setColumnFamily(
                    ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("cf"))
                        .setMobEnabled(true)
                        .setMobThreshold(1)
                        .build()));
    table.put("a", "cf:v=needle").put("b", "cf:v=haystack");
    TestTable.withAdmin(
        admin -> {
          admin.flush(table.tableName());
          return null;
        });
    Dataset<Row> dataFrame = table.load("k STRING, v STRING", "rowkey=k");
    assertThat(collectSorted(dataFrame.where("v = 'needle'"))).containsExactly("a | needle");
    assertThat(dataFrame.count()).isEqualTo(2);
    assertThat(dataFrame.queryExecution().optimizedPlan().stats().sizeInBytes().doubleValue())
        .isGreaterThan(1e12);
  }

  @Test
  void regionReplicasProduceNoDuplicates() {
    TestTable table =
        TestTable.create(
            List.of(Bytes.toBytes("b")),
            settings ->
                settings
                    .setRegionReplication(2)
                    .setColumnFamily(ColumnFamilyDescriptorBuilder.of("cf")));
    table.put("a", "cf:v=1").put("c", "cf:v=2");
    assertThat(collectSorted(table.load("v STRING"))).containsExactly("1", "2");
  }

  @Test
  void reportsTypeMismatchDespitePushedFilter() {
    TestTable table = TestTable.create("cf").put("a", "cf:n=\\x00\\x00\\x00\\x07");
    assertThatThrownBy(() -> table.load("n BIGINT").where("n = 7").collect())
        .hasMessageContaining("cf:n");
  }

  @Test
  void scansWithDifferentBinaryLiteralsAreNotReused() {
    TestTable table = TestTable.create("cf").put("a", "cf:v=1").put("b", "cf:v=2");
    Dataset<Row> dataFrame = table.load("k BINARY, v STRING", "rowkey=k");
    assertThat(
            collectSorted(
                dataFrame
                    .where("k = X'61'")
                    .select("v")
                    .distinct()
                    .union(dataFrame.where("k = X'62'").select("v").distinct())))
        .containsExactly("1", "2");
  }
}
