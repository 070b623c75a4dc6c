package io.cellcast.sampling;

import io.cellcast.decode.SingleCellDecoder;
import io.cellcast.decode.TextDetector;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import io.cellcast.sampling.MappingValidator.Operation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Accumulates the sampled values of one field. */
final class FieldValidator {
  private final FieldMapping field;
  private final SingleCellDecoder decoder;
  private final @Nullable TextDetector textDetector;
  private final @Nullable WriteTypeValidator typeValidator;
  private boolean hasDecodeErrors;
  private long byteCount;

  FieldValidator(TableMapping mapping, FieldMapping field, Operation operation) {
    this.field = field;
    decoder = new SingleCellDecoder(mapping.bindCodec(field));
    textDetector = TextDetector.of(mapping, field).orElse(null);
    typeValidator =
        operation == Operation.UNTYPED_WRITE && field.location().isStoredInCells()
            ? new WriteTypeValidator(mapping, field)
            : null;
  }

  /** Adds a value of the field, from a cell whose serialized size is {@code cellSize}. */
  void addValue(byte[] bytes, int offset, int length, int cellSize) {
    byteCount += cellSize;
    // Only a server-side filter could hide a decode error, and nested values are never filtered
    // there.
    hasDecodeErrors =
        hasDecodeErrors
            || (!field.getCellType().isNested() && decoder.decode(bytes, offset, length).isEmpty());
    if (textDetector != null) {
      textDetector.addValue(bytes, offset, length);
    }
    if (typeValidator != null) {
      typeValidator.addValue(bytes, offset, length);
    }
  }

  /** The validation error, if the values do not match the field's codec or type. */
  Optional<String> getValidationError() {
    return Optional.ofNullable(textDetector)
        .flatMap(TextDetector::getValidationError)
        .or(
            () ->
                Optional.ofNullable(typeValidator).flatMap(WriteTypeValidator::getValidationError));
  }

  /** Whether the field is stored in cells and the sample has none of them. */
  boolean isMissing() {
    return field.location().isStoredInCells() && byteCount == 0;
  }

  /** Whether the field's cells could be text, and the sample has no value to verify that. */
  boolean isEncodingUnverified() {
    return field.location().isStoredInCells() && textDetector != null && !textDetector.hasValues();
  }

  FieldMapping getField() {
    return field;
  }

  long getByteCount() {
    return byteCount;
  }

  boolean hasDecodeErrors() {
    return hasDecodeErrors;
  }
}
