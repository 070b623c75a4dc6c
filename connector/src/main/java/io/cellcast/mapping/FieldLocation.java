package io.cellcast.mapping;

import io.cellcast.bytes.ImmutableBytes;
import java.io.Serializable;

/** Where a field's value is stored in an HBase row. */
public sealed interface FieldLocation extends Serializable {
  /** A part of the row key, with its explicit length in bytes, or 0. */
  record RowKeyPart(int length) implements FieldLocation {}

  /** The entire row key, not decoded. */
  record RawRowKey() implements FieldLocation {}

  /** The timestamp of the row's cells. */
  record CellTimestamp() implements FieldLocation {}

  /** The column family of a cell, in the cell layout. */
  record CellFamily() implements FieldLocation {}

  /** The qualifier of a cell, in the cell layout. */
  record CellQualifier() implements FieldLocation {}

  /** The value of a cell, in the cell layout. */
  record CellValue() implements FieldLocation {}

  /** One or more columns of a column family. */
  sealed interface ColumnLocation extends FieldLocation {
    ImmutableBytes family();

    /** The qualifier, or the qualifier prefix. */
    ImmutableBytes qualifier();
  }

  /** One column. {@code isExplicit} is false if the qualifier defaults to the field name. */
  record SingleColumn(ImmutableBytes family, ImmutableBytes qualifier, boolean isExplicit)
      implements ColumnLocation {
    /** Unlike {@code equals}, ignores {@code isExplicit}. */
    public boolean isSameColumn(FieldLocation other) {
      return other instanceof SingleColumn column
          && column.family.equals(family)
          && column.qualifier.equals(qualifier);
    }

    @Override
    public String toString() {
      return family + ":" + qualifier;
    }
  }

  /**
   * The columns whose qualifiers have a prefix, as a MAP keyed by the rest of the qualifier. If
   * {@code hasEscapedKeys}, the keys are escaped by {@link io.cellcast.bytes.ByteEscaper}.
   */
  record ColumnPrefix(ImmutableBytes family, ImmutableBytes qualifier, boolean hasEscapedKeys)
      implements ColumnLocation {
    @Override
    public String toString() {
      return family + ":" + qualifier + "*";
    }
  }

  default boolean isRowKeyPart() {
    return this instanceof RowKeyPart;
  }

  default boolean isRawRowKey() {
    return this instanceof RawRowKey;
  }

  /** Whether this is the raw row key or a part of the row key. */
  default boolean isRowKey() {
    return isRowKeyPart() || isRawRowKey();
  }

  default boolean isCellTimestamp() {
    return this instanceof CellTimestamp;
  }

  default boolean isSingleColumn() {
    return this instanceof SingleColumn;
  }

  default boolean isColumnPrefix() {
    return this instanceof ColumnPrefix;
  }

  /** Whether this is a single column or a column prefix. */
  default boolean isStoredInCells() {
    return this instanceof ColumnLocation;
  }

  /** The length in bytes that the option {@code rowkey} sets for this key part, or else 0. */
  default int getExplicitKeyLength() {
    return this instanceof RowKeyPart part ? part.length() : 0;
  }
}
