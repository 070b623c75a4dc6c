package io.cellcast.encode;

import io.cellcast.codec.Names;
import io.cellcast.config.NameSuggester;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The input column that option {@code deleteColumn} names.
 *
 * @param ordinal its index in the input; negative if the option is not set
 */
public record DeleteFlag(int ordinal) {
  public static final DeleteFlag NONE = new DeleteFlag(-1);

  /** Throws unless {@code columnName} is null or names a BOOLEAN column of {@code inputSchema}. */
  public static DeleteFlag resolve(@Nullable String columnName, StructType inputSchema) {
    if (columnName == null) {
      return NONE;
    }
    List<String> names = List.of(inputSchema.fieldNames());
    int ordinal = Names.indexOf(columnName, names);
    if (ordinal < 0) {
      throw new IllegalArgumentException(
          "Option deleteColumn='%s' names none of the input's columns %s.%s"
              .formatted(columnName, names, NameSuggester.suggestNearest(columnName, names)));
    }
    DataType type = inputSchema.fields()[ordinal].dataType();
    if (!(type instanceof BooleanType || type instanceof NullType)) {
      throw new IllegalArgumentException(
          "Option deleteColumn='%s' requires a BOOLEAN column, but its type is %s. Replace it with a condition that is true for the rows to delete."
              .formatted(columnName, type.sql()));
    }
    return new DeleteFlag(ordinal);
  }

  /** Returns {@code inputSchema} without the flag. */
  public StructType removeFrom(StructType inputSchema) {
    List<StructField> fields = new ArrayList<>(List.of(inputSchema.fields()));
    if (ordinal >= 0) {
      fields.remove(ordinal);
    }
    return DataTypes.createStructType(fields);
  }

  /** NULL is not true, as in a WHERE clause. */
  boolean isSet(InternalRow row) {
    return ordinal >= 0 && !row.isNullAt(ordinal) && row.getBoolean(ordinal);
  }
}
