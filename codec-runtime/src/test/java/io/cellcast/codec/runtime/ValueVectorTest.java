package io.cellcast.codec.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.testing.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ValueVectorTest {
  private static Object writeAndRead(Type type, Consumer<ValueSink> writer) {
    VectorCursor cursor = new VectorCursor();
    ValueVector vector = cursor.newVector(type);
    cursor.advance();
    writer.accept(vector);
    return Values.read(type, vector);
  }

  private static void assertRejected(Type type, Consumer<ValueSink> writer) {
    assertThatThrownBy(() -> writeAndRead(type, writer)).isInstanceOf(BadCellException.class);
  }

  @Test
  void acceptsOnlyExactlyRepresentableNumbers() {
    assertThat(writeAndRead(Type.TINYINT, out -> out.putLong(-128))).isEqualTo(-128L);
    assertThat(writeAndRead(Type.INT, out -> out.putDecimal(1200, 2))).isEqualTo(12L);
    assertThat(writeAndRead(Type.FLOAT, out -> out.putLong(1 << 24))).isEqualTo(16777216.0);
    assertRejected(Type.TINYINT, out -> out.putLong(128));
    assertRejected(Type.BOOLEAN, out -> out.putLong(0));
    assertRejected(Type.INT, out -> out.putDouble(1.5));
    assertRejected(Type.FLOAT, out -> out.putDouble(0.1));
    assertRejected(Type.DOUBLE, out -> out.putLong(Long.MAX_VALUE));
    assertRejected(Type.decimal(10, 2), out -> out.putDecimal(new BigDecimal("1e999999999")));
    assertRejected(Type.decimal(10, 2), out -> out.putDecimal(1, Integer.MAX_VALUE));
    assertRejected(Type.decimal(10, 2), out -> out.putDecimal(1, Integer.MIN_VALUE));
  }

  @Test
  void decimalRangeCheckMatchesBigDecimal() {
    Random random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      int precision = 1 + random.nextInt(38);
      Type type = Type.decimal(precision, random.nextInt(precision + 1));
      long unscaled = (Long) Values.random(Type.BIGINT, random);
      int scale = random.nextInt(-3, 22);
      BigDecimal exact = BigDecimal.valueOf(unscaled, scale);
      BigDecimal scaled = exact.setScale(type.scale(), RoundingMode.DOWN);
      if (scaled.compareTo(exact) == 0 && scaled.precision() <= precision) {
        assertThat(writeAndRead(type, out -> out.putDecimal(unscaled, scale))).isEqualTo(scaled);
      } else {
        assertRejected(type, out -> out.putDecimal(unscaled, scale));
      }
    }
  }

  @Test
  void rejectsInvalidUtf8AtAnyOffset() {
    for (int length = 1; length < 600; length += 1 + length / 40) {
      for (int position = 0; position < length; position++) {
        byte[] bytes = "x".repeat(length).getBytes(UTF_8);
        bytes[position] = (byte) 0xC3;
        assertRejected(Type.STRING, out -> out.putBytes(bytes, 0, bytes.length));
      }
    }
    assertRejected(Type.STRING, out -> out.putString("a\uD83D"));
  }

  @Test
  void duplicateMapKeyReplacesValue() {
    Random random = new Random(1);
    Type type = Type.map(Type.INT, Type.array(Type.STRING));
    VectorCursor cursor = new VectorCursor();
    ValueVector vector = cursor.newVector(type);
    for (int row = 0; row < 200; row++) {
      cursor.advance();
      vector.begin();
      Map<Object, Object> expected = new HashMap<>();
      for (int entry = random.nextInt(80); entry > 0; entry--) {
        long key = random.nextInt(40);
        expected.put(key, Values.random(type.value(), random));
        vector.nextKey().putLong(key);
        Values.write(type.value(), expected.get(key), vector.nextValue());
      }
      assertThat(Values.read(type, vector)).isEqualTo(expected);
    }
  }

  @Test
  void putNullDropLastAndResetClearChildren() {
    Type type = Type.struct(List.of(new Type.Field("ns", Type.array(Type.INT))));
    VectorCursor cursor = new VectorCursor();
    ValueVector vector = cursor.newVector(type);
    for (Runnable clear : List.<Runnable>of(vector::putNull, cursor::dropLast, cursor::reset)) {
      cursor.advance();
      vector.field(0).nextElement().putLong(1);
      clear.run();
      cursor.advance();
      vector.begin();
      assertThat(Values.read(type, vector)).isEqualTo(Collections.singletonList(null));
      cursor.reset();
    }
  }
}
