package io.cellcast.codec.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.BadValueException;
import io.cellcast.codec.Type;
import io.cellcast.codec.testing.TestField;

/** Assertions on cells of text. */
final class TextAssertions {
  private TextAssertions() {}

  static TestField createField(Type type) {
    return TestField.of("text", type);
  }

  static void assertDecodes(TestField field, Object value, String... cells) {
    for (String cell : cells) {
      assertThat(field.decode(cell.getBytes(UTF_8))).as(cell).isEqualTo(value);
    }
  }

  static void assertRoundTrip(TestField field, Object value, String cell) {
    assertThat(new String(field.encode(value), UTF_8)).isEqualTo(cell);
    assertDecodes(field, value, cell);
  }

  static void assertDecodeFails(TestField field, String message, String... cells) {
    for (String cell : cells) {
      assertThatThrownBy(() -> field.decode(cell.getBytes(UTF_8)), "%s", cell)
          .isInstanceOf(BadCellException.class)
          .hasMessageContaining(message);
    }
  }

  static void assertEncodeFails(TestField field, Object value, String message) {
    assertThatThrownBy(() -> field.encode(value))
        .isInstanceOf(BadValueException.class)
        .hasMessageContaining(message);
  }
}
