package io.cellcast.codec.compressed;

import static io.cellcast.codec.compressed.CompressionFormat.GZIP;
import static io.cellcast.codec.compressed.CompressionFormat.LZ4_FRAMED;
import static io.cellcast.codec.compressed.CompressionFormat.LZ4_HADOOP;
import static io.cellcast.codec.compressed.CompressionFormat.LZ4_JAVA;
import static io.cellcast.codec.compressed.CompressionFormat.LZ4_RAW;
import static io.cellcast.codec.compressed.CompressionFormat.LZ4_SIZE_PREFIXED;
import static io.cellcast.codec.compressed.CompressionFormat.SNAPPY_FRAMED;
import static io.cellcast.codec.compressed.CompressionFormat.SNAPPY_HADOOP;
import static io.cellcast.codec.compressed.CompressionFormat.SNAPPY_RAW;
import static io.cellcast.codec.compressed.CompressionFormat.SNAPPY_XERIAL;
import static io.cellcast.codec.compressed.CompressionFormat.ZLIB;
import static io.cellcast.codec.compressed.CompressionFormat.ZSTD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;
import net.jpountz.lz4.LZ4CompressorWithLength;
import net.jpountz.lz4.LZ4DecompressorWithLength;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.junit.jupiter.api.Test;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyFramedOutputStream;
import org.xerial.snappy.SnappyInputStream;
import org.xerial.snappy.SnappyOutputStream;

class CompressedCodecTest extends CodecContract {
  /** The constructor of a library's decompressing stream. */
  private interface InputStreamFactory {
    InputStream open(InputStream in) throws IOException;
  }

  /** A format, and the streams of a library that uses it. */
  private record Library(
      CompressionFormat format, Compressor compressor, InputStreamFactory reader) {
    byte[] compress(byte[] data) throws IOException {
      CellBuffer out = new CellBuffer();
      compressor.compress(data, out);
      return out.toByteArray();
    }
  }

  private static List<Library> createLibraries() {
    SnappyCodec hadoopSnappy = new SnappyCodec();
    hadoopSnappy.setConf(new Configuration(false));
    Lz4Codec hadoopLz4 = new Lz4Codec();
    hadoopLz4.setConf(new Configuration(false));
    GzipParameters namedGzip = new GzipParameters();
    namedGzip.setFilename("a.json");
    namedGzip.setComment("comment");
    LZ4Factory lz4 = LZ4Factory.safeInstance();
    return List.of(
        createLibrary(GZIP, GZIPOutputStream::new, GZIPInputStream::new),
        createLibrary(
            GZIP,
            out -> new GzipCompressorOutputStream(out, namedGzip),
            GzipCompressorInputStream::new),
        createLibrary(ZLIB, DeflaterOutputStream::new, InflaterInputStream::new),
        createLibrary(
            ZSTD, out -> new ZstdOutputStream(out).setChecksum(true), ZstdInputStream::new),
        new Library(
            SNAPPY_RAW,
            (data, out) -> out.write(Snappy.compress(data)),
            SnappyCompressorInputStream::new),
        createLibrary(
            SNAPPY_FRAMED, SnappyFramedOutputStream::new, FramedSnappyCompressorInputStream::new),
        createLibrary(SNAPPY_XERIAL, SnappyOutputStream::new, SnappyInputStream::new),
        createLibrary(
            SNAPPY_HADOOP, hadoopSnappy::createOutputStream, hadoopSnappy::createInputStream),
        createLibrary(
            LZ4_FRAMED,
            out ->
                new LZ4FrameOutputStream(
                    out,
                    LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB,
                    LZ4FrameOutputStream.FLG.Bits.BLOCK_INDEPENDENCE,
                    LZ4FrameOutputStream.FLG.Bits.BLOCK_CHECKSUM,
                    LZ4FrameOutputStream.FLG.Bits.CONTENT_CHECKSUM),
            FramedLZ4CompressorInputStream::new),
        createLibrary(LZ4_JAVA, LZ4BlockOutputStream::new, LZ4BlockInputStream::new),
        createLibrary(LZ4_HADOOP, hadoopLz4::createOutputStream, hadoopLz4::createInputStream),
        new Library(
            LZ4_SIZE_PREFIXED,
            (data, out) ->
                out.write(new LZ4CompressorWithLength(lz4.highCompressor()).compress(data)),
            in ->
                new ByteArrayInputStream(
                    new LZ4DecompressorWithLength(lz4.fastDecompressor())
                        .decompress(in.readAllBytes()))),
        new Library(
            LZ4_RAW,
            (data, out) -> out.write(lz4.fastCompressor().compress(data)),
            BlockLZ4CompressorInputStream::new));
  }

