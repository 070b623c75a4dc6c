package io.cellcast.codec.avro;

import static io.cellcast.codec.avro.AvroFields.createAvroField;
import static io.cellcast.codec.avro.AvroFields.decimalSchema;
import static io.cellcast.codec.avro.AvroFields.fieldSchema;
import static io.cellcast.codec.avro.AvroFields.logicalSchema;
import static io.cellcast.codec.avro.AvroFields.parseHex;
import static io.cellcast.codec.avro.AvroFields.recordSchema;
import static io.cellcast.codec.avro.AvroFields.toJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.testing.TestField;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.generic.GenericData;
import org.apache.avro.message.BinaryMessageEncoder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Framed cells of several schemas in one column. */
class WriterSchemasTest {
  private static final String OLD = recordSchema("Pet", fieldSchema("nick", "'string'"));
  private static final String NEW =
      recordSchema(
          "Pet",
          "{'name':'name','type':'string','aliases':['nick']}",
          fieldSchema("legs", "'int'", "4"));

  @TempDir Path directory;

  private TestField createFramedField(String framing, String reader, String... writers)
      throws IOException {
    for (int i = 0; i < writers.length; i++) {
      Files.writeString(directory.resolve((i + 1) + ".avsc"), toJson(writers[i]));
    }
    Files.writeString(directory.resolve("notes.txt"), "no schema");
    return createAvroField(reader)
        .with("framing", framing)
        .with("writerSchemas", directory.toString());
  }

  private static byte[] encodeSingleObject(String schema, Object... values) throws IOException {
    GenericData.Record record = new GenericData.Record(RandomAvro.parse(schema));
    for (int i = 0; i < values.length; i++) {
      record.put(i, values[i]);
    }
    ByteBuffer cell =
        new BinaryMessageEncoder<>(GenericData.get(), record.getSchema()).encode(record);
    byte[] bytes = new byte[cell.remaining()];
    cell.get(bytes);
    return bytes;
  }

  @Test
  void singleObjectEncodingMatchesAvroLibrary() throws IOException {
    TestField field = createFramedField("Single-Object", NEW, OLD);
    assertThat(field.decode(encodeSingleObject(OLD, "Rex"))).isEqualTo(List.of("Rex", 4L));
    assertThat(field.encode(List.of("Tweety", 2))).isEqualTo(encodeSingleObject(NEW, "Tweety", 2));
    assertThatThrownBy(() -> field.decode(encodeSingleObject(recordSchema("Other"))))
        .hasMessageContaining("fingerprint");
    assertThatThrownBy(() -> field.decode(parseHex("026108"))).hasMessageContaining("C3 01");
  }

  @Test
  void confluentHeaderHasTheSchemaId() throws IOException {
    assertThatThrownBy(() -> createFramedField("confluent", NEW, OLD).bound().encoder())
        .hasMessageContaining("<id>.avsc");
    TestField field = createFramedField("confluent", NEW, OLD, NEW);
    assertThat(field.encode(List.of("a", 1))).isEqualTo(parseHex("0000000002 0261 02"));
    assertThatThrownBy(() -> field.decode(parseHex("0000000100 0261")))
        .isInstanceOf(BadCellException.class)
        .hasMessageContaining("256.avsc");
  }

  @Test
  void confluentStoresTopLevelBytesWithoutALength() throws IOException {
    TestField field =
        createFramedField("confluent", "'bytes'", "'bytes'", "'string'")
            .with("confluentBytes", "raw");
    for (String payload : List.of("", "0261", "FF".repeat(300))) {
      assertThat(field.decode(parseHex("0000000001" + payload)))
          .isEqualTo(ByteBuffer.wrap(parseHex(payload)));
      assertThat(field.encode(ByteBuffer.wrap(parseHex(payload))))
          .isEqualTo(parseHex("0000000001" + payload));
    }
    // The writer's schema decides: a string keeps its length.
    assertThat(field.decode(parseHex("0000000002 0261")))
        .isEqualTo(ByteBuffer.wrap(parseHex("61")));
    assertThat(
            createFramedField("confluent", "'string'", "'bytes'")
                .with("confluentBytes", "raw")
                .decode(parseHex("0000000001 61")))
        .isEqualTo("a");
  }

