package io.cellcast.codec.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class QuotedAndEpochValuesTest extends CodecContract {
  private static final TestField MILLIS =
      TestField.of("json", Type.TIMESTAMP).with("unit", "millis");

  @Override
  protected List<Sample> samples() {
    return List.of(
        Sample.of(MILLIS, random -> (random.nextLong() >> 16) * 1000),
        Sample.of(MILLIS.withType(Type.array(Type.DATE)).with("unit", "days")));
  }

  @Test
  void readsNumbersAndBooleansInsideStrings() {
    assertThat(decode(TestField.of("json", Type.array(Type.INT)), "['41', ' +007 ', '4.2e1', '']"))
        .isEqualTo(Arrays.asList(41L, 7L, 42L, null));
    assertThat(decode(TestField.of("json", Type.array(Type.DOUBLE)), "['70.5', '.5', 'inf']"))
        .isEqualTo(List.of(70.5, 0.5, Double.POSITIVE_INFINITY));
    assertThat(decode(TestField.of("json", Type.array(Type.BOOLEAN)), "['1', 'No', true]"))
        .isEqualTo(List.of(true, false, true));
    for (Type type : List.of(Type.INT, Type.DOUBLE, Type.BOOLEAN)) {
      for (String json : List.of("'7d'", "'1,000'", "'0x1p3'", "' '", "'1e999'")) {
        assertThatThrownBy(() -> decode(TestField.of("json", type), json))
            .as("%s as %s", json, type)
            .isInstanceOf(BadCellException.class);
      }
    }
  }

  @Test
  void unitReadsCountsAndStillReadsDateStrings() {
    for (String json :
        List.of("1740787200000", "'1740787200000'", "1.7407872e12", "'2025-03-01T00:00:00Z'")) {
      assertThat(decode(MILLIS, json)).as(json).isEqualTo(1_740_787_200_000_000L);
    }
    assertThat(decode(MILLIS.with("timestampFormat", "yyyyMMdd"), "'19700102'"))
        .isEqualTo(86_400_000_000L);
    assertThat(MILLIS.encode(5000L)).asString(UTF_8).isEqualTo("5");
    assertThatThrownBy(() -> decode(TestField.of("json", Type.TIMESTAMP), "5"))
        .hasMessageContaining("set codec.f.unit");
  }

  private static Object decode(TestField field, String json) {
    return field.decode(json.replace('\'', '"').getBytes(UTF_8));
  }
}
