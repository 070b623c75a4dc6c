package io.cellcast.decode;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.partitioningBy;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.Type;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.codec.runtime.CodecRegistry;
import io.cellcast.errors.BadDataException;
import io.cellcast.mapping.CodecBinder;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/** Creates the exceptions for cells and row keys that fail to decode. */
final class DecodeErrors {
  private DecodeErrors() {}

  static BadDataException createCellException(
      TableMapping mapping, FieldMapping field, Cell cell, BadCellException cause) {
    return createCellException(mapping, field, cell, CellUtil.cloneValue(cell), cause);
  }

  /** {@code value} is the part of {@code cell} that {@code field} maps. */
  static BadDataException createCellException(
      TableMapping mapping, FieldMapping field, Cell cell, byte[] value, BadCellException cause) {
    return new BadDataException(
        "Bad cell in %s. %s. To read bad cells as NULL, set mode=PERMISSIVE"
            .formatted(
                formatLocation(mapping, cell), describeFailure(mapping, field, value, cause)),
        cause);
  }

  static BadDataException createQualifierException(
      TableMapping mapping, FieldMapping field, Cell cell, BadCellException cause) {
    return new BadDataException(
        ("Bad qualifier in %s. It is not UTF-8, as a key of field %s"
                + " must be: declare the field as MAP<BINARY, ...>")
            .formatted(formatLocation(mapping, cell), field.name()),
        cause);
  }

  static BadDataException createRowKeyException(
      TableMapping mapping, Cell cell, String reason, BadCellException cause) {
    return new BadDataException(
        ("Bad row key in table '%s': %s does not fit rowkey \"%s\". %s. To skip such rows, set"
                + " mode=PERMISSIVE")
            .formatted(mapping.table(), formatRowKey(cell), mapping.rowKey(), reason),
        cause);
  }

  static BadDataException createTimestampException(TableMapping mapping, Cell cell, long millis) {
    return new BadDataException(
        "In table '%s', row %s has a cell timestamp of %d, which no TIMESTAMP holds: declare %s as BIGINT"
            .formatted(mapping.table(), formatRowKey(cell), millis, FieldMapping.TIMESTAMP),
        null);
  }

  static String describeFailure(
      TableMapping mapping, FieldMapping field, byte[] bytes, BadCellException cause) {
    return "Codec %s cannot read %s as %s %s: %s%s"
        .formatted(
            field.codec(),
            ByteEscaper.quote(bytes, 0, bytes.length),
            field.name(),
            field.getCellType(),
            cause.getMessage(),
            findHint(mapping, field, bytes).map(hint -> "; " + hint).orElse(""));
  }

  /**
   * Returns a codec whose signature matches, the fix of the field's own codec, or another codec.
   */
  private static Optional<String> findHint(TableMapping mapping, FieldMapping field, byte[] bytes) {
    BoundCodec fieldCodec = mapping.bindCodec(field);
    Optional<String> fix =
        suggestCodecBySignature(mapping, field, bytes).or(() -> fieldCodec.suggestFix(bytes));
    if (fix.isPresent()) {
      return fix;
    }
    // The default codec decodes any bytes of the right width. Its match is evidence only if the
    // field has a recognizable format, and no other codec has a hint.
    Map<Boolean, List<SingleCellDecoder>> byIsDefault =
        SingleCellDecoder.createCandidates(mapping, field).stream()
            .collect(partitioningBy(SingleCellDecoder::usesDefaultCodec));
    return Stream.of(false, true)
        .filter(isDefault -> !isDefault || fieldCodec.hasFormatDetector())
        .map(isDefault -> byIsDefault.getOrDefault(isDefault, List.of()))
        .flatMap(
            candidates ->
                suggestMatchingCodec(candidates, field, bytes)
                    .or(() -> suggestCodecWithFix(candidates, field, bytes))
                    .stream())
        .findFirst();
  }

  /**
   * Finds a codec that cannot decode the cell without options, such as a schema or an algorithm.
   */
  private static Optional<String> suggestCodecBySignature(
      TableMapping mapping, FieldMapping field, byte[] bytes) {
    if (bytes.length == 0 || field.location().isRowKeyPart()) {
      return Optional.empty();
    }
    CodecBinder binder = mapping.getCodecBinder();
    for (String name : CodecRegistry.forContextClassLoader().getDetectableNames()) {
      FieldMapping candidate = field.withCodec(name);
      Optional<String> hint =
          binder
              .detectFormat(candidate, Optional.of(field.getCellType()), List.of(bytes))
              .filter(
                  match ->
                      match.confidence() == FormatDetector.Confidence.HIGH
                          && !name.equalsIgnoreCase(field.codec()))
              .flatMap(
                  match ->
                      binder
                          .suggestFix(candidate, bytes)
                          .map(fix -> formatMatch(match, field, name) + ", and " + fix));
      if (hint.isPresent()) {
        return hint;
      }
    }
    return Optional.empty();
  }

  private static String formatMatch(FormatDetector.Match match, FieldMapping field, String codec) {
    return "the bytes look like %s: set codec.%s=%s"
        .formatted(match.evidence(), field.name(), codec);
  }

  private static Optional<String> suggestMatchingCodec(
      List<SingleCellDecoder> candidates, FieldMapping field, byte[] bytes) {
    if (field.getCellType().equals(Type.STRING) || field.getCellType().equals(Type.BINARY)) {
      return Optional.empty(); // Too many cells decode as these types for a match to be evidence.
    }
    return candidates.stream()
        .filter(candidate -> !candidate.getCodecName().equalsIgnoreCase(field.codec()))
        .flatMap(
            candidate ->
                candidate
                    .detectFormat(bytes)
                    .map(match -> Map.entry(candidate.getCodecName(), match))
                    .stream())
        .max(comparing(entry -> entry.getValue().confidence()))
        .map(entry -> formatMatch(entry.getValue(), field, entry.getKey()));
  }

  private static Optional<String> suggestCodecWithFix(
      List<SingleCellDecoder> candidates, FieldMapping field, byte[] bytes) {
    // Candidates are bound as cells, so only a STRING's fix also applies to a key part.
    if (field.location() instanceof FieldLocation.RowKeyPart
        && !field.getCellType().equals(Type.STRING)) {
      return Optional.empty();
    }
    return candidates.stream()
        .filter(candidate -> !candidate.getCodecName().equalsIgnoreCase(field.codec()))
        .flatMap(
            candidate ->
                candidate
                    .suggestFix(bytes)
                    .map(
                        fix ->
                            "set codec.%s=%s, and %s"
                                .formatted(field.name(), candidate.getCodecName(), fix))
                    .stream())
        .findFirst();
  }

  private static String formatLocation(TableMapping mapping, Cell cell) {
    return "table '%s', row %s, column %s:%s"
        .formatted(
            mapping.table(),
            formatRowKey(cell),
            ImmutableBytes.of(CellUtil.cloneFamily(cell)),
            ImmutableBytes.of(CellUtil.cloneQualifier(cell)));
  }

  private static String formatRowKey(Cell cell) {
    return ByteEscaper.quote(cell.getRowArray(), cell.getRowOffset(), cell.getRowLength());
  }
}
