package io.cellcast.decode;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.codec.runtime.CodecRegistry;
import io.cellcast.codec.runtime.ValueVector;
import io.cellcast.codec.runtime.VectorCursor;
import io.cellcast.config.MappingOptions;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.util.List;
import java.util.Optional;

/** Decodes individual cells of a field outside any batch, for validation and error hints. */
public final class SingleCellDecoder {
  private final BoundCodec codec;
  private final VectorCursor cursor = new VectorCursor();
  private final ValueVector value;

  public SingleCellDecoder(BoundCodec codec) {
    this.codec = codec;
    value = cursor.newVector(codec.type());
  }

  /** Returns a decoder for each codec that has a format detector and supports the field's type. */
  static List<SingleCellDecoder> createCandidates(TableMapping mapping, FieldMapping field) {
    return CodecRegistry.forContextClassLoader().getDetectableNames().stream()
        .flatMap(name -> tryCreate(mapping, field.withCodec(name)).stream())
        .toList();
  }

  /** Returns empty if the field's codec rejects its type or options. */
  public static Optional<SingleCellDecoder> tryCreate(TableMapping mapping, FieldMapping field) {
    try {
      return Optional.of(new SingleCellDecoder(mapping.bindCodec(field)));
    } catch (IllegalArgumentException unsupported) {
      return Optional.empty();
    }
  }

  String getCodecName() {
    return codec.name();
  }

  boolean usesDefaultCodec() {
    return codec.name().equalsIgnoreCase(MappingOptions.DEFAULT_CODEC);
  }

  /** Returns the match, if the codec both recognizes {@code cell} and decodes it to a value. */
  Optional<FormatDetector.Match> detectFormat(byte[] cell) {
    return cell.length == 0
        ? Optional.empty()
        : codec.detectFormat(List.of(cell)).filter(match -> isValue(cell, 0, cell.length));
  }

  /** Returns the value, which is valid until the next call, or empty for a bad cell. */
  public Optional<ValueSource> decode(byte[] bytes, int offset, int length) {
    cursor.reset();
    cursor.advance();
    try {
      codec.decode(bytes, offset, length, value);
      return Optional.of(value);
    } catch (BadCellException e) {
      return Optional.empty();
    }
  }

  /** Returns the option change with which the codec would decode {@code cell}. */
  Optional<String> suggestFix(byte[] cell) {
    return codec.suggestFix(cell);
  }

  /** Whether the bytes decode to a non-NULL value. */
  public boolean isValue(byte[] bytes, int offset, int length) {
    return decode(bytes, offset, length).filter(decoded -> !decoded.isNull()).isPresent();
  }
}
