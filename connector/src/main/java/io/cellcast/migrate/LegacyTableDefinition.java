package io.cellcast.migrate;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;

/**
 * A table as {@code catalog} or {@code hbase.columns.mapping} defines it.
 *
 * @param keyColumns the columns of the row key, in order
 * @param codec the codec that corresponds to the table's coder
 * @param isShc whether it has a property that only SHC reads; if not, it may be from either
 *     connector
 */
record LegacyTableDefinition(
    Optional<String> table,
    List<Column> columns,
    List<Column> keyColumns,
    String codec,
    boolean isShc) {
  static final String BYTES = "bytes";
  static final String PHOENIX = "phoenix";
  static final String AVRO = "avro";

  /**
   * One field.
   *
   * @param type empty if only the Avro schema defines it
   * @param family empty for a part of the row key
   * @param length the length of a key part in bytes, or 0
   * @param schemaOption the name of the option that contains its Avro schema
   */
  record Column(
      String name,
      Optional<DataType> type,
      Optional<String> family,
      String qualifier,
      int length,
      String codec,
      Optional<String> schemaOption) {

    boolean isKey() {
      return family.isEmpty();
    }
  }

  /** Parses a Spark type. {@code source} names its origin at the start of the error message. */
  static DataType parseType(String text, String source) {
    try {
      return DataType.fromDDL(text);
    } catch (Exception e) { // Scala throws its checked ParseException undeclared.
      throw new IllegalArgumentException(
          ("%s has the unknown type '%s'. Expected a Spark type, such as string, int or"
                  + " bigint.")
              .formatted(source, text),
          e);
    }
  }
}
