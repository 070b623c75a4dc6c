package io.cellcast.codec.avro;

import io.cellcast.codec.Type;
import io.cellcast.codec.schema.SchemaTraversal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Converts an Avro schema to a {@link Type}, by spark-avro's mapping. */
record AvroTypeConverter(SchemaTraversal traversal) {
  Type convertRoot(Schema schema) {
    return convert(schema).orElseThrow();
  }

  private Optional<Type> convert(Schema schema) {
    return switch (schema.getType()) {
      case RECORD ->
          traversal.visitRecord(schema.getFullName(), () -> Optional.of(convertRecord(schema)));
      case ARRAY -> convertChild("element", schema.getElementType()).map(Type::array);
      case MAP ->
          convertChild("value", schema.getValueType()).map(value -> Type.map(Type.STRING, value));
      case UNION -> convertUnion(new UnionSchema(schema));
      default -> Optional.of(convertScalar(new ScalarSchema(schema)));
    };
  }

  private Optional<Type> convertChild(String name, Schema schema) {
    return traversal.visitChild(name, () -> convert(schema));
  }

  private Type convertRecord(Schema schema) {
    List<Type.Field> fields = new ArrayList<>();
    schema.getFields().forEach(field -> addField(fields, field.name(), field.schema()));
    return Type.struct(fields);
  }

  private Optional<Type> convertUnion(UnionSchema union) {
    Optional<Schema> plain = union.findSingleType();
    if (plain.isPresent()) {
      return convert(plain.get());
    }
    List<Type.Field> fields = new ArrayList<>();
    for (int i = 0; i < union.members().size(); i++) {
      addField(fields, UnionSchema.getMemberName(i), union.members().get(i));
    }
    return Optional.of(Type.struct(fields));
  }

  private void addField(List<Type.Field> fields, String name, Schema schema) {
    convertChild(name, schema).ifPresent(type -> fields.add(new Type.Field(name, type)));
  }

  private Type convertScalar(ScalarSchema scalar) {
    return switch (scalar.getLogicalKind()) {
      case BOOLEAN -> Type.BOOLEAN;
      case INT -> Type.INT;
      case BIGINT -> Type.BIGINT;
      case FLOAT -> Type.FLOAT;
      case DOUBLE -> Type.DOUBLE;
      case BINARY -> Type.BINARY;
      case DATE -> Type.DATE;
      case TIMESTAMP -> Type.TIMESTAMP;
      case TIMESTAMP_NTZ -> Type.TIMESTAMP_NTZ;
      case INTERVAL -> Type.INTERVAL;
      case DECIMAL -> convertDecimal(scalar);
      default -> Type.STRING;
    };
  }

  private Type convertDecimal(ScalarSchema scalar) {
    LogicalTypes.Decimal decimal = scalar.getDecimalType();
    if (decimal.getPrecision() > Type.MAX_PRECISION) {
      throw traversal.createMappingException(
          "is a %s, and Spark's maximum precision is %d: declare it as a smaller DECIMAL or as BINARY"
              .formatted(scalar, Type.MAX_PRECISION));
    }
    return Type.decimal(decimal.getPrecision(), decimal.getScale());
  }
}
