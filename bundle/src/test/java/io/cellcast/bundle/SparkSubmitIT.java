package io.cellcast.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import io.cellcast.console.ScriptCommand;
import io.cellcast.console.ScriptRunner;
import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.sandbox.SparkRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the examples of the README and the manual, the demo's tour and every {@code *.txt} under
 * {@code scripts} through SparkSubmit. {@link ScriptCommand} documents the syntax. Scripts share
 * one HBase, so their table names must be unique. Those in a directory {@code spark-4.0} or {@code
 * spark-3.5} run only on that Spark version.
 */
class SparkSubmitIT {
  private static CompressedSnapshot compressedSnapshot;

  @BeforeAll
  static void writeCompressedSnapshot(@TempDir Path directory) throws IOException {
    compressedSnapshot = new CompressedSnapshot(directory);
  }

  @AfterAll
  static void deleteCompressedSnapshot() {
    compressedSnapshot.close();
  }

  @Nested
  class Spark35 extends ScriptTestBase {
    Spark35() {
      super(SparkRuntime.V3_5, HBaseVersion.V2_4);
    }
  }

  @Nested
  class Spark35Scala213 extends ScriptTestBase {
    Spark35Scala213() {
      super(SparkRuntime.V3_5_SCALA_2_13, HBaseVersion.V2_5);
    }
  }

  @Nested
  class Spark40 extends ScriptTestBase {
    Spark40() {
      super(SparkRuntime.V4_0, HBaseVersion.V2_6);
    }
  }

  @Test
  void loadsInstalledBundleWithPackagesOption() throws IOException {
    try (ForkedHBaseCluster hbase = ForkedHBaseCluster.start(HBaseVersion.V2_5);
        ScriptRunner runner =
            new ScriptRunner(
                hbase,
                SparkRuntime.V4_0,
                LocalRepository.installBundle(hbase.getScratchPath("repository")))) {
      runCommands(runner, runner.loadScript(ScriptTestBase.TOUR));
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class ScriptTestBase {
    private static final Path TOUR = Path.of("../sandbox/console/demo/tour.txt");
    private static final Path DOCS = Path.of("../docs");
    private static final Path SCRIPTS = Path.of("src/test/resources/scripts");

    private final SparkRuntime spark;
    private final HBaseVersion version;
    private ForkedHBaseCluster hbase;
    private ScriptRunner runner;

    ScriptTestBase(SparkRuntime spark, HBaseVersion version) {
      this.spark = spark;
      this.version = version;
    }

    @BeforeAll
    void startHBaseAndSpark() throws IOException {
      List<Path> jars = new ArrayList<>(List.of(BundleJar.PATH));
      Pattern.compile(",")
          .splitAsStream(System.getProperty("second.jars", ""))
          .filter(jar -> !jar.isBlank())
          .forEach(jar -> jars.add(Path.of(jar.strip())));
      hbase = ForkedHBaseCluster.start(version);
      runner = new ScriptRunner(hbase, spark, SparkRuntime.buildJarsOption(jars));
    }

    @AfterAll
    void stopHBaseAndSpark() throws IOException {
      try {
        runner.close();
      } finally {
        hbase.close();
      }
    }

    /** The README's example reads the table that the tour stores. */
    @Test
    void runsTourAndReadme() throws IOException {
      runCommands(runner, runner.loadScript(TOUR));
      runner.startNewSession();
      runCommands(runner, ManualPage.parseCommands(Path.of("../README.md"), List.of("sql")));
    }

    @Test
    void readsCompressedSnapshot() throws IOException {
      runInNewSession(ScriptCommand.parse(compressedSnapshot.buildReadScript()));
    }

    @TestFactory
    List<DynamicTest> createScriptTests() throws IOException {
      try (Stream<Path> files = Files.walk(SCRIPTS)) {
        return files
            .filter(file -> file.toString().endsWith(".txt") && appliesToRuntime(file))
            .sorted()
            .map(
                file ->
                    DynamicTest.dynamicTest(
                        "" + file, () -> runCommands(runner, runner.loadScript(file))))
            .toList();
      }
    }

    /**
     * Runs the {@code console} blocks of each page, and the recipes' Java and Scala, in one
     * session.
     */
    @TestFactory
    List<DynamicTest> createManualTests() throws IOException {
      List<DynamicTest> pages = new ArrayList<>();
      try (Stream<Path> files = Files.walk(DOCS)) {
        for (Path page : files.filter(file -> file.toString().endsWith(".md")).sorted().toList()) {
          List<ScriptCommand> commands = ManualPage.parseCommands(page, getLanguages(page));
          if (!commands.isEmpty()) {
            pages.add(DynamicTest.dynamicTest("" + page, () -> runInNewSession(commands)));
          }
        }
      }
      return pages;
    }

    private List<String> getLanguages(Path page) {
      if (!page.endsWith("recipes.md")) {
        return List.of("console");
      }
      // The compiler of Spark 3.5's Scala 2.13.8 does not run on Java 21.
      return spark.equals(SparkRuntime.V3_5_SCALA_2_13)
          ? List.of("console", "java")
          : List.of("console", "java", "scala");
    }

    private void runInNewSession(List<ScriptCommand> commands) throws IOException {
      runner.loadScript(TOUR); // The pages use the tour's schema files.
      runCommands(runner, commands);
    }

    private boolean appliesToRuntime(Path script) {
      String directory = script.getParent().getFileName().toString();
      return !directory.startsWith("spark-") || spark.name().startsWith(directory);
    }
  }

  static void runCommands(ScriptRunner runner, List<ScriptCommand> commands) throws IOException {
    assertThat(commands).isNotEmpty();
    for (ScriptCommand command : commands) {
      String output = runner.runCommand(command);
      assertThat(command.matchesOutput(output))
          .withFailMessage(
              "%s%nActual output:%n%s%nExpected output:%n%s",
              command.text(), output, command.expected())
          .isTrue();
    }
  }
}
