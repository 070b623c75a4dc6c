package io.cellcast.codec.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.cellcast.codec.BadCellException;
import io.cellcast.codec.testing.TestField;
import io.cellcast.codec.testing.Values;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ObjectMapperCompatibilityTest {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final List<ObjectWriter> WRITERS =
      List.of(
          MAPPER.writer(),
          MAPPER.writerWithDefaultPrettyPrinter(),
          MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII));
  private static final String SYNTAX_CHARACTERS = "{}[]\",:\\ -.e0nt";

  private final Random random = new Random(3);

  private interface ValueAssertion {
    void assertValue(TestField field, Object value) throws IOException;
  }

  @Test
  void readsWhatObjectMapperWrites() throws IOException {
    forRandomValues(
        (field, value) ->
            assertThat(field.decode(encodeWithObjectMapper(field, value))).isEqualTo(value));
  }

  @Test
  void writesWhatObjectMapperReads() throws IOException {
    forRandomValues(
        (field, value) ->
            assertThat(JsonTrees.fromTree(field.type(), parseExactTree(field.encode(value))))
                .isEqualTo(value));
  }

  @Test
  void rejectsMutatedCellUnlessValidJson() throws IOException {
    forRandomValues(
        (field, value) -> {
          byte[] original = encodeWithObjectMapper(field, value);
          byte[] cell = Arrays.copyOf(original, original.length + random.nextInt(8) / 7);
          cell[random.nextInt(cell.length)] =
              (byte) SYNTAX_CHARACTERS.charAt(random.nextInt(SYNTAX_CHARACTERS.length()));
          try {
            field.decode(cell);
            assertThatCode(() -> MAPPER.readTree(cell)).doesNotThrowAnyException();
          } catch (BadCellException e) {
            assertThat(e.getMessage()).doesNotContain("Exception", "Source:");
          }
          assertThat(field.decode(original)).isEqualTo(value);
        });
  }

  private byte[] encodeWithObjectMapper(TestField field, Object value) throws IOException {
    ObjectWriter writer = WRITERS.get(random.nextInt(WRITERS.size()));
    return writer.writeValueAsBytes(JsonTrees.toTree(field.type(), value, random));
  }

  /** Preserves all digits of a number, and negative zero, which BigDecimal cannot represent. */
  private static JsonNode parseExactTree(byte[] cell) throws IOException {
    try (JsonParser parser =
        new JsonParserDelegate(MAPPER.createParser(cell)) {
          @Override
          public NumberType getNumberType() throws IOException {
            if (currentToken().isNumeric() && getText().contains(".")) {
              return getText().equals("-0.0") ? NumberType.DOUBLE : NumberType.BIG_DECIMAL;
            }
            return super.getNumberType();
          }
        }) {
      return MAPPER.readTree(parser);
    }
  }

  private void forRandomValues(ValueAssertion check) throws IOException {
    for (int typeIndex = 0; typeIndex < 400; typeIndex++) {
      TestField field = TestField.of("json", JsonTrees.generateType(random, 4));
      for (int valueIndex = 0; valueIndex < 25; valueIndex++) {
        check.assertValue(field, Values.random(field.type(), random));
      }
    }
  }
}
