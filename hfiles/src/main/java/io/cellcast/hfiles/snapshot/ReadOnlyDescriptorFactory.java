package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.hbase.MemoryCompactionPolicy;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.regionserver.CompactSplit;
import org.apache.hadoop.hbase.regionserver.DefaultMemStore;
import org.apache.hadoop.hbase.regionserver.DefaultStoreEngine;
import org.apache.hadoop.hbase.regionserver.DisabledRegionSplitPolicy;
import org.apache.hadoop.hbase.regionserver.FlushAllStoresPolicy;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.MemStoreLAB;
import org.apache.hadoop.hbase.regionserver.StoreEngine;
import org.apache.hadoop.hbase.regionserver.compactions.ExploringCompactionPolicy;
import org.apache.hadoop.hbase.regionserver.storefiletracker.StoreFileTrackerFactory;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Rewrites a snapshot's table descriptor for read-only use. Keeps the settings that determine cell
 * visibility. Resets write-path settings, which may name classes that exist only on the servers.
 */
final class ReadOnlyDescriptorFactory {
  /** Set on each column family, where they override the table and cluster configuration. */
  private static final Map<String, String> FAMILY_SETTINGS =
      Map.of(
          StoreFileTrackerFactory.TRACKER_IMPL, ManifestStoreFileTracker.class.getName(),
          StoreEngine.STORE_ENGINE_CLASS_KEY, DefaultStoreEngine.class.getName(),
          DefaultStoreEngine.DEFAULT_COMPACTION_POLICY_CLASS_KEY,
              ExploringCompactionPolicy.class.getName(),
          HStore.MEMSTORE_CLASS_NAME, DefaultMemStore.class.getName(),
          MemStoreLAB.USEMSLAB_KEY, "false",
          // Otherwise, HBase does not cache the index blocks of references and links.
          CompactSplit.HBASE_REGION_SERVER_ENABLE_COMPACTION, "false",
          CacheConfig.PREFETCH_BLOCKS_ON_OPEN_KEY, "false");

  private static final String NO_STORAGE_POLICY = "NONE";

  private ReadOnlyDescriptorFactory() {}

  /** Keeps only the column families of {@code scan}, so that no other store files are opened. */
  static TableDescriptor createTableDescriptor(
      TableDescriptor table, SnapshotRegionManifest regionManifest, Scan scan) throws IOException {
    for (byte[] family : scan.getFamilyMap().keySet()) {
      if (!table.hasColumnFamily(family)) {
        throw new IOException("the snapshot has no column family " + Bytes.toStringBinary(family));
      }
    }
    TableDescriptorBuilder builder =
        TableDescriptorBuilder.newBuilder(table)
            .setReadOnly(true)
            .setRegionSplitPolicyClassName(DisabledRegionSplitPolicy.class.getName())
            .setFlushPolicyClassName(FlushAllStoresPolicy.class.getName())
            .setValue(HRegion.REGION_STORAGE_POLICY_KEY, NO_STORAGE_POLICY);
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      if (scan.hasFamilies() && !scan.getFamilyMap().containsKey(family.getName())) {
        builder.removeColumnFamily(family.getName());
      } else {
        builder.modifyColumnFamily(createFamilyDescriptor(family, regionManifest));
      }
    }
    return builder.build();
  }

  private static ColumnFamilyDescriptor createFamilyDescriptor(
      ColumnFamilyDescriptor family, SnapshotRegionManifest regionManifest) {
    ColumnFamilyDescriptorBuilder builder =
        ColumnFamilyDescriptorBuilder.newBuilder(family)
            .setStoragePolicy(NO_STORAGE_POLICY)
            .setInMemoryCompaction(MemoryCompactionPolicy.NONE)
            .setPrefetchBlocksOnOpen(false);
    FAMILY_SETTINGS.forEach(builder::setValue);
    ManifestStoreFileTracker.setStoreFiles(builder, regionManifest);
    return builder.build();
  }
}
