package io.cellcast.pushdown;

import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.phoenix.schema.SaltingUtil;
import org.apache.spark.sql.SparkSession;

/**
 * Adds a salt, a leading generated field or both to a random table. Phoenix computes the expected
 * salts, and a Spark query the expected values.
 */
record RandomKeyPrefix(
    Random random, RandomTable table, Map<String, String> options, String literalPrefix) {
  private static final FieldFixture BUCKET =
      new FieldFixture(
          "INT",
          Map.of(),
          1,
          true,
          new TreeMap<>(
              Map.of("0", Bytes.toBytes("0"), "1", Bytes.toBytes("1"), "2", Bytes.toBytes("2"))),
          List.of("3", "-1"));

  /** Changes the table's options and the keys of {@code rows}. */
  void applyTo(Map<ImmutableBytes, Map<String, String>> rows, SparkSession spark) {
    int variant = random.nextInt(5);
    if (variant >= 2) {
      addGeneratedField(rows, spark);
    }
    if (variant <= 2) {
      addSalt(rows);
    }
  }

  private void addSalt(Map<ImmutableBytes, Map<String, String>> rows) {
    int bucketCount = 2 + random.nextInt(6);
    options.put("saltBuckets", String.valueOf(bucketCount));
    Map<ImmutableBytes, Map<String, String>> unsalted = new TreeMap<>(rows);
    rows.clear();
    unsalted.forEach(
        (key, row) -> {
          byte[] salt = {SaltingUtil.getSaltingByte(key.bytes(), 0, key.length(), bucketCount)};
          rows.put(ImmutableBytes.of(salt).concat(key), row);
        });
  }

  private void addGeneratedField(
      Map<ImmutableBytes, Map<String, String>> rows, SparkSession spark) {
    int form = random.nextInt(3);
    String inputs = pickKeyField() + (random.nextInt(3) == 0 ? ", " + pickKeyField() : "");
    String expression =
        switch (form) {
          case 0 -> "pmod(hash(" + inputs + "), 3)";
          case 1 -> "substr(md5(string(xxhash64(" + inputs + "))), 1, 3)";
          default -> "concat('b', pmod(xxhash64(" + inputs + "), 11))";
        };
    String quotedPrefix = literalPrefix.isEmpty() ? "" : "'" + literalPrefix + "', ";
    options.put(
        "rowkey",
        quotedPrefix
            + List.of("g(1), ", "g(3), ", "g, '|', ").get(form)
            + options.get("rowkey").substring(quotedPrefix.length()));
    options.put("generated.g", expression);
    options.put("codec.g", "text");
    Map<ImmutableBytes, Map<String, String>> original = new TreeMap<>(rows);
    List<String> values =
        TestCluster.collectInOrder(
            spark.sql(
                "SELECT %s FROM VALUES %s t(%s)"
                    .formatted(
                        expression,
                        original.values().stream().map(this::formatKey).collect(joining(", ")),
                        String.join(", ", table.keyFields))));
    rows.clear();
    original.forEach(
        (key, row) -> {
          String value = values.get(rows.size());
          row.put("g", value);
          rows.put(
              ImmutableBytes.of(literalPrefix + value + (form == 2 ? "|" : ""))
                  .concat(
                      ImmutableBytes.of(
                          Bytes.tail(key.bytes(), key.length() - literalPrefix.length()))),
              row);
        });
    if (form == 0) {
      table.fields.put("g", BUCKET);
      table.keyFields.add(0, "g");
    }
  }

  private String pickKeyField() {
    return table.keyFields.get(random.nextInt(table.keyFields.size()));
  }

  private String formatKey(Map<String, String> row) {
    return table.keyFields.stream()
        .map(name -> "cast(%s AS %s)".formatted(row.get(name), table.fields.get(name).type()))
        .collect(joining(", ", "(", ")"));
  }
}
