package io.cellcast.hfiles.bulk;

import io.cellcast.hfiles.FileSystems;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContext;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.regionserver.StoreUtils;
import org.apache.hadoop.hbase.security.EncryptionUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Writes a sequence of HFiles for one column family, in the same format as a memstore flush. */
final class FamilyWriter {
  private final Configuration conf;
  private final Path directory;
  private final ColumnFamilyDescriptor family;
  private final boolean includesTags;
  private final byte[] familyName;
  private final List<Path> files = new ArrayList<>();
  private @Nullable StoreFileWriter currentWriter;

  FamilyWriter(
      Configuration conf, Path directory, ColumnFamilyDescriptor family, boolean includesTags) {
    this.conf = conf;
    this.directory = directory;
    this.family = family;
    this.includesTags = includesTags;
    familyName = family.getName();
  }

  boolean matchesFamily(Cell cell) {
    return CellUtil.matchingFamily(cell, familyName);
  }

  void append(Cell cell) throws IOException {
    if (currentWriter == null) {
      currentWriter =
          new StoreFileWriter.Builder(conf, CacheConfig.DISABLED, FileSystems.of(directory, conf))
              .withOutputDir(directory)
              .withBloomType(family.getBloomFilterType())
              .withFileContext(createFileContext())
              .build();
      files.add(currentWriter.getPath());
    }
    currentWriter.append(cell);
  }

  private HFileContext createFileContext() throws IOException {
    return new HFileContextBuilder()
        .withColumnFamily(familyName)
        .withCompression(family.getCompressionType())
        .withDataBlockEncoding(family.getDataBlockEncoding())
        .withBlockSize(family.getBlocksize())
        .withEncryptionContext(EncryptionUtil.createEncryptionContext(conf, family))
        .withIncludesTags(includesTags)
        .withCompressTags(family.isCompressTags())
        .withChecksumType(StoreUtils.getChecksumType(conf))
        .withBytesPerCheckSum(StoreUtils.getBytesPerChecksum(conf))
        .withCreateTime(System.currentTimeMillis())
        .build();
  }

  /** Returns the bytes written to the current HFile, or 0 if none is open. */
  long getCurrentFileSize() throws IOException {
    return currentWriter == null ? 0 : currentWriter.getPos();
  }

  void closeCurrentFile() throws IOException {
    StoreFileWriter writer = currentWriter;
    currentWriter = null;
    if (writer != null) {
      writer.appendFileInfo(
          HStoreFile.BULKLOAD_TIME_KEY, Bytes.toBytes(System.currentTimeMillis()));
      writer.appendTrackedTimestampsToMetadata();
      writer.close();
    }
  }

  List<Path> getFiles() {
    return files;
  }

  void deleteFiles() throws IOException {
    try {
      closeCurrentFile();
    } finally {
      for (Path file : files) {
        FileSystems.of(file, conf).delete(file, false);
      }
    }
  }
}
