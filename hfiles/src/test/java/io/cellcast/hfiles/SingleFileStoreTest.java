package io.cellcast.hfiles;

import static io.cellcast.hfiles.HFileTestCluster.newFamilyBuilder;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.storage.SnapshotService.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A single-file store compares raw key bytes, so these keys differ in as few bytes as possible. */
class SingleFileStoreTest {
  private static final byte[] FAMILY = {'d'};
  private static final int TIMESTAMP_COUNT = 3;

  @ParameterizedTest
  @CsvSource({"NONE, NONE, false", "NONE, NONE, true", "NONE, GZ, true", "FAST_DIFF, NONE, true"})
  void snapshotScanMatchesOnlineScan(
      DataBlockEncoding encoding, Algorithm compression, boolean hasTags) throws Exception {
    HFileTestCluster hbase = HFileTestCluster.getShared();
    String name = "one_file_%s_%s_%s".formatted(encoding, compression, hasTags);
    var family =
        newFamilyBuilder("d").setDataBlockEncoding(encoding).setCompressionType(compression);
    TableName table =
        hbase.createTable(name, List.of(family.setMaxVersions(TIMESTAMP_COUNT).setBlocksize(700)));
    Random random = new Random(name.hashCode());
    // One by one, so that their sequence ids grow past one byte.
    for (Row mutation : generateMutations(random, hasTags)) {
      hbase.applyMutations(table, List.of(mutation));
    }
    Snapshot snapshot = hbase.takeSnapshot(table, name);

    assertThat(hbase.scanSnapshot(snapshot, new Scan())).hasSizeGreaterThan(100);
    for (int i = 0; i < 40; i++) {
      Scan scan = new Scan().readVersions(1 + random.nextInt(TIMESTAMP_COUNT));
      scan.withStartRow(generateKey(random), random.nextBoolean())
          .setTimeRange(random.nextInt(2), TIMESTAMP_COUNT);
      assertThat(hbase.scanSnapshot(snapshot, scan))
          .as("%s", scan)
          .isEqualTo(hbase.scanOnline(table, scan));
    }
  }

  /** Generates rows of one to hundreds of cells, and some family delete markers. */
  private static List<Row> generateMutations(Random random, boolean hasTags) {
    List<Row> mutations = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      Put put = new Put(generateKey(random));
      for (int cellCount = i % 50 == 0 ? 300 : 1 + random.nextInt(3); cellCount > 0; cellCount--) {
        byte[] value = Bytes.toBytes("v".repeat(random.nextInt(i % 100 == 1 ? 2000 : 9)));
        put.addColumn(FAMILY, generateKey(random), random.nextInt(TIMESTAMP_COUNT), value);
      }
      // The TTL of 1 ms has expired, since the cell timestamps are in 1970.
      mutations.add(hasTags && i % 3 == 0 ? put.setTTL(i % 2 == 0 ? 1 : Long.MAX_VALUE / 2) : put);
      if (i % 10 == 0) {
        mutations.add(
            new Delete(generateKey(random)).addFamily(FAMILY, random.nextInt(TIMESTAMP_COUNT)));
      }
    }
    return mutations;
  }

  /** Returns zero bytes, like the timestamp after a qualifier, with at most one nonzero byte. */
  private static byte[] generateKey(Random random) {
    byte[] key = new byte[1 + random.nextInt(26)];
    key[random.nextInt(key.length)] = (byte) random.nextInt(2);
    return key;
  }
}
