package io.cellcast.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Verifies that the manual's Java blocks are excerpts of the example project, which the build
 * tests.
 */
class CodecPageTest {
  private static final Path PAGE = Path.of("../docs/writing-a-codec.md");
  private static final Path EXAMPLE = Path.of("../examples/custom-codec/src");

  @Test
  void eachJavaBlockIsAnExcerptOfTheExample() throws IOException {
    List<List<String>> sources = new ArrayList<>();
    try (Stream<Path> files = Files.walk(EXAMPLE)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".java")).toList()) {
        sources.add(Files.readAllLines(file));
      }
    }
    assertThat(Pattern.compile("(?s)```java\\R(.*?)```").matcher(Files.readString(PAGE)).results())
        .map(block -> block.group(1).lines().toList())
        .isNotEmpty()
        .allSatisfy(
            block ->
                assertThat(sources)
                    .anySatisfy(lines -> assertThat(lines).containsSubsequence(block)));
  }

  @Test
  void manualNamesEveryPublicType() throws IOException {
    String page = Files.readString(PAGE);
    List<String> publicTypes = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file).contains("\npublic ")) {
          publicTypes.add(file.getFileName().toString().replace(".java", ""));
        }
      }
    }
    assertThat(publicTypes).isNotEmpty().allMatch(name -> page.contains("`" + name + "`"));
  }
}
