package io.cellcast.storage;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ReadConfig;
import io.cellcast.hbase.HBaseTableClient;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hbase.thirdparty.com.google.common.collect.RangeSet;

/** The driver's view of the table, or of the snapshot, that a mapping reads. */
public interface TableSource {
  static TableSource of(HBaseTableClient table, ReadConfig config) {
    return config.snapshot() != null
        ? SnapshotSource.open(table, config.snapshot())
        : new OnlineTableSource(table);
  }

  /** The table's families and settings, if the user may see them. */
  Optional<TableDescriptor> findDescriptor();

  /** Whether value filters return correct rows in a scan of {@code families} (empty for all). */
  default boolean supportsValueFilters(List<ImmutableBytes> families) {
    return true;
  }

  /**
   * Ranges that cover every key, in key order, with sizes where they intersect {@code
   * requestedKeys}.
   */
  List<RegionRange> listRegionRanges(RangeSet<ImmutableBytes> requestedKeys);

  /** The fewest ranges that cover every key, without region lookups, for a single-task read. */
  List<RegionRange> listCoveringRanges();

  /** Whether reading every cell of {@code families} (empty for all) is faster than a projection. */
  default boolean prefersFullFamilies(List<ImmutableBytes> families) {
    return false;
  }
}
