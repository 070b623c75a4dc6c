package io.cellcast.decode;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.runtime.VectorCursor;
import io.cellcast.mapping.TableMapping;
import java.util.Optional;
import org.apache.hadoop.hbase.Cell;

/** Validates row keys against a mapping, regardless of the parse mode. */
public final class RowKeyValidator {
  private final VectorCursor scratchCursor = new VectorCursor();
  private final RowKeyDecoder decoder;

  public RowKeyValidator(TableMapping mapping) {
    decoder =
        new RowKeyDecoder(
            mapping,
            field -> scratchCursor.newVector(field.getCellType()),
            /* samplesGeneratedParts= */ false);
  }

  /** The validation error for the row key of {@code cell}, if any. */
  public Optional<String> findError(Cell cell) {
    scratchCursor.reset();
    scratchCursor.advance();
    try {
      decoder.decode(cell.getRowArray(), cell.getRowOffset(), cell.getRowLength());
      return Optional.empty();
    } catch (BadCellException cause) {
      return Optional.of(decoder.describeFailure(cell, cause));
    }
  }
}
