package io.cellcast.hfiles.snapshot;

import io.cellcast.hbase.RowIterator;
import io.cellcast.storage.SnapshotService;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.exceptions.DeserializationException;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest;
import org.apache.hadoop.io.IOUtils;

/** One region's snapshot manifest, which is serialized to the tasks that read the region. */
final class SnapshotRegion implements SnapshotService.Region {
  private static final long serialVersionUID = 1;

  private final SnapshotLocation location;
  private final byte[] serializedDescriptor;
  private final byte[] serializedManifest;
  private final byte[] startKey;
  private final byte[] stopKey;
  private final long sizeInBytes;

  SnapshotRegion(
      SnapshotLocation location,
      byte[] serializedDescriptor,
      SnapshotRegionManifest manifest,
      long sizeInBytes) {
    this.location = location;
    this.serializedDescriptor = serializedDescriptor;
    serializedManifest = manifest.toByteArray();
    startKey = manifest.getRegionInfo().getStartKey().toByteArray();
    stopKey = manifest.getRegionInfo().getEndKey().toByteArray();
    this.sizeInBytes = sizeInBytes;
  }

  @Override
  public byte[] startKey() {
    return startKey;
  }

  @Override
  public byte[] stopKey() {
    return stopKey;
  }

  @Override
  public long sizeInBytes() {
    return sizeInBytes;
  }

  @Override
  public List<byte[]> findSplitPoints(Configuration conf, int partitionCount) throws IOException {
    if (partitionCount < 2) {
      return List.of();
    }
    try (SnapshotRegionReader reader = openReader(conf, new Scan())) {
      return SplitPointEstimator.estimateSplitPoints(
          reader.getStoreFiles(), startKey, stopKey, partitionCount);
    } catch (IOException | RuntimeException e) {
      throw location.createReadException(e);
    }
  }

  @Override
  public RowIterator scan(Configuration conf, Scan scan) throws IOException {
    SnapshotRegionReader reader = null;
    try {
      reader = openReader(conf, scan);
      return new SnapshotRowIterator(location, reader, scan.getLimit());
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(reader);
      throw location.createReadException(e);
    }
  }

  SnapshotLocation getLocation() {
    return location;
  }

  SnapshotRegionManifest parseManifest() throws IOException {
    return SnapshotRegionManifest.parseFrom(serializedManifest);
  }

  SnapshotRegionReader openReader(Configuration conf, Scan scan) throws IOException {
    TableDescriptor descriptor;
    try {
      descriptor = TableDescriptorBuilder.parseFrom(serializedDescriptor);
    } catch (DeserializationException e) {
      throw new IOException(e);
    }
    return SnapshotRegionReader.open(
        location.copyWithRootDir(conf), location.getRootPath(), descriptor, parseManifest(), scan);
  }
}
