package io.cellcast.sampling;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadCellException;
import io.cellcast.decode.GeneratedKeyVerifier;
import io.cellcast.decode.RowKeySplitter;
import io.cellcast.decode.RowKeyValidator;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.TableMapping;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/** Validates sampled row keys against a mapping's key layout, salt and generated fields. */
final class SampledKeyValidator {
  private final RowKeyLayout layout;
  private final List<FieldValidator> keyPartValidators;
  private final RowKeySplitter splitter;
  private final RowKeyValidator keyValidator;
  private final GeneratedKeyVerifier keyVerifier;
  private @Nullable String firstKeyError;
  private @Nullable String firstKeyMismatch;
  private boolean hasValidKey;

  /** {@code keyPartValidators} receive the values of the key's parts, in order. */
  SampledKeyValidator(TableMapping mapping, List<FieldValidator> keyPartValidators) {
    layout = mapping.rowKey();
    this.keyPartValidators = keyPartValidators;
    splitter = new RowKeySplitter(mapping.rowKey());
    keyValidator = new RowKeyValidator(mapping);
    keyVerifier = new GeneratedKeyVerifier(mapping, /* samplesGeneratedParts= */ false);
  }

  void addKey(Cell cell) {
    if (!hasValidKey) {
      Optional<String> error = keyValidator.findError(cell);
      hasValidKey = error.isEmpty();
      if (firstKeyError == null && error.isPresent()) {
        firstKeyError =
            ByteEscaper.quote(ImmutableBytes.of(CellUtil.cloneRow(cell))) + ". " + error.get();
      }
    }
    byte[] key = CellUtil.cloneRow(cell);
    verifyComputedBytes(key);
    try {
      splitter.split(key, 0, key.length);
    } catch (BadCellException invalidKey) {
      return;
    }
    for (int i = 0; i < keyPartValidators.size(); i++) {
      keyPartValidators
          .get(i)
          .addValue(key, splitter.getPartOffset(i), splitter.getPartLength(i), 0);
    }
  }

  /** One mismatch is an error, since a lookup would miss that row without reading it. */
  void verifyComputedBytes(byte[] key) {
    if (firstKeyMismatch != null) {
      return;
    }
    try {
      splitter.split(key, 0, key.length);
      firstKeyMismatch =
          keyVerifier
              .findMismatch(key, 0, key.length, splitter)
              .map(
                  mismatch ->
                      "lookups would miss the row %s. %s"
                          .formatted(ByteEscaper.quote(ImmutableBytes.of(key)), mismatch))
              .orElse(null);
    } catch (BadCellException invalidKey) {
      // Reported as any other bad key is.
    }
  }

  Optional<String> getValidationError() {
    if (firstKeyMismatch != null) {
      return Optional.of(firstKeyMismatch);
    }
    if (firstKeyError != null && !hasValidKey) {
      return Optional.of(
          "No sampled row key matches rowkey \"%s\". The first is %s"
              .formatted(layout, firstKeyError));
    }
    return Optional.empty();
  }
}
