package io.cellcast.codec.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Api;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DoubleValue;
import com.google.protobuf.SourceContext;
import com.google.protobuf.StringValue;
import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ProtobufFramingTest extends CodecContract {
  private static final TestField UNFRAMED =
      TestField.of("protobuf", null).with("messageClassName", StringValue.class.getName());
  private static final TestField DELIMITED = UNFRAMED.with("framing", "delimited");
  private static final TestField CONFLUENT =
      UNFRAMED.with("framing", "confluent").with("schemaId", "7");

  @Override
  protected List<Sample> samples() {
    Function<Random, Object> values = random -> List.of("é".repeat(random.nextInt(200)));
    return List.of(
        Sample.of(DELIMITED, values),
        Sample.of(CONFLUENT, values),
        new Sample(
            DELIMITED.with("headerLength", "2"),
            values,
            value -> parseHex("A1B2" + HexFormat.of().formatHex(DELIMITED.encode(value)))));
  }

  @Test
  void delimitedFramingMatchesWriteDelimitedTo() throws IOException {
    for (int length : new int[] {0, 5, 125, 126, 20_000}) {
      ByteArrayOutputStream expected = new ByteArrayOutputStream();
      StringValue.of("a".repeat(length)).writeDelimitedTo(expected);
      assertThat(DELIMITED.encode(List.of("a".repeat(length)))).isEqualTo(expected.toByteArray());
      assertThat(DELIMITED.decode(expected.toByteArray())).isEqualTo(List.of("a".repeat(length)));
    }
    assertThatThrownBy(() -> DELIMITED.decode(parseHex("03 0A0161 0A0162")))
        .hasMessageContaining("length prefix is 3, but 6 bytes");
  }

  @Test
  void confluentHeaderHasTheSchemaIdAndMessageIndexes() {
    // StringValue is the eighth message of its file, and DoubleValue the first.
    assertThat(CONFLUENT.encode(List.of("a"))).isEqualTo(parseHex("00 00000007 02 0E 0A0161"));
    assertThat(CONFLUENT.with("messageClassName", DoubleValue.class.getName()).encode(List.of(0.0)))
        .isEqualTo(parseHex("00 00000007 00"));
    assertThat(CONFLUENT.decode(parseHex("00 00000009 04 02 00 0A0161"))).isEqualTo(List.of("a"));
    assertThatThrownBy(() -> CONFLUENT.decode(parseHex("00 00000009 FEFFFFFF0F 00")))
        .hasMessageContaining("truncated");
    assertThatThrownBy(UNFRAMED.with("framing", "confluent").bound()::encoder)
        .hasMessageContaining("codec.f.schemaId");
  }

  @Test
  void suggestsTheFramingOrHeaderLength() {
    Map.of(
            "07",
            "framing=delimited",
            "00 00000007 00",
            "framing=confluent",
            "FFFF07",
            "headerLength=3")
        .forEach(
            (header, fix) ->
                assertThat(UNFRAMED.bound().suggestFix(parseHex(header + "0A05 68656C6C6F")))
                    .get()
                    .asString()
                    .contains("codec.f." + fix));
  }

  @Test
  void messageClassNameLoadsImportsAndNestedClasses() {
    assertThat(
            UNFRAMED
                .with("messageClassName", Api.class.getName())
                .decode(
                    Api.newBuilder()
                        .setSourceContext(SourceContext.newBuilder().setFileName("a.proto"))
                        .build()
                        .toByteArray()))
        .asString()
        .contains("[a.proto]");
    assertThat(
            UNFRAMED
                .with("messageClassName", DescriptorProto.ReservedRange.class.getCanonicalName())
                .type())
        .hasToString("STRUCT<start: INT, end: INT>");
    assertThatThrownBy(UNFRAMED.with("messageClassName", "com.example.Missing")::bound)
        .hasMessageContaining("'com.example.Missing' is not on the classpath");
    assertThatThrownBy(UNFRAMED.with("messageClassName", "java.lang.String")::bound)
        .hasMessageContaining("not a message class");
    assertThatThrownBy(UNFRAMED.with("messageName", "Other")::bound)
        .hasMessageContaining("replaces messageName");
  }

  private static byte[] parseHex(String cell) {
    return HexFormat.of().parseHex(cell.replace(" ", ""));
  }
}
