package io.cellcast.sampling;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Option;
import io.cellcast.config.ReadConfig;
import io.cellcast.config.ReadOptions;
import io.cellcast.decode.CellRouter;
import io.cellcast.decode.RowMarker;
import io.cellcast.mapping.CellLayout;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.RowKeyLayout;
import io.cellcast.mapping.TableMapping;
import io.cellcast.sampling.MappingValidator.Operation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hbase.thirdparty.com.google.common.primitives.Longs;

/** Accumulates sampled rows, and reports where they contradict a mapping. It does no I/O. */
final class SampleAnalyzer {
  private static final long MIN_SUSPECT_BOUND = 1_000;

  /** March 1973 in milliseconds, and the year 5138 in seconds. */
  private static final long MAX_SUSPECT_BOUND = 100_000_000_000L;

  private final TableMapping mapping;
  private final ReadConfig config;
  private final Operation operation;
  private final List<FieldValidator> fieldValidators = new ArrayList<>();
  private final SampledKeyValidator sampledKeyValidator;
  private final CellRouter<List<FieldValidator>> router;

  /** In the cell layout, the validators of the qualifier and the value; otherwise empty. */
  private final List<FieldValidator> cellValidators;

  private final ColumnValidator columnValidator;

  private boolean hasPhoenixMarker;
  private boolean hasDataCells;
  private long minTimestamp = Long.MAX_VALUE;

  private long byteCount;
  private long maxRowSize;
  private final List<ImmutableBytes> rowKeys = new ArrayList<>();
  private byte[] currentKey = {};
  private long currentRowSize;

  SampleAnalyzer(TableMapping mapping, ReadConfig config, Operation operation) {
    this.config = config;
    this.mapping = mapping;
    this.operation = operation;
    sampledKeyValidator =
        new SampledKeyValidator(
            mapping,
            createValidators(
                mapping.rowKey().parts().stream().map(RowKeyLayout.Part::field).toList()));
    router = new CellRouter<>(mapping, this::createValidators);
    cellValidators =
        createValidators(
            mapping.isCellLayout()
                ? List.of(
                    mapping.getField(CellLayout.QUALIFIER), mapping.getField(CellLayout.VALUE))
                : List.of());
    columnValidator = new ColumnValidator(mapping);
  }

  private List<FieldValidator> createValidators(List<FieldMapping> mappedFields) {
    List<FieldValidator> validators =
        mappedFields.stream().map(field -> new FieldValidator(mapping, field, operation)).toList();
    fieldValidators.addAll(validators);
    return validators;
  }

  /** Adds the cells of a row in the mapped families. Consecutive calls may continue a row. */
  void addRow(Cell[] cells) {
    if (!CellUtil.matchingRows(cells[0], currentKey)) {
      currentKey = CellUtil.cloneRow(cells[0]);
      currentRowSize = 0;
      rowKeys.add(ImmutableBytes.of(currentKey));
      sampledKeyValidator.addKey(cells[0]);
    }
    addTimestamps(cells);
    addPhoenixMarkers(cells);
    for (Cell cell : cells) {
      currentRowSize += cell.getSerializedSize();
      byteCount += cell.getSerializedSize();
      if (!RowMarker.isMarker(cell)) {
        addCell(cell);
      }
    }
    maxRowSize = Math.max(maxRowSize, currentRowSize);
  }

  private void addCell(Cell cell) {
    hasDataCells = true;
    if (!cellValidators.isEmpty()) {
      cellValidators
          .get(0)
          .addValue(
              cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength(), 0);
      cellValidators
          .get(1)
          .addValue(
              cell.getValueArray(),
              cell.getValueOffset(),
              cell.getValueLength(),
              cell.getSerializedSize());
      return;
    }
    KeyValue keyValue = CellRouter.toKeyValue(cell);
    List<FieldValidator> validators = router.route(keyValue, cell.getRowLength());
    if (validators != null) {
      for (FieldValidator field : validators) {
        field.addValue(
            keyValue.getBuffer(),
            router.valueOffset(),
            router.valueLength(),
            cell.getSerializedSize());
      }
    }
    if (validators == null || validators.get(0).getField().location().isColumnPrefix()) {
      columnValidator.addColumn(cell, validators != null);
    }
  }

  void verifyComputedBytes(byte[] key) {
    sampledKeyValidator.verifyComputedBytes(key);
  }

