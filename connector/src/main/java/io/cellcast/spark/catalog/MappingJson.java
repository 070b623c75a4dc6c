package io.cellcast.spark.catalog;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.FileContents;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.hadoop.hbase.TableName;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The storage format of a mapping, documented in docs/sql.md. Existing tables depend on it. */
final class MappingJson {
  private static final int FORMAT_VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  private record Document(
      int version,
      @Nullable String comment,
      JsonNode fields,
      Map<String, String> options,
      Map<String, byte[]> files,
      Map<String, Map<String, byte[]>> folders) {
    Document {
      options = requireNonNullElse(options, Map.of());
      files = requireNonNullElse(files, Map.of());
      folders = requireNonNullElse(folders, Map.of());
    }
  }

  private MappingJson() {}

  static ImmutableBytes toJson(StoredMapping mapping) {
    try {
      return ImmutableBytes.of(
          JSON.writeValueAsBytes(
              new Document(
                  FORMAT_VERSION,
                  mapping.comment().orElse(null),
                  JSON.readTree(mapping.fields().json()).get("fields"),
                  mapping.options().asMap(),
                  transformValues(mapping.files().files(), ImmutableBytes::bytes),
                  transformValues(
                      mapping.files().directories(),
                      directory -> transformValues(directory, ImmutableBytes::bytes)))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static StoredMapping fromJson(TableName table, ImmutableBytes json) {
    int version;
    try {
      JsonNode tree = JSON.readTree(json.bytes());
      version = tree.path("version").asInt();
      if (version <= FORMAT_VERSION) {
        return toStoredMapping(JSON.treeToValue(tree, Document.class));
      }
    } catch (IOException | RuntimeException e) {
      throw new IllegalStateException(
          "The stored mapping of table '%s' is corrupt. Run DROP TABLE, which keeps the rows, and create the table again."
              .formatted(table),
          e);
    }
    throw new IllegalStateException(
        "The mapping of table '%s' is stored in format %d, but this Cellcast version supports only format %d. Upgrade Cellcast."
            .formatted(table, version, FORMAT_VERSION));
  }

  private static StoredMapping toStoredMapping(Document document) {
    JsonNode struct =
        JSON.createObjectNode().put("type", "struct").set("fields", document.fields());
    return new StoredMapping(
        (StructType) DataType.fromJson(struct.toString()),
        ConnectorOptions.of(document.options()),
        new FileContents(
            transformValues(document.files(), ImmutableBytes::of),
            transformValues(
                document.folders(), directory -> transformValues(directory, ImmutableBytes::of))),
        Optional.ofNullable(document.comment()));
  }

  private static <A, B> Map<String, B> transformValues(
      Map<String, A> map, Function<A, B> conversion) {
    Map<String, B> converted = new TreeMap<>();
    map.forEach((name, value) -> converted.put(name, conversion.apply(value)));
    return converted;
  }
}
