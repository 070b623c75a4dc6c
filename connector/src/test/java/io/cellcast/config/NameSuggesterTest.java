package io.cellcast.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameSuggesterTest {
  private static final List<String> CANDIDATES =
      List.of("numPartitions", "rowkey", "text.charset", "conf.compression.level", "ttl", "n");

  @ParameterizedTest
  @CsvSource({
    "rowkye, rowkey",
    "ROW_KEY, rowkey",
    "partitions, numPartitions",
    "charset, text.charset",
    "tlt, ttl",
    "nn, n"
  })
  void suggestsSimilarName(String name, String expected) {
    assertThat(NameSuggester.suggestNearest(name, CANDIDATES))
        .isEqualTo(" Did you mean '" + expected + "'?");
  }

  @ParameterizedTest
  @CsvSource({"compression", "url", "x", "header", "zstd.compression.level"})
  void omitsDissimilarName(String name) {
    assertThat(NameSuggester.suggestNearest(name, CANDIDATES)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "scoer, score, true",
    "Scor, score, true",
    "scorr, score, true",
    "aeg, age, true",
    "adr1, addr1, true",
    "score, SCORE, false",
    "socer, score, false",
    "lat, lot, false",
    "addr1, addr2, false",
    "addr, addr2, false",
    "addr12, addr21, false",
    "col1, cola, false",
    "ab1c, abc1, false"
  })
  void detectsTyposSymmetrically(String name, String other, boolean expected) {
    assertThat(NameSuggester.isTypo(name, other)).isEqualTo(expected);
    assertThat(NameSuggester.isTypo(other, name)).isEqualTo(expected);
  }
}
