package io.cellcast.decode;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.runtime.BoundCodec;
import io.cellcast.codec.runtime.ValueVector;
import io.cellcast.errors.BadDataException;
import io.cellcast.mapping.CellLayout;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/** Decodes the family, qualifier and value of each cell, for the cell layout. */
public final class CellFieldDecoder {
  private record Target(FieldMapping field, BoundCodec codec, ValueVector vector) {}

  private final TableMapping mapping;
  private final Consumer<Supplier<BadDataException>> errorHandler;
  private final boolean skipsMarkers;
  private @Nullable Target family;
  private @Nullable Target qualifier;
  private @Nullable Target value;

  CellFieldDecoder(
      TableMapping mapping,
      List<FieldMapping> projectedFields,
      Function<FieldMapping, ValueVector> vectorProvider,
      Consumer<Supplier<BadDataException>> errorHandler) {
    this.mapping = mapping;
    this.errorHandler = errorHandler;
    skipsMarkers = skipsMarkers(mapping);
    Function<FieldMapping, Target> targetFactory =
        field -> new Target(field, mapping.bindCodec(field), vectorProvider.apply(field));
    for (FieldMapping field : projectedFields) {
      if (field.location().equals(CellLayout.FAMILY)) {
        family = targetFactory.apply(field);
      } else if (field.location().equals(CellLayout.QUALIFIER)) {
        qualifier = targetFactory.apply(field);
      } else if (field.location().equals(CellLayout.VALUE)) {
        value = targetFactory.apply(field);
      }
    }
  }

  /** Whether row markers are omitted, because their qualifier is no value of the declared type. */
  public static boolean skipsMarkers(TableMapping mapping) {
    return mapping.isCellLayout()
        && !List.of(Type.STRING, Type.BINARY)
            .contains(mapping.getField(CellLayout.QUALIFIER).getCellType());
  }

  boolean isSkipped(Cell cell) {
    return skipsMarkers && RowMarker.isMarker(cell);
  }

  /** Sets the projected fields of the batch's current row. */
  void decodeCell(Cell cell) {
    if (family != null) {
      decodeField(
          family, cell, cell.getFamilyArray(), cell.getFamilyOffset(), cell.getFamilyLength());
    }
    if (qualifier != null) {
      decodeField(
          qualifier,
          cell,
          cell.getQualifierArray(),
          cell.getQualifierOffset(),
          cell.getQualifierLength());
    }
    if (value != null) {
      decodeField(value, cell, cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
    }
  }

  private void decodeField(Target target, Cell cell, byte[] bytes, int offset, int length) {
    try {
      target.codec().decode(bytes, offset, length, target.vector());
    } catch (BadCellException cause) {
      byte[] badBytes = Arrays.copyOfRange(bytes, offset, offset + length);
      errorHandler.accept(
          () -> DecodeErrors.createCellException(mapping, target.field(), cell, badBytes, cause));
    }
  }
}
