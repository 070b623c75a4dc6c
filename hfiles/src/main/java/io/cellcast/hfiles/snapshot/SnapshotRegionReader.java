package io.cellcast.hfiles.snapshot;

import io.cellcast.hfiles.CompressionCodecInstaller;
import io.cellcast.hfiles.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.IsolationLevel;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionReplicaUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.hfile.BlockCache;
import org.apache.hadoop.hbase.io.hfile.IndexOnlyLruBlockCache;
import org.apache.hadoop.hbase.mob.MobFileCache;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.apache.hadoop.io.IOUtils;
import org.apache.hbase.thirdparty.com.google.common.io.Closer;
import org.jspecify.annotations.Nullable;

/** Opens a snapshot region as an {@link HRegion} for one scan. */
final class SnapshotRegionReader implements Closeable {
  private static final long INDEX_CACHE_BYTES = 16 << 20;

  /** A primary replica would write to the region directory when it opens. */
  private static final int READ_ONLY_REPLICA = 1;

  private final Closer resources = Closer.create();
  private final HRegion region;
  private final Scan scan;

  /** The scan's filter if {@link BlockRowScanner} supports the scan, otherwise null. */
  private final @Nullable RowConditions fastPathConditions;

  private final boolean hasMobFamily;

  static SnapshotRegionReader open(
      Configuration conf,
      Path root,
      TableDescriptor table,
      SnapshotRegionManifest regionManifest,
      Scan scan)
      throws IOException {
    CompressionCodecInstaller.installCodecs(conf);
    TableDescriptor readOnlyDescriptor =
        ReadOnlyDescriptorFactory.createTableDescriptor(table, regionManifest, scan);
    RegionInfo info = ProtobufUtil.toRegionInfo(regionManifest.getRegionInfo());
    HRegion region =
        HRegion.newHRegion(
            CommonFSUtils.getTableDir(root, table.getTableName()),
            null,
            new ChecksumVerifyingFileSystem(FileSystems.of(root, conf)),
            conf,
            RegionReplicaUtil.getRegionInfoForReplica(info, READ_ONLY_REPLICA),
            readOnlyDescriptor,
            null);
    SnapshotRegionReader reader = new SnapshotRegionReader(region, scan);
    try {
      reader.initialize(conf);
      return reader;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(reader);
      throw e;
    }
  }

  private SnapshotRegionReader(HRegion region, Scan requestedScan) throws IOException {
    this.region = region;
    scan = new Scan(requestedScan);
    // All cells in store files are committed.
    scan.setIsolationLevel(IsolationLevel.READ_UNCOMMITTED).setReadType(Scan.ReadType.STREAM);
    scan.setCacheBlocks(false);
    List<ColumnFamilyDescriptor> families =
        Arrays.asList(region.getTableDescriptor().getColumnFamilies());
    fastPathConditions =
        BlockRowScanner.supportsScan(scan, families)
            ? RowConditions.of(scan.getFilter()).orElse(null)
            : null;
    hasMobFamily = families.stream().anyMatch(ColumnFamilyDescriptor::isMobEnabled);
  }

  @SuppressWarnings("deprecation") // The other ways to open a region require a WAL.
  private void initialize(Configuration conf) throws IOException {
    // Caches index blocks, because every seek reads the index.
    BlockCache indexCache =
        new IndexOnlyLruBlockCache(INDEX_CACHE_BYTES, HConstants.DEFAULT_BLOCKSIZE, true, conf);
    resources.register(indexCache::shutdown);
    region.setBlockCache(indexCache);
    if (hasMobFamily) {
      MobFileCache mobFileCache = new MobFileCache(conf);
      resources.register(mobFileCache::shutdown);
      region.setMobFileCache(mobFileCache);
    }
    region.setRestoredRegion(true);
    region.initialize();
    resources.register(() -> region.close(true));
    for (HStoreFile file : getStoreFiles()) {
      TrailerVerifier.verifyTrailer(file.getReader().getHFileReader(), conf);
    }
  }

  List<HStore> getStores() {
    return region.getStores();
  }

  List<HStoreFile> getStoreFiles() {
    return region.getStores().stream().flatMap(store -> store.getStorefiles().stream()).toList();
  }

  RowScanner createScanner() throws IOException {
    if (fastPathConditions == null) {
      return createRegionScanner();
    }
    List<FamilyScanner> families = new ArrayList<>();
    for (ColumnFamilyDescriptor family : region.getTableDescriptor().getColumnFamilies()) {
      families.add(new FamilyScanner(region.getStore(family.getName()), scan));
    }
    return new BlockRowScanner(families, scan, fastPathConditions);
  }

  /** Creates HBase's own scanner, which supports every scan. */
  RowScanner createRegionScanner() throws IOException {
    RegionScanner scanner = region.getScanner(scan);
    return new RegionScannerAdapter(resources.register(scanner), hasMobFamily);
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }
}
