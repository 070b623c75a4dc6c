package io.cellcast.codec.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.Type;
import io.cellcast.codec.testing.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Generates schemas and data for Avro's library, and the expected Spark values. */
final class RandomAvro {
  private static final List<String> SCALAR_SCHEMAS =
      List.of(
          "'boolean'",
          "'int'",
          "'long'",
          "'float'",
          "'double'",
          "'string'",
          "'bytes'",
          "{'type':'int','logicalType':'date'}",
          "{'type':'long','logicalType':'timestamp-millis'}",
          "{'type':'long','logicalType':'local-timestamp-micros'}",
          "{'type':'bytes','logicalType':'decimal','precision':30,'scale':4}",
          "{'type':'fixed','name':'N','size':12,'logicalType':'decimal','precision':25,'scale':2}",
          "{'type':'fixed','name':'N','size':3}",
          "{'type':'enum','name':'N','symbols':['A','B','C']}");

  private final Random random;
  private int nameCounter;

  RandomAvro(Random random) {
    this.random = random;
  }

  static Schema parse(String json) {
    return new Schema.Parser().parse(json.replace('\'', '"'));
  }

  Schema generateRecordSchema(int depth) {
    List<Schema.Field> fields = new ArrayList<>();
    for (int i = random.nextInt(1, 7); i > 0; i--) {
      fields.add(new Schema.Field("f" + nameCounter++, generateSchema(depth - 1, true)));
    }
    return Schema.createRecord("R" + nameCounter++, null, null, false, fields);
  }

  private Schema generateSchema(int depth, boolean mayBeUnion) {
    return switch (depth <= 0 ? 9 : random.nextInt(mayBeUnion ? 0 : 2, 9)) {
      case 0, 1 -> generateUnionSchema(depth);
      case 2 -> generateRecordSchema(depth);
      case 3 -> Schema.createArray(generateSchema(depth - 1, true));
      case 4 -> Schema.createMap(generateSchema(depth - 1, true));
      default ->
          parse(
              SCALAR_SCHEMAS
                  .get(random.nextInt(SCALAR_SCHEMAS.size()))
                  .replace("'N'", "'N" + nameCounter++ + "'"));
    };
  }

  /** Has at most one number among its branches, since some pairs of them merge. */
  private Schema generateUnionSchema(int depth) {
    Map<String, Schema> branches = new LinkedHashMap<>();
    for (int i = random.nextInt(1, 4); i > 0; i--) {
      Schema branch = generateSchema(depth - 1, false);
      branches.put(branch.getName().replaceAll("int|long|float|double", "number"), branch);
    }
    List<Schema> types = new ArrayList<>(branches.values());
    if (random.nextBoolean()) {
      types.add(random.nextInt(types.size() + 1), Schema.create(Schema.Type.NULL));
    }
    return Schema.createUnion(types);
  }

  /**
   * Returns an evolved schema: fields are removed, reordered and added with defaults, and numbers
   * are promoted.
   */
  Schema evolve(Schema schema) {
    return switch (schema.getType()) {
      case RECORD -> {
        List<Schema.Field> fields = new ArrayList<>();
        for (Schema.Field field : schema.getFields()) {
          if (random.nextInt(4) > 0) {
            fields.add(new Schema.Field(field.name(), evolve(field.schema())));
          }
        }
        fields.add(
            new Schema.Field(
                "added", parse("{'type':'map','values':'long'}"), null, Map.of("k", 7L)));
        Collections.shuffle(fields, random);
        yield Schema.createRecord(schema.getName(), null, null, false, fields);
      }
      case ARRAY -> Schema.createArray(evolve(schema.getElementType()));
      case MAP -> Schema.createMap(evolve(schema.getValueType()));
      case UNION -> {
        List<Schema> types = new ArrayList<>(schema.getTypes().stream().map(this::evolve).toList());
        Collections.shuffle(types, random);
        yield Schema.createUnion(types);
      }
      case INT ->
          schema.getLogicalType() != null
              ? schema
              : parse(List.of("'long'", "'float'", "'double'").get(random.nextInt(3)));
      case FLOAT -> parse("'double'");
      case STRING -> schema;
      case ENUM -> Schema.createEnum(schema.getName(), null, null, List.of("C", "Z", "A"), "Z");
      default -> schema;
    };
  }

