package io.cellcast.hfiles;

import static io.cellcast.hfiles.HFileTestCluster.createCell;
import static io.cellcast.hfiles.HFileTestCluster.createPut;
import static io.cellcast.hfiles.HFileTestCluster.createRows;
import static io.cellcast.hfiles.HFileTestCluster.newFamilyBuilder;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdOutputStream;
import io.cellcast.storage.SnapshotService;
import io.cellcast.storage.SnapshotService.Region;
import io.cellcast.storage.SnapshotService.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HFileSnapshotServiceTest {
  private final HFileTestCluster hbase = HFileTestCluster.getShared();

  @Test
  void roundTripsEveryCompressionAndEncoding() throws Exception {
    List<ColumnFamilyDescriptorBuilder> families = new ArrayList<>();
    List<KeyValue> flushed = new ArrayList<>();
    List<KeyValue> loaded = new ArrayList<>();
    for (Algorithm compression :
        List.of(Algorithm.NONE, Algorithm.GZ, Algorithm.SNAPPY, Algorithm.LZ4, Algorithm.ZSTD)) {
      for (DataBlockEncoding encoding : DataBlockEncoding.values()) {
        String name = compression + "_" + encoding;
        families.add(
            newFamilyBuilder(name)
                .setCompressionType(compression)
                .setDataBlockEncoding(encoding)
                .setBlocksize(1024));
        flushed.addAll(createRows(100, name));
        // Larger than a codec's buffer.
        loaded.add(createCell("00050", name, "loaded", 1, "0123456789".repeat(30_000)));
      }
    }
    TableName table = hbase.createTable("formats", families);
    putAll(table, flushed);
    hbase.bulkLoad(table, loaded);

    Snapshot snapshot = hbase.takeSnapshot(table, "formats");

    assertThat(hbase.scanSnapshot(snapshot, new Scan()))
        .hasSize(100)
        .isEqualTo(hbase.scanOnline(table, new Scan()));
  }

  @Test
  void rawZstdFramesMatchHadoopNativeCodec() throws Exception {
    byte[] block = toBytes("block ".repeat(100_000));
    Configuration nativeCodecConf = new Configuration(hbase.conf);
    nativeCodecConf.unset(Compression.ZSTD_CODEC_CLASS_KEY);
    CompressionCodecInstaller.installCodecs(nativeCodecConf);
    var written = new ByteArrayOutputStream();
    var compressor = Algorithm.ZSTD.getCompressor();
    try (var out = Algorithm.ZSTD.createPlainCompressionStream(written, compressor)) {
      out.write(block);
    }
    assertThat(Zstd.decompress(written.toByteArray(), block.length)).isEqualTo(block);

    // Hadoop streams its frames, so their headers have no content size.
    var streamed = new ByteArrayOutputStream();
    try (var out = new ZstdOutputStream(streamed)) {
      out.write(block);
    }
    CompressionCodecInstaller.installCodecs(hbase.conf);
    try (var in =
        Algorithm.ZSTD.createDecompressionStream(
            new ByteArrayInputStream(streamed.toByteArray()),
            Algorithm.ZSTD.getDecompressor(),
            0)) {
      assertThat(in.readAllBytes()).isEqualTo(block);
    }
  }

  @Test
  void appliesTtlAtReadTime() throws Exception {
    TableName table =
        hbase.createTable(
            "ttl",
            List.of(
                newFamilyBuilder("d").setTimeToLive(3600),
                newFamilyBuilder("m").setTimeToLive(3600).setMinVersions(1).setMaxVersions(3)));
    long now = System.currentTimeMillis();
    hbase.applyMutations(
        table,
        List.of(
            createPut(createCell("kept", "d", "q", now, "x")),
            createPut(createCell("min", "m", "q", 1, "x"))));
    Tag ttl = new ArrayBackedTag(TagType.TTL_TAG_TYPE, toBytes(1L));
    // A flush would drop these two.
    hbase.bulkLoad(
        table,
        List.of(
            createCell("family", "d", "q", now - 3_700_000, "x"),
            createCell("fresh", "d", "q", now, "x"),
            new KeyValue(
                toBytes("tag"),
                toBytes("d"),
                toBytes("q"),
                now - 10,
                toBytes("x"),
                new Tag[] {ttl})));

    assertThat(hbase.scanSnapshot(hbase.takeSnapshot(table, "ttl"), new Scan()))
        .containsExactly("fresh/d:q@" + now + "=x", "kept/d:q@" + now + "=x", "min/m:q@1=x");
  }

  @Test
  void newerCellInEmptyQualifierDoesNotHideFamilyDeleteMarker() throws Exception {
    TableName table = hbase.createTable("empty_qualifier", List.of(newFamilyBuilder("d")));
    Cell marker = new KeyValue(toBytes("r"), toBytes("d"), null, 2, KeyValue.Type.DeleteFamily);
    hbase.bulkLoad(
        table, List.of(createCell("r", "d", "", 3, ""), marker, createCell("r", "d", "q", 1, "x")));

    assertThat(hbase.scanSnapshot(hbase.takeSnapshot(table, "empty_qualifier"), new Scan()))
        .containsExactly("r/d:@3=");
  }

  @Test
  void readsExportedCloneWithoutTableOrWrites(@TempDir Path exportDirectory) throws Exception {
    hbase.admin.createNamespace(NamespaceDescriptor.create("app").build());
    TableName original =
        hbase.createTable(
            "app:original",
            List.of(
                newFamilyBuilder("d"),
                newFamilyBuilder("m").setMobEnabled(true).setMobThreshold(3)));
    putAll(original, createRows(100, "d"));
    putAll(original, createRows(100, "m"));
    hbase.admin.snapshot("original", original);
    TableName clone = TableName.valueOf("app:clone");
    hbase.admin.cloneSnapshot("original", clone);
    hbase
        .admin
        .splitRegionAsync(hbase.admin.getRegions(clone).get(0).getRegionName(), toBytes("00040"))
        .get();
    List<String> onlineRows = hbase.scanOnline(clone, new Scan());
    // A disabled table's snapshot lists the split parent as well.
    hbase.admin.disableTable(clone);
    hbase.admin.snapshot("clone", clone);
    hbase.admin.deleteTable(clone);
    hbase.admin.disableTable(original);
    hbase.admin.deleteTable(original);
    // Reproduces the directory layout of ExportSnapshot.
    Path root = exportDirectory.resolve("an export");
    for (String directory : List.of(".hbase-snapshot/clone", "archive/data/app")) {
      FileUtils.copyDirectory(
          hbase.sandbox.getRootDir().resolve(directory).toFile(), root.resolve(directory).toFile());
    }
    List<String> before = listFiles(root);
    Configuration offlineConf = new Configuration();
    offlineConf.set(HConstants.HBASE_DIR, root.toString());

    List<String> actualRows = new ArrayList<>();
    for (Region region : SnapshotService.find().open(offlineConf, clone, "clone").regions()) {
      Region deserialized = SerializationUtils.clone(region);
      actualRows.addAll(hbase.scanSnapshot(deserialized, new Scan()));
    }

    assertThat(actualRows).hasSize(100).isEqualTo(onlineRows);
    assertThat(listFiles(root)).isEqualTo(before);
  }

  @Test
  void splitPointsBalanceBytes() throws Exception {
    TableName table = hbase.createTable("cuts", List.of(newFamilyBuilder("d").setBlocksize(1024)));
    List<KeyValue> cells = new ArrayList<>(createRows(4000, "d"));
    cells.add(createCell("zzz", "d", "q", 1, "far from the rest"));
    hbase.bulkLoad(table, cells.subList(0, 1000));
    hbase.bulkLoad(table, cells.subList(1000, cells.size()));
    Region region = hbase.takeSnapshot(table, "cuts").regions().get(0);

    List<byte[]> boundaries = new ArrayList<>(region.findSplitPoints(hbase.conf, 8));

    assertThat(region.sizeInBytes()).isBetween(150_000L, 250_000L);
    assertThat(boundaries).hasSize(7);
    boundaries.add(0, region.startKey());
    boundaries.add(region.stopKey());
    for (int i = 0; i < 8; i++) {
      Scan part = new Scan().withStartRow(boundaries.get(i)).withStopRow(boundaries.get(i + 1));
      assertThat(hbase.scanSnapshot(region, part)).hasSizeBetween(400, 600);
    }
  }

  @Test
  void doesNotLoadServerOnlyClasses() throws Exception {
    TableName table = hbase.createTable("policies", List.of(newFamilyBuilder("d")));
    putAll(table, createRows(3, "d"));
    hbase.admin.disableTable(table);
    hbase.admin.modifyTable(
        TableDescriptorBuilder.newBuilder(hbase.admin.getDescriptor(table))
            .setRegionSplitPolicyClassName("com.example.SplitPolicy")
            .setCoprocessor("com.example.Observer")
            .setValue("hbase.hstore.engine.class", "com.example.Engine")
            .build());

    assertThat(hbase.scanSnapshot(hbase.takeSnapshot(table, "policies"), new Scan())).hasSize(3);
  }

  private void putAll(TableName table, List<KeyValue> cells) throws Exception {
    List<Put> puts = new ArrayList<>();
    for (Cell cell : cells) {
      puts.add(createPut(cell));
    }
    hbase.applyMutations(table, puts);
  }

  private static List<String> listFiles(Path root) throws Exception {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.map(path -> path + " " + path.toFile().lastModified()).sorted().toList();
    }
  }
}
