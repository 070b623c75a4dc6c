package io.cellcast.codec.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import io.cellcast.codec.Codec;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.TypePath;
import io.cellcast.codec.schema.WireReader;
import io.cellcast.codec.schema.WireWriter;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decodes and encodes cells with the read and write plans for one message and type. */
final class ProtobufCodec implements Codec {
  private final WireReader in = new WireReader();
  private final Type type;
  private final TypePath rootPath;
  private final Descriptor message;
  private final MessageReader reader;
  private final String field;
  private final Framing framing;
  private final Optional<Integer> schemaId;

  ProtobufCodec(
      String field, Type type, Descriptor message, Framing framing, Optional<Integer> schemaId) {
    this.field = field;
    this.framing = framing;
    this.schemaId = schemaId;
    this.type = type;
    this.rootPath = TypePath.of(field, type);
    this.message = message;
    // Read planning visits the whole type, so it also rejects an incompatible one.
    reader = new ReadPlanner().planMessage(message, rootPath, 0);
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    out.begin();
    framing.skipHeader(in.open(bytes, offset, length));
    reader.readComplete(in, out);
  }

  @Override
  public Optional<String> findUnknownField(byte[] bytes, int offset, int length)
      throws IOException {
    framing.skipHeader(in.open(bytes, offset, length));
    return findUnknownField(
        DynamicMessage.newBuilder(message)
            .mergeFrom(bytes, in.position(), in.remaining())
            .buildPartial());
  }

  private static Optional<String> findUnknownField(Message stored) {
    return stored.getUnknownFields().asMap().keySet().stream()
        .findFirst()
        .map(number -> stored.getDescriptorForType().getName() + "." + number)
        .or(
            () ->
                stored.getAllFields().values().stream()
                    .flatMap(
                        value ->
                            value instanceof List<?> elements
                                ? elements.stream()
                                : Stream.of(value))
                    .filter(Message.class::isInstance)
                    .flatMap(child -> findUnknownField((Message) child).stream())
                    .findFirst());
  }

  @Override
  public Optional<Type> type() {
    return Optional.of(type);
  }

  @Override
  public Optional<Encoder> encoder() {
    Encoder payload = WritePlanner.planMessage(message, rootPath);
    return Optional.of(
        switch (framing) {
          case NONE -> payload;
          case DELIMITED ->
              (value, out) -> {
                int prefixOffset = WireWriter.beginLength(out);
                payload.encode(value, out);
                WireWriter.endLength(prefixOffset, out);
              };
          case CONFLUENT -> {
            byte[] header = Framing.createConfluentHeader(requireSchemaId(), message);
            yield (value, out) -> {
              out.write(header);
              payload.encode(value, out);
            };
          }
        });
  }

  private int requireSchemaId() {
    return schemaId.orElseThrow(
        () ->
            new IllegalArgumentException(
                "a write with framing=confluent requires the schema's id in the registry: set codec.%s.schemaId"
                    .formatted(field)));
  }

  @Override
  public boolean prunesFields() {
    return true;
  }

  @Override
  public boolean decodesEmptyCell() {
    return framing == Framing.NONE;
  }
}
