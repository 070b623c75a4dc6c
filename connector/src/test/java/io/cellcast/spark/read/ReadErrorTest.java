package io.cellcast.spark.read;

import static io.cellcast.testing.TestCluster.collectSorted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;

class ReadErrorTest {
  private static long getScanMetric(Dataset<Row> dataFrame, String name) {
    SparkPlan scan = dataFrame.queryExecution().executedPlan().collectLeaves().head();
    return scan.metrics().apply(name).value();
  }

  @Test
  void reportsMalformedCellWithHint() {
    TestTable table =
        TestTable.create("cf")
            .put(
                "r7",
                "cf:narrow=\\x00\\x00\\x00\\x05",
                "cf:wide=\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x05",
                "cf:age=31",
                "cf:city=Malm\\xF6");
    Dataset<Row> dataFrame =
        table.load("narrow BIGINT, wide INT, age INT, city STRING", "codec=bytes");
    assertThatThrownBy(() -> dataFrame.select("narrow").collect())
        .hasMessageContainingAll(table.name(), "r7", "cf:narrow", "bytes", " 4", " 8");
    assertThatThrownBy(() -> dataFrame.select("wide").collect())
        .hasMessageContainingAll("cf:wide", " 4", " 8");
    assertThatThrownBy(() -> dataFrame.select("age").collect())
        .hasMessageContaining("the bytes look like the text \"31\": set codec.age=text");
    assertThatThrownBy(() -> dataFrame.select("city").collect())
        .hasMessageContainingAll("Malm\\xF6", "codec.city.charset");
    assertThatThrownBy(() -> table.load("narrow INT", "codec=text").collect())
        .hasMessageContaining("codec.narrow=bytes");
    assertThat(dataFrame.count()).isEqualTo(1);
  }

  @Test
  void permissiveModeCountsMalformedCellsAndKeys() {
    TestTable table =
        TestTable.create("cf")
            .put("01", "cf:n=1")
            .put("1", "cf:n=one")
            .put("2", "cf:n=2")
            .put("x", "cf:n=3");
    Dataset<Row> dataFrame =
        table.load("k INT, n INT", "rowkey=k", "codec=text", "mode=PERMISSIVE");
    assertThat(collectSorted(dataFrame)).containsExactly("1 | NULL", "2 | 2");
    assertThat(List.of(getScanMetric(dataFrame, "badCells"), getScanMetric(dataFrame, "badKeys")))
        .containsExactly(1L, 2L);
    assertThat(List.of(getScanMetric(dataFrame, "rpcs"), getScanMetric(dataFrame, "cellBytes")))
        .allMatch(total -> total > 0);
    assertThat(dataFrame.count()).isEqualTo(2);
    assertThat(dataFrame.limit(2).collectAsList()).hasSize(2);
    assertThatThrownBy(() -> table.load("k INT, n INT", "rowkey=k", "codec=text").count())
        .hasMessageContainingAll("Bad row key", "'01'");
  }

  @Test
  void samplingRejectsDecodableButIncorrectMappings() {
    TestTable table =
        TestTable.create("cf").put("0042", "cf:year=1999", "cf:Name=x").put("0043", "cf:year=");
    assertThatThrownBy(() -> table.load("year INT").count())
        .hasMessageContainingAll("codec.year=text", "codec.year=bytes");
    assertThatThrownBy(() -> table.load("k INT", "rowkey=k").count())
        .hasMessageContaining("codec.k=text");
    assertThatThrownBy(() -> table.load("name STRING").count())
        .hasMessageContaining("column.name=cf:Name");
    assertThatThrownBy(
            () -> table.load("a STRING, b STRING", "rowkey=a, '|', b", "mode=PERMISSIVE").count())
        .hasMessageContainingAll("No sampled row key matches", "0042");
    assertThat(table.load("year INT, name STRING", "codec=bytes", "column.name=Name").count())
        .isEqualTo(2);
    assertThat(table.load("year INT", "startRow=1").count()).isZero();
  }

  @Test
  void phoenixTableRequiresExplicitCodec() {
    TestTable table = TestTable.create("0", "d").put("r", "0:_0=x", "d:n=\\x80\\x00\\x00\\x01");
    assertThatThrownBy(() -> table.load("n INT", "family=d").count())
        .hasMessageContaining("codec=phoenix");
    assertThat(collectSorted(table.load("n INT", "family=d", "codec=phoenix")))
        .containsExactly("1");
    assertThat(collectSorted(table.load("_rowkey BINARY", "codec=phoenix"))).containsExactly("r");
  }

  @Test
  void reportsMissingTableOrFamily() {
    assertThatThrownBy(() -> TestTable.ofMissingTable().load("a STRING").count())
        .hasMessageContainingAll("has no table", "hbase.zookeeper.quorum");
    TestTable table = TestTable.create("data");
    assertThatThrownBy(() -> table.load("a STRING").count())
        .hasMessageContainingAll("no column family 'cf'", "[data]");
  }

  @Test
  void reportsUnreachableAddress() throws IOException {
    // Binding reserves the port. The socket never listens, so connections are refused.
    try (Socket boundSocket = new Socket()) {
      boundSocket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String quorum = "127.0.0.1:" + boundSocket.getLocalPort();
      assertThatThrownBy(
              () ->
                  TestTable.ofMissingTable()
                      .load("a STRING", "HBASE.zookeeper.quorum=" + quorum)
                      .count())
          .hasMessageContainingAll("Cannot reach HBase", quorum, "zookeeper.znode.parent");
    }
    assertThatThrownBy(
            () ->
                TestTable.ofMissingTable()
                    .load("a STRING", "zookeeper.znode.parent=/elsewhere")
                    .count())
        .hasMessageContainingAll("Cannot reach HBase", "127.0.0.1", "/elsewhere");
  }
}
