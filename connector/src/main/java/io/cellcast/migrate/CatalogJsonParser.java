package io.cellcast.migrate;

import static io.cellcast.migrate.JsonOptions.findText;
import static io.cellcast.migrate.JsonOptions.getObject;
import static io.cellcast.migrate.JsonOptions.getPropertyNames;
import static io.cellcast.migrate.JsonOptions.getText;

import com.fasterxml.jackson.databind.JsonNode;
import io.cellcast.migrate.LegacyTableDefinition.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hbase.thirdparty.com.google.common.base.Splitter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Parses the option {@code catalog} of hbase-spark and SHC. */
final class CatalogJsonParser {
  static final String OPTION = "catalog";
  private static final String TABLE_PATH = OPTION + ".table";
  private static final String COLUMNS_PATH = OPTION + ".columns";
  private static final String KEY_FAMILY = "rowkey";

  private CatalogJsonParser() {}

  static LegacyTableDefinition parse(String text) {
    JsonNode catalog = JsonOptions.parse(OPTION, text, false);
    JsonNode table = getObject(catalog, OPTION, "table");
    Optional<String> tableCodec = parseCoder(table, TABLE_PATH, "tableCoder");
    String codec = tableCodec.orElse(LegacyTableDefinition.BYTES);
    if (codec.equals(LegacyTableDefinition.AVRO)) {
      throw new IllegalArgumentException(
          "Option catalog.table.tableCoder cannot be Avro. Set \"avro\" on each Avro column"
              + " instead.");
    }
    JsonNode entries = getObject(catalog, OPTION, "columns");
    List<Column> columns =
        getPropertyNames(entries).stream()
            .map(name -> parseColumn(name, getObject(entries, COLUMNS_PATH, name), codec))
            .toList();
    String name = getText(table, TABLE_PATH, "name").strip();
    String namespace = findText(table, TABLE_PATH, "namespace").orElse("").strip();
    return new LegacyTableDefinition(
        Optional.of(namespace.matches("default|") ? name : namespace + ":" + name),
        columns,
        parseRowKey(getText(catalog, OPTION, KEY_FAMILY), columns),
        codec,
        tableCodec.isPresent() || findText(table, TABLE_PATH, "version").isPresent());
  }

  private static Column parseColumn(String name, JsonNode entry, String tableCodec) {
    String path = COLUMNS_PATH + "." + name;
    Optional<String> schemaOption = findText(entry, path, "avro").map(String::strip);
    String codec =
        schemaOption.isPresent()
            ? LegacyTableDefinition.AVRO
            : parseCoder(entry, path, "coder").orElse(tableCodec);
    boolean isAvro = codec.equals(LegacyTableDefinition.AVRO);
    Optional<DataType> type =
        (isAvro ? findText(entry, path, "type") : Optional.of(getText(entry, path, "type")))
            .map(text -> LegacyTableDefinition.parseType(text, "Option " + path))
            .filter(declared -> !isAvro || declared instanceof StructType);
    return new Column(
        name,
        type,
        findText(entry, path, "cf")
            .map(String::strip)
            .filter(cf -> !cf.equalsIgnoreCase(KEY_FAMILY)),
        getText(entry, path, "col"),
        parseLength(entry, path),
        codec,
        isAvro ? Optional.of(getText(entry, path, "avro").strip()) : Optional.empty());
  }

  private static Optional<String> parseCoder(JsonNode object, String path, String property) {
    return findText(object, path, property)
        .map(
            coder ->
                switch (coder.strip().toLowerCase(Locale.ROOT)) {
                  case "primitivetype" -> LegacyTableDefinition.BYTES;
                  case "phoenix" -> LegacyTableDefinition.PHOENIX;
                  case "avro" -> LegacyTableDefinition.AVRO;
                  default ->
                      throw new IllegalArgumentException(
                          ("Option %s.%s is '%s', but only SHC's PrimitiveType, Phoenix and Avro"
                                  + " are supported. Port a custom coder class to an"
                                  + " io.cellcast.codec.CodecProvider, remove it from the catalog,"
                                  + " and set codec or codec.<field> to the new codec's name.")
                              .formatted(path, property, coder));
                });
  }

  private static int parseLength(JsonNode entry, String path) {
    String text = findText(entry, path, "length").orElse("-1").strip();
    if (!text.matches("-1|0*[1-9]\\d{0,8}(\\.0+)?")) {
      throw new IllegalArgumentException(
          "Option %s.length is '%s'. Expected a number of bytes.".formatted(path, text));
    }
    return Math.max(0, (int) Double.parseDouble(text));
  }

  private static List<Column> parseRowKey(String rowkey, List<Column> columns) {
    List<Column> candidates = columns.stream().filter(Column::isKey).toList();
    List<String> names = candidates.stream().map(column -> column.qualifier().strip()).toList();
    List<Column> keyColumns = new ArrayList<>();
    for (String part : Splitter.on(':').trimResults().split(rowkey)) {
      if (!names.contains(part)) {
        throw new IllegalArgumentException(
            ("Option catalog.rowkey names '%s', but no column with \"cf\": \"rowkey\" has that"
                    + " \"col\". Expected one of %s.")
                .formatted(part, names));
      }
      keyColumns.add(candidates.get(names.indexOf(part)));
    }
    for (Column column : candidates) {
      if (!keyColumns.contains(column)) {
        throw new IllegalArgumentException(
            ("Option catalog.columns.%s is not a part of rowkey '%s', and has no column"
                    + " family. Set its \"cf\", or give it a unique \"col\" that rowkey names.")
                .formatted(column.name(), rowkey));
      }
    }
    return keyColumns;
  }
}
