package io.cellcast.codec.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.FormatDetector;
import io.cellcast.codec.FormatDetector.Confidence;
import io.cellcast.codec.FormatDetector.Match;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import io.cellcast.codec.schema.DiscardingSink;
import io.cellcast.codec.schema.HeaderSkippingCodec;
import io.cellcast.codec.schema.SchemaTraversal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;

/** One Avro datum per cell. */
public final class AvroProvider implements CodecProvider {
  private static final Option<String> SCHEMA =
      Option.text("schema", "The Avro schema, as JSON. Give this or `schemaFile`.");
  private static final Option<byte[]> SCHEMA_FILE =
      Option.file("schemaFile", "The path of an `.avsc` file with the schema.");
  private static final Option<Framing> FRAMING =
      Option.choice(
              "framing",
              "What precedes the datum: `none`, `single-object` (a fingerprint) or `confluent` (an id).",
              Framing.class)
          .withDefault("none");
  private static final Option<Map<String, byte[]>> WRITER_SCHEMAS =
      Option.folder(
          "writerSchemas",
          "A directory of the `.avsc` files that framed cells were written with. For `confluent`, each is named `<id>.avsc`.");

  private static final Option<ConfluentBytes> CONFLUENT_BYTES =
      Option.choice(
          "confluentBytes",
          "How `confluent` cells store a top-level `bytes` schema: `raw` or `length-prefixed`. Required for such a schema.",
          ConfluentBytes.class);

  @Override
  public String name() {
    return "avro";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(
        SCHEMA,
        SCHEMA_FILE,
        FRAMING,
        WRITER_SCHEMAS,
        CONFLUENT_BYTES,
        HeaderSkippingCodec.HEADER_LENGTH,
        SchemaTraversal.MAX_RECURSION);
  }

  @Override
  public boolean suitsKeys() {
    return false;
  }

  @Override
  public Codec bind(Binding binding) {
    return HeaderSkippingCodec.wrap(binding, createCodec(binding));
  }

  @Override
  public Optional<FormatDetector> getFormatDetector() {
    return Optional.of(
        (binding, cells) ->
            binding
                .declaredType()
                .filter(type -> cells.stream().allMatch(Framing::hasSingleObjectMarker))
                .map(type -> new Match(type, Confidence.HIGH, "Avro's single-object encoding")));
  }

  @Override
  public Optional<String> suggestFix(Binding binding, byte[] cell) {
    Framing framing = binding.require(FRAMING);
    String framingFix = "set codec." + binding.field() + ".framing=";
    if (framing != Framing.SINGLE_OBJECT && Framing.hasSingleObjectMarker(cell)) {
      return Optional.of(framingFix + "single-object");
    }
    if (binding.option(SCHEMA).isEmpty() && binding.option(SCHEMA_FILE).isEmpty()) {
      return Optional.empty();
    }
    Codec codec = createCodec(binding);
    if (framing == Framing.NONE
        && cell.length > Framing.CONFLUENT_HEADER_LENGTH
        && cell[0] == 0
        && !DiscardingSink.canDecode(codec, cell, 0)
        && DiscardingSink.canDecode(codec, cell, Framing.CONFLUENT_HEADER_LENGTH)) {
      return Optional.of(framingFix + "confluent");
    }
    return HeaderSkippingCodec.suggestHeaderLength(binding, codec, cell);
  }

  private static Codec createCodec(Binding binding) {
    Framing framing = binding.require(FRAMING);
    Schema schema = parseSchema(binding);
    SchemaTraversal traversal = new SchemaTraversal(binding);
    Type type =
        binding
            .declaredType()
            .orElseGet(() -> new AvroTypeConverter(traversal).convertRoot(schema));
    WriterSchemas writers =
        new WriterSchemas(binding.field(), schema, framing, binding.option(WRITER_SCHEMAS));
    boolean hasRawBytes =
        framing == Framing.CONFLUENT
            && writers.hasBytesSchemaResolvingTo(schema)
            && requireConfluentBytes(binding) == ConfluentBytes.RAW;
    return new AvroCodec(binding.field(), type, schema, framing, writers, hasRawBytes);
  }

  private static ConfluentBytes requireConfluentBytes(Binding binding) {
    return binding
        .option(CONFLUENT_BYTES)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    ("with framing=confluent, a top-level bytes schema has two encodings that cannot be"
                            + " distinguished: set codec.%s.confluentBytes to raw if the payload"
                            + " directly follows the schema id, as Confluent's serializer writes it, or"
                            + " to length-prefixed if Avro's length precedes it, as Cellcast 0.1.0 wrote it")
                        .formatted(binding.field())));
  }

  private static Schema parseSchema(Binding binding) {
    Optional<byte[]> inline = binding.option(SCHEMA).map(text -> text.getBytes(UTF_8));
    Optional<byte[]> file = binding.option(SCHEMA_FILE);
    if (inline.isPresent() == file.isPresent()) {
      throw new IllegalArgumentException(
          "set exactly one of codec.%1$s.schema and codec.%1$s.schemaFile"
              .formatted(binding.field()));
    }
    return inline.isPresent()
        ? Schemas.parse("option schema (a path goes in schemaFile)", inline.get())
        : Schemas.parse("the schemaFile", file.orElseThrow());
  }
}
