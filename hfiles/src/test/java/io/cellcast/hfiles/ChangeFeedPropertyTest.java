package io.cellcast.hfiles;

import static io.cellcast.hfiles.TestSnapshots.takeSnapshot;
import static io.cellcast.testing.TestCluster.collectInOrder;
import static io.cellcast.testing.TestCluster.collectSorted;
import static io.cellcast.testing.TestTable.parseBytes;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.testing.Polling;
import io.cellcast.testing.TestCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.MetaTableAccessor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.spark.sql.DataFrameReader;
import org.junit.jupiter.api.Test;

/** Compares the change feed with the difference of two full reads, across random operations. */
class ChangeFeedPropertyTest {
  private static final long SEED = 20;

  private final HFileTestCluster hbase = HFileTestCluster.getShared();
  private final Random random = new Random(SEED);
  private final Set<String> seenChangeTypes = new HashSet<>();

  private final Map<List<Object>, Map<String, String>> rowsByRead = new HashMap<>();

  private interface TableOperation {
    void run() throws Exception;
  }

  @Test
  void equalsDifferenceOfFullReads() throws Exception {
    RandomTable table = new RandomTable(hbase, random);
    List<TableOperation> operations =
        List.of(
            table::mutateAndFlush,
            table::bulkLoad,
            table::applyRandomMutations,
            table::splitRegion,
            () -> mutateFewRows(table),
            table::compactTable,
            table::mergeRegions,
            () -> mutateFewRows(table),
            () -> {
              // A truncation deletes the files of split parents, unless the janitor has archived
              // them.
              table.compactTable();
              Polling.waitUntil(
                  "no parent region remains",
                  () -> {
                    hbase.admin.runCatalogJanitor();
                    return !hasSplitParent(table);
                  });
              hbase.admin.disableTable(table.name);
              hbase.admin.truncateTable(table.name, false);
              table.bulkLoad();
            });
    List<String> snapshots = new ArrayList<>(List.of(takeSnapshot(table)));
    TableName replica =
        hbase.createTable(
            table.name + "_replica",
            RandomTable.FAMILIES.stream().map(HFileTestCluster::newFamilyBuilder).toList());
    for (TableOperation operation : operations) {
      operation.run();
      String later = takeSnapshot(table);
      assertFeedEqualsDifference(table, Iterables.getLast(snapshots), later, createFullMapping());
      assertFeedEqualsDifference(
          table, RandomTable.pickRandom(random, snapshots), later, createRandomMapping());
      createReader(table.name, createFullMapping())
          .option("changesSince", Iterables.getLast(snapshots))
          .option("snapshot", later)
          .load()
          .withColumn("removed", expr("_change_type = 'delete'"))
          .drop("_change_type")
          .write()
          .format("hbase")
          .options(createOptions(replica, createFullMapping()))
          .option("deleteColumn", "removed")
          .option("nulls", "erase")
          .mode("append")
          .save();
      assertThat(collectSorted(createReader(replica, createFullMapping()).load()))
          .isEqualTo(collectSorted(createReader(table.name, createFullMapping()).load()));
      snapshots.add(later);
    }
    assertThat(seenChangeTypes).containsExactlyInAnyOrder("insert", "update", "delete");
  }

  private boolean hasSplitParent(RandomTable table) throws IOException {
    return MetaTableAccessor.getTableRegions(hbase.connection, table.name, false).stream()
        .anyMatch(RegionInfo::isSplitParent);
  }

  private void mutateFewRows(RandomTable table) throws Exception {
    for (int i = 0; i < 5; i++) {
      byte[] key = parseBytes(RandomTable.formatKey(random.nextInt(RandomTable.ROW_COUNT)));
      byte[] family = parseBytes(RandomTable.pickRandom(random, RandomTable.FAMILIES));
      long timestamp = RandomTable.TIMESTAMP_COUNT - 1;
      hbase.applyMutations(
          table.name,
          List.of(
              i < 2
                  ? new Delete(key, timestamp)
                  : new Put(key, timestamp)
                      .addColumn(family, parseBytes("q"), parseBytes("few rows"))));
    }
  }

  private String takeSnapshot(RandomTable table) throws IOException {
    String name = table.name + "-" + UUID.randomUUID();
    hbase.admin.snapshot(name, table.name);
    return name;
  }

  private static Map<String, String> createFullMapping() {
    return createMapping(
        RandomTable.FAMILIES.stream()
            .flatMap(
                family ->
                    RandomTable.QUALIFIERS.stream().map(qualifier -> family + ":" + qualifier))
            .toList());
  }

  private Map<String, String> createRandomMapping() {
    Map<String, String> options =
        createMapping(
            Stream.generate(
                    () ->
                        RandomTable.pickRandom(random, RandomTable.FAMILIES)
                            + ":"
                            + RandomTable.pickRandom(random, RandomTable.QUALIFIERS))
                .limit(random.nextInt(4))
                .distinct()
                .toList());
    options.put("numPartitions", String.valueOf(1 + random.nextInt(4)));
    options.put("startRow", RandomTable.formatKey(random.nextInt(RandomTable.ROW_COUNT / 2)));
    options.put("maxTimestamp", String.valueOf(RandomTable.TIMESTAMP_COUNT - random.nextInt(4)));
    return options;
  }

  private static Map<String, String> createMapping(List<String> columns) {
    Map<String, String> options = new HashMap<>(Map.of("rowkey", "k", "validateMapping", "false"));
    StringBuilder fields = new StringBuilder("k STRING");
    for (String column : columns) {
      String field = column.replace(':', '_');
      fields.append(", ").append(field).append(" STRING");
      options.put("column." + field, column);
    }
    options.put("sparkField", fields.toString());
    return options;
  }

  private DataFrameReader createReader(TableName table, Map<String, String> mapping) {
    return TestCluster.getSpark().read().format("hbase").options(createOptions(table, mapping));
  }

  private Map<String, String> createOptions(TableName table, Map<String, String> mapping) {
    Map<String, String> options = new HashMap<>(mapping);
    options.putAll(hbase.sandbox.getClientOptions());
    options.put("table", table.getNameAsString());
    options.put(HConstants.HBASE_DIR, hbase.conf.get(HConstants.HBASE_DIR));
    return options;
  }

  private void assertFeedEqualsDifference(
      RandomTable table, String earlier, String later, Map<String, String> mapping) {
    var difference =
        Maps.difference(
            readRowsByKey(table, earlier, mapping), readRowsByKey(table, later, mapping));
    List<String> expected = new ArrayList<>();
    difference.entriesOnlyOnLeft().values().forEach(row -> expected.add(row + " | delete"));
    difference.entriesOnlyOnRight().values().forEach(row -> expected.add(row + " | insert"));
    difference
        .entriesDiffering()
        .values()
        .forEach(rows -> expected.add(rows.rightValue() + " | update"));
    expected.forEach(row -> seenChangeTypes.add(StringUtils.substringAfterLast(row, " ")));
    assertThat(
            collectSorted(
                createReader(table.name, mapping)
                    .option("changesSince", earlier)
                    .option("snapshot", later)
                    .load()))
        .as("seed %d, mapping %s", SEED, mapping)
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private Map<String, String> readRowsByKey(
      RandomTable table, String snapshot, Map<String, String> mapping) {
    return rowsByRead.computeIfAbsent(
        List.of(snapshot, mapping),
        unused ->
            Maps.uniqueIndex(
                collectInOrder(
                    createReader(table.name, mapping).option("snapshot", snapshot).load()),
                row -> StringUtils.substringBefore(row, " ")));
  }
}