  @Test
  void confluentReadsAndWritesLengthPrefixedBytes() throws IOException {
    TestField field =
        createFramedField("confluent", "'bytes'", "'bytes'")
            .with("confluentBytes", " Length-Prefixed");
    assertThat(field.decode(parseHex("0000000001 0261")))
        .isEqualTo(ByteBuffer.wrap(parseHex("61")));
    assertThat(field.encode(ByteBuffer.wrap(parseHex("61"))))
        .isEqualTo(parseHex("0000000001 0261"));
    TestField amount = createFramedField("confluent", decimalSchema(4, 1), decimalSchema(4, 1));
    byte[] cell = parseHex("0000000001 0207");
    assertThat(amount.with("confluentBytes", "length-prefixed").decode(cell))
        .isEqualTo(new BigDecimal("0.7"));
    assertThat(amount.with("confluentBytes", "raw").decode(cell)).isEqualTo(new BigDecimal("51.9"));
  }

  @Test
  void requiresConfluentBytesOnlyIfABytesSchemaResolvesToTheReader() throws IOException {
    for (String reader : List.of("'bytes'", decimalSchema(4, 1), "'string'", "['null','bytes']")) {
      assertThatThrownBy(createFramedField("confluent", reader, "'bytes'")::bound, reader)
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("codec.f.confluentBytes", "raw", "length-prefixed");
    }
    assertThat(
            createFramedField("confluent", OLD, "'bytes'", OLD).decode(parseHex("0000000002 0261")))
        .isEqualTo(List.of("a"));
    String nullable = "['null','bytes']";
    assertThat(
            createFramedField("confluent", nullable, nullable)
                .decode(parseHex("0000000001 02 0261")))
        .isEqualTo(ByteBuffer.wrap(parseHex("61")));
  }

  @Test
  void unresolvableWriterSchemaFailsOnlyItsCells() throws IOException {
    String unrelated = recordSchema("Car", fieldSchema("wheels", "'int'"));
    String nameless = recordSchema("Pet", fieldSchema("legs", "'int'"));
    String nullable = recordSchema("Pet", fieldSchema("name", "['null','string']"));
    TestField field = createFramedField("confluent", NEW, unrelated, nameless, nullable);
    assertThatThrownBy(() -> field.decode(parseHex("0000000001 02"))).hasMessageContaining("Car");
    assertThatThrownBy(() -> field.decode(parseHex("0000000002 02")))
        .hasMessageContaining("name: ");
    assertThatThrownBy(() -> field.decode(parseHex("0000000003 00")))
        .hasMessageContaining("as null");
    assertThat(field.decode(parseHex("0000000003 02 0261"))).isEqualTo(Arrays.asList("a", 4L));
  }

  @Test
  void usesWriterUnitAndScale() throws IOException {
    String micros = logicalSchema("long", "timestamp-micros");
    TestField time =
        createFramedField(
            "confluent",
            micros,
            logicalSchema("long", "timestamp-millis"),
            logicalSchema("int", "date"));
    assertThat(time.decode(parseHex("0000000001 02"))).isEqualTo(1000L);
    assertThatThrownBy(() -> time.decode(parseHex("0000000002 02")))
        .hasMessageContaining("as date");
    assertThat(
            createFramedField("confluent", decimalSchema(6, 3), decimalSchema(4, 1))
                .with("confluentBytes", "raw")
                .decode(parseHex("0000000001 07")))
        .isEqualTo(new BigDecimal("0.700"));
  }

  @Test
  void rejectsInconsistentOptions() {
    assertThatThrownBy(
            () ->
                createFramedField("single-object", decimalSchema(6, 3), decimalSchema(4, 1))
                    .bound())
        .hasMessageContaining("different values");
    assertThatThrownBy(() -> createFramedField("none", NEW, OLD).bound())
        .hasMessageContaining("framing");
    assertThatThrownBy(() -> createAvroField(NEW).with("framing", "confluent").bound())
        .hasMessageContaining("writerSchemas");
  }
}
