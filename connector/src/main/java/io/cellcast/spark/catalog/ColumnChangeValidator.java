package io.cellcast.spark.catalog;

import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSource;
import io.cellcast.codec.runtime.ValueVector;
import io.cellcast.codec.runtime.VectorCursor;
import io.cellcast.decode.SingleCellDecoder;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import io.cellcast.sampling.ResolvedTable;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructType;

/** Rejects ALTER TABLE changes that would have no effect, or would misread the stored cells. */
public final class ColumnChangeValidator {
  private ColumnChangeValidator() {}

  /** Validates one change against the table as it is before the change. */
  public static void validateChange(TableChange change, Supplier<ResolvedTable> table) {
    if (change instanceof TableChange.AddColumn add
        && (add.defaultValue() != null || !add.isNullable())) {
      throw new IllegalArgumentException(
          "Column '%s' cannot have a DEFAULT or be NOT NULL, because a missing cell reads as NULL. Remove the clause, and use coalesce in queries."
              .formatted(String.join(".", add.fieldNames())));
    }
    if (change instanceof TableChange.UpdateColumnType update
        && update.fieldNames().length == 1
        && update.newDataType() instanceof FractionalType) {
      TableMapping mapping = table.get().mapping();
      FieldMapping field = mapping.findField(update.fieldNames()[0]).orElse(null);
      if (field != null
          && field.type() instanceof IntegralType
          && decodesAsAnotherValue(mapping, field, field.withType(update.newDataType()))
          && table.get().getSample().rowCount() > 0) {
        throw new IllegalArgumentException(
            "Codec %s would read the %s cells of '%s' as other %s values, and ALTER TABLE converts no cell. CAST the column in queries."
                .formatted(
                    field.codec(), field.type().sql(), field.name(), update.newDataType().sql()));
      }
    }
  }

  /** An integer's bytes can be a valid number of another type, which no sample would show. */
  private static boolean decodesAsAnotherValue(
      TableMapping mapping, FieldMapping integer, FieldMapping retyped) {
    SingleCellDecoder decoder = new SingleCellDecoder(mapping.bindCodec(retyped));
    for (long probe : new long[] {1, -1}) {
      VectorCursor cursor = new VectorCursor();
      ValueVector value = cursor.newVector(integer.getCellType());
      cursor.advance();
      value.putLong(probe);
      CellBuffer cell = new CellBuffer();
      try {
        mapping
            .bindCodec(integer)
            .encoderIfWritable()
            .ifPresent(encoder -> encoder.encode(value, cell));
      } catch (BadValueException outOfRange) {
        continue;
      }
      if (decoder
          .decode(cell.array(), 0, cell.size())
          .filter(decoded -> !decoded.isNull() && toDouble(decoded, retyped.getCellType()) != probe)
          .isPresent()) {
        return true;
      }
    }
    return false;
  }

  private static double toDouble(ValueSource value, Type type) {
    return type.kind() == Type.Kind.DECIMAL ? value.getDecimal().doubleValue() : value.getDouble();
  }

  /** A renamed field keeps its qualifier, which a new field of the old name would also get. */
  static void validateAddedFields(StructType before, TableMapping after) {
    for (FieldMapping added : after.fields()) {
      if (before.getFieldIndex(added.name()).isEmpty()
          && added.location() instanceof FieldLocation.SingleColumn column
          && !column.isExplicit()) {
        for (FieldMapping other : after.fields()) {
          if (!other.equals(added) && column.isSameColumn(other.location())) {
            throw new IllegalArgumentException(
                "Field '%1$s' would map column %2$s, which field '%3$s' maps. Set column.%1$s to another qualifier"
                    .formatted(added.name(), column, other.name()));
          }
        }
      }
    }
  }
}