  private static Library createLibrary(
      CompressionFormat format, Compressor.StreamFactory writer, InputStreamFactory reader) {
    return new Library(format, Compressor.ofStream(writer), reader);
  }

  private static TestField createField(CompressionFormat format) {
    return TestField.of("compressed", Type.BINARY)
        .with("algorithm", format.algorithm.name())
        .with("container", format.container.name());
  }

  private static byte[] generateData(int length) {
    Random random = new Random(length);
    StringBuilder text = new StringBuilder();
    while (text.length() < length) {
      text.append("value ").append(random.nextInt(500));
    }
    return Arrays.copyOf(text.toString().getBytes(UTF_8), length);
  }

  @Override
  protected List<Sample> samples() {
    Type struct =
        Type.struct(List.of(new Type.Field("n", Type.INT), new Type.Field("s", Type.STRING)));
    return Stream.concat(
            Stream.of(CompressionFormat.values()).map(CompressedCodecTest::createField),
            Stream.of(
                createField(GZIP).with("inner", "json").withType(struct),
                createField(ZSTD).withType(Type.STRING)))
        .map(Sample::of)
        .toList();
  }

  @Test
  void readsAndWritesWhatEachLibraryDoes() throws IOException {
    for (Library library : createLibraries()) {
      TestField field = createField(library.format);
      for (int length : new int[] {0, 1, 4096, 4097, 300_000}) {
        byte[] data = generateData(length);
        assertThat(field.decode(library.compress(data)))
            .as("%s, %d bytes", field, length)
            .isEqualTo(ByteBuffer.wrap(data));
        try (InputStream in =
            library.reader.open(new ByteArrayInputStream(field.encode(ByteBuffer.wrap(data))))) {
          assertThat(in.readAllBytes()).as("%s, %d bytes", field, length).isEqualTo(data);
        }
      }
    }
  }

  @Test
  void writesTheLz4FramesOfTheLibrary() throws IOException {
    Random random = new Random(1);
    for (int length : new int[] {0, 1, 100, 65_535, 65_536, 65_537, 200_000}) {
      byte[] incompressible = new byte[length];
      random.nextBytes(incompressible);
      for (byte[] data : List.of(generateData(length), incompressible)) {
        CellBuffer expected = new CellBuffer();
        Compressor.ofStream(
                out -> new LZ4FrameOutputStream(out, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB))
            .compress(data, expected);
        assertThat(createField(LZ4_FRAMED).encode(ByteBuffer.wrap(data)))
            .as("%d bytes", length)
            .isEqualTo(expected.toByteArray());
      }
    }
  }

  @Test
  void readsLinkedLz4Blocks() {
    // The second block copies eight bytes from the first, and then has eight literals.
    byte[] cell =
        HexFormat.of()
            .parseHex(
                "04224D18 4040C0 08000080 6162636465666768 0C000000 040800 80 3132333435363738 00000000"
                    .replace(" ", ""));
    assertThat(createField(LZ4_FRAMED).withType(Type.STRING).decode(cell))
        .isEqualTo("abcdefghabcdefgh12345678");
  }

  @Test
  void readsConcatenatedStreams() throws IOException {
    for (Library library : createLibraries()) {
      if (library.format.hasSignature()) {
        CellBuffer cell = new CellBuffer();
        cell.write(library.compress("ab".getBytes(UTF_8)));
        cell.write(library.compress("c".getBytes(UTF_8)));
        assertThat(createField(library.format).withType(Type.STRING).decode(cell.toByteArray()))
            .as("%s", library.format)
            .isEqualTo("abc");
      }
    }
  }

