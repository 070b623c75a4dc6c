package io.cellcast.encode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.ValueSource;
import io.cellcast.config.ScanBounds;
import io.cellcast.decode.ColumnIndex;
import io.cellcast.decode.RowMarker;
import io.cellcast.encode.KeyValueWriter.EncodedColumn;
import io.cellcast.errors.BadDataException;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hbase.HConstants;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Encodes DataFrame rows as cells, for both mutations and HFiles. Not thread-safe. */
public final class RowEncoder {
  /**
   * The settings of an encoder, other than the mapping and the input schema.
   *
   * @param deletesNulls whether a NULL writes a delete marker
   * @param defaultTimestamp the cell timestamp of a row with no {@code _timestamp}; {@link
   *     HConstants#LATEST_TIMESTAMP} for the server's clock
   * @param markerFamily the column family of the row marker, for a row with no value to store, and
   *     in the cell layout of a row with no {@code _family}
   * @param bounds the row keys that a read of the same table would return
   */
  public record Settings(
      boolean deletesNulls,
      long defaultTimestamp,
      ImmutableBytes markerFamily,
      int maxCellBytes,
      ScanBounds bounds,
      CastPolicy castPolicy)
      implements Serializable {}

  private record FieldEncoder(
      InputField input,
      FieldLocation.ColumnLocation location,
      ImmutableBytes column,
      EncodedColumn paddedColumn) {}

  private final TableMapping mapping;
  private final Settings settings;
  private final DeleteFlag deleteFlag;
  private final RowKeyEncoder keyEncoder;
  private final List<String> keyColumns;
  private final @Nullable InputField timestampField;
  private final FieldEncoder[] fieldEncoders;
  private final boolean isPresorted;
  private final ColumnIndex<FieldMapping> fieldsByColumn;
  private final EncodedColumn markerColumn;
  private final KeyValueWriter cellWriter;
  private final @Nullable CellEncoder cellEncoder;

  /** Throws an IllegalArgumentException if no row of this schema could be written. */
  public RowEncoder(
      TableMapping mapping, StructType inputSchema, DeleteFlag deleteFlag, Settings settings) {
    this.deleteFlag = deleteFlag;
    this.mapping = mapping;
    this.settings = settings;
    List<InputField> fields =
        InputField.of(mapping, inputSchema, deleteFlag, settings.castPolicy());
    keyEncoder = new RowKeyEncoder(mapping, inputSchema, fields);
    keyColumns =
        fields.stream()
            .filter(field -> field.field().location().isRowKey())
            // Rows with the same key can differ in whether they supply a generated field or raw
            // key.
            .filter(field -> keyEncoder.hasOnlyRawKey() || !field.field().location().isRawRowKey())
            .filter(field -> !mapping.rowKey().isGenerated(field.field()))
            .map(field -> inputSchema.fields()[field.ordinal()].name())
            .toList();
    timestampField = InputField.findByLocation(new FieldLocation.CellTimestamp(), fields);
    List<FieldEncoder> encoders = new ArrayList<>();
    for (InputField field : fields) {
      if (field.field().location() instanceof FieldLocation.ColumnLocation location) {
        ImmutableBytes column = ColumnIndex.encodeColumn(location);
        encoders.add(new FieldEncoder(field, location, column, new EncodedColumn(column)));
      }
    }
    encoders.sort(
        Comparator.comparing((FieldEncoder fieldEncoder) -> fieldEncoder.location().family())
            .thenComparing(FieldEncoder::column));
    fieldEncoders = encoders.toArray(FieldEncoder[]::new);
    isPresorted =
        encoders.stream().allMatch(fieldEncoder -> fieldEncoder.location().isSingleColumn())
            && encoders.stream().map(FieldEncoder::column).distinct().count()
                == fieldEncoders.length;
    fieldsByColumn = new ColumnIndex<>(mapping.fields().size());
    for (FieldMapping field : mapping.fields()) {
      if (field.location() instanceof FieldLocation.ColumnLocation location) {
        fieldsByColumn.add(location, field);
      }
    }
    markerColumn =
        new EncodedColumn(
            ColumnIndex.encodeColumn(
                new FieldLocation.SingleColumn(
                    settings.markerFamily(), RowMarker.QUALIFIER, true)));
    cellWriter = new KeyValueWriter(settings.maxCellBytes());
    cellEncoder = mapping.isCellLayout() ? new CellEncoder(mapping, fields, settings) : null;
  }

  /** The names of the DataFrame columns that form the row key. */
  public List<String> getKeyColumns() {
    return keyColumns;
  }

  /** Whether the input has a {@code _timestamp} column. */
  public boolean hasTimestampField() {
    return timestampField != null;
  }

