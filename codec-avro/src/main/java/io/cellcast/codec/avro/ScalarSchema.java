package io.cellcast.codec.avro;

import io.cellcast.codec.Type.Kind;
import io.cellcast.codec.schema.TypePath;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** A scalar schema: its physical type and its logical type. */
record ScalarSchema(Schema schema) {
  /** Spark has no better type for Avro's null than a STRING that is always NULL. */
  Kind getPhysicalKind() {
    return switch (schema.getType()) {
      case BOOLEAN -> Kind.BOOLEAN;
      case INT -> Kind.INT;
      case LONG -> Kind.BIGINT;
      case FLOAT -> Kind.FLOAT;
      case DOUBLE -> Kind.DOUBLE;
      case BYTES, FIXED -> Kind.BINARY;
      default -> Kind.STRING;
    };
  }

  Kind getLogicalKind() {
    return switch (getLogicalTypeName()) {
      case "decimal" -> Kind.DECIMAL;
      case "date" -> Kind.DATE;
      case "timestamp-millis", "timestamp-micros" -> Kind.TIMESTAMP;
      case "local-timestamp-millis", "local-timestamp-micros" -> Kind.TIMESTAMP_NTZ;
      default -> schema.getType() == Schema.Type.LONG ? getCatalystKind() : getPhysicalKind();
    };
  }

  /** spark-avro annotates the longs that it writes for types that Avro does not have. */
  private Kind getCatalystKind() {
    String catalystType = String.valueOf(schema.getProp("spark.sql.catalyst.type"));
    return catalystType.matches("interval (day|hour|minute|second).*")
        ? Kind.INTERVAL
        : Kind.BIGINT;
  }

  /**
   * Returns whether {@code typePath} declares the logical type rather than the physical one. Throws
   * if it declares neither.
   */
  boolean isLogicalAt(TypePath typePath) {
    if (typePath.isCompatibleWith(getPhysicalKind())) {
      return false;
    }
    typePath.requireCompatible(getLogicalKind(), toString());
    return true;
  }

  /** Returns the unit or scale of the stored number, or an empty string if it has none. */
  String getUnit() {
    return getLogicalKind() == Kind.DECIMAL
        ? "decimal of scale " + getDecimalType().getScale()
        : getLogicalTypeName();
  }

  boolean isMillis() {
    return getLogicalTypeName().endsWith("-millis");
  }

  LogicalTypes.Decimal getDecimalType() {
    return (LogicalTypes.Decimal) schema.getLogicalType();
  }

  private String getLogicalTypeName() {
    LogicalType logical = schema.getLogicalType();
    if (logical != null) {
      return logical.getName();
    }
    // The library does not know these logical types, which must not be read as another unit.
    String name = String.valueOf(schema.getProp(LogicalType.LOGICAL_TYPE_PROP));
    return name.endsWith("timestamp-nanos") ? name : "";
  }

  @Override
  public String toString() {
    if (getLogicalKind() == Kind.DECIMAL) {
      return "decimal(" + getDecimalType().getPrecision() + "," + getDecimalType().getScale() + ")";
    }
    return getLogicalTypeName().isEmpty() ? schema.getType().getName() : getLogicalTypeName();
  }
}
