package io.cellcast.hfiles.bulk;

import io.cellcast.hfiles.CompressionCodecInstaller;
import io.cellcast.storage.BulkLoadService;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.tool.BulkLoadHFilesTool;
import org.apache.hadoop.hbase.tool.LoadIncrementalHFiles;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hbase.thirdparty.com.google.common.collect.Multimap;

/** Implements bulk loads with HBase's HFile writer and bulk load tool. */
public final class HFileBulkLoadService implements BulkLoadService {
  @Override
  public Writer createWriter(
      Configuration conf,
      Path directory,
      TableDescriptor table,
      byte[][] regionStarts,
      boolean includesTags) {
    CompressionCodecInstaller.installCodecs(conf);
    return new RollingHFileWriter(conf, directory, table, regionStarts, includesTags);
  }

  @Override
  public void load(Configuration conf, TableName table, List<String> files) throws IOException {
    Map<byte[], List<Path>> pathsByFamily = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (String file : files) {
      Path path = new Path(file);
      byte[] family = Bytes.toBytes(path.getParent().getName());
      pathsByFamily.computeIfAbsent(family, unused -> new ArrayList<>()).add(path);
    }
    CompressionCodecInstaller.installCodecs(conf);
    Configuration loaderConf = new Configuration(conf);
    // HBase's default limit of 32 would reject a large job after all its HFiles are written.
    loaderConf.setIfUnset(
        BulkLoadHFiles.MAX_FILES_PER_REGION_PER_FAMILY, Integer.toString(Integer.MAX_VALUE));
    try {
      new StrictLoader(loaderConf).bulkLoad(table, pathsByFamily);
    } catch (IOException e) {
      // A region server that cannot load an HFile reports only that the load must be retried.
      throw new IOException(
          "HBase did not load all the files into %s: %s. Check the region server logs. The region servers must be able to read stagingDir and, for ZSTD, use the same %s as this job."
              .formatted(table, e, Compression.ZSTD_CODEC_CLASS_KEY),
          e);
    }
  }

  /** Fails on a missing HFile, which HBase's loader skips while reporting success. */
  @SuppressWarnings("deprecation")
  private static final class StrictLoader extends BulkLoadHFilesTool {
    StrictLoader(Configuration conf) {
      super(conf);
    }

    @Override
    protected Pair<List<LoadIncrementalHFiles.LoadQueueItem>, String> groupOrSplit(
        Multimap<ByteBuffer, LoadIncrementalHFiles.LoadQueueItem> groups,
        LoadIncrementalHFiles.LoadQueueItem file,
        Table table,
        Pair<byte[][], byte[][]> regions)
        throws IOException {
      var splitResult = super.groupOrSplit(groups, file, table, regions);
      if (splitResult != null && splitResult.getSecond() != null) {
        throw new FileNotFoundException(
            "Staged HFile %s is missing. Option stagingDir must be on a file system that the executors, the driver and HBase share"
                .formatted(file.getFilePath()));
      }
      return splitResult;
    }
  }
}