  /** Encodes {@code row}, or throws a {@link BadDataException} that names the row and the field. */
  public EncodedRow encode(InternalRow row) {
    byte[] key = keyEncoder.encode(row);
    InputField currentField = null;
    try {
      requireKeyInBounds(key);
      currentField = timestampField;
      if (deleteFlag.isSet(row)) {
        return EncodedRow.ofRowDelete(key, getTimestamp(row));
      }
      cellWriter.startRow(key, getTimestamp(row));
      if (cellEncoder != null) {
        currentField = null;
        cellEncoder.addCell(row, cellWriter);
        return cellWriter.toRow();
      }
      for (FieldEncoder fieldEncoder : fieldEncoders) {
        currentField = fieldEncoder.input();
        InternalRowValueSource value = currentField.getValue(row);
        if (fieldEncoder.location() instanceof FieldLocation.ColumnPrefix prefix) {
          addMapEntries(fieldEncoder, prefix, value);
        } else {
          addCell(fieldEncoder.paddedColumn(), currentField, value);
        }
      }
      currentField = null;
      if (settings.deletesNulls() && !cellWriter.hasValue()) {
        addRowMarker();
        return cellWriter.toSortedRow();
      }
      return isPresorted ? cellWriter.toRow() : cellWriter.toSortedRow();
    } catch (BadValueException cause) {
      throw new BadDataException(
          "Cannot write row %s to table '%s'%s: %s"
              .formatted(
                  ByteEscaper.quote(key, 0, key.length),
                  mapping.table(),
                  currentField == null ? "" : ", field " + currentField.field().name(),
                  cause.getMessage()),
          cause);
    }
  }

  private void requireKeyInBounds(byte[] key) {
    ImmutableBytes startRow = settings.bounds().startRow();
    ImmutableBytes stopRow = settings.bounds().stopRow();
    if (!startRow.isEmpty() && ImmutableBytes.of(key).compareTo(startRow) < 0) {
      throw new BadValueException(
          "The row key is before startRow '%s'. Filter the row out, or remove startRow."
              .formatted(startRow));
    }
    if (!stopRow.isEmpty() && ImmutableBytes.of(key).compareTo(stopRow) >= 0) {
      throw new BadValueException(
          "The row key is not before stopRow '%s'. Filter the row out, or remove stopRow."
              .formatted(stopRow));
    }
  }

  private long getTimestamp(InternalRow row) {
    if (timestampField == null || timestampField.getValue(row).isNull()) {
      return settings.defaultTimestamp();
    }
    long timestamp = timestampField.getValue(row).getLong();
    if (timestampField.field().type() instanceof TimestampType) {
      if (timestamp % 1000 != 0) {
        throw new BadValueException(
            ("Cell timestamps are whole milliseconds, but got %d microseconds. Truncate the"
                    + " value with date_trunc('millisecond', ...).")
                .formatted(timestamp));
      }
      timestamp /= 1000;
    }
    if (timestamp < 0 || timestamp == HConstants.LATEST_TIMESTAMP) {
      throw new BadValueException(
          "Cell timestamp %d ms is out of range. Expected 0 (1970) to 2^63 - 2."
              .formatted(timestamp));
    }
    return timestamp;
  }

  private void addCell(EncodedColumn column, InputField field, ValueSource value) {
    if (!value.isNull()) {
      cellWriter.put(column, field.encoder(), value);
    } else if (settings.deletesNulls()) {
      cellWriter.deleteColumn(column);
    }
  }

  private void addMapEntries(
      FieldEncoder fieldEncoder, FieldLocation.ColumnPrefix location, InternalRowValueSource map) {
    for (int i = 0; !map.isNull() && i < map.size(); i++) {
      ImmutableBytes mapKey = ImmutableBytes.of(map.key(i).getBytes());
      try {
        ImmutableBytes suffix = location.hasEscapedKeys() ? unescapeKey(mapKey) : mapKey;
        if (location.qualifier().length() + suffix.length() == RowMarker.QUALIFIER.length()
            && location.qualifier().concat(suffix).equals(RowMarker.QUALIFIER)) {
          throw new BadValueException(
              "Qualifier %s is reserved for row markers. Remove or rename the entry."
                  .formatted(RowMarker.QUALIFIER));
        }
        EncodedColumn column = new EncodedColumn(fieldEncoder.column().concat(suffix));
        FieldMapping mappedField = requireNonNull(findMappedField(column));
        if (!mappedField.location().equals(location)) {
          throw new BadValueException(
              "The column is mapped to field %s. Remove the entry.".formatted(mappedField.name()));
        }
        ValueSource value = map.value(i);
        addCell(column, fieldEncoder.input(), value);
        if (mapKey.isEmpty() && location.qualifier().isEmpty() && cellWriter.endsInEmptyValue()) {
          throw new BadValueException(
              "An empty key with an empty value is reserved for row markers. Remove the entry.");
        }
      } catch (BadValueException cause) {
        throw new BadValueException(
            "Invalid MAP entry " + ByteEscaper.quote(mapKey) + ": " + cause.getMessage(), cause);
      }
    }
  }

  private static ImmutableBytes unescapeKey(ImmutableBytes mapKey) {
    try {
      return ByteEscaper.unescape(new String(mapKey.bytes(), UTF_8));
    } catch (IllegalArgumentException e) {
      throw new BadValueException(String.valueOf(e.getMessage()), e);
    }
  }

  private void addRowMarker() {
    FieldMapping mappedField = findMappedField(markerColumn);
    if (mappedField != null && mappedField.location().isSingleColumn()) {
      throw new BadValueException(
          ("The row has no value to store, and the column of its row marker is mapped to"
                  + " field %s. Set nulls=skip.")
              .formatted(mappedField.name()));
    }
    cellWriter.putEmpty(markerColumn);
  }

  /** The field that a read would route a cell of {@code column} to. */
  private @Nullable FieldMapping findMappedField(EncodedColumn column) {
    return fieldsByColumn.findTarget(column.padded, 0, column.length);
  }
}
