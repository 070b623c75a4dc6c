package io.cellcast.hfiles.snapshot;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionReplicaUtil;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.HFileLink;
import org.apache.hadoop.hbase.io.Reference;
import org.apache.hadoop.hbase.regionserver.CreateStoreFileWriterParams;
import org.apache.hadoop.hbase.regionserver.StoreContext;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.regionserver.storefiletracker.StoreFileTracker;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest.FamilyFiles;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest.StoreFile;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;

/**
 * Supplies a store with the files listed in the snapshot manifest instead of those in its
 * directory, so that the snapshot need not be restored. HBase instantiates it by reflection.
 */
public final class ManifestStoreFileTracker implements StoreFileTracker {
  private static final String FILES_KEY = "cellcast.snapshot.files";

  private final Configuration conf;
  private final StoreContext store;

  public ManifestStoreFileTracker(Configuration conf, boolean unusedIsPrimary, StoreContext store) {
    this.conf = conf;
    this.store = store;
  }

  /**
   * Stores the file list in the column family descriptor, the only object through which HBase can
   * pass it to a tracker.
   */
  static void setStoreFiles(ColumnFamilyDescriptorBuilder family, SnapshotRegionManifest region) {
    byte[] name = family.build().getName();
    for (FamilyFiles files : region.getFamilyFilesList()) {
      if (Arrays.equals(files.getFamilyName().toByteArray(), name)) {
        family.setValue(FILES_KEY, Base64.getEncoder().encodeToString(files.toByteArray()));
      }
    }
  }

  @Override
  public List<StoreFileInfo> load() throws IOException {
    byte[] listed = store.getFamily().getValue(Bytes.toBytes(FILES_KEY));
    List<StoreFileInfo> files = new ArrayList<>();
    if (listed != null) {
      for (StoreFile file :
          FamilyFiles.parseFrom(Base64.getDecoder().decode(listed)).getStoreFilesList()) {
        files.add(createLinkedFileInfo(file));
      }
    }
    return files;
  }

  /** Uses an HFileLink, which finds the file even if it is archived during a read. */
  private StoreFileInfo createLinkedFileInfo(StoreFile file) throws IOException {
    RegionInfo region = RegionReplicaUtil.getRegionInfoForDefaultReplica(store.getRegionInfo());
    Pair<String, String> regionAndFile =
        file.hasReference()
            ? StoreFileInfo.getReferredToRegionAndFile(file.getName())
            : Pair.newPair(region.getEncodedName(), file.getName());
    HFileLink link =
        HFileLink.build(
            conf,
            region.getTable(),
            regionAndFile.getFirst(),
            store.getFamily().getNameAsString(),
            regionAndFile.getSecond());
    // Keeps the listed name, because it contains a bulk load's sequence ID and compactions refer to
    // it.
    Path listed = new Path(store.getFamilyStoreDirectoryPath(), file.getName());
    return new LinkedStoreFileInfo(
        conf,
        store.getRegionFileSystem().getFileSystem(),
        new FileStatus(file.getFileSize(), false, 0, 0, 0, listed),
        file.hasReference() ? Reference.convert(file.getReference()) : null,
        link);
  }

  @Override
  public boolean requireWritingToTmpDirFirst() {
    return true;
  }

  @Override
  public void add(Collection<StoreFileInfo> files) throws IOException {
    throw ReadOnlyFileSystem.createReadOnlyException();
  }

  @Override
  public void replace(Collection<StoreFileInfo> compacted, Collection<StoreFileInfo> files)
      throws IOException {
    throw ReadOnlyFileSystem.createReadOnlyException();
  }

  @Override
  public void set(List<StoreFileInfo> files) throws IOException {
    throw ReadOnlyFileSystem.createReadOnlyException();
  }

  @Override
  public StoreFileWriter createWriter(CreateStoreFileWriterParams params) throws IOException {
    throw ReadOnlyFileSystem.createReadOnlyException();
  }

  @Override
  public TableDescriptorBuilder updateWithTrackerConfigs(TableDescriptorBuilder table) {
    return table;
  }
}
