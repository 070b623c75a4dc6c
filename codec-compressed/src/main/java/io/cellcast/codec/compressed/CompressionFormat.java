package io.cellcast.codec.compressed;

import com.github.luben.zstd.Zstd;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.schema.WireReader;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyFramedOutputStream;
import org.xerial.snappy.SnappyOutputStream;

/** The supported pairs of algorithm and container. An algorithm's first one is its default. */
enum CompressionFormat {
  GZIP(Algorithm.GZIP, Container.FRAMED, "1F8B08"),
  ZLIB(Algorithm.ZLIB, Container.FRAMED, ""),
  ZSTD(Algorithm.ZSTD, Container.FRAMED, "28B52FFD"),
  SNAPPY_RAW(Algorithm.SNAPPY, Container.RAW, ""),
  SNAPPY_FRAMED(Algorithm.SNAPPY, Container.FRAMED, "FF060000734E61507059"),
  SNAPPY_XERIAL(Algorithm.SNAPPY, Container.XERIAL, "82534E4150505900"),
  SNAPPY_HADOOP(Algorithm.SNAPPY, Container.HADOOP, ""),
  LZ4_FRAMED(Algorithm.LZ4, Container.FRAMED, "04224D18"),
  LZ4_JAVA(Algorithm.LZ4, Container.LZ4_JAVA, "4C5A34426C6F636B"),
  LZ4_HADOOP(Algorithm.LZ4, Container.HADOOP, ""),
  LZ4_SIZE_PREFIXED(Algorithm.LZ4, Container.SIZE_PREFIXED, ""),
  LZ4_RAW(Algorithm.LZ4, Container.RAW, "");

  final Algorithm algorithm;
  final Container container;

  @SuppressWarnings("ImmutableEnumChecker") // Never modified or exposed.
  private final byte[] signature;

  CompressionFormat(Algorithm algorithm, Container container, String signatureHex) {
    this.algorithm = algorithm;
    this.container = container;
    signature = HexFormat.of().parseHex(signatureHex);
  }

  static List<CompressionFormat> listFor(Algorithm algorithm) {
    return Stream.of(values()).filter(format -> format.algorithm == algorithm).toList();
  }

  boolean hasSignature() {
    return signature.length > 0;
  }

  /** Whether the bytes start with this format's magic number; false if it has none. */
  boolean hasSignatureAt(byte[] bytes, int offset, int length) {
    return hasSignature()
        && length >= signature.length
        && Arrays.equals(bytes, offset, offset + signature.length, signature, 0, signature.length);
  }

  /** Advances {@code in} beyond the magic number, or throws if that is absent. */
  void skipSignature(WireReader in) {
    if (!hasSignatureAt(in.array(), in.position(), in.remaining())) {
      throw new BadCellException(
          "expected the magic number " + HexFormat.of().withUpperCase().formatHex(signature));
    }
    in.skip(signature.length);
  }

  /** Loads only this format's library, since some load native code. */
  Decompressor createDecompressor() {
    return switch (this) {
      case GZIP -> new DeflateDecompressor(true);
      case ZLIB -> new DeflateDecompressor(false);
      case ZSTD -> new ZstdDecompressor();
      case SNAPPY_RAW -> SnappyDecompressors::decompressRaw;
      case SNAPPY_FRAMED -> SnappyDecompressors::decompressFramed;
      case SNAPPY_XERIAL -> SnappyDecompressors::decompressXerial;
      case SNAPPY_HADOOP -> HadoopBlocks.wrapDecompressor(SnappyDecompressors::decompressRaw);
      case LZ4_FRAMED -> Lz4Decompressors::decompressFramed;
      case LZ4_JAVA -> Lz4Decompressors::decompressLz4Java;
      case LZ4_HADOOP -> HadoopBlocks.wrapDecompressor(Lz4Decompressors::decompressRaw);
      case LZ4_SIZE_PREFIXED -> Lz4Decompressors::decompressSizePrefixed;
      case LZ4_RAW -> Lz4Decompressors::decompressRaw;
    };
  }

  Compressor createCompressor() {
    return switch (this) {
      case GZIP -> Compressor.ofStream(GZIPOutputStream::new);
      case ZLIB -> Compressor.ofStream(DeflaterOutputStream::new);
      case ZSTD -> (data, out) -> out.write(Zstd.compress(data));
      case SNAPPY_RAW -> (data, out) -> out.write(Snappy.compress(data));
      case SNAPPY_FRAMED -> Compressor.ofStream(SnappyFramedOutputStream::new);
      case SNAPPY_XERIAL -> Compressor.ofStream(SnappyOutputStream::new);
      case SNAPPY_HADOOP -> HadoopBlocks.wrapCompressor(SNAPPY_RAW.createCompressor());
      case LZ4_FRAMED -> Lz4Compressors::compressFramed;
      case LZ4_JAVA -> Lz4Compressors::compressLz4Java;
      case LZ4_HADOOP -> HadoopBlocks.wrapCompressor(Lz4Compressors::compressRaw);
      case LZ4_SIZE_PREFIXED -> Lz4Compressors::compressSizePrefixed;
      case LZ4_RAW -> Lz4Compressors::compressRaw;
    };
  }

  static String toOptionValue(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  public String toString() {
    return toOptionValue(algorithm)
        + (listFor(algorithm).size() > 1 ? " (container " + toOptionValue(container) + ")" : "");
  }
}
