package io.cellcast.spark.rowlevel;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Codec;
import io.cellcast.codec.Names;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.schema.SchemaTraversal;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.decode.SingleCellDecoder;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.SparkTypeConverter;
import io.cellcast.mapping.TableMapping;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataTypes;

/**
 * Rejects the assignment of a struct that is narrower than its stored record. The new cell would
 * lack the fields that the struct does not declare.
 */
final class RecordWidthValidator {
  private static final String RAW_COLUMN_PREFIX = "__cellcast_raw_";
  private static final Type OBJECT = Type.map(Type.STRING, Type.STRING);

  /**
   * Lists the stored field names of one struct within a cell, by decoding that struct as a MAP.
   * Only codecs without a schema, such as JSON, can do that.
   *
   * @param type the cell's type, reduced to the path to that struct
   */
  private record Probe(Type struct, Type type, SingleCellDecoder decoder) {}

  private final TableMapping mapping;
  private final FieldMapping field;
  private final Codec codec;
  private final List<Probe> probes;

  /** {@code field} must be one that {@link #appliesTo} accepts. */
  RecordWidthValidator(TableMapping mapping, FieldMapping field) {
    this.mapping = mapping;
    this.field = field;
    codec = mapping.bindCodec(field).codec();
    probes = createProbes(field.getCellType(), UnaryOperator.identity()).toList();
  }

  static boolean appliesTo(FieldMapping field) {
    return field.location() instanceof FieldLocation.ColumnLocation
        && containsStruct(field.getCellType());
  }

  /** A field with the undecoded cells of {@code field}, for {@link #validateCells}. */
  static FieldMapping toRawField(FieldMapping field) {
    return new FieldMapping(
            DataTypes.createStructField(RAW_COLUMN_PREFIX + field.name(), field.type(), true),
            field.location(),
            MappingOptions.DEFAULT_CODEC,
            true,
            // These override the table's defaults for that codec.
            ConnectorOptions.of(Map.of("reversed", "false", "emptyAsNull", "false")))
        .withCellType(DataTypes.BinaryType);
  }

  /** Compares the field with its codec's schema, if there is one. */
  void validateSchema() {
    if (!probes.isEmpty()) {
      return;
    }
    // No struct covers a recursive schema, which then has no type.
    ConnectorOptions options =
        field
            .codecOptions()
            .filter(name -> !name.equalsIgnoreCase(SchemaTraversal.MAX_RECURSION.name()));
    Optional<Type> storedType =
        mapping.findCodecType(
            new FieldMapping(field.structField(), field.location(), field.codec(), true, options));
    if (storedType.isPresent()) {
      requireAllFields(field.getCellType(), storedType.get());
    } else if (codec.prunesFields()) {
      throw new IllegalArgumentException(
          ("Cannot assign column '%s' of table '%s': its struct may be narrower than the stored"
                  + " record, whose schema is recursive or has no Spark type. Use INSERT to replace the whole cell.")
              .formatted(field.name(), mapping.table()));
    }
  }

  private void requireAllFields(Type declared, Type stored) {
    if (declared.kind() != stored.kind()) {
      return;
    }
    switch (stored.kind()) {
      case ARRAY -> requireAllFields(declared.element(), stored.element());
      case MAP -> requireAllFields(declared.value(), stored.value());
      case STRUCT -> {
        List<String> storedNames = getFieldNames(stored);
        Set<String> undeclaredNames = new LinkedHashSet<>(storedNames);
        for (Type.Field child : declared.fields()) {
          int index = Names.indexOf(child.name(), storedNames);
          if (index >= 0) {
            undeclaredNames.remove(storedNames.get(index));
            requireAllFields(child.type(), stored.fields().get(index).type());
          }
        }
        if (!undeclaredNames.isEmpty()) {
          throw createError(undeclaredNames.iterator().next());
        }
      }
      default -> {}
    }
  }

  /** Checks the stored cells, which {@code row} has at {@code ordinal} as the raw field's value. */
  void validateCells(InternalRow row, int ordinal) {
    if (row.isNullAt(ordinal)) {
      return;
    }
    if (!field.location().isColumnPrefix()) {
      validateCell(row.getBinary(ordinal));
      return;
    }
    ArrayData cells = row.getMap(ordinal).valueArray();
    for (int i = 0; i < cells.numElements(); i++) {
      validateCell(cells.getBinary(i));
    }
  }

  /** A cell that is no valid record has no fields to lose, so an update may repair it. */
  private void validateCell(byte[] cell) {
    for (Probe probe : probes) {
      probe
          .decoder()
          .decode(cell, 0, cell.length)
          .ifPresent(value -> requireDeclaredKeys(probe, probe.type(), value));
    }
    Optional<String> unknownName;
    try {
      unknownName = codec.findUnknownField(cell, 0, cell.length);
    } catch (IOException | BadCellException invalidRecord) {
      return;
    }
    if (unknownName.isPresent()) {
      throw createError(unknownName.get());
    }
  }

  private void requireDeclaredKeys(Probe probe, Type type, ValueSource value) {
    if (value.isNull()) {
      return;
    }
    if (type.kind() == Type.Kind.STRUCT) {
      requireDeclaredKeys(probe, type.fields().get(0).type(), value.field(0));
      return;
    }
    for (int i = 0; i < value.size(); i++) {
      if (type.kind() == Type.Kind.ARRAY) {
        requireDeclaredKeys(probe, type.element(), value.element(i));
      } else if (!type.equals(OBJECT)) {
        requireDeclaredKeys(probe, type.value(), value.value(i));
      } else {
        String key = value.key(i).getString();
        if (getFieldNames(probe.struct()).stream().noneMatch(key::equalsIgnoreCase)) {
          throw createError(key);
        }
      }
    }
  }

  /** {@code toCellType} nests a type at the position that {@code type} has in the cell. */
  private Stream<Probe> createProbes(Type type, UnaryOperator<Type> toCellType) {
    return switch (type.kind()) {
      case ARRAY -> createProbes(type.element(), child -> toCellType.apply(Type.array(child)));
      case MAP ->
          createProbes(type.value(), child -> toCellType.apply(Type.map(type.key(), child)));
      case STRUCT ->
          Stream.concat(
              bindProbe(type, toCellType.apply(OBJECT)).stream(),
              type.fields().stream()
                  .flatMap(
                      member ->
                          createProbes(
                              member.type(),
                              child ->
                                  toCellType.apply(
                                      Type.struct(
                                          List.of(new Type.Field(member.name(), child)))))));
      default -> Stream.empty();
    };
  }

  private Optional<Probe> bindProbe(Type struct, Type probeType) {
    return SingleCellDecoder.tryCreate(
            mapping, field.withCellType(SparkTypeConverter.toSpark(probeType)))
        .map(decoder -> new Probe(struct, probeType, decoder));
  }

  private static boolean containsStruct(Type type) {
    return switch (type.kind()) {
      case ARRAY -> containsStruct(type.element());
      case MAP -> containsStruct(type.value());
      default -> type.kind() == Type.Kind.STRUCT;
    };
  }

  private static List<String> getFieldNames(Type struct) {
    return struct.fields().stream().map(Type.Field::name).toList();
  }

  private IllegalArgumentException createError(String undeclaredName) {
    return new IllegalArgumentException(
        ("Cannot assign column '%s' of table '%s': its struct is narrower than the stored record,"
                + " whose field '%s' would be lost. Declare that field, or use INSERT to replace the whole cell.")
            .formatted(field.name(), mapping.table(), undeclaredName));
  }
}
