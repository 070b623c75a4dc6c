package io.cellcast.codec.avro;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.codec.testing.CodecContract;
import io.cellcast.codec.testing.TestField;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract, and agreement with Avro's library, over random schemas. */
class AvroContractTest extends CodecContract {
  private static TestField createField(Schema schema) {
    return TestField.of("avro", null).with("schema", schema.toString());
  }

  @Override
  protected List<Sample> samples() {
    return IntStream.range(0, 8)
        .mapToObj(seed -> new RandomAvro(new Random(seed * 7919L)).generateRecordSchema(4))
        .map(
            schema ->
                Sample.of(
                    createField(schema)
                        .with(
                            "framing",
                            schema.getFields().size() % 3 == 0 ? "single-object" : "none"),
                    random ->
                        RandomAvro.toValue(schema, new RandomAvro(random).generateDatum(schema))))
        .toList();
  }

  @Test
  void encodingMatchesAvroLibrary() {
    RandomAvro random = new RandomAvro(new Random(1));
    for (int round = 0; round < 400; round++) {
      Schema schema = random.generateRecordSchema(4);
      TestField field = createField(schema);
      for (int i = 0; i < 5; i++) {
        Object datum = random.generateDatum(schema);
        Object value = RandomAvro.toValue(schema, datum);
        byte[] cell = RandomAvro.write(schema, datum, false);
        assertThat(field.decode(cell)).as("%s", schema).isEqualTo(value);
        assertThat(field.decode(RandomAvro.write(schema, datum, true))).isEqualTo(value);
        assertThat(field.encode(value)).as("%s", schema).isEqualTo(cell);
      }
    }
  }

  @Test
  void schemaResolutionMatchesAvroLibrary(@TempDir Path directory) throws IOException {
    RandomAvro random = new RandomAvro(new Random(2));
    for (int round = 0; round < 400; round++) {
      Schema writer = random.generateRecordSchema(4);
      Schema reader = random.evolve(writer);
      Files.writeString(directory.resolve("9.avsc"), writer.toString());
      TestField field =
          createField(reader)
              .with("framing", "confluent")
              .with("writerSchemas", directory.toString());
      for (int i = 0; i < 4; i++) {
        byte[] datum = RandomAvro.write(writer, random.generateDatum(writer), i % 2 == 0);
        byte[] cell =
            ByteBuffer.allocate(5 + datum.length).put((byte) 0).putInt(9).put(datum).array();
        assertThat(field.decode(cell))
            .as("%s as %s", writer, reader)
            .isEqualTo(RandomAvro.toValue(reader, RandomAvro.read(writer, reader, datum)));
      }
    }
  }
}
