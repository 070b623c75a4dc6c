package io.cellcast.spark.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.bytes.ImmutableBytes;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeySampleTest {
  /** Each digit of {@code weights} is that of one key: a, b, c and so on. */
  @ParameterizedTest
  @CsvSource({
    "111111, 3, ce",
    "911111, 3, be",
    "111119, 4, def",
    "11, 5, b",
    "5, 2, ''",
    "'', 2, ''",
    "000, 2, c",
    "123, 1, ''"
  })
  void splitsIntoRangesOfSimilarSize(String weights, int rangeCount, String expected) {
    NavigableMap<ImmutableBytes, Double> bytesByKey = new TreeMap<>();
    for (int index = 0; index < weights.length(); index++) {
      bytesByKey.put(
          ImmutableBytes.of(Character.toString('a' + index)),
          (double) (weights.charAt(index) - '0'));
    }

    assertThat(new KeySample(bytesByKey).findSplitKeys(rangeCount))
        .map(ImmutableBytes::toString)
        .containsExactlyElementsOf(expected.chars().mapToObj(Character::toString).toList());
  }
}
