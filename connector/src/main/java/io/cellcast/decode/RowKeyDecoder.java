package io.cellcast.decode;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.codec.runtime.ValueVector;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.TableMapping;
import java.util.Arrays;
import java.util.function.Function;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/**
 * Decodes row keys. It validates every part, projected or not, so that a query's projection never
 * changes which rows it returns.
 */
final class RowKeyDecoder {
  private final TableMapping mapping;
  private final RowKeySplitter splitter;
  private final PartDecoder[] parts;
  private final @Nullable GeneratedKeyVerifier verifier;
  private final CellBuffer canonicalForm = new CellBuffer();
  private int currentPartIndex;

  /** {@code canonicalEncoder} is null unless the codec also decodes non-canonical encodings. */
  private record PartDecoder(
      FieldMapping field,
      int width,
      boolean isNullable,
      BoundCodec codec,
      BoundCodec.@Nullable CheckedEncoder canonicalEncoder,
      ValueVector vector) {}

  /** See {@link GeneratedKeyVerifier} for {@code samplesGeneratedParts}. */
  RowKeyDecoder(
      TableMapping mapping,
      Function<FieldMapping, ValueVector> vectorProvider,
      boolean samplesGeneratedParts) {
    this.mapping = mapping;
    splitter = new RowKeySplitter(mapping.rowKey());
    verifier =
        mapping.rowKey().hasComputedBytes()
            ? new GeneratedKeyVerifier(mapping, samplesGeneratedParts)
            : null;
    parts =
        mapping.rowKey().parts().stream()
            .map(part -> createPartDecoder(mapping, part, vectorProvider.apply(part.field())))
            .toArray(PartDecoder[]::new);
  }

  private static PartDecoder createPartDecoder(
      TableMapping mapping, RowKeyLayout.Part part, ValueVector vector) {
    BoundCodec codec = mapping.bindCodec(part.field());
    return new PartDecoder(
        part.field(),
        part.width(),
        part.isNullable(),
        codec,
        codec.codec().isCanonical() ? null : codec.encoderIfWritable().orElse(null),
        vector);
  }

  /** Decodes each part into its vector. If it throws, {@link #describeFailure} explains why. */
  void decode(byte[] key, int offset, int length) {
    currentPartIndex = -1;
    splitter.split(key, offset, length);
    for (int i = 0; i < parts.length; i++) {
      currentPartIndex = i;
      decodePart(parts[i], key, splitter.getPartOffset(i), splitter.getPartLength(i));
    }
    if (verifier != null) {
      currentPartIndex = -1;
      verifier
          .findMismatch(key, offset, length, splitter)
          .ifPresent(
              mismatch -> {
                throw new BadCellException(mismatch);
              });
    }
  }

  private void decodePart(PartDecoder part, byte[] key, int offset, int length) {
    if (length == 0 && part.isNullable()) {
      return;
    }
    part.codec().decode(key, offset, length, part.vector());
    if (part.width() > 0 && length != part.width()) {
      throw new BadCellException("Expected %d bytes, but got %d".formatted(part.width(), length));
    }
    if (part.vector().isNull()) {
      if (length > 0 || !part.codec().codec().decodesEmptyCell()) {
        throw new BadCellException("A row key part cannot be NULL");
      }
    } else if (part.canonicalEncoder() != null) {
      requireCanonicalForm(part.canonicalEncoder(), part.vector(), key, offset, length);
    }
  }

  // If a value had two encodings, a lookup by row key would miss rows that a scan finds.
  private void requireCanonicalForm(
      BoundCodec.CheckedEncoder canonicalEncoder,
      ValueVector value,
      byte[] key,
      int offset,
      int length) {
    canonicalForm.truncate(0);
    try {
      canonicalEncoder.encode(value, canonicalForm);
    } catch (BadValueException e) {
      throw new BadCellException("The value cannot be encoded in a row key: " + e.getMessage(), e);
    }
    if (!Arrays.equals(
        canonicalForm.array(), 0, canonicalForm.size(), key, offset, offset + length)) {
      throw new BadCellException(
          ("A row key part must be in canonical form, here %s; to read any form, declare the"
                  + " field as STRING or BINARY")
              .formatted(ByteEscaper.quote(canonicalForm.array(), 0, canonicalForm.size())));
    }
  }

  /**
   * Describes the failure of the last {@link #decode}, which was called with the row key of {@code
   * cell}.
   */
  String describeFailure(Cell cell, BadCellException cause) {
    if (currentPartIndex < 0) {
      return String.valueOf(cause.getMessage());
    }
    int start = splitter.getPartOffset(currentPartIndex);
    byte[] part =
        Arrays.copyOfRange(
            cell.getRowArray(), start, start + splitter.getPartLength(currentPartIndex));
    return DecodeErrors.describeFailure(mapping, parts[currentPartIndex].field(), part, cause);
  }
}
