package io.cellcast.codec.avro;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.Codec;
import io.cellcast.codec.Encoder;
import io.cellcast.codec.Type;
import io.cellcast.codec.ValueSink;
import io.cellcast.codec.schema.TypePath;
import io.cellcast.codec.schema.WireReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Looks up each cell's writer schema and runs the reader planned for it. */
final class AvroCodec implements Codec {
  private final WireReader in = new WireReader();
  private final Type type;
  private final TypePath root;
  private final Schema schema;
  private final Framing framing;
  private final WriterSchemas writers;
  private final ValueReader unframedReader;
  private final @Nullable ValueReader[] readersByWriter;
  private final Map<Integer, Optional<String>> unknownFieldsByWriter = new HashMap<>();
  private final boolean isZeroLength;
  private final boolean hasRawBytes;

  AvroCodec(
      String field,
      Type type,
      Schema schema,
      Framing framing,
      WriterSchemas writers,
      boolean hasRawBytes) {
    this.type = type;
    this.root = TypePath.of(field, type);
    this.schema = schema;
    this.framing = framing;
    this.writers = writers;
    this.hasRawBytes = hasRawBytes;
    ReadPlanner planner = new ReadPlanner(schema, schema);
    // Planning visits the whole type, so it also rejects one that is incompatible with the
    // schema.
    unframedReader = planner.plan(root);
    readersByWriter = new ValueReader[writers.size()];
    isZeroLength = framing == Framing.NONE && planner.isZeroLength();
  }

  @Override
  public void decode(byte[] bytes, int offset, int length, ValueSink out) {
    in.open(bytes, offset, length);
    ValueReader reader = framing == Framing.NONE ? unframedReader : getReader(framing.readId(in));
    reader.read(in, out);
    if (in.remaining() > 0) {
      throw new BadCellException(
          in.remaining() + " trailing bytes follow the datum: check the schema and framing");
    }
  }

  private ValueReader getReader(long id) {
    int index = writers.indexOf(id);
    ValueReader reader = readersByWriter[index];
    if (reader == null) {
      reader = new ReadPlanner(writers.get(index), schema).plan(root);
      if (isUnprefixed(writers.get(index))) {
        reader = UnprefixedBytes.wrapReader(reader);
      }
      readersByWriter[index] = reader;
    }
    return reader;
  }

  @Override
  public Optional<String> findUnknownField(byte[] bytes, int offset, int length) {
    return framing == Framing.NONE
        ? Optional.empty()
        : unknownFieldsByWriter.computeIfAbsent(
            writers.indexOf(framing.readId(in.open(bytes, offset, length))),
            index -> SchemaResolver.findUnknownField(writers.get(index), schema, new HashSet<>()));
  }

  private boolean isUnprefixed(Schema writer) {
    return hasRawBytes && writer.getType() == Schema.Type.BYTES;
  }

  @Override
  public Optional<Type> type() {
    return Optional.of(type);
  }

  @Override
  public Optional<Encoder> encoder() {
    Encoder datum = WritePlanner.plan(schema, root);
    if (framing == Framing.NONE) {
      return Optional.of(datum);
    }
    Encoder payload = isUnprefixed(schema) ? UnprefixedBytes.wrapEncoder(datum) : datum;
    byte[] header = framing.createHeader(writers.getWriteId());
    return Optional.of(
        (value, out) -> {
          out.write(header);
          payload.encode(value, out);
        });
  }

  @Override
  public boolean prunesFields() {
    return true;
  }

  @Override
  public boolean decodesEmptyCell() {
    return isZeroLength;
  }
}
