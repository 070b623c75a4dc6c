package io.cellcast.spark.catalog;

import io.cellcast.codec.Names;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Applies ALTER TABLE column changes to a schema. Spark's helper for this differs between its
 * builds.
 */
final class ColumnChanges {
  private ColumnChanges() {}

  static StructType applyChange(TableChange.ColumnChange change, StructType schema) {
    return (StructType) applyChange(change, List.of(change.fieldNames()), schema);
  }

  private static DataType applyChange(
      TableChange.ColumnChange change, List<String> path, DataType type) {
    if (path.isEmpty() && change instanceof TableChange.UpdateColumnType update) {
      return update.newDataType();
    }
    if (path.isEmpty()) {
      throw createUnsupportedChangeError(change);
    }
    List<String> remainingPath = path.subList(1, path.size());
    if (type instanceof ArrayType array) {
      return DataTypes.createArrayType(applyChange(change, remainingPath, array.elementType()));
    }
    if (type instanceof MapType map) {
      return path.get(0).equals("key")
          ? DataTypes.createMapType(
              applyChange(change, remainingPath, map.keyType()), map.valueType())
          : DataTypes.createMapType(
              map.keyType(), applyChange(change, remainingPath, map.valueType()));
    }
    if (!(type instanceof StructType struct)) {
      throw createUnsupportedChangeError(change);
    }
    List<StructField> fields = new ArrayList<>(List.of(struct.fields()));
    if (remainingPath.isEmpty() && !(change instanceof TableChange.UpdateColumnType)) {
      applyToFields(fields, path.get(0), change);
    } else {
      int index = indexOf(path.get(0), fields);
      StructField field = fields.get(index);
      DataType changed = applyChange(change, remainingPath, field.dataType());
      fields.set(index, new StructField(field.name(), changed, true, field.metadata()));
    }
    return new StructType(fields.toArray(StructField[]::new));
  }

  private static void applyToFields(
      List<StructField> fields, String name, TableChange.ColumnChange change) {
    if (change instanceof TableChange.AddColumn add) {
      StructField field = DataTypes.createStructField(name, add.dataType(), true);
      fields.add(
          indexOf(add.position(), fields),
          add.comment() == null ? field : field.withComment(add.comment()));
    } else if (change instanceof TableChange.DeleteColumn) {
      fields.removeIf(field -> field.name().equals(name));
    } else if (change instanceof TableChange.RenameColumn rename) {
      int index = indexOf(name, fields);
      StructField field = fields.get(index);
      fields.set(
          index, new StructField(rename.newName(), field.dataType(), true, field.metadata()));
    } else if (change instanceof TableChange.UpdateColumnComment update) {
      int index = indexOf(name, fields);
      fields.set(index, fields.get(index).withComment(update.newComment()));
    } else if (change instanceof TableChange.UpdateColumnPosition move) {
      StructField field = fields.remove(indexOf(name, fields));
      fields.add(indexOf(move.position(), fields), field);
    } else if (!(change instanceof TableChange.UpdateColumnNullability update
        && update.nullable())) {
      throw createUnsupportedChangeError(change);
    }
  }

  private static int indexOf(
      TableChange.@Nullable ColumnPosition position, List<StructField> fields) {
    if (position instanceof TableChange.After after) {
      return indexOf(after.column(), fields) + 1;
    }
    return position == null ? fields.size() : 0;
  }

  private static int indexOf(String name, List<StructField> fields) {
    int index = Names.indexOf(name, fields.stream().map(StructField::name).toList());
    if (index < 0) {
      throw new IllegalArgumentException(
          "Column '%s' no longer exists: the table was modified concurrently.".formatted(name));
    }
    return index;
  }

  private static IllegalArgumentException createUnsupportedChangeError(
      TableChange.ColumnChange change) {
    return new IllegalArgumentException(
        "Unsupported change to column %s. Only its name, type, comment and position can be changed."
            .formatted(String.join(".", change.fieldNames())));
  }
}
