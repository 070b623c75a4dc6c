package io.cellcast.codec.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.cellcast.codec.BadCellException;
import io.cellcast.codec.ByteRun;
import io.cellcast.codec.Codec;
import io.cellcast.codec.CodecProvider;
import io.cellcast.codec.Option;
import io.cellcast.codec.Type;
import io.cellcast.codec.runtime.CodecRegistry;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * The contract that the connector requires of every codec. Extend it and implement {@link
 * #samples}; each property that the codec declares is then tested on seeded random values and
 * corrupt cells.
 */
public abstract class CodecContract {
  private static final int ROUNDS = 200;

  /**
   * A test case.
   *
   * @param field the field
   * @param values generates values that the format can represent
   * @param writer encodes a value as a cell
   */
  public record Sample(
      TestField field, Function<Random, Object> values, Function<Object, byte[]> writer) {
    /** Any value of the field's type, written by the codec's own encoder. */
    public static Sample of(TestField field) {
      return of(field, random -> Values.random(field.type(), random));
    }

    public static Sample of(TestField field, Function<Random, Object> values) {
      return new Sample(field, values, field::encode);
    }

    Codec codec() {
      return field.bound().codec();
    }
  }

  protected abstract List<Sample> samples();

  @Test
  final void declaresEachOptionOnceAndDescribesIt() {
    CodecProvider provider =
        CodecRegistry.forContextClassLoader().get(samples().get(0).field.bound().name());
    assertTrue(provider.name().matches("[\\w-]+"), "a name has letters, digits and hyphens");
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Option<?> option : provider.options()) {
      assertTrue(option.name().matches("\\w+"), option.name() + " is not alphanumeric");
      assertTrue(names.add(option.name()), option.name() + " is declared twice");
      assertFalse(option.description().isBlank(), option.name() + " has no description");
    }
  }

  @TestFactory
  final Stream<DynamicTest> roundTripsValues() {
    return createTestPerSample(
        sample -> true,
        (sample, random) -> {
          Object value = sample.values.apply(random);
          byte[] cell = sample.writer.apply(value);
          assertEquals(value, sample.field.decode(cell));
          sample.codec().fixedWidth().ifPresent(width -> assertEquals(width, cell.length));
        });
  }

  @TestFactory
  final Stream<DynamicTest> corruptCellsDecodeOrThrowBadCellException() {
    return createTestPerSample(
        sample -> true,
        (sample, random) -> {
          Object value = sample.values.apply(random);
          byte[] cell = sample.writer.apply(value);
          checkCorruptCell(sample, corruptCell(cell, random));
          assertEquals(
              value,
              sample.field.decode(cell),
              "decoding a corrupt cell changed the codec's state");
        });
  }

  @TestFactory
  final Stream<DynamicTest> bytesSortInDeclaredOrder() {
    return createTestPerSample(
        sample -> !sample.codec().order().isEmpty(),
        (sample, random) -> {
          Object left = sample.values.apply(random);
          Object right = sample.values.apply(random);
          List<ByteRun> runs = sample.codec().order();
          byte[] leftCell = sample.field.encode(left);
          byte[] rightCell = sample.field.encode(right);
          int leftRun = findRunIndex(runs, left, leftCell);
          int rightRun = findRunIndex(runs, right, rightCell);
          int byteOrder = Integer.compare(leftRun, rightRun);
          if (byteOrder == 0 && leftRun < runs.size()) {
            int direction = runs.get(leftRun).isDescending() ? -1 : 1;
            byteOrder = direction * Integer.signum(Arrays.compareUnsigned(leftCell, rightCell));
          }
          assertEquals(
              Integer.signum(compare(left, right)), byteOrder, left + " compared with " + right);
        });
  }

  @TestFactory
  final Stream<DynamicTest> prunedStructsKeepTheirValues() {
    return createTestPerSample(
        sample -> sample.codec().prunesFields() && sample.field.type().kind() == Type.Kind.STRUCT,
        (sample, random) -> {
          List<Type.Field> fields = sample.field.type().fields();
          List<Integer> projectedIndexes =
              IntStream.range(0, fields.size()).filter(i -> random.nextBoolean()).boxed().toList();
          List<?> value = (List<?>) sample.values.apply(random);
          TestField pruned =
              sample.field.withType(
                  Type.struct(projectedIndexes.stream().map(fields::get).toList()));
          assertEquals(
              projectedIndexes.stream().map(value::get).toList(),
              pruned.decode(sample.writer.apply(value)));
        });
  }

  /**
   * Replays the resource {@code fuzz/<test class>.txt}, if it exists: one Base64 input per line.
   */
  @TestFactory
  final Stream<DynamicTest> replaysFuzzCorpus() {
    return Stream.ofNullable(getClass().getResource("/fuzz/" + getClass().getSimpleName() + ".txt"))
        .map(
            corpus ->
                dynamicTest(
                    corpus.getPath(),
                    () -> {
                      List<Sample> samples = samples();
                      List<String> inputs = Files.readAllLines(Path.of(corpus.toURI()));
                      assertFalse(inputs.isEmpty(), "the corpus is empty");
                      inputs.forEach(
                          input -> checkFuzzInput(samples, Base64.getDecoder().decode(input)));
                    }));
  }

  /** The first byte of {@code input} selects a sample, and the rest is a cell of its field. */
  static void checkFuzzInput(List<Sample> samples, byte[] input) {
    if (input.length > 0) {
      checkCorruptCell(
          samples.get(Byte.toUnsignedInt(input[0]) % samples.size()),
          Arrays.copyOfRange(input, 1, input.length));
    }
  }

  private static void checkCorruptCell(Sample sample, byte[] cell) {
    Object value;
    try {
      value = sample.field.decode(cell);
    } catch (BadCellException e) {
      if (e.getCause() instanceof IndexOutOfBoundsException
          || e.getCause() instanceof NullPointerException
          || e.getCause() instanceof NegativeArraySizeException) {
        throw new AssertionError(
            "missing validation for cell " + HexFormat.of().formatHex(cell), e);
      }
      return;
    }
    if (value != null && cell.length > 0) {
      sample.codec().fixedWidth().ifPresent(width -> assertEquals(width, cell.length));
      if (sample.codec().isCanonical() && !isNaN(value)) {
        assertArrayEquals(
            sample.field.encode(value), cell, value + " has a non-canonical encoding");
      }
    }
  }

  private static byte[] corruptCell(byte[] cell, Random random) {
    if (cell.length == 0 || random.nextInt(4) == 0) {
      return Arrays.copyOf(cell, random.nextInt(cell.length + 3));
    }
    byte[] corrupted = cell.clone();
    corrupted[random.nextInt(cell.length)] = (byte) random.nextInt();
    return corrupted;
  }

  private static int findRunIndex(List<ByteRun> runs, Object value, byte[] cell) {
    int[] containingRuns =
        IntStream.range(0, runs.size()).filter(i -> runs.get(i).contains(cell)).toArray();
    assertEquals(isNaN(value) ? 0 : 1, containingRuns.length, "runs that contain " + value);
    return isNaN(value) ? runs.size() : containingRuns[0];
  }

  private static boolean isNaN(Object value) {
    return value instanceof Double number && number.isNaN();
  }

  @SuppressWarnings("unchecked")
  private static int compare(Object left, Object right) {
    if (left instanceof String text) {
      return Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) right).getBytes(UTF_8));
    }
    if (left instanceof ByteBuffer bytes) {
      return compare(decodeLatin1(bytes), decodeLatin1((ByteBuffer) right));
    }
    return ((Comparable<Object>) left).compareTo(right);
  }

  private static String decodeLatin1(ByteBuffer bytes) {
    return ISO_8859_1.decode(bytes.duplicate()).toString();
  }

  private Stream<DynamicTest> createTestPerSample(
      Function<Sample, Boolean> applies, BiConsumer<Sample, Random> check) {
    return samples().stream()
        .filter(applies::apply)
        .map(
            sample ->
                dynamicTest(
                    sample.field.toString(),
                    () -> {
                      Random random = new Random(1);
                      for (int round = 0; round < ROUNDS; round++) {
                        check.accept(sample, random);
                      }
                    }));
  }
}
