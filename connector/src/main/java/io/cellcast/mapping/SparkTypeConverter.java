package io.cellcast.mapping;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.cellcast.codec.Type;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;

/** Converts between Spark's {@link DataType} and the codec API's {@link Type}. */
public final class SparkTypeConverter {
  private static final Map<Type, DataType> SPARK_TYPES =
      Map.ofEntries(
          Map.entry(Type.BOOLEAN, DataTypes.BooleanType),
          Map.entry(Type.TINYINT, DataTypes.ByteType),
          Map.entry(Type.SMALLINT, DataTypes.ShortType),
          Map.entry(Type.INT, DataTypes.IntegerType),
          Map.entry(Type.BIGINT, DataTypes.LongType),
          Map.entry(Type.FLOAT, DataTypes.FloatType),
          Map.entry(Type.DOUBLE, DataTypes.DoubleType),
          Map.entry(Type.STRING, DataTypes.StringType),
          Map.entry(Type.BINARY, DataTypes.BinaryType),
          Map.entry(Type.DATE, DataTypes.DateType),
          Map.entry(Type.TIMESTAMP, DataTypes.TimestampType),
          Map.entry(Type.TIMESTAMP_NTZ, DataTypes.TimestampNTZType),
          Map.entry(Type.INTERVAL, DataTypes.createDayTimeIntervalType()));
  private static final Map<DataType, Type> CODEC_TYPES =
      SPARK_TYPES.entrySet().stream().collect(toMap(Map.Entry::getValue, Map.Entry::getKey));

  private SparkTypeConverter() {}

  public static Type toCodec(DataType type) {
    if (type instanceof StringType || type instanceof CharType || type instanceof VarcharType) {
      return Type.STRING;
    } else if (type instanceof DecimalType decimal) {
      return Type.decimal(decimal.precision(), decimal.scale());
    } else if (type instanceof ArrayType array) {
      return Type.array(toCodec(array.elementType()));
    } else if (type instanceof MapType map) {
      return Type.map(toCodec(map.keyType()), toCodec(map.valueType()));
    } else if (type instanceof StructType struct) {
      return Type.struct(
          Stream.of(struct.fields())
              .map(field -> new Type.Field(field.name(), toCodec(field.dataType())))
              .toList());
    }
    Type codecType = CODEC_TYPES.get(type);
    if (codecType == null) {
      throw new IllegalArgumentException(
          "Unsupported type %s. Declare another type, or cast the column.".formatted(type.sql()));
    }
    return codecType;
  }

  public static DataType toSpark(Type type) {
    return switch (type.kind()) {
      case DECIMAL -> DataTypes.createDecimalType(type.precision(), type.scale());
      case ARRAY -> DataTypes.createArrayType(toSpark(type.element()));
      case MAP -> DataTypes.createMapType(toSpark(type.key()), toSpark(type.value()));
      case STRUCT ->
          DataTypes.createStructType(
              type.fields().stream()
                  .map(
                      field ->
                          DataTypes.createStructField(field.name(), toSpark(field.type()), true))
                  .toList());
      default -> requireNonNull(SPARK_TYPES.get(type));
    };
  }
}
