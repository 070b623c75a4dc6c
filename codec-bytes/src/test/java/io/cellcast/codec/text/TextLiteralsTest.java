package io.cellcast.codec.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.TestField;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextLiteralsTest {
  @Test
  void readsTheBooleansOfSparksCast() {
    TestField field = TestField.of("text", Type.BOOLEAN);
    assertThat(List.of("t", "TRUE", "Y", " yes ", "1"))
        .allMatch(text -> field.decode(text.getBytes(UTF_8)).equals(true));
    assertThat(List.of("F", "false", "n", "No", "0"))
        .allMatch(text -> field.decode(text.getBytes(UTF_8)).equals(false));
    assertThat(List.of("on", "ye", "2", " ", "\u0011"))
        .allSatisfy(
            text ->
                assertThatThrownBy(() -> field.decode(text.getBytes(UTF_8)))
                    .isInstanceOf(BadCellException.class));
  }

  @Test
  void everyListedMarkerIsNull() {
    TestField field =
        TestField.of("text", Type.STRING).with("nullValues", "null, N/A,").with("nullValue", "a,b");
    assertThat(List.of("null", "N/A", "", "a,b"))
        .allMatch(text -> field.decode(text.getBytes(UTF_8)) == null);
    assertThat(field.decode("a".getBytes(UTF_8))).isEqualTo("a");
    assertThat(field.withType(Type.INT).decode(" N/A ".getBytes(UTF_8))).isNull();
    assertThatThrownBy(() -> field.encode("N/A")).hasMessageContaining("codec.f.nullValues");
  }
}
