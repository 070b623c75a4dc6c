package io.cellcast.storage;

import static java.util.stream.Collectors.toSet;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.MultiGetRowIterator;
import io.cellcast.hbase.ResumingScanIterator;
import io.cellcast.hbase.RowIterator;
import io.cellcast.hbase.ServerVersions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.hbase.thirdparty.com.google.common.collect.RangeSet;

/** Reads an online table through its region servers. */
public record OnlineTableSource(HBaseTableClient table) implements TableSource, RowSource {
  // HBase rounds each of a region's sizes down to whole megabytes.
  private static final long MEGABYTE = 1 << 20;
  private static final long UNKNOWN_REGION_BYTES = 1L << 30;

  @Override
  public Optional<TableDescriptor> findDescriptor() {
    return table.findDescriptor();
  }

  /**
   * If a flush splits a row between its column families, a value filter can drop one part, and the
   * client cannot distinguish the other from a complete row.
   */
  @Override
  public boolean supportsValueFilters(List<ImmutableBytes> families) {
    return families.size() == 1 || !ServerVersions.canSplitRowsOnFlush(table.connectionSpec());
  }

  @Override
  public List<RegionRange> listCoveringRanges() {
    table.connectionSpec().obtainTokens();
    return List.of(new RegionRange(KeyRanges.FULL_RANGE, 0, "", this));
  }

  @Override
  public List<RegionRange> listRegionRanges(RangeSet<ImmutableBytes> requestedKeys) {
    table.connectionSpec().obtainTokens();
    // Uses only start keys, so that a split or merge in progress leaves no gap or overlap.
    NavigableMap<ImmutableBytes, HRegionLocation> regionsByStartKey = new TreeMap<>();
    table
        .listRegions()
        .forEach(
            region ->
                regionsByStartKey.put(ImmutableBytes.of(region.getRegion().getStartKey()), region));
    if (!regionsByStartKey.containsKey(ImmutableBytes.EMPTY)) {
      return List.of(new RegionRange(KeyRanges.FULL_RANGE, UNKNOWN_REGION_BYTES, "", this));
    }
    Map<Range<ImmutableBytes>, HRegionLocation> regions = new LinkedHashMap<>();
    regionsByStartKey.forEach(
        (startKey, region) ->
            regions.put(
                KeyRanges.between(
                    startKey,
                    Objects.requireNonNullElse(
                        regionsByStartKey.higherKey(startKey), ImmutableBytes.EMPTY)),
                region));
    Map<ImmutableBytes, Long> sizes =
        fetchRegionSizes(
            regions.entrySet().stream()
                .filter(region -> requestedKeys.intersects(region.getKey()))
                .flatMap(region -> Stream.ofNullable(region.getValue().getServerName()))
                .collect(toSet()));
    return regions.entrySet().stream()
        .map(region -> toRegionRange(region.getKey(), region.getValue(), sizes))
        .toList();
  }

  private RegionRange toRegionRange(
      Range<ImmutableBytes> keyRange, HRegionLocation region, Map<ImmutableBytes, Long> sizes) {
    long sizeInBytes =
        sizes.getOrDefault(
            ImmutableBytes.of(region.getRegion().getRegionName()), UNKNOWN_REGION_BYTES);
    return new RegionRange(
        keyRange, sizeInBytes, region.getServerName() == null ? "" : region.getHostname(), this);
  }

  private Map<ImmutableBytes, Long> fetchRegionSizes(Set<ServerName> servers) {
    return table.executeMetadataCall(
        "estimate the size of",
        connection -> {
          AsyncAdmin admin =
              connection
                  .getAdminBuilder()
                  .setOperationTimeout(3, TimeUnit.SECONDS)
                  .setMaxAttempts(2)
                  .build();
          Map<ImmutableBytes, Long> sizes = new ConcurrentHashMap<>();
          // A server that is down, or denies access, only leaves its regions' sizes unknown.
          Stream<CompletableFuture<?>> requests =
              servers.stream()
                  .map(
                      server ->
                          admin
                              .getRegionMetrics(server, table.tableName())
                              .exceptionally(failure -> List.of()))
                  .map(
                      request ->
                          request.thenAccept(
                              regions ->
                                  regions.forEach(
                                      region ->
                                          sizes.put(
                                              ImmutableBytes.of(region.getRegionName()),
                                              estimateSizeInBytes(region)))));
          return CompletableFuture.allOf(requests.toArray(CompletableFuture<?>[]::new))
              .thenApply(unused -> sizes);
        });
  }

  private static long estimateSizeInBytes(RegionMetrics region) {
    double storeFileBytes =
        Math.max(
            region.getStoreFileSize().get(Size.Unit.BYTE),
            region.getUncompressedStoreFileSize().get(Size.Unit.BYTE));
    return (long) (storeFileBytes + region.getMemStoreSize().get(Size.Unit.BYTE)) + MEGABYTE;
  }

  @Override
  public RowIterator scan(Scan scan) {
    return new ResumingScanIterator(table, scan);
  }

  @Override
  public RowIterator scanPartialRows(Scan scan) {
    return scan(scan.setAllowPartialResults(true).setMaxResultSize(MEGABYTE));
  }

  @Override
  public Optional<RowIterator> getRows(List<ImmutableBytes> keys, Scan template) {
    return Optional.of(new MultiGetRowIterator(table, keys, template));
  }
}
