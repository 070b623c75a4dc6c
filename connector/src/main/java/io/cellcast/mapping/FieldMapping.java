package io.cellcast.mapping;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Type;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import java.io.Serializable;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/**
 * One field's type, location and codec.
 *
 * @param structField the field in the Spark schema
 * @param isCodecExplicit false if the codec is the default, which the user may not have intended
 * @param codecOptions the options of this field only, by case-insensitive name
 */
public record FieldMapping(
    StructField structField,
    FieldLocation location,
    String codec,
    boolean isCodecExplicit,
    ConnectorOptions codecOptions)
    implements Serializable {
  public static final String ROWKEY = "_rowkey";
  public static final String TIMESTAMP = "_timestamp";

  /** The column that a change feed adds. */
  public static final String CHANGE_TYPE = "_change_type";

  /** Creates a field that has no explicit codec. */
  static FieldMapping ofDefaultCodec(String name, DataType type, FieldLocation location) {
    return new FieldMapping(
        DataTypes.createStructField(name, type, true),
        location,
        MappingOptions.DEFAULT_CODEC,
        false,
        ConnectorOptions.EMPTY);
  }

  public String name() {
    return structField.name();
  }

  public DataType type() {
    return structField.dataType();
  }

  /**
   * The type that the codec decodes: the field's type, or the MAP value type for a column prefix.
   */
  public Type getCellType() {
    Type fieldType = SparkTypeConverter.toCodec(type());
    return location.isColumnPrefix() ? fieldType.value() : fieldType;
  }

  /** A copy of this field with another type, such as a pruned struct. */
  public FieldMapping withType(DataType type) {
    return new FieldMapping(
        new StructField(name(), type, true, structField.metadata()),
        location,
        codec,
        isCodecExplicit,
        codecOptions);
  }

  /** A copy of this field whose {@link #getCellType cell type} is {@code cellType}. */
  public FieldMapping withCellType(DataType cellType) {
    return withType(
        location.isColumnPrefix()
            ? DataTypes.createMapType(DataTypes.StringType, cellType)
            : cellType);
  }

  /**
   * A copy of this field with another codec and no codec options, to test that codec on its bytes.
   */
  public FieldMapping withCodec(String codecName) {
    // Map a key part to a cell, since a codec may accept fewer encodings in a row key.
    FieldLocation cellLocation =
        location.isRowKeyPart()
            ? new FieldLocation.SingleColumn(ImmutableBytes.EMPTY, ImmutableBytes.EMPTY, true)
            : location;
    return new FieldMapping(structField, cellLocation, codecName, true, ConnectorOptions.EMPTY);
  }
}
