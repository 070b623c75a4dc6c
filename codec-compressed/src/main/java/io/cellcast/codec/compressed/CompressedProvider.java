package io.cellcast.codec.compressed;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.FormatDetector.Confidence;
import io.cellcast.codec.FormatDetector.Match;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import io.cellcast.codec.schema.WireReader;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.xerial.snappy.SnappyError;

/** Provides {@code compressed}, which wraps the codec that its option {@code inner} names. */
public final class CompressedProvider implements CodecProvider {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,10})\\s*(?:([kmg])i?)?b?");
  private static final int MAX_SIZE_LIMIT = 1 << 30;

  /** Bounds the memory of probing a cell that may be in any format. */
  private static final int MAX_PROBE_SIZE = 1 << 22;

  private static final Option<Algorithm> ALGORITHM =
      Option.choice(
          "algorithm", "`gzip`, `zlib`, `snappy`, `lz4` or `zstd`. Required.", Algorithm.class);
  private static final Option<String> INNER =
      Option.of(
          "inner",
          "The codec of the uncompressed bytes, such as `json`. `bytes` unless set.",
          name -> name);
  private static final Option<Container> CONTAINER =
      Option.choice(
          "container",
          "For `snappy`: `raw`, `framed`, `xerial` or `hadoop`. For `lz4`: `framed`, `lz4-java`, `hadoop`, `size-prefixed` or `raw`. Unless set, the first is written, and reads also accept those with a magic number.",
          Container.class);
  private static final Option<Integer> MAX_SIZE =
      Option.of(
              "maxSize",
              "The maximum uncompressed size of a cell, in bytes or with a suffix `k`, `m` or `g`.",
              CompressedProvider::parseSize)
          .withDefault("64m");

  @Override
  public String name() {
    return "compressed";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(ALGORITHM, INNER, CONTAINER, MAX_SIZE);
  }

  @Override
  public boolean suitsKeys() {
    return false;
  }

  @Override
  public Codec bind(Binding binding) {
    if (binding.isKey()) {
      throw new IllegalArgumentException(
          "a key part cannot be compressed, because equal values can have different bytes: declare a BINARY");
    }
    // Binding it first also declares its options, which an error below would report as unknown.
    Codec inner = binding.bind(binding.option(INNER).orElseGet(() -> getDefaultInner(binding)));
    return new CompressedCodec(binding, inner, resolveFormats(binding), binding.require(MAX_SIZE));
  }

  private static String getDefaultInner(Binding binding) {
    if (binding.declaredType().map(Type::isNested).orElse(true)) {
      throw new IllegalArgumentException(
          "set codec.%s.inner to the codec of the uncompressed bytes, such as json or avro"
              .formatted(binding.field()));
    }
    return "bytes";
  }

  private static List<CompressionFormat> resolveFormats(Binding binding) {
    Algorithm algorithm =
        binding
            .option(ALGORITHM)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "set codec.%s.algorithm to gzip, zlib, snappy, lz4 or zstd"
                            .formatted(binding.field())));
    List<CompressionFormat> supported = CompressionFormat.listFor(algorithm);
    Optional<Container> container = binding.option(CONTAINER);
    List<CompressionFormat> selected =
        supported.stream()
            .filter(format -> container.orElse(format.container) == format.container)
            .toList();
    if (selected.isEmpty()) {
      throw new IllegalArgumentException(
          "%s has no container %s: set codec.%s.container to one of %s"
              .formatted(
                  CompressionFormat.toOptionValue(algorithm),
                  CompressionFormat.toOptionValue(container.orElseThrow()),
                  binding.field(),
                  supported.stream()
                      .map(format -> CompressionFormat.toOptionValue(format.container))
                      .toList()));
    }
    return selected;
  }

  private static int parseSize(String text) {
    Matcher parts = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (parts.matches()) {
      int shift = parts.group(2) == null ? 0 : 10 * ("kmg".indexOf(parts.group(2)) + 1);
      long count = Long.parseLong(parts.group(1));
      if (count > 0 && count <= MAX_SIZE_LIMIT >> shift) {
        return (int) count << shift;
      }
    }
    throw new IllegalArgumentException(
        "'" + text + "' is not a size from 1 byte to 1g, such as 64m");
  }

  @Override
  public Optional<FormatDetector> getFormatDetector() {
    return Optional.of(
        (binding, cells) ->
            binding
                .declaredType()
                .flatMap(
                    type ->
                        detectFormat(cells.get(0), false)
                            .filter(
                                format ->
                                    cells.stream().allMatch(cell -> matchesFormat(format, cell)))
                            .map(format -> new Match(type, Confidence.HIGH, "compressed data"))));
  }

  @Override
  public Optional<String> suggestFix(Binding binding, byte[] cell) {
    boolean isConfigured = binding.option(ALGORITHM).isPresent();
    if (isConfigured
        && resolveFormats(binding).stream()
            .anyMatch(
                format ->
                    matchesFormat(format, cell)
                        && (format == resolveFormats(binding).get(0)
                            || format.hasSignatureAt(cell, 0, cell.length)))) {
      return Optional.empty();
    }
    String prefix = "codec." + binding.field() + ".";
    return detectFormat(cell, isConfigured)
        .map(
            format ->
                "set "
                    + prefix
                    + "algorithm="
                    + CompressionFormat.toOptionValue(format.algorithm)
                    + (CompressionFormat.listFor(format.algorithm).size() > 1
                        ? " and "
                            + prefix
                            + "container="
                            + CompressionFormat.toOptionValue(format.container)
                        : "")
                    + (isConfigured
                        ? ""
                        : ", and " + prefix + "inner to the codec of the uncompressed bytes"));
  }

  /** Uncompressed cells can be valid raw blocks, so those are tried only if {@code includesRaw}. */
  private static Optional<CompressionFormat> detectFormat(byte[] cell, boolean includesRaw) {
    return Stream.of(CompressionFormat.values())
        .filter(format -> includesRaw || format.container != Container.RAW)
        .filter(format -> matchesFormat(format, cell))
        .findFirst();
  }

  private static boolean matchesFormat(CompressionFormat format, byte[] cell) {
    if (format.hasSignatureAt(cell, 0, cell.length)) {
      return true;
    }
    if (format.hasSignature()) {
      return false;
    }
    BoundedBuffer uncompressed = new BoundedBuffer(MAX_PROBE_SIZE);
    try {
      format
          .createDecompressor()
          .decompress(new WireReader().open(cell, 0, cell.length), uncompressed);
      return uncompressed.getSize() > 0;
    } catch (IOException | BadCellException | LinkageError | SnappyError e) {
      // A native library that fails to load must not hide the error that is being reported.
      return false;
    }
  }
}
