package io.cellcast.codec.avro;

import io.cellcast.codec.BadCellException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/** The writer schemas that framed cells can reference, by fingerprint or id. */
final class WriterSchemas {
  private static final String SUFFIX = ".avsc";

  private record NamedSchema(String name, Schema schema) {}

  private final String option;
  private final Schema readerSchema;
  private final Framing framing;
  private final long[] ids;
  private final List<Schema> schemas;

  WriterSchemas(
      String field, Schema readerSchema, Framing framing, Optional<Map<String, byte[]>> files) {
    this.option = "codec." + field + ".writerSchemas";
    this.readerSchema = readerSchema;
    this.framing = framing;
    if (framing == Framing.NONE && files.isPresent()) {
      throw new IllegalArgumentException(
          "unframed cells do not identify their schema, so writerSchemas needs codec.%s.framing: single-object or confluent"
              .formatted(field));
    }
    SortedMap<Long, NamedSchema> byId = new TreeMap<>();
    if (framing == Framing.SINGLE_OBJECT) {
      add(
          byId,
          SchemaNormalization.parsingFingerprint64(readerSchema),
          new NamedSchema("the schema", readerSchema));
    }
    new TreeMap<>(files.orElse(Map.of())).forEach((name, json) -> addFile(byId, name, json));
    if (framing == Framing.CONFLUENT && byId.isEmpty()) {
      throw new IllegalArgumentException(
          "confluent framing needs " + option + ", a directory with files named <id>.avsc");
    }
    ids = byId.keySet().stream().mapToLong(Long::longValue).toArray();
    schemas = byId.values().stream().map(NamedSchema::schema).toList();
  }

  private void addFile(Map<Long, NamedSchema> byId, String name, byte[] json) {
    if (name.startsWith(".") || !name.toLowerCase(Locale.ROOT).endsWith(SUFFIX)) {
      return;
    }
    NamedSchema source = new NamedSchema(name, Schemas.parse(name + " in writerSchemas", json));
    String stem = name.substring(0, name.length() - SUFFIX.length());
    if (framing == Framing.SINGLE_OBJECT) {
      add(byId, SchemaNormalization.parsingFingerprint64(source.schema), source);
    } else if (stem.matches("\\d{1,10}") && Long.parseLong(stem) <= Integer.MAX_VALUE) {
      add(byId, Long.parseLong(stem), source);
    }
  }

  private static void add(Map<Long, NamedSchema> byId, long id, NamedSchema source) {
    NamedSchema existing = byId.putIfAbsent(id, source);
    if (existing != null && !Schemas.haveSameEncoding(existing.schema, source.schema)) {
      throw new IllegalArgumentException(
          "%s and %s have the same fingerprint or id, but decode to different values: remove one from writerSchemas"
              .formatted(existing.name, source.name));
    }
  }

  /** Whether a top-level {@code bytes} writer schema resolves to {@code reader}. */
  boolean hasBytesSchemaResolvingTo(Schema reader) {
    return schemas.stream()
        .filter(writer -> writer.getType() == Schema.Type.BYTES)
        .anyMatch(
            writer ->
                reader.isUnion()
                    ? SchemaResolver.findBranch(writer, reader).isPresent()
                    : SchemaResolver.matches(writer, reader));
  }

  int size() {
    return ids.length;
  }

  Schema get(int index) {
    return schemas.get(index);
  }

  int indexOf(long id) {
    int index = Arrays.binarySearch(ids, id);
    if (index < 0) {
      throw new BadCellException(
          framing == Framing.CONFLUENT
              ? "schema id %1$d is unknown: add %1$d.avsc to %2$s".formatted(id, option)
              : "schema fingerprint %016x is unknown: add its schema to %s".formatted(id, option));
    }
    return index;
  }

  /** Returns the fingerprint or id for written cells: the highest, if the schema has several. */
  long getWriteId() {
    for (int i = ids.length - 1; i >= 0; i--) {
      if (Schemas.haveSameEncoding(schemas.get(i), readerSchema)) {
        return ids[i];
      }
    }
    throw new IllegalArgumentException(
        "written cells need their schema's id: add the schema as <id>.avsc to " + option);
  }
}
