package io.cellcast.hfiles.snapshot;

import io.cellcast.hfiles.FileSystems;
import io.cellcast.storage.RegionDiff;
import io.cellcast.storage.SnapshotService;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionReplicaUtil;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.mob.MobUtils;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest.FamilyFiles;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest.StoreFile;
import org.apache.hadoop.hbase.snapshot.SnapshotDescriptionUtils;
import org.apache.hadoop.hbase.snapshot.SnapshotManifest;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Locates a snapshot and reads its manifest. */
public final class HFileSnapshotService implements SnapshotService {
  /**
   * The snapshot names that HBase allows. Also prevents path traversal out of the snapshot
   * directory.
   */
  private static final Pattern NAME_PATTERN =
      Pattern.compile("[\\p{IsAlphabetic}\\p{IsDigit}_][\\p{IsAlphabetic}\\p{IsDigit}_.-]*");

  private static final int MAX_LISTED_NAMES = 20;

  /**
   * A manifest records only on-disk sizes. An underestimate would make Spark broadcast a large
   * table.
   */
  private static final int ASSUMED_COMPRESSION_RATIO = 5;

  @Override
  public Snapshot open(Configuration conf, TableName table, String name) throws IOException {
    Path root = RootDirResolver.resolveRootDir(conf, table);
    FileSystem fs = FileSystems.of(root, conf);
    SnapshotLocation location = new SnapshotLocation(name, fs.makeQualified(root).toString());
    SnapshotManifest manifest = readManifest(conf, fs, location);
    TableName snapshotTable = TableName.valueOf(manifest.getSnapshotDescription().getTable());
    if (!snapshotTable.equals(table)) {
      throw new IllegalArgumentException(
          "Snapshot '%s' belongs to table %s, not %s. Set table=%s, or change option snapshot."
              .formatted(name, snapshotTable, table, snapshotTable));
    }
    try {
      return new Snapshot(
          fs.makeQualified(root),
          manifest.getSnapshotDescription().getCreationTime(),
          manifest.getTableDescriptor(),
          createRegions(location, manifest));
    } catch (IOException | RuntimeException e) {
      throw location.createReadException(e);
    }
  }

  @Override
  public List<RegionDiff> compare(@Nullable Snapshot earlier, Snapshot later) {
    return SnapshotRegionDiff.pairRegions(earlier, later);
  }

  private static SnapshotManifest readManifest(
      Configuration conf, FileSystem fs, SnapshotLocation location) throws IOException {
    Path snapshotsDirectory = SnapshotDescriptionUtils.getSnapshotsDir(location.getRootPath());
    String availableNames;
    try {
      if (NAME_PATTERN.matcher(location.name()).matches()
          && fs.exists(new Path(snapshotsDirectory, location.name()))) {
        Path directory = new Path(snapshotsDirectory, location.name());
        return SnapshotManifest.open(
            location.copyWithRootDir(conf),
            fs,
            directory,
            SnapshotDescriptionUtils.readSnapshotInfo(fs, directory));
      }
      availableNames =
          fs.exists(snapshotsDirectory) ? listSnapshotNames(fs, snapshotsDirectory) : "";
    } catch (IOException | RuntimeException e) {
      throw location.createReadException(e);
    }
    throw new IllegalArgumentException(
        "There is no snapshot '%s' under hbase.rootdir %s. %s"
            .formatted(
                location.name(),
                location.getRootPath(),
                availableNames.isEmpty()
                    ? "The directory contains no snapshots. Check that it is HBase's root directory."
                    : "Available snapshots include: " + availableNames));
  }

  private static String listSnapshotNames(FileSystem fs, Path snapshotsDirectory)
      throws IOException {
    return Arrays.stream(fs.listStatus(snapshotsDirectory))
        .map(directory -> directory.getPath().getName())
        .filter(NAME_PATTERN.asMatchPredicate())
        .sorted()
        .limit(MAX_LISTED_NAMES)
        .collect(Collectors.joining(", "));
  }

  private static List<Region> createRegions(SnapshotLocation location, SnapshotManifest manifest)
      throws IOException {
    if (manifest.getTableDescriptor() == null || manifest.getRegionManifests() == null) {
      throw new IOException("data.manifest is missing or empty");
    }
    TableDescriptor table = manifest.getTableDescriptor();
    List<SnapshotRegionManifest> dataRegions = new ArrayList<>();
    long mobBytes = 0;
    for (SnapshotRegionManifest files : manifest.getRegionManifests()) {
      RegionInfo info = ProtobufUtil.toRegionInfo(files.getRegionInfo());
      // MOB files are read through reference cells in other regions, and a split parent's rows
      // belong to its daughters.
      if (MobUtils.isMobRegionInfo(info)) {
        mobBytes += estimateSizeInBytes(table, files);
      } else if (!info.isSplit() && RegionReplicaUtil.isDefaultReplica(info)) {
        dataRegions.add(files);
      }
    }
    byte[] descriptor = TableDescriptorBuilder.toByteArray(table);
    List<Region> regions = new ArrayList<>();
    for (SnapshotRegionManifest files : dataRegions) {
      long bytes = estimateSizeInBytes(table, files) + mobBytes / dataRegions.size();
      regions.add(new SnapshotRegion(location, descriptor, files, bytes));
    }
    regions.sort(Comparator.comparing(Region::startKey, Bytes.BYTES_COMPARATOR));
    validateRegionChain(regions);
    return List.copyOf(regions);
  }

  private static long estimateSizeInBytes(TableDescriptor table, SnapshotRegionManifest region) {
    long bytes = 0;
    for (FamilyFiles files : region.getFamilyFilesList()) {
      int ratio =
          isCompressedOrEncoded(table.getColumnFamily(files.getFamilyName().toByteArray()))
              ? ASSUMED_COMPRESSION_RATIO
              : 1;
      for (StoreFile file : files.getStoreFilesList()) {
        // After a split, each daughter references about half of the parent's file.
        bytes += ratio * file.getFileSize() / (file.hasReference() ? 2 : 1);
      }
    }
    return bytes;
  }

  private static boolean isCompressedOrEncoded(@Nullable ColumnFamilyDescriptor family) {
    return family != null
        && (family.getCompressionType() != Algorithm.NONE
            || family.getDataBlockEncoding() != DataBlockEncoding.NONE);
  }

  private static void validateRegionChain(List<Region> regions) throws IOException {
    byte[] expectedStartKey = HConstants.EMPTY_START_ROW;
    boolean reachedLastRegion = false;
    for (Region region : regions) {
      if (reachedLastRegion || !Arrays.equals(region.startKey(), expectedStartKey)) {
        throw createRegionChainException(expectedStartKey);
      }
      expectedStartKey = region.stopKey();
      reachedLastRegion = expectedStartKey.length == 0;
    }
    if (!reachedLastRegion) {
      throw createRegionChainException(expectedStartKey);
    }
  }

  private static IOException createRegionChainException(byte[] key) {
    return new IOException(
        "regions overlap or leave a gap at row key '" + Bytes.toStringBinary(key) + "'");
  }
}
