package io.cellcast.decode;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.codec.runtime.ValueVector;
import io.cellcast.codec.runtime.VectorCursor;
import io.cellcast.config.ReadConfig;
import io.cellcast.errors.BadDataException;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.SparkTypeConverter;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Decodes rows of cells into a {@link ColumnarBatch} without copying the cells. Not thread-safe.
 */
public final class RowDecoder {
  private static final long NO_TIMESTAMP = Long.MIN_VALUE;

  /** Decodes one projected field from cells. {@code next} links the fields at the same location. */
  private static final class FieldDecoder {
    final FieldMapping field;
    final BoundCodec codec;
    final ValueVector vector;
    final @Nullable QualifierMapDecoder mapDecoder;
    final @Nullable FieldDecoder next;
    @Nullable TextDetector textDetector;

    /** True if both {@code mapDecoder} and {@code textDetector} are null: one branch per cell. */
    boolean isDirect;

    FieldDecoder(
        FieldMapping field, BoundCodec codec, ValueVector vector, @Nullable FieldDecoder next) {
      this.field = field;
      this.codec = codec;
      this.vector = vector;
      this.next = next;
      mapDecoder =
          field.location().isColumnPrefix() ? new QualifierMapDecoder(field, vector) : null;
      isDirect = mapDecoder == null;
    }

    void setTextDetector(@Nullable TextDetector detector) {
      textDetector = detector;
      isDirect = mapDecoder == null && detector == null;
    }
  }

  private final TableMapping mapping;
  private final boolean isPermissive;
  private final boolean isVersioned;
  private final boolean hasCellFields;
  private final VectorCursor cursor = new VectorCursor();
  private final ColumnarBatch batch;
  private final CellRouter<FieldDecoder> router;
  private final CellRouter<List<FieldMapping>> mappedCellRouter;
  private final @Nullable RowKeyDecoder keyDecoder;
  private final @Nullable CellFieldDecoder cellFieldDecoder;
  private final ValueVector[] mapVectors;
  private final @Nullable ValueVector rawKeyVector;
  private final @Nullable ValueVector timestampVector;
  private final long timestampUnitsPerMilli;
  private final List<FieldDecoder> fieldDecoders = new ArrayList<>();
  private long badCellCount;
  private long badKeyCount;

  /**
   * Decodes {@code projectedFields}: fields of {@code mapping}, or copies of them with pruned
   * types.
   */
  public RowDecoder(TableMapping mapping, List<FieldMapping> projectedFields, ReadConfig config) {
    this.mapping = mapping;
    isPermissive = config.isPermissive();
    isVersioned = config.bounds().isVersioned();
    hasCellFields = !mapping.getColumnLocations().isEmpty();
    Map<String, FieldMapping> projectedByName = new HashMap<>();
    Map<String, ValueVector> vectorsByName = new HashMap<>();
    Function<FieldMapping, ValueVector> vectorProvider =
        field ->
            vectorsByName.computeIfAbsent(
                field.name(), unused -> cursor.newVector(SparkTypeConverter.toCodec(field.type())));
    projectedFields.forEach(field -> projectedByName.put(field.name(), field));
    batch =
        new ColumnarBatch(
            projectedFields.stream()
                .map(
                    field ->
                        new HBaseColumnVector(field.type(), vectorProvider.apply(field), cursor))
                .toArray(HBaseColumnVector[]::new));
    // A permissive read drops bad keys, so its result must not depend on a sample.
    keyDecoder =
        mapping.rowKey().parts().isEmpty()
            ? null
            : new RowKeyDecoder(
                mapping, vectorProvider, /* samplesGeneratedParts= */ !isPermissive);
    router =
        new CellRouter<>(
            mapping,
            colocatedFields -> {
              FieldDecoder first =
                  createDecoderChain(
                      mapping,
                      colocatedFields.stream()
                          .flatMap(field -> Stream.ofNullable(projectedByName.get(field.name())))
                          .iterator(),
                      vectorProvider);
              for (FieldDecoder fieldDecoder = first;
                  fieldDecoder != null;
                  fieldDecoder = fieldDecoder.next) {
                fieldDecoders.add(fieldDecoder);
              }
              return first;
            });
    mappedCellRouter = new CellRouter<>(mapping, colocatedFields -> colocatedFields);
    cellFieldDecoder =
        mapping.isCellLayout()
            ? new CellFieldDecoder(mapping, projectedFields, vectorProvider, this::countOrThrow)
            : null;
    mapVectors =
        filterByLocation(projectedFields, FieldLocation::isColumnPrefix)
            .map(vectorProvider)
            .toArray(ValueVector[]::new);
    rawKeyVector =
        filterByLocation(projectedFields, FieldLocation::isRawRowKey)
            .map(vectorProvider)
            .findAny()
            .orElse(null);
    timestampVector =
        filterByLocation(projectedFields, FieldLocation::isCellTimestamp)
            .map(vectorProvider)
            .findAny()
            .orElse(null);
    timestampUnitsPerMilli =
        filterByLocation(projectedFields, FieldLocation::isCellTimestamp)
                .anyMatch(field -> field.getCellType().equals(Type.TIMESTAMP))
            ? 1000
            : 1;
  }

