package io.cellcast.hfiles.snapshot;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import io.cellcast.hfiles.CompressionCodecInstaller;
import io.cellcast.hfiles.FileSystems;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionInfoBuilder;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.HFileLink;
import org.apache.hadoop.hbase.io.Reference;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileBlockIndex;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest.FamilyFiles;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotRegionManifest.StoreFile;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/**
 * A snapshot region of random store files, written by HBase's writer without a cluster. Its few
 * keys, columns, timestamps and sequence IDs collide often.
 */
final class RandomRegion {
  static final int ROW_COUNT = 150;
  static final int TIMESTAMP_COUNT = 8;
  static final int VALUE_COUNT = 10;

  /** Sorts before the other qualifiers, like the empty one, but after family delete markers. */
  static final String EMPTY_QUALIFIER_SUBSTITUTE = "!";

  private static final long START_MILLIS = System.currentTimeMillis();
  private static final long HOUR_MILLIS = 3_600_000;
  private static final TableName TABLE = TableName.valueOf("random");
  private static final List<Algorithm> COMPRESSIONS =
      List.of(Algorithm.NONE, Algorithm.GZ, Algorithm.SNAPPY, Algorithm.LZ4, Algorithm.ZSTD);
  private static final List<KeyValue.Type> DELETE_TYPES =
      List.of(
          KeyValue.Type.Delete,
          KeyValue.Type.DeleteColumn,
          KeyValue.Type.DeleteFamily,
          KeyValue.Type.DeleteFamilyVersion);

  final List<String> families;
  final List<String> qualifiers;
  private final Random random;
  private final Configuration conf;
  private final Path root;
  private final boolean isReference;
  private final RegionInfo region = createRegionInfo(2);
  private final RegionInfo parentRegion = createRegionInfo(1);
  private final TableDescriptor table;
  private final SnapshotRegionManifest manifest;

  /**
   * With {@code isReference}, the region is the same except for what HBase's scanner misreads. It
   * has no ROWCOL Bloom filter, whose lazy seeks can reorder cells. It has {@link
   * #EMPTY_QUALIFIER_SUBSTITUTE} for the empty qualifier, after which that scanner can skip a
   * family delete marker.
   */
  RandomRegion(Configuration baseConf, Path root, Random random, boolean isReference)
      throws IOException {
    this.isReference = isReference;
    qualifiers =
        List.of(
            isReference ? EMPTY_QUALIFIER_SUBSTITUTE : "",
            "p",
            "q",
            "qq",
            "r",
            "a-qualifier-of-23-bytes");
    this.random = random;
    this.root = root;
    conf = new Configuration(baseConf);
    CommonFSUtils.setRootDir(conf, root);
    // Small index blocks make an index of several levels.
    conf.setInt(HFileBlockIndex.MAX_CHUNK_SIZE_KEY, random.nextBoolean() ? 128 : 1 << 17);
    CompressionCodecInstaller.installCodecs(conf);
    families = List.of("a", "b", "cc").subList(0, 1 + random.nextInt(3));
    TableDescriptorBuilder tableBuilder = TableDescriptorBuilder.newBuilder(TABLE);
    SnapshotRegionManifest.Builder manifestBuilder =
        SnapshotRegionManifest.newBuilder().setRegionInfo(ProtobufUtil.toRegionInfo(region));
    for (String name : families) {
      ColumnFamilyDescriptor family = generateFamily(name);
      tableBuilder.setColumnFamily(family);
      FamilyFiles.Builder files =
          FamilyFiles.newBuilder().setFamilyName(ByteString.copyFromUtf8(name));
      for (int count = pickRandom(List.of(0, 1, 1, 2, 2, 3, 5)); count > 0; count--) {
        files.addStoreFiles(writeStoreFile(family, count));
      }
      manifestBuilder.addFamilyFiles(files);
    }
    table = tableBuilder.build();
    manifest = manifestBuilder.build();
  }

  SnapshotRegionReader openReader(Scan scan) throws IOException {
    return SnapshotRegionReader.open(conf, root, table, manifest, scan);
  }

  /**
   * Returns keys of several lengths, in the order of {@code index}. Some extend the previous one.
   */
  static byte[] createRowKey(int index) {
    return toBytes("%03d".formatted(index / 3) + List.of("", "\0", "-long-suffix").get(index % 3));
  }

  /** Returns timestamps an hour apart, so that no cell expires while a test runs. */
  long getTimestamp(int index) {
    return START_MILLIS - (TIMESTAMP_COUNT - index) * HOUR_MILLIS + HOUR_MILLIS / 2;
  }