  Object generateDatum(Schema schema) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      BigDecimal value =
          (BigDecimal) generateValue(Type.decimal(decimal.getPrecision(), decimal.getScale()));
      Conversions.DecimalConversion conversion = new Conversions.DecimalConversion();
      return schema.getType() == Schema.Type.FIXED
          ? conversion.toFixed(value, schema, decimal)
          : conversion.toBytes(value, schema, decimal);
    }
    return switch (schema.getType()) {
      case NULL -> null;
      case BOOLEAN -> generateValue(Type.BOOLEAN);
      case INT -> ((Long) generateValue(Type.INT)).intValue();
      case LONG -> (Long) generateValue(Type.BIGINT) / (isMillis(schema) ? 1000 : 1);
      case FLOAT -> ((Double) generateValue(Type.FLOAT)).floatValue();
      case DOUBLE -> generateValue(Type.DOUBLE);
      case STRING -> generateValue(Type.STRING);
      case BYTES -> generateValue(Type.BINARY);
      case FIXED -> new GenericData.Fixed(schema, ("" + random.nextInt(100, 999)).getBytes(UTF_8));
      case ENUM -> new GenericData.EnumSymbol(schema, pickRandom(schema.getEnumSymbols()));
      case UNION -> generateDatum(pickRandom(schema.getTypes()));
      case ARRAY ->
          Stream.generate(() -> generateDatum(schema.getElementType()))
              .limit(random.nextInt(4))
              .toList();
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = random.nextInt(4); i > 0; i--) {
          map.put(generateValue(Type.STRING), generateDatum(schema.getValueType()));
        }
        yield map;
      }
      case RECORD -> {
        GenericRecord record = new GenericData.Record(schema);
        schema.getFields().forEach(field -> record.put(field.pos(), generateDatum(field.schema())));
        yield record;
      }
    };
  }

  private Object generateValue(Type type) {
    return Values.random(type, random);
  }

  private <T> T pickRandom(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static boolean isMillis(Schema schema) {
    return schema.getLogicalType() instanceof LogicalTypes.TimestampMillis;
  }

  /** The library's datum as one of {@link Values}. */
  static Object toValue(Schema schema, Object datum) {
    if (datum == null) {
      return null;
    }
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      ByteBuffer bytes = toByteBuffer(datum);
      byte[] digits = new byte[bytes.remaining()];
      bytes.get(digits);
      return new BigDecimal(new BigInteger(digits), decimal.getScale());
    }
    return switch (schema.getType()) {
      case INT, LONG -> ((Number) datum).longValue() * (isMillis(schema) ? 1000 : 1);
      case FLOAT, DOUBLE -> ((Number) datum).doubleValue();
      case STRING, ENUM -> datum.toString();
      case BYTES, FIXED -> toByteBuffer(datum);
      case ARRAY ->
          ((List<?>) datum).stream().map(e -> toValue(schema.getElementType(), e)).toList();
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        ((Map<?, ?>) datum)
            .forEach(
                (key, entry) -> map.put(key.toString(), toValue(schema.getValueType(), entry)));
        yield map;
      }
      case RECORD ->
          schema.getFields().stream()
              .map(field -> toValue(field.schema(), ((GenericRecord) datum).get(field.pos())))
              .toList();
      case UNION -> {
        Schema branch = schema.getTypes().get(GenericData.get().resolveUnion(schema, datum));
        List<Object> members =
            schema.getTypes().stream()
                .filter(member -> !member.isNullable())
                .map(member -> member.equals(branch) ? toValue(branch, datum) : null)
                .toList();
        yield members.size() == 1 ? members.get(0) : members;
      }
      default -> datum;
    };
  }

  private static ByteBuffer toByteBuffer(Object datum) {
    return datum instanceof GenericFixed fixed
        ? ByteBuffer.wrap(fixed.bytes())
        : ((ByteBuffer) datum).duplicate();
  }

  /** With {@code sizedBlocks}, arrays and maps come in small blocks with negative counts. */
  static byte[] write(Schema schema, Object datum, boolean sizedBlocks) {
    ByteArrayOutputStream cell = new ByteArrayOutputStream();
    EncoderFactory factory = new EncoderFactory().configureBlockSize(64);
    BinaryEncoder encoder =
        sizedBlocks ? factory.blockingBinaryEncoder(cell, null) : factory.binaryEncoder(cell, null);
    try {
      new GenericDatumWriter<>(schema).write(datum, encoder);
      encoder.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return cell.toByteArray();
  }

  static Object read(Schema writer, Schema reader, byte[] cell) throws IOException {
    return new GenericDatumReader<>(writer, reader)
        .read(null, DecoderFactory.get().binaryDecoder(cell, null));
  }
}
