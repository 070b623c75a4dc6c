package io.cellcast.spark.read;

import static io.cellcast.testing.TestCluster.collectSorted;
import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.Test;

/** Reads data that would exceed the 1 GB heap if tasks bounded buffers by row count only. */
class ReadMemoryTest {
  private static final byte[] FAMILY = Bytes.toBytes("cf");

  @Test
  void readsCellsOfFiveMegabytes() {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(1L << 30);
    TestTable table = TestTable.create("cf");
    byte[] value = new byte[5_000_000];
    List<String> keys = IntStream.range(100, 338).mapToObj(String::valueOf).toList();
    // The first batch of gets finds only empty values, which underestimates the other rows.
    keys.subList(0, 8).forEach(key -> table.put(key, "cf:v="));
    for (String key : keys.subList(8, keys.size())) {
      table.put(
          List.of(
              new Put(Bytes.toBytes(key))
                  .addColumn(FAMILY, Bytes.toBytes("v"), value)
                  .setDurability(Durability.SKIP_WAL)));
    }
    Dataset<Row> dataFrame = table.load("k STRING, v BINARY", "rowkey=k");
    assertThat(collectSorted(dataFrame.selectExpr("sum(length(v))"))).containsExactly("1150000000");
    assertThat(
            collectSorted(
                dataFrame.where(col("k").isin(keys.toArray())).selectExpr("sum(length(v))")))
        .containsExactly("1150000000");

    Dataset<Row> join =
        TestCluster.getSpark()
            .range(0, 5000, 1, 1)
            .selectExpr("string(id) AS k")
            .join(table.load("k STRING, v BINARY", "rowkey=k", "lookupJoin=always"), "k")
            .selectExpr("count(*)", "sum(length(v))");
    assertThat(collectSorted(join)).containsExactly("238 | 1150000000");
    assertThat(join.queryExecution().executedPlan().toString()).contains("HBaseLookupJoin");
    table.drop();
  }

  @Test
  void readsRowsOfAHundredThousandCells() {
    TestTable table = TestTable.create("cf");
    for (int row = 0; row < 4; row++) {
      Put put = new Put(Bytes.toBytes(row)).setDurability(Durability.SKIP_WAL);
      IntStream.range(0, 100_000)
          .forEach(n -> put.addColumn(FAMILY, Bytes.toBytes("q" + n), Bytes.toBytes(n)));
      table.put(List.of(put));
    }
    Dataset<Row> dataFrame = table.load("m MAP<STRING, INT>", "column.m=*");
    assertThat(collectSorted(dataFrame.selectExpr("sum(size(m))", "sum(m['q99999'])")))
        .containsExactly("400000 | 399996");
    table.drop();
  }

  @Test
  void endsBatchAtCellWithManyDecodedValues() {
    TestTable table = TestTable.create("cf").put("0", "cf:v=[]");
    IntStream.range(1, 5)
        .forEach(row -> table.put("" + row, "cf:v=[" + "{},".repeat(2000) + "{}]"));
    String fields = IntStream.range(0, 300).mapToObj(n -> "f" + n + ": INT").collect(joining(","));
    SparkPlan scan =
        table
            .load("v ARRAY<STRUCT<" + fields + ">>", "codec=json")
            .queryExecution()
            .executedPlan()
            .collectLeaves()
            .head();
    assertThat(scan.executeColumnar().toJavaRDD().map(ColumnarBatch::numRows).collect())
        .containsExactly(2, 1, 1, 1);
  }
}
