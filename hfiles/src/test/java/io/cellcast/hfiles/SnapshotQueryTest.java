package io.cellcast.hfiles;

import static io.cellcast.testing.TestCluster.collectInOrder;
import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestTable.parseBytes;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.spark_partition_id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.testing.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests the {@code snapshot} option through the DataFrame API. */
class SnapshotQueryTest {
  private static final int ROW_COUNT = 2000;
  private static final String FIELDS = "k STRING, n INT, s STRING";
  private static TestTable table;

  @BeforeAll
  static void takeSnapshot() {
    table =
        TestTable.create(
            List.of(parseBytes("1000")),
            settings ->
                settings
                    .setColumnFamily(
                        ColumnFamilyDescriptorBuilder.newBuilder(parseBytes("cf"))
                            .setMaxVersions(3)
                            .setBlocksize(1024)
                            .build())
                    .setColumnFamily(
                        ColumnFamilyDescriptorBuilder.newBuilder(parseBytes("mob"))
                            .setMobEnabled(true)
                            .setMobThreshold(1)
                            .build()));
    List<Put> puts = new ArrayList<>();
    for (int i = 0; i < ROW_COUNT; i++) {
      // The key distribution is skewed, and a third of the rows have no cell n.
      Put put = new Put(parseBytes(i < ROW_COUNT - 5 ? "%04d".formatted(i) : "z" + i), 10);
      put.addColumn(parseBytes("cf"), parseBytes("s"), parseBytes("text " + i));
      puts.add(
          i % 3 == 0 ? put : put.addColumn(parseBytes("cf"), parseBytes("n"), Bytes.toBytes(i)));
    }
    table.put(puts);
    TestTable.withAdmin(
        admin -> {
          admin.flush(table.tableName());
          table.putAt(20, "0001", "cf:s=newer", "mob:m=large");
          table.withClient(
              client -> {
                client.delete(new Delete(parseBytes("0002")));
                return null;
              });
          admin.snapshot(table.name(), table.tableName());
          return null;
        });
  }

  @Test
  void matchesOnlineTableWithoutRegionServerReads() {
    List<UnaryOperator<Dataset<Row>>> queries =
        List.of(
            dataFrame -> dataFrame.orderBy("k", "s"),
            dataFrame -> dataFrame.select("n").orderBy("n"),
            dataFrame -> dataFrame.groupBy().count(),
            dataFrame -> dataFrame.where("k >= '0990' AND k < '1010'").orderBy("k"),
            dataFrame ->
                dataFrame
                    .where("k IN ('0001', '0002', '0005', '0007', '0011', '0500', '1500')")
                    .orderBy("k", "s"),
            dataFrame -> dataFrame.where("n = 1001 OR n < 3").orderBy("k"),
            dataFrame -> dataFrame.orderBy(col("k").desc()).limit(7));
    for (UnaryOperator<Dataset<Row>> query : queries) {
      assertMatchesOnlineTable(query, FIELDS);
    }
    UnaryOperator<Dataset<Row>> first =
        dataFrame -> dataFrame.where("k < '0010'").orderBy("k", "s");
    assertMatchesOnlineTable(first, FIELDS + ", _timestamp BIGINT", "versions=all");
    assertMatchesOnlineTable(first, FIELDS, "maxTimestamp=15");
    assertMatchesOnlineTable(first, FIELDS + ", m STRING", "column.m=mob:m");
  }

  @Test
  void infersSchemaWithoutRegionServerReads() {
    String[] options = {"inferSchema=true", "sampleRows=1500"};
    Dataset<Row> online = table.createReader(options).load();
    TestTable.ReadCounts reads =
        table.countReadsDuring(
            () -> {
              Dataset<Row> snapshot =
                  table.createReader(options).option("snapshot", table.name()).load();
              // The comments have the sample's counts.
              assertThat(snapshot.schema().toDDL())
                  .isEqualTo(online.schema().toDDL())
                  .contains("sampled rows: 1500");
              assertThat(collectSorted(snapshot.where("rowkey = '0001'")))
                  .containsExactly("0001 | 1 | newer | large");
            });
    assertThat(reads.total()).isZero();
  }

  @Test
  void infersSchemaOfChangeFeed() {
    TestTable events = TestTable.create("cf").put("a", "cf:_change_type=x", "cf:n=1");
    TestTable.withAdmin(
        admin -> {
          admin.snapshot(events.name(), events.tableName());
          return events.put("a", "cf:n=2");
        });
    Dataset<Row> changes =
        events
            .createReader("inferSchema=true", "temporarySnapshot=true", "changesSince=" + events)
            .load();
    assertThat(
            collectSorted(changes.selectExpr("rowkey", "cf__change_type", "n + 1", "_change_type")))
        .containsExactly("a | x | 3 | update");
  }

  @Test
  void balancesPartitionsBySize() {
    List<String> sizes =
        collectSorted(
            loadSnapshot(FIELDS, "numPartitions=8")
                .groupBy(spark_partition_id())
                .count()
                .select("count"));

    assertThat(sizes)
        .hasSize(8)
        .allSatisfy(size -> assertThat(Integer.parseInt(size)).isBetween(200, 300));
  }

  @Test
  void reportsMissingSnapshotOrFamily() {
    assertThatThrownBy(() -> table.load(FIELDS, "rowkey=k", "snapshot=tuesday").count())
        .hasMessageContainingAll("no snapshot 'tuesday'", table.name());
    assertThatThrownBy(() -> loadSnapshot(FIELDS, "family=nope").count())
        .hasMessageContainingAll("nope", "cf");
  }

  private static void assertMatchesOnlineTable(
      UnaryOperator<Dataset<Row>> query, String fields, String... options) {
    List<String> onlineRows =
        collectInOrder(query.apply(table.load(fields, concatOptions(options, "rowkey=k"))));
    TestTable.ReadCounts reads =
        table.countReadsDuring(
            () ->
                assertThat(collectInOrder(query.apply(loadSnapshot(fields, options))))
                    .isNotEmpty()
                    .isEqualTo(onlineRows));
    assertThat(reads.total()).isZero();
  }

  private static Dataset<Row> loadSnapshot(String fields, String... options) {
    return table.load(fields, concatOptions(options, "rowkey=k", "snapshot=" + table.name()));
  }

  private static String[] concatOptions(String[] options, String... extraOptions) {
    return Stream.concat(Stream.of(options), Stream.of(extraOptions)).toArray(String[]::new);
  }
}
