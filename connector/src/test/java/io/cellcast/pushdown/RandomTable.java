package io.cellcast.pushdown;

import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.testing.TestTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A random mapping and its rows, as the views {@code stored} in HBase and {@code expected} in
 * memory.
 */
final class RandomTable {
  private static final List<String> SEPARATORS = List.of("|", "\\x00", "--");
  private static final List<String> COLUMNS = List.of("f:a", "f:ab", "f:z", "g:a");

  /** Selects the fixtures that key parts use. */
  enum KeyStyle {
    MIXED,
    MULTI_BYTE,
    ORDERED,
    PHOENIX
  }

  final Map<String, FieldFixture> fields = new LinkedHashMap<>();
  final List<String> keyFields = new ArrayList<>();
  private final Random random;
  private final KeyStyle keyStyle;
  private final List<String> separators = new ArrayList<>();
  private final Map<String, String> options = new TreeMap<>();
  private final String prefix;

  /** The value of unmapped cells. A scan filters its columns only if they are large. */
  private final byte[] unmappedValue;

  RandomTable(Random random, SparkSession spark, KeyStyle keyStyle, boolean hasComputedBytes) {
    this.random = random;
    this.keyStyle = keyStyle;
    prefix = random.nextInt(4) == 0 ? "p_" : "";
    unmappedValue = new byte[random.nextBoolean() ? 9 : 9000];
    generateMapping();
    TreeMap<ImmutableBytes, Map<String, String>> rows = new TreeMap<>();
    for (int i = 0; i < 80; i++) {
      Map<String, String> row = new HashMap<>();
      (keyStyle == KeyStyle.PHOENIX ? generatePhoenixKey(row) : generateKey(row))
          .ifPresent(key -> rows.put(key, row));
    }
    if (hasComputedBytes) {
      new RandomKeyPrefix(random, this, options, prefix).applyTo(rows, spark);
    }
    List<Put> puts = new ArrayList<>();
    rows.forEach((key, row) -> puts.add(generateCells(key, row)));
    if (!prefix.isEmpty()) {
      puts.add(
          new Put(TestTable.parseBytes("q"))
              .addColumn(TestTable.parseBytes("f"), TestTable.parseBytes("a"), new byte[1]));
    }
    List<String> splits =
        rows.keySet().stream()
            .filter(key -> random.nextInt(rows.size()) < 2)
            .map(ImmutableBytes::toString)
            .toList();
    TestTable table = TestTable.create(splits, "f", "g").put(puts);
    if (random.nextBoolean()) {
      TestTable.withAdmin(
          admin -> {
            admin.flush(table.tableName());
            return null;
          });
    }
    String ddl =
        fields.entrySet().stream()
            .map(field -> field.getKey() + " " + field.getValue().type())
            .collect(joining(", "));
    table
        .createReader()
        .options(options)
        .option("sparkField", ddl + ", _rowkey BINARY")
        .load()
        .createOrReplaceTempView("stored");
    String values =
        rows.entrySet().stream()
            .map(row -> formatTuple(row.getKey(), row.getValue()))
            .collect(joining(", "));
    Dataset<Row> expected =
        spark.sql(
            "SELECT * FROM VALUES "
                + values
                + " t("
                + String.join(", ", fields.keySet())
                + ", _rowkey)");
    spark
        .createDataFrame(expected.collectAsList(), expected.schema().asNullable())
        .createOrReplaceTempView("expected");
  }

  private void generateMapping() {
    List<String> layout =
        new ArrayList<>(prefix.isEmpty() ? List.of() : List.of("'" + prefix + "'"));
    int partCount = keyStyle == KeyStyle.MIXED ? 1 + random.nextInt(3) : 2 + random.nextInt(2);
    for (int i = 0; i < partCount; i++) {
      FieldFixture fixture =
          addField(
              "k" + i,
              switch (keyStyle) {
                case MIXED -> FieldFixture.ALL;
                case MULTI_BYTE ->
                    i == 0 || random.nextBoolean() ? FieldFixture.MULTI_BYTE : FieldFixture.ALL;
                case ORDERED ->
                    random.nextInt(5) > 0 ? FieldFixture.ORDERED : FieldFixture.REVERSED;
                case PHOENIX -> FieldFixture.PHOENIX;
              });
      keyFields.add("k" + i);
      separators.add(generateSeparator(fixture, i == partCount - 1));
      boolean hasSeparator = !separators.get(i).isEmpty();
      layout.add(
          "k"
              + i
              + (fixture.length() > 0 ? "(" + fixture.length() + ")" : "")
              + (hasSeparator ? ", '" + separators.get(i) + "'" : ""));
    }
    options.put("rowkey", String.join(", ", layout));
    for (int i = 0; i < COLUMNS.size(); i++) {
      addField("c" + i, keyStyle == KeyStyle.ORDERED ? FieldFixture.ORDERED : FieldFixture.ALL);
      options.put("column.c" + i, COLUMNS.get(i));
    }
    if (random.nextInt(4) == 0) {
      options.put("numPartitions", String.valueOf(1 + random.nextInt(5)));
    }
    options.put("mode", random.nextInt(4) == 0 ? "PERMISSIVE" : "FAILFAST");
  }

