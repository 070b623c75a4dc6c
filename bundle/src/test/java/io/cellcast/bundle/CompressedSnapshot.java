package io.cellcast.bundle;

import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.sandbox.SparkRuntime;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A snapshot with a column family per compression algorithm, to check that the bundle and a stock
 * Spark have every codec. Each store has two encoded files, and the second overwrites one row.
 */
final class CompressedSnapshot implements AutoCloseable {
  private static final String ZSTD_CODEC_KEY = "hbase.io.compress.zstd.codec";
  private static final String ZSTD_CODEC = "org.apache.hadoop.hbase.io.compress.zstd.ZstdCodec";
  private static final Map<String, String> ENCODINGS_BY_COMPRESSION =
      Map.of("SNAPPY", "FAST_DIFF", "ZSTD", "ROW_INDEX_V1", "LZ4", "PREFIX", "GZ", "DIFF");

  private final ForkedHBaseCluster hbase;

  CompressedSnapshot(Path confDirectory) throws IOException {
    hbase = startHBase(confDirectory);
    hbase.runShellCommand(
        ENCODINGS_BY_COMPRESSION.entrySet().stream()
            .map(
                family ->
                    "{NAME => '%1$s', COMPRESSION => '%1$s', DATA_BLOCK_ENCODING => '%2$s'}"
                        .formatted(family.getKey(), family.getValue()))
            .collect(Collectors.joining(", ", "create 'compressed', ", "")));
    writeFiles("old", "a", "b");
    writeFiles("new", "b", "c");
    hbase.runShellCommand("snapshot 'compressed', 'compressed'");
  }

  /** HBase reads the ZSTD codec's class name only from a configuration file on its classpath. */
  private static ForkedHBaseCluster startHBase(Path confDirectory) throws IOException {
    Files.writeString(
        confDirectory.resolve("hbase-site.xml"),
        "<configuration><property><name>%s</name><value>%s</value></property></configuration>"
            .formatted(ZSTD_CODEC_KEY, ZSTD_CODEC));
    List<Path> classpath = new ArrayList<>(List.of(confDirectory));
    Stream.concat(
            SparkRuntime.V3_5.getClasspath().stream(),
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of))
        .filter(
            jar ->
                jar.getFileName()
                    .toString()
                    .matches("(zstd-jni|lz4-java|hbase-compression-zstd)-.*"))
        .forEach(classpath::add);
    return ForkedHBaseCluster.start(
        HBaseVersion.V2_5, Map.of(ZSTD_CODEC_KEY, ZSTD_CODEC), List.of(), classpath);
  }

  private void writeFiles(String value, String... rows) throws IOException {
    for (String family : ENCODINGS_BY_COMPRESSION.keySet()) {
      for (String row : rows) {
        hbase.runShellCommand("put 'compressed', '%s', '%s:q', '%s'".formatted(row, family, value));
      }
    }
    hbase.runShellCommand("flush 'compressed'");
  }

  /** Returns a script that reads the snapshot and checks its rows. */
  String buildReadScript() {
    return """
        sql> CREATE TEMPORARY VIEW compressed (id STRING, s STRING, z STRING, l STRING, g STRING)
             USING hbase OPTIONS (table 'compressed', rowkey 'id', snapshot 'compressed',
             `column.s` 'SNAPPY:q', `column.z` 'ZSTD:q', `column.l` 'LZ4:q', `column.g` 'GZ:q',
             `hbase.rootdir` '%s');
        sql> SELECT * FROM compressed ORDER BY id;
        | id | s   | z   | l   | g   |
        | a  | old | old | old | old |
        | b  | new | new | new | new |
        | c  | new | new | new | new |
        sql> SELECT id FROM compressed WHERE s = 'old' OR z = 'old';
        | id |
        | a  |
        """
        .formatted(hbase.getRootDir().toUri());
  }

  @Override
  public void close() {
    hbase.close();
  }
}