  @Test
  void truncatedAndExtendedCellsAreBad() throws IOException {
    for (Library library : createLibraries()) {
      TestField field = createField(library.format);
      byte[] cell = library.compress(generateData(1000));
      for (int length : new int[] {3, cell.length - 4, cell.length - 1, cell.length + 1}) {
        assertThatThrownBy(
                () -> field.decode(Arrays.copyOf(cell, length)),
                "%s, %d of %d bytes",
                field,
                length,
                cell.length)
            .isInstanceOf(BadCellException.class)
            .hasMessageContaining("is not valid " + library.format);
      }
    }
  }

  @Test
  void maxSizeIsInclusive() throws IOException {
    for (Library library : createLibraries()) {
      TestField field = createField(library.format).with("maxSize", "8 KB");
      byte[] oversized = library.compress(generateData(8193));
      assertThatThrownBy(() -> field.decode(oversized))
          .hasMessageContaining("more than 8192 bytes: raise codec.f.maxSize");
      assertThat(field.decode(library.compress(generateData(8192))))
          .isEqualTo(ByteBuffer.wrap(generateData(8192)));
      assertThatThrownBy(() -> field.encode(ByteBuffer.allocate(8193)))
          .hasMessageContaining("raise codec.f.maxSize");
    }
  }

  /** Each cell would decompress to 512 MiB, twice the heap that the parent POM gives this test. */
  @Test
  void decompressionBombsStopAtTheDefaultMaxSize() throws IOException {
    for (Library library : createLibraries()) {
      // The streams of these containers can be concatenated.
      if (library.format.hasSignature() || library.format.container == Container.HADOOP) {
        byte[] megabyte = library.compress(new byte[1 << 20]);
        CellBuffer bomb = new CellBuffer();
        IntStream.range(0, 512).forEach(unused -> bomb.write(megabyte));
        assertThatThrownBy(() -> createField(library.format).decode(bomb.toByteArray()))
            .as("%s", library.format)
            .isInstanceOf(BadCellException.class)
            .hasMessageContaining("more than 67108864 bytes");
      }
    }
  }

  @Test
  void storedSizesAreNotTrusted() {
    Map.of(
            SNAPPY_RAW,
            "FFFFFFFF07 0061",
            SNAPPY_HADOOP,
            "7FFFFFFF 7FFFFFFF 00",
            LZ4_SIZE_PREFIXED,
            "FFFFFF7F 1061",
            LZ4_JAVA,
            "4C5A34426C6F636B 2F FFFFFF7F FFFFFF7F 00000000",
            LZ4_RAW,
            "1F61 0000 00 50 6161616161")
        .forEach(
            (format, hex) ->
                assertThatThrownBy(
                        () ->
                            createField(format)
                                .decode(HexFormat.of().parseHex(hex.replace(" ", ""))))
                    .hasMessageContaining("is not valid " + format));
  }

  @Test
  void detectsContainersWithAMagicNumberAndSuggestsTheOthers() throws IOException {
    byte[] data = generateData(1000);
    for (Library library : createLibraries()) {
      byte[] cell = library.compress(data);
      TestField field =
          TestField.of("compressed", Type.BINARY)
              .with("algorithm", library.format.algorithm.name());
      if (library.format.hasSignature() || List.of(ZLIB, SNAPPY_RAW).contains(library.format)) {
        assertThat(field.decode(cell)).isEqualTo(ByteBuffer.wrap(data));
        assertThat(field.bound().suggestFix(cell)).isEmpty();
      } else {
        assertThat(field.bound().suggestFix(cell))
            .get()
            .asString()
            .endsWith("container=" + CompressionFormat.toOptionValue(library.format.container));
      }
    }
  }

  @Test
  void rejectsInvalidOptions() {
    assertThatThrownBy(TestField.of("compressed", Type.STRING)::bound)
        .hasMessageContaining("codec.f.algorithm to gzip");
    assertThatThrownBy(createField(GZIP).with("container", "xerial")::bound)
        .hasMessageContaining("one of [framed]");
    assertThatThrownBy(createField(GZIP).with("maxSize", "2g")::bound)
        .hasMessageContaining("'2g' is not a size");
    assertThatThrownBy(createField(GZIP).with("inner", "compressed")::bound)
        .hasMessageContaining("wraps itself");
    assertThatThrownBy(createField(GZIP).asKey(OptionalInt.empty())::bound)
        .hasMessageContaining("key part cannot be compressed");
  }
}
