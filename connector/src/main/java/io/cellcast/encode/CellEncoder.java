package io.cellcast.encode;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyValueLayout;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.CellBuffer;
import io.cellcast.codec.ValueSource;
import io.cellcast.encode.KeyValueWriter.EncodedColumn;
import io.cellcast.mapping.CellLayout;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.TableMapping;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Encodes the one cell of a DataFrame row in the cell layout. Not thread-safe. */
public final class CellEncoder {
  private final TableMapping mapping;
  private final RowEncoder.Settings settings;
  private final @Nullable InputField familyField;
  private final InputField qualifierField;
  private final InputField valueField;
  private final Set<ImmutableBytes> validFamilies = new HashSet<>();
  private final CellBuffer qualifier = new CellBuffer();

  CellEncoder(TableMapping mapping, List<InputField> fields, RowEncoder.Settings settings) {
    this.mapping = mapping;
    this.settings = settings;
    familyField = InputField.findByLocation(CellLayout.FAMILY, fields);
    qualifierField = requireField(mapping, CellLayout.QUALIFIER, fields);
    valueField = requireField(mapping, CellLayout.VALUE, fields);
  }

  private static InputField requireField(
      TableMapping mapping, FieldLocation location, List<InputField> fields) {
    InputField field = InputField.findByLocation(location, fields);
    if (field == null) {
      throw new IllegalArgumentException(
          "A write with layout=cells needs the column %s. Declare and select it."
              .formatted(mapping.getField(location).name()));
    }
    return field;
  }

  /** Adds the put of {@code row} to {@code writer}, or the delete marker of a NULL value. */
  void addCell(InternalRow row, KeyValueWriter writer) {
    ImmutableBytes family = getFamily(row);
    InputField currentField = qualifierField;
    try {
      ValueSource qualifierValue = qualifierField.getValue(row);
      if (qualifierValue.isNull()) {
        throw new BadValueException("A qualifier cannot be NULL. Filter the row out.");
      }
      qualifier.truncate(0);
      qualifierField.encoder().encode(qualifierValue, qualifier);
      EncodedColumn column =
          new EncodedColumn(
              KeyValueLayout.encodeColumn(family, ImmutableBytes.of(qualifier.toByteArray())));
      currentField = valueField;
      ValueSource value = valueField.getValue(row);
      if (!value.isNull()) {
        writer.put(column, valueField.encoder(), value);
      } else if (settings.deletesNulls()) {
        writer.deleteColumn(column);
      }
    } catch (BadValueException cause) {
      throw new BadValueException(
          "Invalid %s: %s".formatted(currentField.field().name(), cause.getMessage()), cause);
    }
  }

  private ImmutableBytes getFamily(InternalRow row) {
    if (familyField == null) {
      return settings.markerFamily();
    }
    ValueSource value = familyField.getValue(row);
    if (value.isNull()) {
      ImmutableBytes explicitFamily = mapping.definition().family();
      if (explicitFamily == null) {
        throw new BadValueException("Its _family is NULL. Set the column, or option family.");
      }
      return explicitFamily;
    }
    ImmutableBytes family = ImmutableBytes.of(value.getBytes());
    if (!validFamilies.contains(family)) {
      validateFamily(mapping, family);
      validFamilies.add(family);
    }
    return family;
  }

  /** Throws a {@link BadValueException} unless {@code family} can be a value of {@code _family}. */
  public static void validateFamily(TableMapping mapping, ImmutableBytes family) {
    if (family.isEmpty() || family.length() > Byte.MAX_VALUE) {
      throw new BadValueException(
          "Invalid _family '%s': a column family name has 1 to 127 bytes.".formatted(family));
    }
    try {
      ColumnFamilyDescriptorBuilder.isLegalColumnFamilyName(family.bytes());
    } catch (IllegalArgumentException e) {
      throw new BadValueException("Invalid _family '%s': %s".formatted(family, e.getMessage()), e);
    }
    if (!mapping.getFamilies().isEmpty() && !mapping.getFamilies().contains(family)) {
      throw new BadValueException(
          "Its _family is '%s', but option family is '%s'. Filter the row out, or remove the option."
              .formatted(family, mapping.getFamilies().get(0)));
    }
  }
}
