package io.cellcast.hfiles.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.bytes.CellView;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.hfiles.FileSystems;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.ArrayBackedTag;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.Tag;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileContext;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.nio.ByteBuff;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reads files that HBase wrote from random cells, whose fields vary in length and often repeat. */
class BlockCellReaderTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int FILE_COUNT = Integer.getInteger("fileCount", 24);
  private static final int CELL_COUNT = 400;
  private static final Configuration CONF = HBaseConfiguration.create();

  /** On both sides of the lengths at which a varint or a row key length needs another byte. */
  private static final int[] LENGTHS = {0, 1, 1, 2, 3, 8, 100, 127, 128, 255, 256, 257, 17_000};

  @ParameterizedTest
  @EnumSource(DataBlockEncoding.class)
  void readsWrittenCells(DataBlockEncoding encoding, @TempDir File directory) throws IOException {
    for (long seed = SEED; seed < SEED + FILE_COUNT; seed++) {
      Random random = new Random(seed * 0x9E3779B97F4A7C15L);
      HFileContext context =
          new HFileContextBuilder()
              .withDataBlockEncoding(encoding)
              .withBlockSize(random.nextBoolean() ? 1000 : 1 << 20)
              .withIncludesMvcc(seed % 2 == 0)
              .withIncludesTags(seed % 3 != 0)
              .withCompressTags(seed % 3 == 2)
              .build();
      List<KeyValue> cells = generateCells(random, context);
      Path path = new Path(new File(directory, "file" + seed).toURI());
      FileSystem fileSystem = FileSystems.of(path, CONF);
      try (HFile.Writer writer =
          HFile.getWriterFactoryNoCache(CONF)
              .withPath(fileSystem, path)
              .withFileContext(context)
              .create()) {
        for (KeyValue cell : cells) {
          writer.append(cell);
        }
      }
      try (HFile.Reader file =
          HFile.createReader(fileSystem, path, CacheConfig.DISABLED, true, CONF)) {
        assertThat(readCells(file))
            .as("seed %d", seed)
            .containsExactlyElementsOf(cells.stream().map(StoredCell::of).toList());
      }
    }
  }

  private record StoredCell(ImmutableBytes keyValue, long sequenceId) {
    static StoredCell of(KeyValue cell) {
      int start = cell.getOffset();
      return new StoredCell(
          ImmutableBytes.of(Arrays.copyOfRange(cell.getBuffer(), start, start + cell.getLength())),
          cell.getSequenceId());
    }
  }

  private static List<StoredCell> readCells(HFile.Reader file) throws IOException {
    DataBlockReader blocks = new DataBlockReader(file, new BlockBufferPool.Allocator());
    BlockCellReader cellReader = BlockCellReader.create(file, blocks, CONF);
    CellView cell = new CellView();
    List<StoredCell> cells = new ArrayList<>();
    for (ByteBuff block; (block = blocks.readNextBlock()) != null; ) {
      cellReader.setBlock(block);
      while (cellReader.readCell(cell)) {
        cells.add(StoredCell.of(cell));
      }
    }
    return cells;
  }

  private static List<KeyValue> generateCells(Random random, HFileContext context) {
    byte[] family = "f".repeat(1 + random.nextInt(20)).getBytes(UTF_8);
    byte[] row = {0};
    byte[] value = {};
    long timestamp = 0;
    List<KeyValue> cells = new ArrayList<>();
    while (cells.size() < CELL_COUNT) {
      row = random.nextInt(3) > 0 ? row : Bytes.add(new byte[] {1}, generateBytes(random));
      value = random.nextBoolean() ? value : generateBytes(random);
      // Changes a random number of the last bytes.
      timestamp ^= random.nextBoolean() ? 0 : random.nextLong() >>> (1 + random.nextInt(63));
      List<Tag> tags =
          context.isIncludesTags() && random.nextBoolean()
              ? List.of(new ArrayBackedTag((byte) 70, generateBytes(random)))
              : List.of();
      KeyValue.Type type = random.nextInt(4) > 0 ? KeyValue.Type.Put : KeyValue.Type.Delete;
      KeyValue cell =
          new KeyValue(row, family, generateBytes(random), timestamp, type, value, tags);
      cell.setSequenceId(
          context.isIncludesMvcc() ? random.nextLong() >>> (1 + random.nextInt(63)) : 0);
      cells.add(cell);
    }
    cells.sort(CellComparator.getInstance());
    return cells;
  }

  /** Mostly zeros, so that values share prefixes of many lengths. */
  private static byte[] generateBytes(Random random) {
    byte[] bytes = new byte[LENGTHS[random.nextInt(LENGTHS.length)]];
    if (bytes.length > 0) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
    }
    return bytes;
  }
}