  private <T> T pickRandom(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static RegionInfo createRegionInfo(long regionId) {
    return RegionInfoBuilder.newBuilder(TABLE).setRegionId(regionId).build();
  }

  private ColumnFamilyDescriptor generateFamily(String name) {
    boolean hasTtl = random.nextInt(3) == 0;
    BloomType bloomType = pickRandom(List.of(BloomType.NONE, BloomType.ROW, BloomType.ROWCOL));
    return ColumnFamilyDescriptorBuilder.newBuilder(toBytes(name))
        .setMaxVersions(1 + random.nextInt(3))
        .setTimeToLive(hasTtl ? (int) (5 * HOUR_MILLIS / 1000) : HConstants.FOREVER)
        .setMinVersions(hasTtl ? random.nextInt(2) : 0)
        .setKeepDeletedCells(pickRandom(List.of(KeepDeletedCells.values())))
        .setBloomFilterType(
            isReference && bloomType == BloomType.ROWCOL ? BloomType.NONE : bloomType)
        .build();
  }

  /** Writes a flushed or bulk-loaded file, and lists it directly, as a link or as a half file. */
  private StoreFile writeStoreFile(ColumnFamilyDescriptor family, int fileIndex)
      throws IOException {
    boolean isBulkLoaded = random.nextInt(4) == 0;
    boolean isInParent = random.nextInt(3) == 0;
    boolean hasTags = random.nextInt(3) == 0;
    // Distinct, because HBase orders files with equal IDs by size, which differs in the reference.
    int maxSequenceId = pickRandom(List.of(0, 5, 200, 70_000)) + fileIndex;
    String name =
        "%016x".formatted(random.nextLong())
            + (isBulkLoaded ? "_SeqId_" + maxSequenceId + "_" : "");
    Path path =
        new Path(
            CommonFSUtils.getTableDir(root, TABLE),
            String.join(
                "/",
                (isInParent ? parentRegion : region).getEncodedName(),
                family.getNameAsString(),
                name));
    FileSystem fs = FileSystems.of(root, conf);
    StoreFileWriter writer =
        new StoreFileWriter.Builder(conf, CacheConfig.DISABLED, fs)
            .withFilePath(path)
            .withBloomType(family.getBloomFilterType())
            .withFileContext(
                new HFileContextBuilder()
                    .withBlockSize(pickRandom(List.of(64, 500, 4000)))
                    .withDataBlockEncoding(pickRandom(List.of(DataBlockEncoding.values())))
                    .withCompression(pickRandom(COMPRESSIONS))
                    .withIncludesMvcc(!isBulkLoaded || random.nextBoolean())
                    .withIncludesTags(hasTags)
                    .withCompressTags(hasTags && random.nextBoolean())
                    .build())
            .build();
    boolean isHalfFile = isInParent && random.nextInt(3) > 0;
    List<KeyValue> cells = generateCells(family.getName(), hasTags, maxSequenceId);
    for (KeyValue cell : cells) {
      writer.append(cell);
    }
    if (isBulkLoaded) {
      writer.appendFileInfo(HStoreFile.BULKLOAD_TIME_KEY, toBytes(START_MILLIS));
      writer.appendTrackedTimestampsToMetadata();
    } else {
      writer.appendMetadata(maxSequenceId, false);
    }
    writer.close();
    StoreFile.Builder file = StoreFile.newBuilder().setFileSize(fs.getFileStatus(path).getLen());
    if (isHalfFile && cells.size() > 10) {
      // HBase creates a reference only to a half that has cells.
      byte[] splitRow = CellUtil.cloneRow(cells.get(cells.size() / 2));
      Reference half =
          random.nextBoolean()
              ? Reference.createTopReference(splitRow)
              : Reference.createBottomReference(splitRow);
      return file.setName(name + "." + parentRegion.getEncodedName())
          .setReference(half.convert())
          .build();
    }
    return file.setName(isInParent ? HFileLink.createHFileLinkName(parentRegion, name) : name)
        .build();
  }

  private List<KeyValue> generateCells(byte[] family, boolean hasTags, int maxSequenceId) {
    boolean hasDeleteMarkers = random.nextBoolean();
    List<KeyValue> cells = new ArrayList<>();
    for (int count = pickRandom(List.of(0, 3, 100, 400, 400, 1200)); count > 0; count--) {
      KeyValue.Type type =
          hasDeleteMarkers && random.nextInt(8) == 0 ? pickRandom(DELETE_TYPES) : KeyValue.Type.Put;
      boolean isFamilyMarker =
          type == KeyValue.Type.DeleteFamily || type == KeyValue.Type.DeleteFamilyVersion;
      List<Tag> tags =
          hasTags && random.nextInt(4) == 0
              ? List.of(new ArrayBackedTag(TagType.TTL_TAG_TYPE, toBytes(3 * HOUR_MILLIS)))
              : List.of();
      KeyValue cell =
          new KeyValue(
              createRowKey(random.nextInt(ROW_COUNT)),
              family,
              toBytes(isFamilyMarker ? "" : pickRandom(qualifiers)),
              getTimestamp(random.nextInt(TIMESTAMP_COUNT)),
              type,
              toBytes(type == KeyValue.Type.Put ? generateValue() : ""),
              tags);
      cell.setSequenceId(random.nextBoolean() ? 0 : random.nextInt(maxSequenceId + 1));
      cells.add(cell);
    }
    cells.sort(CellComparator.getInstance());
    return cells;
  }

  private String generateValue() {
    int suffixLength = random.nextInt(100) == 0 ? 5000 : random.nextInt(3);
    return random.nextInt(20) == 0 ? "" : random.nextInt(VALUE_COUNT) + "v".repeat(suffixLength);
  }
}
