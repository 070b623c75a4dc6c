package io.cellcast.sampling;

import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestCluster.getSpark;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.hbase.RowIterator;
import io.cellcast.spark.HBaseTable;
import io.cellcast.testing.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowSamplerTest {
  private static final TestTable TABLE =
      TestTable.create(IntStream.range(1, 12).mapToObj("%02d"::formatted).toList(), "a", "b");

  @BeforeAll
  static void fillTable() {
    // Regions 00 to 09 have 20 rows, region 10 has none, and region 11 has 500.
    TABLE.put(
        IntStream.concat(
                IntStream.range(0, 10_000).filter(key -> key % 1000 < 20),
                IntStream.range(11_000, 11_500))
            .mapToObj(
                key ->
                    new Put(Bytes.toBytes("%05d".formatted(key)))
                        .addColumn(Bytes.toBytes("a"), Bytes.toBytes("v"), new byte[1]))
            .toList());
  }

  private static RowSampler createSampler(TestTable table, String... options) {
    getSpark();
    return RowSampler.of(
        new HBaseTable(
                ConnectorOptions.of(table.buildOptions(options)),
                new StructType(),
                SessionContext.capture())
            .getResolvedTable());
  }

  private static List<String> sampleKeys(
      RowSampler sampler, RowSampler.Purpose purpose, int rowCount) {
    List<String> keys = new ArrayList<>();
    sampler.sampleRegions(
        purpose,
        rowCount,
        List.of(),
        scan -> {},
        cells -> keys.add(Bytes.toString(CellUtil.cloneRow(cells[0]))));
    return keys;
  }

  @Test
  void spreadsRowsOverBoundedNumberOfRegions() {
    RowSampler sampler = createSampler(TABLE);
    assertThat(sampleKeys(sampler, RowSampler.Purpose.INFERENCE, 4))
        .containsExactly("00000", "03000", "06000", "09000");
    assertThat(
            sampleKeys(sampler, RowSampler.Purpose.VALIDATION, 80).stream()
                .map(key -> key.substring(0, 2))
                .distinct())
        .containsExactly("00", "01", "03", "04", "06", "07", "09", "11");
    assertThat(
            sampleKeys(
                createSampler(TABLE, "startRow=02019", "stopRow=04001"),
                RowSampler.Purpose.INFERENCE,
                3))
        .containsExactly("02019", "03000", "04000");
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "245, 245", "699, 699", "700, 700", "1000, 700"})
  void givesUnusedShareToLargerRegions(int rowCount, int expectedCount) {
    assertThat(sampleKeys(createSampler(TABLE), RowSampler.Purpose.INFERENCE, rowCount))
        .hasSize(expectedCount)
        .doesNotHaveDuplicates();
  }

  @Test
  void streamsLargeRowsInPartsUpToTheByteLimit() {
    TestTable table = TestTable.create("a", "b");
    byte[] value = new byte[1 << 20];
    for (int row = 0; row < 3; row++) {
      Put put =
          new Put(Bytes.toBytes("r" + row))
              .addColumn(Bytes.toBytes("b"), Bytes.toBytes("last"), Bytes.toBytes("7"));
      IntStream.range(0, 17)
          .forEach(column -> put.addColumn(Bytes.toBytes("a"), Bytes.toBytes("c" + column), value));
      table.put(List.of(put));
    }
    List<Long> partSizes = new ArrayList<>();
    createSampler(table)
        .sampleRegions(
            RowSampler.Purpose.INFERENCE,
            100,
            List.of(),
            scan -> {},
            cells -> partSizes.add(RowIterator.getSerializedSize(cells)));
    assertThat(partSizes).allMatch(size -> size < 3 << 20);
    assertThat(partSizes.stream().mapToLong(size -> size).sum() >> 20).isEqualTo(2 * 17);
    Dataset<Row> inferred = table.createReader("inferSchema=true", "sampleRows=1").load();
    assertThat(collectSorted(inferred.select("last"))).containsExactly("7", "7", "7");
    table.drop();
  }

  @Test
  void validatesWithoutAnOfflineRegion() {
    TestTable table = TestTable.create(List.of("m"), "cf").put("a", "cf:v=1").put("z", "cf:v=2");
    TestTable.withAdmin(
        admin -> {
          admin.unassign(
              admin.getRegions(table.tableName()).stream()
                  .filter(region -> region.isLast())
                  .findFirst()
                  .orElseThrow()
                  .getRegionName());
          return table;
        });
    assertThat(collectSorted(table.load("k STRING, v STRING", "rowkey=k").where("k = 'a'")))
        .containsExactly("a | 1");
    table.drop();
  }
}