  private static Stream<FieldMapping> filterByLocation(
      List<FieldMapping> fields, Predicate<FieldLocation> predicate) {
    return fields.stream().filter(field -> predicate.test(field.location()));
  }

  private static @Nullable FieldDecoder createDecoderChain(
      TableMapping mapping,
      Iterator<FieldMapping> colocatedFields,
      Function<FieldMapping, ValueVector> vectorProvider) {
    if (!colocatedFields.hasNext()) {
      return null;
    }
    FieldMapping field = colocatedFields.next();
    ValueVector vector = vectorProvider.apply(field);
    return new FieldDecoder(
        field,
        mapping.bindCodec(field),
        vector,
        createDecoderChain(mapping, colocatedFields, vectorProvider));
  }

  /** Makes the decoder throw, before it emits them, if the first cells of these fields are text. */
  public void validateEncodings(Set<String> fieldNames) {
    for (FieldDecoder fieldDecoder : fieldDecoders) {
      if (fieldNames.contains(fieldDecoder.field.name())) {
        fieldDecoder.setTextDetector(TextDetector.of(mapping, fieldDecoder.field).orElse(null));
      }
    }
  }

  /**
   * Adds an HBase row to the batch: as one row, as one row per timestamp or cell, or not at all if
   * it is skipped.
   */
  public void addRow(Cell[] cells) {
    if (cellFieldDecoder != null) {
      addCells(cellFieldDecoder, cells);
      return;
    }
    if (!isVersioned) {
      decodeRow(cells[0], cells, 0, cells.length);
      return;
    }
    Cell[] cellsByTimestamp =
        Stream.of(cells)
            .filter(this::isMapped)
            .sorted(Comparator.comparingLong(Cell::getTimestamp).reversed())
            .toArray(Cell[]::new);
    int startIndex = 0;
    do {
      int endIndex = startIndex;
      while (endIndex < cellsByTimestamp.length
          && cellsByTimestamp[endIndex].getTimestamp()
              == cellsByTimestamp[startIndex].getTimestamp()) {
        endIndex++;
      }
      startIndex =
          decodeRow(cells[0], cellsByTimestamp, startIndex, endIndex)
              ? endIndex
              : cellsByTimestamp.length;
    } while (startIndex < cellsByTimestamp.length);
  }

  private void addCells(CellFieldDecoder decoder, Cell[] cells) {
    for (int index = 0; index < cells.length; index++) {
      if (decoder.isSkipped(cells[index])) {
        continue;
      }
      if (!decodeRow(cells[index], cells, index, index + 1)) {
        return;
      }
      decoder.decodeCell(cells[index]);
    }
  }

  private boolean isMapped(Cell cell) {
    return !hasCellFields
        || mappedCellRouter.route(CellRouter.toKeyValue(cell), cell.getRowLength()) != null;
  }

  private boolean decodeRow(Cell firstCell, Cell[] cells, int startIndex, int endIndex) {
    cursor.advance();
    int rowLength = firstCell.getRowLength();
    if (keyDecoder != null && !decodeKey(keyDecoder, firstCell, rowLength)) {
      return false;
    }
    if (rawKeyVector != null) {
      rawKeyVector.putBytes(firstCell.getRowArray(), firstCell.getRowOffset(), rowLength);
    }
    for (ValueVector mapVector : mapVectors) {
      mapVector.begin();
    }
    CellRouter<FieldDecoder> cellRouter = router;
    for (int i = startIndex; i < endIndex; i++) {
      KeyValue cell = CellRouter.toKeyValue(cells[i]);
      FieldDecoder fieldDecoder = cellRouter.route(cell, rowLength, i - startIndex);
      if (fieldDecoder != null) {
        // The chain nearly always has one decoder, and entering a loop costs as much as decoding a
        // number.
        decodeCell(fieldDecoder, cell);
        for (fieldDecoder = fieldDecoder.next;
            fieldDecoder != null;
            fieldDecoder = fieldDecoder.next) {
          decodeCell(fieldDecoder, cell);
        }
      }
    }
    if (timestampVector != null) {
      putMaxTimestamp(timestampVector, cells, startIndex, endIndex);
    }
    return true;
  }

