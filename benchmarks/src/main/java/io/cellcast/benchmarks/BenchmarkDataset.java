package io.cellcast.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/**
 * Generates the benchmark rows: a row key, four strings of 8 to 32 bytes, two INT, two BIGINT and
 * two DOUBLE.
 */
public final class BenchmarkDataset {
  public static final String FAMILY = "cf";

  /** Field name and column qualifier of a row that is stored as a single record. */
  public static final String RECORD_FIELD = "r";

  /** Sorted by qualifier, which is the cell order within a row. */
  public static final List<Field> FIELDS =
      List.of(
          new Field("d1", FieldType.DOUBLE),
          new Field("d2", FieldType.DOUBLE),
          new Field("i1", FieldType.INT),
          new Field("i2", FieldType.INT),
          new Field("l1", FieldType.LONG),
          new Field("l2", FieldType.LONG),
          new Field("s1", FieldType.STRING),
          new Field("s2", FieldType.STRING),
          new Field("s3", FieldType.STRING),
          new Field("s4", FieldType.STRING));

  /** The projection of the two-column queries. */
  public static final List<Field> TWO_FIELDS = List.of(FIELDS.get(2), FIELDS.get(6));

  /** The values of {@code i1} repeat with this period, in rows. */
  public static final int I1_PERIOD = 1000;

  public static final String KEY_FORMAT = "k%09d";

  /** The constant names match Spark's DDL types and, in lower case, Avro's. */
  public enum FieldType {
    STRING,
    INT,
    LONG,
    DOUBLE
  }

  public record Field(String name, FieldType type) {}

  private BenchmarkDataset() {}

  public static String createKey(int rowIndex) {
    // Equivalent to KEY_FORMAT, without the cost of parsing the format string.
    return "k" + Integer.toString(1_000_000_000 + rowIndex).substring(1);
  }

  /** Returns the values of {@link #FIELDS}, which are deterministic in {@code rowIndex}. */
  public static Object[] generateValues(int rowIndex) {
    SplittableRandom random = new SplittableRandom(rowIndex);
    return new Object[] {
      random.nextInt(1_000_000) / 100.0,
      random.nextInt(-180_000_000, 180_000_000) / 1e6,
      rowIndex % I1_PERIOD,
      random.nextInt(),
      1_700_000_000_000L + random.nextInt(),
      random.nextLong(),
      generateWord(random),
      generateWord(random),
      generateWord(random),
      generateWord(random)
    };
  }

  /** Maps {@code index} through a fixed permutation, so that no writer receives sorted row keys. */
  public static int getShuffledRow(int index, int rowCount) {
    return (int) (index * (long) Integer.MAX_VALUE % rowCount);
  }

  public static String toDdl(List<Field> fields) {
    return fields.stream().map(field -> field.name() + " " + field.type()).collect(joining(", "));
  }

  public static String joinNames(String prefix, List<Field> fields) {
    return fields.stream().map(field -> prefix + field.name()).collect(joining(", "));
  }

  public static String toRecordDdl(List<Field> fields) {
    return RECORD_FIELD + " STRUCT<" + toDdl(fields) + ">";
  }

  public static String toAvroSchema(List<Field> fields) {
    return fields.stream()
        .map(
            field ->
                "{'name': '%s', 'type': '%s'}"
                    .formatted(field.name(), field.type().name().toLowerCase(Locale.ROOT)))
        .collect(joining(", ", "{'type': 'record', 'name': 'Sample', 'fields': [", "]}"))
        .replace('\'', '"');
  }

  private static String generateWord(SplittableRandom random) {
    char[] letters = new char[random.nextInt(8, 33)];
    for (int i = 0; i < letters.length; i++) {
      letters[i] = (char) random.nextInt('a', 'z' + 1);
    }
    return new String(letters);
  }
}
