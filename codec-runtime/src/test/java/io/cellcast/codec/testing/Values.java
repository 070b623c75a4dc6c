package io.cellcast.codec.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.ValueSource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Values as plain Java objects that compare with {@code equals}: Boolean; Long for integers, dates,
 * timestamps and intervals; Double; BigDecimal; String; ByteBuffer; List for arrays and structs;
 * Map; and null.
 */
public final class Values {
  /** Each type that is neither nested nor a time, with a small and a large DECIMAL. */
  public static final List<Type> PLAIN_TYPES =
      List.of(
          Type.BOOLEAN,
          Type.TINYINT,
          Type.SMALLINT,
          Type.INT,
          Type.BIGINT,
          Type.FLOAT,
          Type.DOUBLE,
          Type.decimal(4, 4),
          Type.decimal(38, 9),
          Type.STRING,
          Type.BINARY);

  public static final List<Type> TIME_TYPES =
      List.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMP_NTZ);

  private static final double[] SPECIAL_DOUBLES = {
    0.0,
    -0.0,
    1,
    -1,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Float.MIN_VALUE,
    -Float.MAX_VALUE
  };
  private static final int[] CODE_POINTS = "\0 \"\\\n|azAZ09é北\uFFFD😀".codePoints().toArray();

  private Values() {}

  public static Object read(Type type, ValueSource in) {
    if (in.isNull()) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> in.getBoolean();
      case FLOAT, DOUBLE -> in.getDouble();
      case DECIMAL -> in.getDecimal();
      case STRING -> in.getString();
      case BINARY -> ByteBuffer.wrap(in.getBytes());
      case ARRAY -> createList(in.size(), i -> read(type.element(), in.element(i)));
      case STRUCT ->
          createList(type.fields().size(), i -> read(getFieldType(type, i), in.field(i)));
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < in.size(); i++) {
          map.put(read(type.key(), in.key(i)), read(type.value(), in.value(i)));
        }
        assertEquals(in.size(), map.size(), "a map holds a key twice");
        yield map;
      }
      default -> in.getLong();
    };
  }

  public static void write(Type type, Object value, ValueSink out) {
    if (value == null) {
      out.putNull();
      return;
    }
    if (type.isNested()) {
      out.begin();
    }
    switch (type.kind()) {
      case BOOLEAN -> out.putBoolean((Boolean) value);
      case FLOAT, DOUBLE -> out.putDouble(((Number) value).doubleValue());
      case DECIMAL -> out.putDecimal((BigDecimal) value);
      case STRING -> out.putString((String) value);
      case BINARY -> {
        byte[] bytes = new byte[((ByteBuffer) value).remaining()];
        ((ByteBuffer) value).duplicate().get(bytes);
        out.putBytes(bytes, 0, bytes.length);
      }
      case ARRAY -> ((List<?>) value).forEach(e -> write(type.element(), e, out.nextElement()));
      case STRUCT -> {
        for (int i = 0; i < type.fields().size(); i++) {
          write(getFieldType(type, i), ((List<?>) value).get(i), out.field(i));
        }
      }
      case MAP ->
          ((Map<?, ?>) value)
              .forEach(
                  (key, entry) -> {
                    write(type.key(), key, out.nextKey());
                    write(type.value(), entry, out.nextValue());
                  });
      default -> out.putLong(((Number) value).longValue());
    }
  }

  /** Any value of the type but NULL, often an extreme one. Nested values may hold NULLs. */
  public static Object random(Type type, Random random) {
    return switch (type.kind()) {
      case BOOLEAN -> random.nextBoolean();
      case TINYINT -> generateSigned(8, random);
      case SMALLINT -> generateSigned(16, random);
      case INT, DATE -> generateSigned(32, random);
      case BIGINT, TIMESTAMP, TIMESTAMP_NTZ, INTERVAL -> generateSigned(64, random);
      case FLOAT -> (double) (float) generateDouble(random);
      case DOUBLE -> generateDouble(random);
      case DECIMAL -> {
        BigInteger limit = BigInteger.TEN.pow(1 + random.nextInt(type.precision()));
        BigInteger digits = new BigInteger(130, random).mod(limit);
        yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
      }
      case STRING -> {
        int[] picks =
            random
                .ints(random.nextInt(12), 0, CODE_POINTS.length)
                .map(i -> CODE_POINTS[i])
                .toArray();
        yield new String(picks, 0, picks.length);
      }
      case BINARY -> {
        byte[] bytes = new byte[random.nextInt(12)];
        random.nextBytes(bytes);
        yield ByteBuffer.wrap(bytes);
      }
      case ARRAY -> createList(random.nextInt(4), i -> generateNullable(type.element(), random));
      case STRUCT ->
          createList(type.fields().size(), i -> generateNullable(getFieldType(type, i), random));
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = random.nextInt(4); i > 0; i--) {
          map.put(random(type.key(), random), generateNullable(type.value(), random));
        }
        yield map;
      }
    };
  }

  private static Object generateNullable(Type type, Random random) {
    return random.nextInt(5) == 0 ? null : random(type, random);
  }

  private static long generateSigned(int bits, Random random) {
    long value =
        switch (random.nextInt(8)) {
          case 0 -> Long.MIN_VALUE;
          case 1 -> Long.MAX_VALUE;
          default -> random.nextLong() >> random.nextInt(bits);
        };
    return value >> (64 - bits);
  }

  private static double generateDouble(Random random) {
    return switch (random.nextInt(4)) {
      case 0 -> SPECIAL_DOUBLES[random.nextInt(SPECIAL_DOUBLES.length)];
      case 1 -> Double.longBitsToDouble(random.nextLong());
      default -> random.nextInt(-100_000, 100_000) / 100.0;
    };
  }

  private static Type getFieldType(Type struct, int index) {
    return struct.fields().get(index).type();
  }

  private static List<Object> createList(int size, IntFunction<Object> item) {
    return IntStream.range(0, size).mapToObj(item).toList();
  }
}
