package io.cellcast.hfiles;

import static io.cellcast.hfiles.HFileTestCluster.createCell;
import static io.cellcast.hfiles.HFileTestCluster.createPut;
import static io.cellcast.hfiles.HFileTestCluster.createRows;
import static io.cellcast.hfiles.HFileTestCluster.newFamilyBuilder;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.storage.BulkLoadService;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.TagType;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.junit.jupiter.api.Test;

class HFileBulkLoadServiceTest {
  private final HFileTestCluster hbase = HFileTestCluster.getShared();
  private final BulkLoadService service = BulkLoadService.find();

  @Test
  void appliesRegionBoundariesAndFamilySettings() throws Exception {
    var family =
        newFamilyBuilder("d")
            .setCompressionType(Algorithm.GZ)
            .setDataBlockEncoding(DataBlockEncoding.FAST_DIFF)
            .setBloomFilterType(BloomType.ROWCOL)
            .setBlocksize(1024);
    TableName table =
        hbase.createTable("bulk_settings", List.of(family), "00300", "00300x", "00600");

    List<String> files = hbase.stageHFiles(table, createRows(1000, "d"));

    assertThat(files).hasSize(4);
    try (HFile.Reader last = openHFile(files.get(3))) {
      assertThat(last.getFirstRowKey()).contains(toBytes("00600"));
      assertThat(last.getTrailer().getCompressionCodec()).isEqualTo(Algorithm.GZ);
      assertThat(last.getDataBlockEncoding()).isEqualTo(DataBlockEncoding.FAST_DIFF);
      assertThat(last.getHFileInfo().get(HStoreFile.BLOOM_FILTER_TYPE_KEY))
          .asString()
          .isEqualTo("ROWCOL");
      assertThat(last.getTrailer().getDataIndexCount()).isGreaterThan(5);
    }
    service.load(hbase.conf, table, files);
    assertThat(hbase.scanOnline(table, new Scan())).isEqualTo(formatRows(createRows(1000, "d")));
  }

  @Test
  void rollsFilesAtSizeLimitAndLoadsAll() throws Exception {
    TableName table =
        hbase.createTable("bulk_rolls", List.of(newFamilyBuilder("d").setBlocksize(512)));
    TableDescriptor small =
        TableDescriptorBuilder.newBuilder(hbase.admin.getDescriptor(table))
            .setMaxFileSize(1000)
            .build();
    List<String> files;
    try (BulkLoadService.Writer writer =
        service.createWriter(hbase.conf, hbase.newStagingPath(), small, new byte[][] {{}}, false)) {
      files = HFileTestCluster.writeCells(createRows(1000, "d"), writer);
    }

    assertThat(files).hasSizeGreaterThan(32);
    service.load(hbase.conf, table, files);
    assertThat(hbase.scanOnline(table, new Scan())).isEqualTo(formatRows(createRows(1000, "d")));
  }

  @Test
  void appliesDeleteMarkersAndTtlTags() throws Exception {
    TableName table =
        hbase.createTable("bulk_markers", List.of(newFamilyBuilder("a"), newFamilyBuilder("b")));
    hbase.applyMutations(
        table,
        List.of(
            createPut(createCell("r", "a", "gone", 1, "x")),
            createPut(createCell("r", "b", "kept", 1, "x"))));
    Tag ttl = new ArrayBackedTag(TagType.TTL_TAG_TYPE, toBytes(1000L));

    hbase.bulkLoad(
        table,
        List.of(
            new KeyValue(
                toBytes("r"), toBytes("a"), toBytes("gone"), 2, KeyValue.Type.DeleteColumn),
            new KeyValue(
                toBytes("r"), toBytes("b"), toBytes("old"), 2, toBytes("y"), new Tag[] {ttl}),
            createCell("r", "b", "new", 2, "y")));

    assertThat(hbase.scanOnline(table, new Scan())).containsExactly("r/b:kept@1=x r/b:new@2=y");
  }

  @Test
  void loadsOnlyCommittedFilesAfterRegionSplit() throws Exception {
    TableName table =
        hbase.createTable(
            "bulk_split", List.of(newFamilyBuilder("d").setCompressionType(Algorithm.ZSTD)));
    Path directory = hbase.newStagingPath();
    List<String> files;
    try (BulkLoadService.Writer committed = hbase.createWriter(table, directory);
        BulkLoadService.Writer speculative = hbase.createWriter(table, directory)) {
      files = HFileTestCluster.writeCells(createRows(100, "d"), committed);
      HFileTestCluster.writeCells(List.of(createCell("stray", "d", "q", 1, "x")), speculative);
    }
    hbase
        .admin
        .splitRegionAsync(hbase.admin.getRegions(table).get(0).getRegionName(), toBytes("00050"))
        .get();

    service.load(hbase.conf, table, files);

    assertThat(hbase.scanOnline(table, new Scan())).isEqualTo(formatRows(createRows(100, "d")));
  }

  @Test
  void failuresLeaveNoRowsOrFiles() throws Exception {
    TableName table = hbase.createTable("bulk_faults", List.of(newFamilyBuilder("d")), "00005");
    List<String> files = hbase.stageHFiles(table, createRows(10, "d"));
    Path directory = hbase.newStagingPath();
    FileSystem fs = directory.getFileSystem(hbase.conf);
    fs.delete(new Path(files.get(1)), false);

    assertThatThrownBy(() -> service.load(hbase.conf, table, files))
        .hasMessageContaining(files.get(1));
    assertThat(hbase.scanOnline(table, new Scan())).isEmpty();

    try (BulkLoadService.Writer writer = hbase.createWriter(table, directory)) {
      writer.append(List.of(createCell("00001", "d", "q", 1, "")));
      writer.append(List.of(createCell("00007", "d", "q", 1, "")));
      assertThatThrownBy(() -> writer.append(List.of(createCell("00002", "d", "q", 1, ""))))
          .hasMessageContaining("00002");
      assertThatThrownBy(() -> writer.append(List.of(createCell("00008", "e", "q", 1, ""))))
          .hasMessageContaining("no column family e");
      assertThatThrownBy(
              () -> writer.append(List.of(createCell("00009", "d", "q", Long.MAX_VALUE, ""))))
          .hasMessageContaining("no timestamp");
    }
    assertThat(fs.listStatus(new Path(directory, "d"))).isEmpty();
  }

  private HFile.Reader openHFile(String file) throws IOException {
    Path path = new Path(file);
    return HFile.createReader(path.getFileSystem(hbase.conf), path, hbase.conf);
  }

  private static List<String> formatRows(List<KeyValue> cells) {
    return cells.stream().map(HFileTestCluster::formatRow).toList();
  }
}