  private boolean decodeKey(RowKeyDecoder decoder, Cell cell, int rowLength) {
    try {
      decoder.decode(cell.getRowArray(), cell.getRowOffset(), rowLength);
      return true;
    } catch (BadCellException cause) {
      cursor.dropLast();
      if (!isPermissive) {
        throw DecodeErrors.createRowKeyException(
            mapping, cell, decoder.describeFailure(cell, cause), cause);
      }
      badKeyCount++;
      return false;
    }
  }

  private void decodeCell(FieldDecoder fieldDecoder, KeyValue cell) {
    ValueSink sink = fieldDecoder.isDirect ? fieldDecoder.vector : prepareSink(fieldDecoder, cell);
    try {
      if (sink != null) {
        fieldDecoder.codec.decode(
            cell.getBuffer(), router.valueOffset(), router.valueLength(), sink);
      }
    } catch (BadCellException cause) {
      countOrThrow(
          () -> DecodeErrors.createCellException(mapping, fieldDecoder.field, cell, cause));
    }
  }

  private @Nullable ValueSink prepareSink(FieldDecoder fieldDecoder, KeyValue cell) {
    TextDetector detector = fieldDecoder.textDetector;
    if (detector != null) {
      detector.addValue(cell.getBuffer(), router.valueOffset(), router.valueLength());
      if (detector.hasSufficientValues()) {
        rejectText(detector);
        fieldDecoder.setTextDetector(null);
      }
    }
    return fieldDecoder.mapDecoder == null
        ? fieldDecoder.vector
        : addMapEntry(fieldDecoder.mapDecoder, fieldDecoder.field, cell);
  }

  private void rejectText(TextDetector detector) {
    Optional<String> error = detector.getValidationError();
    if (error.isPresent()) {
      throw new BadDataException(
          "Cannot read table '%s': %s".formatted(mapping.table(), error.get()), null);
    }
  }

  private @Nullable ValueSink addMapEntry(
      QualifierMapDecoder mapDecoder, FieldMapping field, Cell cell) {
    try {
      return RowMarker.isMarker(cell) ? null : mapDecoder.addEntry(cell);
    } catch (BadCellException cause) {
      countOrThrow(() -> DecodeErrors.createQualifierException(mapping, field, cell, cause));
      return null;
    }
  }

  private void putMaxTimestamp(ValueVector vector, Cell[] cells, int startIndex, int endIndex) {
    long maxTimestamp = NO_TIMESTAMP;
    for (int i = startIndex; i < endIndex; i++) {
      if (isMapped(cells[i])) {
        maxTimestamp = Math.max(maxTimestamp, cells[i].getTimestamp());
      }
    }
    if (maxTimestamp > Long.MAX_VALUE / timestampUnitsPerMilli) {
      long millis = maxTimestamp;
      countOrThrow(() -> DecodeErrors.createTimestampException(mapping, cells[startIndex], millis));
    } else if (maxTimestamp != NO_TIMESTAMP) {
      vector.putLong(maxTimestamp * timestampUnitsPerMilli);
    }
  }

  private void countOrThrow(Supplier<BadDataException> errorSupplier) {
    if (!isPermissive) {
      throw errorSupplier.get();
    }
    badCellCount++;
  }

  /** The number of rows added since the last {@link #clear}. */
  public int getRowCount() {
    return cursor.size();
  }

  /** The approximate memory size of the added rows. */
  public long getSizeInBytes() {
    return cursor.getSizeInBytes();
  }

  /** The added rows, valid until the next call of {@link #addRow} or {@link #clear}. */
  public ColumnarBatch getBatch() {
    for (FieldDecoder fieldDecoder : fieldDecoders) {
      if (fieldDecoder.textDetector != null) {
        rejectText(fieldDecoder.textDetector);
      }
    }
    batch.setNumRows(cursor.size());
    return batch;
  }

  public void clear() {
    cursor.reset();
  }

  /** The number of cells that PERMISSIVE mode has read as NULL. */
  public long getBadCellCount() {
    return badCellCount;
  }

  /** The number of rows that PERMISSIVE mode has skipped because of an invalid row key. */
  public long getBadKeyCount() {
    return badKeyCount;
  }
}
