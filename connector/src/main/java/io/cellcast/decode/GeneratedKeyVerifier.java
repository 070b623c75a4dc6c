package io.cellcast.decode;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.BadValueException;
import io.cellcast.mapping.Salt;
import io.cellcast.mapping.TableMapping;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Verifies the salt and the generated parts of stored row keys. A lookup computes them, so it would
 * miss a row in which they differ.
 */
public final class GeneratedKeyVerifier {
  private static final int UNSAMPLED_KEY_COUNT = 1024;
  private static final int SAMPLING_INTERVAL = 64;

  private final @Nullable Salt salt;
  private final List<KeyPartGenerator> generators;
  private final boolean samplesGeneratedParts;
  private long keyCount;

  /**
   * With {@code samplesGeneratedParts}, it verifies them in the first keys and then at intervals,
   * because one expression can cost more than reading the row. The salt is always verified.
   */
  public GeneratedKeyVerifier(TableMapping mapping, boolean samplesGeneratedParts) {
    this.samplesGeneratedParts = samplesGeneratedParts;
    salt = mapping.rowKey().salt();
    generators = KeyPartGenerator.createAll(mapping);
  }

  /**
   * Describes the first mismatch in the key that {@code splitter} has just split.
   *
   * @throws io.cellcast.codec.BadCellException if an input of a generated part does not decode
   */
  public Optional<String> findMismatch(
      byte[] key, int offset, int length, RowKeySplitter splitter) {
    if (salt != null) {
      byte expected = salt.compute(key, offset + Salt.LENGTH, offset + length);
      if (key[offset] != expected) {
        return Optional.of(
            "Its salt is %d, but saltBuckets=%d gives %d"
                .formatted(key[offset] & 0xFF, salt.bucketCount(), expected & 0xFF));
      }
    }
    if (samplesGeneratedParts
        && ++keyCount > UNSAMPLED_KEY_COUNT
        && keyCount % SAMPLING_INTERVAL != 0) {
      return Optional.empty();
    }
    for (KeyPartGenerator generator : generators) {
      IntFunction<ImmutableBytes> parts = index -> copyPart(key, splitter, index);
      try {
        ImmutableBytes expected = generator.generate(parts);
        ImmutableBytes actual = parts.apply(generator.getPartIndex());
        if (!actual.equals(expected)) {
          return Optional.of(
              "It has %s where %s gives %s"
                  .formatted(
                      ByteEscaper.quote(actual),
                      generator.getExpression(),
                      ByteEscaper.quote(expected)));
        }
      } catch (BadValueException e) {
        return Optional.of("For this key, " + e.getMessage());
      }
    }
    return Optional.empty();
  }

  private static ImmutableBytes copyPart(byte[] key, RowKeySplitter splitter, int partIndex) {
    int start = splitter.getPartOffset(partIndex);
    return ImmutableBytes.of(
        Arrays.copyOfRange(key, start, start + splitter.getPartLength(partIndex)));
  }
}
