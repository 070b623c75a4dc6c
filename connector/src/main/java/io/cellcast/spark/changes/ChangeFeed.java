package io.cellcast.spark.changes;

import io.cellcast.mapping.FieldMapping;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.storage.SnapshotSource;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The changes of a mapped table between two snapshots.
 *
 * @param earlier null for an empty table, so that every row is an insert
 */
record ChangeFeed(ResolvedTable table, @Nullable SnapshotSource earlier, SnapshotSource later) {
  static final StructField CHANGE_TYPE =
      DataTypes.createStructField(FieldMapping.CHANGE_TYPE, DataTypes.StringType, false);

  /** The mapping's fields and {@link #CHANGE_TYPE}. Rejects what a change feed cannot read. */
  static StructType getSchema(ResolvedTable table) {
    if (table.readConfig().bounds().isVersioned()) {
      throw new IllegalArgumentException(
          "A change feed compares the newest version of each cell. Remove option versions.");
    }
    if (table.mapping().isCellLayout()) {
      throw new IllegalArgumentException(
          "A change feed compares whole rows, and does not support layout=cells. Remove option layout: with no declared fields, each column family is a MAP.");
    }
    StructType schema = table.mapping().schema();
    if (Stream.of(schema.fieldNames()).anyMatch(CHANGE_TYPE.name()::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "A change feed adds the column _change_type, so no field can have that name. Remove the field, or rename it and set column.<field>.");
    }
    return schema.add(CHANGE_TYPE);
  }

  /** Lets a user pass the schema of another change feed to {@code schema(...)}. */
  static StructType removeChangeType(StructType schema) {
    return DataTypes.createStructType(
        Stream.of(schema.fields())
            .filter(field -> !field.name().equals(CHANGE_TYPE.name()))
            .toList());
  }
}
