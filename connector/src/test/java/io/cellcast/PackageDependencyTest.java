package io.cellcast;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackageDependencyTest {
  /** Any package may import these, which import only what {@link #DEPENDENCIES} lists. */
  private static final List<String> COMMON = List.of("errors", "spark.compat");

  /** Each package may import its direct and transitive dependencies. */
  private static final Map<String, List<String>> DEPENDENCIES =
      Map.ofEntries(
          entry("errors", List.of()),
          entry("spark.compat", List.of()),
          entry("bytes", List.of()),
          entry("config", List.of("bytes")),
          entry("mapping", List.of("config")),
          entry("hbase", List.of("config")),
          entry("migrate", List.of("mapping", "hbase")),
          entry("storage", List.of("hbase")),
          entry("decode", List.of("mapping")),
          entry("encode", List.of("decode")),
          entry("sampling", List.of("decode", "storage")),
          entry("pushdown", List.of("decode")),
          entry("spark.read", List.of("sampling", "pushdown")),
          entry("spark.join", List.of("spark.read")),
          entry("spark.write", List.of("spark.read", "encode")),
          entry("spark.rowlevel", List.of("spark.write")),
          entry("spark", List.of("spark.rowlevel", "migrate")),
          entry("spark.v1", List.of("spark")),
          entry("spark.changes", List.of("spark.v1")),
          entry("spark.catalog", List.of("spark")),
          entry("spark.extension", List.of("spark.catalog", "spark.changes", "spark.join")),
          entry("", List.of("spark.extension")));

  private static final Path ROOT = Path.of("src/main/java/io/cellcast");
  private static final Pattern IMPORT =
      Pattern.compile("import (?:static )?io\\.cellcast\\.(?!codec\\.)((?:[a-z0-9]+\\.)*)[A-Z]");

  @Test
  void importsFollowDeclaredDependencies() throws IOException {
    try (Stream<Path> files = Files.walk(ROOT)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String ownPackage =
            normalizePackage(
                ROOT.relativize(file.getParent()).toString().replace(File.separatorChar, '.'));
        assertThat(DEPENDENCIES).containsKey(ownPackage);
        Set<String> allowed = new HashSet<>(COMMON);
        addTransitively(ownPackage, allowed);
        assertThat(
                IMPORT
                    .matcher(Files.readString(file))
                    .results()
                    .map(match -> normalizePackage(match.group(1))))
            .as("the imports of %s", ROOT.relativize(file))
            .isSubsetOf(allowed);
      }
    }
  }

  @Test
  void dependenciesHaveNoCycle() {
    DEPENDENCIES.forEach(
        (name, direct) -> {
          Set<String> reachable = new HashSet<>();
          direct.forEach(dependency -> addTransitively(dependency, reachable));
          assertThat(reachable).doesNotContain(name);
        });
  }

  private static void addTransitively(String name, Set<String> packages) {
    if (packages.add(name)) {
      DEPENDENCIES.get(name).forEach(dependency -> addTransitively(dependency, packages));
    }
  }

  /** The subpackages of {@code hbase} are one layer with it. */
  private static String normalizePackage(String name) {
    return name.replaceFirst("\\.$", "").replaceFirst("^hbase\\..*", "hbase");
  }
}
