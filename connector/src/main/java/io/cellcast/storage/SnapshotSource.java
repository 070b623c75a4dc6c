package io.cellcast.storage;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.RowIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hbase.thirdparty.com.google.common.collect.RangeSet;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot directly from its files. */
public final class SnapshotSource implements TableSource {
  private static final int PARTIAL_ROW_CELL_COUNT = 8;

  private final String name;
  private final ConnectionSpec connectionSpec;
  private final SnapshotService.Snapshot snapshot;

  public static SnapshotSource open(HBaseTableClient table, String name) {
    return new SnapshotSource(table.connectionSpec(), table.tableName(), name);
  }

  private SnapshotSource(ConnectionSpec connectionSpec, TableName table, String snapshotName) {
    name = snapshotName;
    try {
      snapshot =
          SnapshotService.find().open(connectionSpec.newConfiguration(), table, snapshotName);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    this.connectionSpec = connectionSpec.withDirectory(snapshot.rootDir());
  }

  public String getName() {
    return name;
  }

  public List<SnapshotService.Region> getRegions() {
    return snapshot.regions();
  }

  /** The HMaster's clock when it started the snapshot, in epoch milliseconds. */
  public long getCreationTime() {
    return snapshot.creationTime();
  }

  /**
   * Pairs this snapshot's regions with those of {@code earlier}, which is null for an empty table.
   */
  public List<RegionDiff> compareWith(@Nullable SnapshotSource earlier) {
    return SnapshotService.find().compare(earlier == null ? null : earlier.snapshot, snapshot);
  }

  /** The connection for tasks that read this snapshot, with its delegation tokens. */
  public ConnectionSpec prepareConnectionSpec() {
    connectionSpec.obtainTokens();
    return connectionSpec;
  }

  @Override
  public Optional<TableDescriptor> findDescriptor() {
    return Optional.of(snapshot.descriptor());
  }

  @Override
  public List<RegionRange> listRegionRanges(RangeSet<ImmutableBytes> requestedKeys) {
    return listCoveringRanges();
  }

  @Override
  public List<RegionRange> listCoveringRanges() {
    connectionSpec.obtainTokens();
    return snapshot.regions().stream()
        .map(
            region ->
                new RegionRange(
                    KeyRanges.between(
                        ImmutableBytes.of(region.startKey()), ImmutableBytes.of(region.stopKey())),
                    region.sizeInBytes(),
                    "",
                    new SnapshotRegionSource(connectionSpec, region)))
        .toList();
  }

  /** The blocks are read either way, but each MOB value requires a separate read. */
  @Override
  public boolean prefersFullFamilies(List<ImmutableBytes> families) {
    return Stream.of(snapshot.descriptor().getColumnFamilies())
        .filter(
            family -> families.isEmpty() || families.contains(ImmutableBytes.of(family.getName())))
        .noneMatch(ColumnFamilyDescriptor::isMobEnabled);
  }

  private record SnapshotRegionSource(ConnectionSpec connectionSpec, SnapshotService.Region region)
      implements RowSource {
    @Override
    public RowIterator scan(Scan scan) throws IOException {
      return region.scan(connectionSpec.newConfiguration(), scan);
    }

    @Override
    public RowIterator scanPartialRows(Scan scan) throws IOException {
      // The region's iterator would count each part of a row against a limit.
      return scan(scan.setBatch(PARTIAL_ROW_CELL_COUNT).setLimit(-1));
    }

    @Override
    public List<ImmutableBytes> findSplitPoints(int maxSplitCount) {
      try {
        return region.findSplitPoints(connectionSpec.newConfiguration(), maxSplitCount).stream()
            .map(ImmutableBytes::of)
            .toList();
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
  }
}
