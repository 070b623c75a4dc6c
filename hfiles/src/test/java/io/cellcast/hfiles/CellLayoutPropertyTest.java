package io.cellcast.hfiles;

import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestWriter.appendQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.hbase.RowIterator;
import io.cellcast.storage.SnapshotService;
import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares the cell layout with HBase's own client, on tables with random versions and deletes. */
class CellLayoutPropertyTest {
  private static final String CELLS = "layout=cells";
  private static final List<String> FAMILIES = List.of("a", "b", "c");
  private static final int ROW_COUNT = 30;
  private static final int TIMESTAMP_COUNT = 8;
  private static TestTable table;

  private record Condition(String sql, Predicate<Cell> predicate) {}

  @BeforeAll
  static void createTable() {
    table =
        TestTable.create(
            Stream.of("r10", "r20").map(Bytes::toBytes).toList(),
            descriptor -> {
              descriptor.setColumnFamily(newFamily("a", 1).build());
              descriptor.setColumnFamily(
                  newFamily("b", 3).setDataBlockEncoding(DataBlockEncoding.FAST_DIFF).build());
              descriptor.setColumnFamily(newFamily("c", Integer.MAX_VALUE).build());
            });
    Random random = new Random(19);
    for (int round = 0; round < 2; round++) {
      List<Mutation> mutations = new ArrayList<>();
      for (int i = 0; i < 2000; i++) {
        // Row r07 is wider than a part of a row.
        byte[] key = Bytes.toBytes(i % 2 == 0 ? "r07" : generateKey(random));
        byte[] family = Bytes.toBytes(FAMILIES.get(random.nextInt(FAMILIES.size())));
        // Before a family delete marker, the empty qualifier makes HBase's own reads unreliable.
        boolean hasFamilyMarkers = key[2] == '3';
        String qualifier =
            !hasFamilyMarkers && random.nextInt(20) == 0 ? "" : generateQualifier(random);
        long timestamp = random.nextInt(TIMESTAMP_COUNT);
        if (random.nextInt(30) > 0) {
          byte[] value = new byte[random.nextInt(4)];
          random.nextBytes(value);
          mutations.add(new Put(key).addColumn(family, Bytes.toBytes(qualifier), timestamp, value));
        } else if (hasFamilyMarkers) {
          mutations.add(new Delete(key).addFamily(family, timestamp));
        } else {
          mutations.add(new Delete(key).addColumns(family, Bytes.toBytes(qualifier), timestamp));
        }
      }
      table.withClient(
          client -> {
            client.batch(mutations, new Object[mutations.size()]);
            return table;
          });
      TestTable.withAdmin(
          admin -> {
            admin.flush(table.tableName());
            return table;
          });
    }
    table.putAt(1, "r31", "a:_cellcast=");
    TestTable.withAdmin(
        admin -> {
          admin.snapshot(table.name(), table.tableName());
          return table;
        });
  }