  /** Adds the columns of a row that no field maps. Its values may have been stripped. */
  void addUnmappedColumns(Cell[] row) {
    for (Cell cell : row) {
      if (!RowMarker.isMarker(cell)
          && router.route(CellRouter.toKeyValue(cell), cell.getRowLength()) == null) {
        columnValidator.addColumn(cell, false);
      }
    }
  }

  void addTimestamps(Cell[] row) {
    for (Cell cell : row) {
      if (!RowMarker.isMarker(cell)) {
        minTimestamp = Math.min(minTimestamp, cell.getTimestamp());
      }
    }
  }

  void addPhoenixMarkers(Cell[] row) {
    for (Cell cell : row) {
      hasPhoenixMarker = hasPhoenixMarker || PhoenixDetector.isMarker(cell);
    }
  }

  boolean hasPhoenixMarker() {
    return hasPhoenixMarker;
  }

  boolean hasMissingFields() {
    return fieldValidators.stream().anyMatch(FieldValidator::isMissing);
  }

  /** The errors of the fields that have no sampled cell while a similar column has one. */
  List<String> getColumnErrors(Predicate<FieldLocation.ColumnLocation> locationFilter) {
    return fieldValidators.stream()
        .filter(FieldValidator::isMissing)
        .map(FieldValidator::getField)
        .filter(field -> locationFilter.test((FieldLocation.ColumnLocation) field.location()))
        .flatMap(field -> columnValidator.getValidationError(field).stream())
        .toList();
  }

  /** Detects a time bound in seconds, or a year or date written as a number. */
  List<String> getTimeBoundErrors() {
    if (!hasDataCells || minTimestamp <= MAX_SUSPECT_BOUND) {
      return List.of();
    }
    List<String> errors = new ArrayList<>();
    for (Option<?> option : List.of(ReadOptions.MIN_TIMESTAMP, ReadOptions.MAX_TIMESTAMP)) {
      // An ISO-8601 bound has no ambiguous unit.
      Long bound =
          Longs.tryParse(
              Objects.requireNonNullElse(config.explicitOptions().getRaw(option.name()), "")
                  .strip());
      if (bound != null && bound >= MIN_SUSPECT_BOUND && bound <= MAX_SUSPECT_BOUND) {
        errors.add(
            ("Option %1$s=%2$d is %3$s, before every sampled cell: use epoch milliseconds"
                    + " (%1$s=%2$d000 if the value is in seconds) or ISO-8601, such as"
                    + " 2025-03-01T00:00:00Z")
                .formatted(option.name(), bound, Instant.ofEpochMilli(bound)));
      }
    }
    return errors;
  }

  List<String> getValueErrors() {
    return fieldValidators.stream().flatMap(field -> field.getValidationError().stream()).toList();
  }

  Optional<String> getKeyError() {
    Optional<String> keyError = sampledKeyValidator.getValidationError();
    if (keyError.isPresent()) {
      return keyError;
    }
    boolean mapsKey =
        !mapping.definition().rowKey().isEmpty()
            || mapping.fields().stream().anyMatch(field -> field.location().isRawRowKey());
    if (mapsKey || !hasDataCells || mapping.fields().isEmpty()) {
      return Optional.empty();
    }
    FieldMapping firstField = mapping.fields().get(0);
    return firstField.location() instanceof FieldLocation.SingleColumn cell
            && !cell.isExplicit()
            && getFieldNames(FieldValidator::isMissing).contains(firstField.name())
        ? Optional.of(
            ("Option rowkey is not set, and the first field, %1$s, has no sampled cell in"
                    + " %2$s: set rowkey=%1$s if it is the row key, or column.%1$s=%2$s if it is"
                    + " a sparse column")
                .formatted(firstField.name(), cell))
        : Optional.empty();
  }

  SampleStatistics toStatistics(int keyRunCount) {
    return new SampleStatistics(
        rowKeys.size(),
        byteCount,
        maxRowSize,
        fieldValidators.stream()
            .collect(toMap(field -> field.getField().name(), FieldValidator::getByteCount)),
        getFieldNames(FieldValidator::hasDecodeErrors),
        config.validatesMapping() ? getFieldNames(FieldValidator::isEncodingUnverified) : Set.of(),
        hasPhoenixMarker,
        List.copyOf(rowKeys),
        keyRunCount);
  }

  private Set<String> getFieldNames(Predicate<FieldValidator> predicate) {
    return fieldValidators.stream()
        .filter(predicate)
        .map(field -> field.getField().name())
        .collect(toSet());
  }
}
