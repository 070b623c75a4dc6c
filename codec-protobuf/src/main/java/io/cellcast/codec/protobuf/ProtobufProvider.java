package io.cellcast.codec.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import io.cellcast.codec.Binding;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import io.cellcast.codec.schema.DiscardingSink;
import io.cellcast.codec.schema.HeaderSkippingCodec;
import io.cellcast.codec.schema.SchemaTraversal;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Provides the {@code protobuf} codec, which stores one Protocol Buffers message per cell. */
public final class ProtobufProvider implements CodecProvider {
  private static final Option<String> MESSAGE_NAME =
      Option.of(
          "messageName",
          "The message's full name, or its own name if no other message has it.",
          name -> name);
  private static final Option<byte[]> DESC_FILE_PATH =
      Option.file(
          "descFilePath",
          "The path of a descriptor set, as `protoc --include_imports -o` writes it. Give this or `descriptor`.");
  private static final Option<byte[]> DESCRIPTOR =
      Option.of(
          "descriptor",
          "The descriptor set itself, in base64.",
          text -> Base64.getDecoder().decode(text.replaceAll("\\s", "")));

  private static final Option<String> MESSAGE_CLASS_NAME =
      Option.of(
          "messageClassName",
          "A generated message class on the classpath. It replaces `messageName` and the descriptor set.",
          name -> name);
  private static final Option<Framing> FRAMING =
      Option.choice(
              "framing",
              "What precedes the message: `none`, `delimited` (its length) or `confluent` (a schema id and message indexes).",
              Framing.class)
          .withDefault("none");
  private static final Option<Integer> SCHEMA_ID =
      Option.integer(
          "schemaId",
          "The schema id that a write with `confluent` framing stores.",
          0,
          Integer.MAX_VALUE);

  @Override
  public String name() {
    return "protobuf";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(
        MESSAGE_NAME,
        DESC_FILE_PATH,
        DESCRIPTOR,
        MESSAGE_CLASS_NAME,
        FRAMING,
        SCHEMA_ID,
        HeaderSkippingCodec.HEADER_LENGTH,
        SchemaTraversal.MAX_RECURSION);
  }

  @Override
  public boolean suitsKeys() {
    return false;
  }

  @Override
  public Codec bind(Binding binding) {
    return HeaderSkippingCodec.wrap(
        binding, createCodec(binding, loadMessage(binding), binding.require(FRAMING)));
  }

  @Override
  public Optional<String> suggestFix(Binding binding, byte[] cell) {
    Descriptor message = loadMessage(binding);
    Framing configured = binding.require(FRAMING);
    int headerLength = Math.min(binding.require(HeaderSkippingCodec.HEADER_LENGTH), cell.length);
    Codec codec = createCodec(binding, message, configured);
    if (DiscardingSink.canDecode(codec, cell, headerLength)) {
      return Optional.empty();
    }
    return Stream.of(Framing.values())
        .filter(
            framing ->
                DiscardingSink.canDecode(
                    createCodec(binding, message, framing), cell, headerLength))
        .map(
            framing ->
                "set codec.%s.framing=%s"
                    .formatted(binding.field(), framing.name().toLowerCase(Locale.ROOT)))
        .findFirst()
        .or(() -> HeaderSkippingCodec.suggestHeaderLength(binding, codec, cell));
  }

  private static Descriptor loadMessage(Binding binding) {
    Optional<String> className = binding.option(MESSAGE_CLASS_NAME);
    if (className.isEmpty()) {
      return loadDescriptorSet(binding).findMessage(binding.require(MESSAGE_NAME));
    }
    if (Stream.of(MESSAGE_NAME, DESC_FILE_PATH, DESCRIPTOR)
        .anyMatch(option -> binding.option(option).isPresent())) {
      throw new IllegalArgumentException(
          "messageClassName replaces messageName, descFilePath and descriptor: remove those, or set them only on other fields");
    }
    return GeneratedMessageClass.loadDescriptor(className.get());
  }

  private static Codec createCodec(Binding binding, Descriptor message, Framing framing) {
    SchemaTraversal traversal = new SchemaTraversal(binding);
    Type type =
        binding
            .declaredType()
            .orElseGet(() -> new ProtobufTypeConverter(traversal).toType(message));
    return new ProtobufCodec(binding.field(), type, message, framing, binding.option(SCHEMA_ID));
  }

  private static DescriptorSet loadDescriptorSet(Binding binding) {
    Optional<byte[]> inline = binding.option(DESCRIPTOR);
    Optional<byte[]> file = binding.option(DESC_FILE_PATH);
    if (inline.isPresent() == file.isPresent()) {
      throw new IllegalArgumentException(
          "set exactly one of codec.%1$s.descFilePath and codec.%1$s.descriptor"
              .formatted(binding.field()));
    }
    return new DescriptorSet(inline.orElseGet(file::orElseThrow));
  }
}
