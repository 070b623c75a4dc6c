package io.cellcast.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.sandbox.SparkRuntime;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Checks that the jar links on all three Spark runtimes, including code that no test executes. */
class LinkageIT {
  static final List<SparkRuntime> SPARKS =
      List.of(SparkRuntime.V3_5, SparkRuntime.V3_5_SCALA_2_13, SparkRuntime.V4_0);

  @ParameterizedTest
  @FieldSource("SPARKS")
  void resolvesAllReferencesInBundleOrSpark(SparkRuntime spark) throws IOException {
    assertThat(findLinkageErrors(spark.getClasspath()))
        // Spark 4.0 calls it only for VARIANT, which no field can have.
        .filteredOn(error -> !error.contains("does not implement getVariant("))
        .isEmpty();
  }

  @Test
  void reportsErrorsWithoutSpark() throws IOException {
    assertThat(findLinkageErrors(List.of()))
        .anyMatch(error -> error.contains("no class org/apache/"))
        .anyMatch(error -> error.contains("no method org/apache/"));
  }

  private static List<String> findLinkageErrors(List<Path> sparkClasspath) throws IOException {
    List<URL> jars = new ArrayList<>();
    for (Path jar : sparkClasspath) {
      jars.add(jar.toUri().toURL());
    }
    jars.add(BundleJar.PATH.toUri().toURL());
    try (URLClassLoader classpath =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      LinkageChecker checker = new LinkageChecker(classpath);
      return BundleJar.listClasses().stream()
          .filter(LinkageChecker::isCellcastClass)
          .flatMap(name -> checker.findErrors(name).stream())
          .toList();
    }
  }
}
