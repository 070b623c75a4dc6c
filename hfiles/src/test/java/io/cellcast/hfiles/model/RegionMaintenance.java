package io.cellcast.hfiles.model;

import io.cellcast.testing.TestCluster;
import io.cellcast.testing.TestTable;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.RegionInfo;

/** Compactions and splits, which change a table's files and none of its rows. */
final class RegionMaintenance {
  private static final int POLL_MILLIS = 50;
  private static final int MAX_SPLIT_ATTEMPTS = 5;

  private RegionMaintenance() {}

  static void compactTable(TestTable table, boolean isMajor) throws Exception {
    try (Admin admin = TestCluster.getConnection().getAdmin()) {
      admin.flush(table.tableName());
      if (isMajor) {
        admin.majorCompact(table.tableName());
      } else {
        admin.compact(table.tableName());
      }
      do {
        Thread.sleep(POLL_MILLIS);
      } while (admin.getCompactionState(table.tableName()) != CompactionState.NONE);
    }
  }

  /** Does nothing if a region already starts at {@code key}. */
  static void splitRegion(TestTable table, byte[] key) throws Exception {
    try (Admin admin = TestCluster.getConnection().getAdmin()) {
      RegionInfo region =
          admin.getRegions(table.tableName()).stream()
              .filter(candidate -> !candidate.isSplit() && candidate.containsRow(key))
              .findAny()
              .orElseThrow();
      for (int attempt = 1; !Arrays.equals(region.getStartKey(), key); attempt++) {
        try {
          admin.splitRegionAsync(region.getRegionName(), key).get();
          return;
        } catch (DoNotRetryIOException | ExecutionException e) {
          if (attempt == MAX_SPLIT_ATTEMPTS) {
            throw e;
          }
          // A region refers to its parent's files until it is compacted and then reopened.
          compactTable(table, true);
          admin.disableTable(table.tableName());
          admin.enableTable(table.tableName());
        }
      }
    }
  }
}
