package io.cellcast.codec.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AvroHeaderTest extends CodecContract {
  private static final TestField UNFRAMED =
      AvroFields.createAvroField(
          AvroFields.recordSchema(
              "R",
              AvroFields.fieldSchema("name", "'string'"),
              AvroFields.fieldSchema("n", "'long'")));
  private static final String DATUM = "0A 68656C6C6F 24";

  @Override
  protected List<Sample> samples() {
    return List.of(
        new Sample(
            UNFRAMED.with("headerLength", "3"),
            random -> List.of("a" + random.nextInt(), random.nextLong()),
            value ->
                AvroFields.parseHex("A1B2C3" + HexFormat.of().formatHex(UNFRAMED.encode(value)))));
  }

  @Test
  void fieldWithAHeaderIsReadOnly() {
    TestField field = UNFRAMED.with("headerLength", "4");
    assertThatThrownBy(field.bound()::encoder).hasMessageContaining("remove codec.f.headerLength");
    assertThatThrownBy(() -> field.decode(new byte[3]))
        .hasMessageContaining("fewer than codec.f.headerLength=4");
  }

  @Test
  void suggestsTheFramingOrHeaderLength() {
    Map.of(
            "A1B2C3D4",
            "headerLength=4",
            "0000000007",
            "framing=confluent",
            "C301 0102030405060708",
            "framing=single-object")
        .forEach(
            (header, fix) ->
                assertThat(UNFRAMED.bound().suggestFix(AvroFields.parseHex(header + DATUM)))
                    .get()
                    .asString()
                    .contains("codec.f." + fix));
    assertThat(UNFRAMED.bound().suggestFix(AvroFields.parseHex(DATUM))).isEmpty();
  }
}
