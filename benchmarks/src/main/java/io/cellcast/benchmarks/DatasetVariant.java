package io.cellcast.benchmarks;

import io.cellcast.benchmarks.BenchmarkDataset.Field;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The default dataset, and variants that expose a reader optimized only for the default. */
public enum DatasetVariant {
  DEFAULT(1),
  /** One INT and one string. */
  NARROW(1),
  /** The columns of twenty default rows. */
  WIDE(20),
  /** Strings have 50 to 200 characters, most of them non-ASCII. */
  NON_ASCII(10),
  /** About half of the values are null, chosen at random. */
  SPARSE(1);

  private static final int[] ALPHABET_STARTS = {'a', 'à', 'а', 'а', 'あ', '一', '一', 0x1F600};

  /** Approximate size of one row, as a multiple of the default row's size. */
  public final int sizeFactor;

  DatasetVariant(int sizeFactor) {
    this.sizeFactor = sizeFactor;
  }

  /** Returns the fields, sorted by qualifier. */
  public List<Field> getFields() {
    if (this != WIDE) {
      return this == NARROW ? BenchmarkDataset.TWO_FIELDS : BenchmarkDataset.FIELDS;
    }
    return IntStream.range(0, sizeFactor)
        .mapToObj(copy -> Character.toString('a' + copy))
        .flatMap(
            prefix ->
                BenchmarkDataset.FIELDS.stream().map(f -> new Field(prefix + f.name(), f.type())))
        .toList();
  }

  /**
   * Returns the values of {@link #getFields}, which are deterministic in {@code rowIndex}. Only
   * {@link #SPARSE} rows contain nulls.
   */
  @SuppressWarnings("NullAway")
  public Object[] generateValues(int rowIndex) {
    if (this == WIDE) {
      return IntStream.range(rowIndex * sizeFactor, (rowIndex + 1) * sizeFactor)
          .mapToObj(BenchmarkDataset::generateValues)
          .flatMap(Stream::of)
          .toArray();
    }
    Object[] values = BenchmarkDataset.generateValues(rowIndex);
    if (this == NARROW) {
      return getFields().stream()
          .map(field -> values[BenchmarkDataset.FIELDS.indexOf(field)])
          .toArray();
    }
    SplittableRandom random = new SplittableRandom(~rowIndex);
    for (int i = 0; i < values.length; i++) {
      if (this == NON_ASCII && values[i] instanceof String) {
        values[i] = generateSentence(random);
      } else if (this == SPARSE && i != rowIndex % values.length && random.nextBoolean()) {
        // One value is always non-null, because an HBase row needs at least one cell.
        values[i] = null;
      }
    }
    return values;
  }

  /** Generates words of up to eight letters, each from a single alphabet. */
  private static String generateSentence(SplittableRandom random) {
    StringBuilder text = new StringBuilder();
    for (int length = random.nextInt(50, 200); text.length() < length; text.append(' ')) {
      int firstCodePoint = ALPHABET_STARTS[random.nextInt(ALPHABET_STARTS.length)];
      random
          .ints(random.nextInt(1, 9), firstCodePoint, firstCodePoint + 20)
          .forEach(text::appendCodePoint);
    }
    return text.toString();
  }
}