  private String generateSeparator(FieldFixture fixture, boolean isLast) {
    if (keyStyle == KeyStyle.PHOENIX) {
      return fixture.isFixedWidth() ? "" : fixture.isDescending() ? "\\xFF" : isLast ? "" : "\\x00";
    }
    if ((isLast || fixture.isFixedWidth() || fixture.isSelfDelimiting())
        && random.nextInt(5) != 0) {
      return "";
    }
    // A decimal's scale is mostly zero bytes, and '|' is the usual trailing byte of a character.
    boolean usesPipe =
        fixture.type().startsWith("DECIMAL")
            || (FieldFixture.MULTI_BYTE.contains(fixture) && random.nextInt(3) > 0);
    return SEPARATORS.get(usesPipe ? 0 : random.nextInt(3));
  }

  /** A key with NULL parts, as Phoenix writes it or, at times, with every separator present. */
  private Optional<ImmutableBytes> generatePhoenixKey(Map<String, String> row) {
    int partCount = keyFields.size();
    int storedCount = random.nextBoolean() ? partCount : 1 + random.nextInt(partCount);
    boolean keepsSeparators = random.nextInt(5) == 0;
    ImmutableBytes key = ImmutableBytes.of(prefix);
    for (int i = 0; i < storedCount; i++) {
      FieldFixture fixture = fields.get(keyFields.get(i));
      boolean isFinal = i == storedCount - 1;
      boolean isNull =
          !fixture.isFixedWidth() && (keepsSeparators || !isFinal) && random.nextInt(4) == 0;
      String value = isNull ? "NULL" : fixture.pickStoredLiteral(random);
      String separator = separators.get(i);
      if (!keepsSeparators && isNull) {
        separator = "\\x00";
      } else if (!keepsSeparators && isFinal && !fixture.isDescending()) {
        separator = "";
      }
      row.put(keyFields.get(i), value);
      key =
          key.concat(
              isNull ? ImmutableBytes.EMPTY : ImmutableBytes.of(fixture.values().get(value)));
      key = key.concat(ImmutableBytes.of(TestTable.parseBytes(separator)));
    }
    keyFields.subList(storedCount, partCount).forEach(field -> row.put(field, "NULL"));
    return Optional.of(key).filter(candidate -> !candidate.isEmpty());
  }

  private FieldFixture addField(String name, List<FieldFixture> fixtures) {
    FieldFixture fixture = fixtures.get(random.nextInt(fixtures.size()));
    fields.put(name, fixture);
    fixture.options().forEach((suffix, value) -> options.put("codec." + name + suffix, value));
    return fixture;
  }

  private Optional<ImmutableBytes> generateKey(Map<String, String> row) {
    ImmutableBytes key = ImmutableBytes.of(prefix);
    for (int i = 0; i < keyFields.size(); i++) {
      FieldFixture fixture = fields.get(keyFields.get(i));
      String value = fixture.pickStoredLiteral(random);
      byte[] separator = TestTable.parseBytes(separators.get(i));
      byte[] part = Bytes.add(fixture.values().get(value), separator);
      if (!fixture.isFixedWidth()
          && !fixture.isSelfDelimiting()
          && !FieldFixture.MULTI_BYTE.contains(fixture)
          && separator.length > 0
          && Bytes.indexOf(part, separator) < part.length - separator.length) {
        return Optional.empty();
      }
      row.put(keyFields.get(i), value);
      key = key.concat(ImmutableBytes.of(part));
    }
    return Optional.of(key).filter(candidate -> !candidate.isEmpty());
  }

  private Put generateCells(ImmutableBytes key, Map<String, String> row) {
    Put put = new Put(key.bytes());
    for (int i = 0; i < COLUMNS.size(); i++) {
      FieldFixture fixture = fields.get("c" + i);
      byte[][] column = CellUtil.parseColumn(TestTable.parseBytes(COLUMNS.get(i)));
      int cellVariant = random.nextInt(10);
      String value = fixture.pickStoredLiteral(random);
      row.put(
          "c" + i,
          cellVariant < 3 ? "NULL" : cellVariant == 3 ? fixture.getEmptyCellLiteral() : value);
      if (cellVariant >= 3) {
        put.addColumn(
            column[0], column[1], 2, cellVariant == 3 ? new byte[0] : fixture.values().get(value));
        // An older version, which must never match a filter.
        put.addColumn(
            column[0], column[1], 1, fixture.values().get(fixture.pickStoredLiteral(random)));
      }
    }
    return put.isEmpty() || random.nextBoolean()
        ? put.addColumn(
            TestTable.parseBytes("f"),
            TestTable.parseBytes(random.nextBoolean() ? "0" : "m"),
            unmappedValue)
        : put;
  }

  private String formatTuple(ImmutableBytes key, Map<String, String> row) {
    return fields.entrySet().stream()
        .map(field -> "cast(" + row.get(field.getKey()) + " AS " + field.getValue().type() + ")")
        .collect(joining(", ", "(", ", X'" + HexFormat.of().formatHex(key.bytes()) + "')"));
  }

  @Override
  public String toString() {
    return options
        + " "
        + fields.entrySet().stream()
            .map(field -> field.getKey() + " " + field.getValue().type())
            .toList();
  }
}
