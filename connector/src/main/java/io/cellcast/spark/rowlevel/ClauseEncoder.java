package io.cellcast.spark.rowlevel;

import io.cellcast.config.SessionContext;
import io.cellcast.encode.RowEncoder;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.write.WritePlan;
import java.io.Serializable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the columns that one UPDATE or INSERT clause assigns. Spark's plan calls it before the
 * shuffle, so a value that cannot be stored fails the statement before its first change. Each task
 * deserializes its own instance.
 */
public final class ClauseEncoder implements Serializable {
  /** The column in which the plan passes a row's serialized cells to the writer. */
  public static final String CELLS_COLUMN = "__cellcast_cells";

  private static final long serialVersionUID = 1L;

  private final WritePlan plan;

  /**
   * The ordinals of the assigned MAPs over cells. Their stored values follow the input's columns.
   */
  private final int[] mapOrdinals;

  /** The assigned fields with structs. Their stored cells follow the stored MAPs in the input. */
  private final List<FieldMapping> recordFields;

  private transient @Nullable RowEncoder encoder;
  private transient @Nullable List<RecordWidthValidator> recordValidators;

  private ClauseEncoder(WritePlan plan, int[] mapOrdinals, List<FieldMapping> recordFields) {
    this.plan = plan;
    this.mapOrdinals = mapOrdinals;
    this.recordFields = recordFields;
  }

  /** {@code columns} must include the key. */
  public static ClauseEncoder forInsert(
      ResolvedTable table, StructType columns, SessionContext session) {
    return new ClauseEncoder(
        WritePlan.of(table, columns, session).withExistingMarkerFamily(), new int[0], List.of());
  }

  /** {@code columns} are the raw row key and the assigned fields. */
  public static ClauseEncoder forUpdate(
      ResolvedTable table, StructType columns, SessionContext session) {
    List<FieldMapping> fields =
        Stream.of(columns.fieldNames()).map(table.mapping()::getField).toList();
    List<FieldMapping> recordFields =
        fields.stream().filter(RecordWidthValidator::appliesTo).toList();
    recordFields.forEach(
        field -> new RecordWidthValidator(table.mapping(), field).validateSchema());
    return new ClauseEncoder(
        WritePlan.of(table, columns, session).withExistingMarkerFamily().withDeletedNulls(),
        IntStream.range(0, fields.size())
            .filter(i -> fields.get(i).location() instanceof FieldLocation.ColumnPrefix)
            .toArray(),
        recordFields);
  }

  /** The columns whose stored values must follow the assigned values in the input. */
  public List<String> getStoredColumns() {
    return Stream.concat(
            IntStream.of(mapOrdinals).mapToObj(i -> plan.inputSchema().fields()[i].name()),
            recordFields.stream().map(field -> RecordWidthValidator.toRawField(field).name()))
        .toList();
  }

  /** The columns that {@link #encodeKey} reads. */
  public List<String> getKeyColumns() {
    return getEncoder().getKeyColumns();
  }

  /** Called by generated code. */
  public byte[] encodeKey(InternalRow input) {
    return getEncoder().encode(input).key();
  }

  /** Called by generated code. */
  public byte[] encodeCells(InternalRow input) {
    if (recordValidators == null) {
      recordValidators =
          recordFields.stream()
              .map(field -> new RecordWidthValidator(plan.mapping(), field))
              .toList();
    }
    int firstRecordOrdinal = input.numFields() - recordValidators.size();
    for (int i = 0; i < recordValidators.size(); i++) {
      recordValidators.get(i).validateCells(input, firstRecordOrdinal + i);
    }
    return getEncoder()
        .encode(mapOrdinals.length == 0 ? input : addDroppedEntries(input))
        .serializedCells();
  }

  private RowEncoder getEncoder() {
    if (encoder == null) {
      encoder = plan.newEncoder();
    }
    return encoder;
  }

  /** Gives each MAP a NULL, which deletes the cell, for every stored key that it lacks. */
  private InternalRow addDroppedEntries(InternalRow input) {
    StructField[] columns = plan.inputSchema().fields();
    Object[] values = new Object[columns.length];
    Arrays.setAll(values, i -> input.isNullAt(i) ? null : input.get(i, columns[i].dataType()));
    for (int i = 0; i < mapOrdinals.length; i++) {
      int ordinal = mapOrdinals[i];
      if (!input.isNullAt(columns.length + i)) {
        values[ordinal] =
            addNullEntries(
                (MapData) values[ordinal],
                (MapType) columns[ordinal].dataType(),
                input.getMap(columns.length + i));
      }
    }
    return new GenericInternalRow(values);
  }

  private static MapData addNullEntries(@Nullable MapData assigned, MapType type, MapData stored) {
    Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < stored.numElements(); i++) {
      entries.put(stored.keyArray().get(i, type.keyType()), null);
    }
    for (int i = 0; assigned != null && i < assigned.numElements(); i++) {
      entries.put(
          assigned.keyArray().get(i, type.keyType()),
          assigned.valueArray().isNullAt(i)
              ? null
              : assigned.valueArray().get(i, type.valueType()));
    }
    return new ArrayBasedMapData(
        new GenericArrayData(entries.keySet().toArray()),
        new GenericArrayData(entries.values().toArray()));
  }

  /** EXPLAIN prints this. */
  @Override
  public String toString() {
    return "HBase";
  }
}
