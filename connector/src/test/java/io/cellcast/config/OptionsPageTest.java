package io.cellcast.config;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.codec.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the tables of docs/options.md equal to the declarations. */
class OptionsPageTest {
  private static final Path PAGE = Path.of("../docs/options.md");
  private static final Pattern TABLE =
      Pattern.compile("(<!-- generated: (\\w+) -->\n)(?:\\|.*\n)*");
  private static final Map<String, List<Option<?>>> GROUPS =
      Stream.of(OptionScope.values())
          .filter(scope -> !scope.getOptions().isEmpty())
          .collect(toMap(Enum::name, OptionScope::getOptions));

  @Test
  void pageMatchesOptionDeclarations() throws IOException {
    String page = Files.readString(PAGE);
    String expected =
        TABLE
            .matcher(page)
            .replaceAll(
                table -> Matcher.quoteReplacement(table.group(1) + formatTable(table.group(2))));
    if (Boolean.getBoolean("updateDocs")) {
      Files.writeString(PAGE, expected);
    }
    assertThat(Files.readString(PAGE)).as("run this test with -DupdateDocs").isEqualTo(expected);
    assertThat(TABLE.matcher(page).results().map(table -> table.group(2)))
        .containsAll(GROUPS.keySet());
  }

  private static String formatTable(String group) {
    return GROUPS.get(group).stream()
        .map(
            option ->
                "| `%s` | %s | %s |\n"
                    .formatted(
                        option.name(),
                        option.description(),
                        option.defaultText().map(text -> "`" + text + "`").orElse("")))
        .collect(joining("", "| Option | Meaning | Default |\n|---|---|---|\n", ""));
  }
}
