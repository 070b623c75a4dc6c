package io.cellcast.hfiles.snapshot;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.storage.ChangeIterator;
import io.cellcast.storage.RegionDiff;
import io.cellcast.storage.SnapshotService;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest.FamilyFiles;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest.StoreFile;
import org.apache.hadoop.io.IOUtils;
import org.apache.hbase.thirdparty.com.google.common.collect.Maps;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;
import org.apache.hbase.thirdparty.com.google.common.collect.Sets;
import org.apache.hbase.thirdparty.com.google.common.io.Closer;
import org.jspecify.annotations.Nullable;

/**
 * The intersection of two snapshots' regions.
 *
 * @param earlier null for an empty table
 * @param changedBytesByFamily the size of the files that may have changed rows
 */
record SnapshotRegionDiff(
    Range<ImmutableBytes> keyRange,
    @Nullable RegionVersion earlier,
    RegionVersion later,
    Map<ImmutableBytes, Long> changedBytesByFamily)
    implements RegionDiff {
  /**
   * A changed row requires a block of each unchanged file, and a block has about this many rows.
   */
  private static final int READ_AMPLIFICATION = 200;

  /** A region as of {@code time}, with the column families that its table then had. */
  record RegionVersion(SnapshotRegion region, long time, List<ImmutableBytes> families)
      implements Serializable {}

  static List<RegionDiff> pairRegions(
      SnapshotService.@Nullable Snapshot earlier, SnapshotService.Snapshot later) {
    NavigableMap<ImmutableBytes, RegionVersion> earlierRegions =
        earlier == null ? new TreeMap<>() : indexByStartKey(earlier);
    NavigableMap<ImmutableBytes, RegionVersion> laterRegions = indexByStartKey(later);
    NavigableSet<ImmutableBytes> startKeys = new TreeSet<>(earlierRegions.keySet());
    startKeys.addAll(laterRegions.keySet());
    List<RegionDiff> diffs = new ArrayList<>();
    for (Range<ImmutableBytes> range :
        KeyRanges.splitAt(
            KeyRanges.FULL_RANGE, List.copyOf(startKeys.tailSet(ImmutableBytes.EMPTY, false)))) {
      RegionVersion earlierRegion =
          earlier == null ? null : earlierRegions.floorEntry(range.lowerEndpoint()).getValue();
      RegionVersion laterRegion = laterRegions.floorEntry(range.lowerEndpoint()).getValue();
      diffs.add(
          new SnapshotRegionDiff(
              range,
              earlierRegion,
              laterRegion,
              sumChangedBytes(earlierRegion, laterRegion, later.descriptor())));
    }
    return diffs;
  }

  private static NavigableMap<ImmutableBytes, RegionVersion> indexByStartKey(
      SnapshotService.Snapshot snapshot) {
    List<ImmutableBytes> families =
        snapshot.descriptor().getColumnFamilyNames().stream().map(ImmutableBytes::of).toList();
    NavigableMap<ImmutableBytes, RegionVersion> regions = new TreeMap<>();
    for (SnapshotService.Region region : snapshot.regions()) {
      regions.put(
          ImmutableBytes.of(region.startKey()),
          new RegionVersion((SnapshotRegion) region, snapshot.creationTime(), families));
    }
    return regions;
  }

  private static Map<ImmutableBytes, Long> sumChangedBytes(
      @Nullable RegionVersion earlier, RegionVersion later, TableDescriptor table) {
    Map<FileKey, Long> earlierFiles = earlier == null ? Map.of() : listFileSizes(earlier.region());
    var files = Maps.difference(earlierFiles, listFileSizes(later.region()));
    Map<ImmutableBytes, Long> bytesByFamily = new HashMap<>();
    BiConsumer<FileKey, Long> addFile =
        (file, size) -> bytesByFamily.merge(file.family(), size, Long::sum);
    files.entriesOnlyOnLeft().forEach(addFile);
    files.entriesOnlyOnRight().forEach(addFile);
    Maps.filterKeys(
            files.entriesInCommon(),
            file ->
                table.hasColumnFamily(file.family().bytes())
                    && table.getColumnFamily(file.family().bytes()).getTimeToLive()
                        != HConstants.FOREVER)
        .forEach(addFile);
    return bytesByFamily;
  }

  private record FileKey(ImmutableBytes family, String name) {}

  private static Map<FileKey, Long> listFileSizes(SnapshotRegion region) {
    Map<FileKey, Long> sizes = new HashMap<>();
    try {
      for (FamilyFiles files : region.parseManifest().getFamilyFilesList()) {
        ImmutableBytes family = ImmutableBytes.of(files.getFamilyName().toByteArray());
        for (StoreFile file : files.getStoreFilesList()) {
          sizes.put(
              new FileKey(family, StoreDiff.getHFileName(file.getName())), file.getFileSize());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return sizes;
  }

  @Override
  public SnapshotService.Region laterRegion() {
    return later.region();
  }

  @Override
  public long estimateReadBytes(List<ImmutableBytes> families) {
    long changedBytes =
        changedBytesByFamily.entrySet().stream()
            .filter(family -> families.isEmpty() || families.contains(family.getKey()))
            .mapToLong(Map.Entry::getValue)
            .sum();
    long regionBytes =
        Math.max(
            later.region().sizeInBytes(), earlier == null ? 0 : earlier.region().sizeInBytes());
    return Math.min(changedBytes * READ_AMPLIFICATION, changedBytes + regionBytes);
  }

  @Override
  public ChangeIterator readChanges(
      Configuration conf,
      Scan template,
      List<Range<ImmutableBytes>> ranges,
      Predicate<Cell> isCompared)
      throws IOException {
    Closer resources = Closer.create();
    try {
      Map<ImmutableBytes, StoreVersion> earlierStores =
          openStores(earlier, conf, template, resources);
      Map<ImmutableBytes, StoreVersion> laterStores = openStores(later, conf, template, resources);
      List<StoreDiff> stores = new ArrayList<>();
      for (ImmutableBytes family :
          new TreeSet<>(Sets.union(earlierStores.keySet(), laterStores.keySet()))) {
        stores.add(
            new StoreDiff(
                earlierStores.get(family), laterStores.get(family), template.getTimeRange()));
      }
      return new ChangedRowIterator(
          stores, ranges, isCompared, resources, this::createReadException);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(resources);
      throw createReadException(e);
    }
  }

  private static Map<ImmutableBytes, StoreVersion> openStores(
      @Nullable RegionVersion version, Configuration conf, Scan template, Closer resources)
      throws IOException {
    if (version == null) {
      return Map.of();
    }
    // For a raw scan, the reader caches the index blocks that seeks need.
    Scan scan = new Scan().setRaw(true);
    version.families().stream()
        .map(ImmutableBytes::bytes)
        .filter(family -> !template.hasFamilies() || template.getFamilyMap().containsKey(family))
        .forEach(scan::addFamily);
    Map<ImmutableBytes, StoreVersion> stores = new HashMap<>();
    if (scan.hasFamilies()) {
      for (HStore store : resources.register(version.region().openReader(conf, scan)).getStores()) {
        stores.put(
            ImmutableBytes.of(store.getColumnFamilyDescriptor().getName()),
            new StoreVersion(store, template, version.time()));
      }
    }
    return stores;
  }

  private IOException createReadException(Exception failure) {
    SnapshotLocation location = later.region().getLocation();
    return earlier == null
        ? location.createReadException(failure)
        : new SnapshotLocation(
                earlier.region().getLocation().name() + "' or '" + location.name(),
                location.rootDir())
            .createReadException(failure);
  }
}