  private static ColumnFamilyDescriptorBuilder newFamily(String name, int maxVersions) {
    return ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(name))
        .setMaxVersions(maxVersions)
        .setBlocksize(1024);
  }

  private static String generateKey(Random random) {
    return "r%02d".formatted(random.nextInt(ROW_COUNT));
  }

  private static String generateQualifier(Random random) {
    return "q" + random.nextInt(random.nextBoolean() ? 12 : 400);
  }

  private static List<String> scanCells(TestTable source, int versions, Predicate<Cell> predicate) {
    return source.withClient(
        client -> {
          List<String> cells = new ArrayList<>();
          try (ResultScanner scanner = client.getScanner(new Scan().readVersions(versions))) {
            for (Result result : scanner) {
              Stream.of(result.rawCells())
                  .filter(predicate)
                  .forEach(
                      cell ->
                          cells.add(
                              String.join(
                                  " | ",
                                  Bytes.toStringBinary(CellUtil.cloneRow(cell)),
                                  getFamily(cell),
                                  getQualifier(cell),
                                  "" + cell.getTimestamp(),
                                  Bytes.toStringBinary(CellUtil.cloneValue(cell)))));
            }
          }
          return cells.stream().sorted().toList();
        });
  }

  private static String getFamily(Cell cell) {
    return Bytes.toString(CellUtil.cloneFamily(cell));
  }

  private static String getQualifier(Cell cell) {
    return Bytes.toString(CellUtil.cloneQualifier(cell));
  }

  private static Condition generateCondition(Random random, int depth) {
    if (depth > 0 && random.nextInt(4) > 0) {
      Condition left = generateCondition(random, depth - 1);
      Condition right = generateCondition(random, depth - 1);
      return random.nextInt(4) > 0
          ? new Condition(
              "(%s AND %s)".formatted(left.sql(), right.sql()),
              left.predicate().and(right.predicate()))
          : new Condition(
              "(%s OR %s)".formatted(left.sql(), right.sql()),
              left.predicate().or(right.predicate()));
    }
    return switch (random.nextInt(4)) {
      case 0 ->
          generateComparison(
              random,
              "k",
              () -> generateKey(random),
              cell -> Bytes.toString(CellUtil.cloneRow(cell)));
      case 1 ->
          generateComparison(
              random,
              "_family",
              () -> FAMILIES.get(random.nextInt(FAMILIES.size())),
              CellLayoutPropertyTest::getFamily);
      case 2 ->
          generateComparison(
              random,
              "_qualifier",
              () -> random.nextInt(10) == 0 ? "" : generateQualifier(random),
              CellLayoutPropertyTest::getQualifier);
      default ->
          generateComparison(
              random,
              "_timestamp",
              () -> "" + random.nextInt(TIMESTAMP_COUNT),
              cell -> "" + cell.getTimestamp());
    };
  }

  private static Condition generateComparison(
      Random random, String field, Supplier<String> literals, Function<Cell, String> getter) {
    UnaryOperator<String> quote =
        literal -> field.equals("_timestamp") ? literal : "'" + literal + "'";
    List<String> values = Stream.generate(literals).limit(6).toList();
    String value = values.get(0);
    String sql = field + " %s " + quote.apply(value);
    return switch (random.nextInt(5)) {
      case 0 -> new Condition(sql.formatted("="), cell -> getter.apply(cell).equals(value));
      case 1 -> new Condition(sql.formatted("<>"), cell -> !getter.apply(cell).equals(value));
      case 2 ->
          new Condition(sql.formatted("<="), cell -> getter.apply(cell).compareTo(value) <= 0);
      case 3 -> new Condition(sql.formatted(">"), cell -> getter.apply(cell).compareTo(value) > 0);
      default ->
          new Condition(
              field + " IN (" + String.join(", ", values.stream().map(quote).toList()) + ")",
              cell -> values.contains(getter.apply(cell)));
    };
  }

  @ParameterizedTest
  @CsvSource({
    "1, false, 25",
    "2, false, 20",
    "2147483647, false, 30",
    "1, true, 10",
    "2147483647, true, 15"
  })
  void conditionsSelectTheCellsOfTheStockClient(
      int versions, boolean readsSnapshot, int queryCount) {
    String[] options = {CELLS, "rowkey=k", "versions=" + versions};
    Dataset<Row> cells =
        table.load(
            "k STRING, _family STRING, _qualifier STRING, _timestamp BIGINT, _value BINARY",
            readsSnapshot ? ArrayUtils.add(options, "snapshot=" + table) : options);
    Random random = new Random(queryCount);
    for (int i = 0; i < queryCount; i++) {
      Condition condition = generateCondition(random, 2);
      assertThat(collectSorted(cells.where(condition.sql())))
          .as(condition.sql())
          .isEqualTo(scanCells(table, versions, condition.predicate()));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "false, mode=FAILFAST",
    "false, maxRowsPerSecond=5000",
    "true, maxBytesPerSecond=300k",
    "true, temporarySnapshot=true"
  })
  void copyHasEveryVisibleCell(boolean isBulkLoad, String readOption, @TempDir Path directory) {
    TestTable copy = TestTable.ofMissingTable();
    table
        .createReader(CELLS, "versions=all", readOption)
        .load()
        .write()
        .format("hbase")
        .options(
            copy.buildOptions(
                CELLS,
                "bulkLoad=" + isBulkLoad,
                "stagingDir=" + directory.toUri(),
                "splitKeys=r15"))
        .save();
    assertThat(scanCells(copy, Integer.MAX_VALUE, cell -> true))
        .hasSizeGreaterThan(1000)
        .isEqualTo(scanCells(table, Integer.MAX_VALUE, cell -> true));
  }

  @Test
  void bulkLoadKeepsTheLastWriteOfEachCell(@TempDir Path directory) {
    TestTable target = TestTable.create("cf").putAt(1, "r", "cf:a=old", "cf:b=old");
    appendQuery(
        target,
        "SELECT 'r' k, * FROM VALUES ('c', 5, 'first'), ('a', 5, NULL), ('c', 5, 'last'), ('c', 4, 'older') AS cells(_qualifier, _timestamp, _value)",
        CELLS,
        "rowkey=k",
        "bulkLoad=true",
        "stagingDir=" + directory.toUri());
    assertThat(scanCells(target, 3, cell -> true))
        .containsExactly("r | cf | b | 1 | old", "r | cf | c | 4 | older", "r | cf | c | 5 | last");
  }

  @Test
  void snapshotReadsAWideRowInParts() throws IOException {
    Configuration conf = new Configuration(TestCluster.getConnection().getConfiguration());
    SnapshotService.Region region =
        SnapshotService.find().open(conf, table.tableName(), table.name()).regions().get(0);
    List<Integer> partSizes = new ArrayList<>();
    try (RowIterator parts = region.scan(conf, new Scan().setBatch(100))) {
      for (Cell[] part; (part = parts.next()) != null; ) {
        partSizes.add(part.length);
      }
    }
    assertThat(Collections.max(partSizes)).isEqualTo(100);
  }

  @Test
  void changeFeedIsRejected() {
    assertThatThrownBy(
            () -> table.createReader(CELLS, "snapshot=" + table, "changesSince=" + table).load())
        .hasMessageContaining("does not support layout=cells");
  }
}
