package io.cellcast.spark.read;

import static io.cellcast.testing.TestCluster.collectSorted;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.junit.jupiter.api.Test;

class PartitionPlannerTest {
  private static TestTable createPopulatedTable(List<String> splits, int rowCount, int cellBytes) {
    byte[] value = new byte[cellBytes];
    return TestTable.create(splits, "cf")
        .put(
            IntStream.range(0, rowCount)
                .mapToObj(
                    n ->
                        new Put(Bytes.toBytes("u%04d".formatted(n)))
                            .addColumn(Bytes.toBytes("cf"), Bytes.toBytes("v"), value))
                .toList());
  }

  private static List<Long> countRowsPerTask(Dataset<Row> dataFrame) {
    return collectSorted(
            dataFrame
                .selectExpr("spark_partition_id() task")
                .groupBy("task")
                .count()
                .select("count"))
        .stream()
        .map(Long::valueOf)
        .toList();
  }

  @Test
  void numPartitionsSplitsAndCoalescesRegions() {
    assertThat(
            countRowsPerTask(
                createPopulatedTable(List.of(), 1000, 1).load("v BINARY", "numPartitions=5")))
        .hasSize(5)
        .allMatch(rowCount -> rowCount >= 100)
        .satisfies(
            rowCounts -> assertThat(rowCounts.stream().mapToLong(n -> n).sum()).isEqualTo(1000));
    TestTable sixRegions =
        createPopulatedTable(List.of("u001", "u002", "u003", "u004", "u005"), 60, 1);
    assertThat(countRowsPerTask(sixRegions.load("v BINARY", "numPartitions=3")))
        .containsExactly(20L, 20L, 20L);
  }

  @Test
  void largeRegionIsSplitAndNotBroadcast() {
    Dataset<Row> dataFrame =
        createPopulatedTable(List.of(), 400, 100_000).load("k STRING, v BINARY", "rowkey=k");
    assertThat(countRowsPerTask(dataFrame)).hasSize(2);
    assertThat(collectSorted(dataFrame.selectExpr("count(DISTINCT k)", "sum(length(v))")))
        .containsExactly("400 | 40000000");
    assertThat(dataFrame.queryExecution().optimizedPlan().stats().sizeInBytes().doubleValue())
        .isGreaterThan(40e6);
    assertThat(dataFrame.where("k < 'u0005'").rdd().getNumPartitions()).isEqualTo(1);
  }

  @Test
  void intersectsRowBoundsWithKeyPredicates() {
    Dataset<Row> dataFrame =
        createPopulatedTable(List.of("u0015"), 30, 1)
            .load("k STRING", "rowkey=k", "startRow=u0010", "stopRow=u0020");
    assertThat(
            collectSorted(
                dataFrame.where("k > 'u0005'").selectExpr("min(k)", "max(k)", "count(*)")))
        .containsExactly("u0010 | u0019 | 10");
  }

  @Test
  void runtimeFilterAppliesOnlyToNextBatchOfCallingThread() {
    Dataset<Row> dataFrame =
        createPopulatedTable(List.of("u0015"), 30, 1)
            .load("k STRING", "rowkey=k", "numPartitions=2");
    BatchScanExec node =
        (BatchScanExec) dataFrame.queryExecution().sparkPlan().collectLeaves().head();
    HBaseScan scan = (HBaseScan) node.scan();
    Predicate noKeys = new Predicate("IN", new Expression[] {Expressions.column("k")});
    scan.filter(new Predicate[] {noKeys});
    Batch otherThreadBatch = CompletableFuture.supplyAsync(scan::toBatch).join();
    assertThat(otherThreadBatch.planInputPartitions()).hasSize(2);
    assertThat(scan.toBatch().planInputPartitions()).hasSize(1);
    assertThat(scan.toBatch().planInputPartitions()).hasSize(2);
  }
}
