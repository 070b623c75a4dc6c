package io.cellcast.console;

import static java.util.stream.Collectors.joining;

import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.sandbox.LaunchScript;
import io.cellcast.sandbox.SparkRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Entry point of {@code ./demo}: runs the tour from the project root and prints its output. */
public final class Demo {
  private static final Path JAR = Path.of("bundle/target/cellcast.jar").toAbsolutePath();
  private static final Path TOUR = Path.of("sandbox/console/demo/tour.txt");

  private Demo() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    System.out.println("Starting HBase and Spark...");
    try (ForkedHBaseCluster hbase = ForkedHBaseCluster.start(HBaseVersion.V2_5)) {
      runTour(hbase);
      if (List.of(args).contains("--serve")) {
        printConnectionInstructions(hbase);
        // Blocks until Ctrl-C, which stops the sandbox and deletes its files.
        Thread.currentThread().join();
      }
    }
    System.out.println(
        "\nHBase is stopped and its files are deleted. ./demo --serve keeps it running.");
  }

  private static void runTour(ForkedHBaseCluster hbase) throws IOException {
    try (ScriptRunner runner =
        new ScriptRunner(hbase, SparkRuntime.V3_5, SparkRuntime.buildJarsOption(List.of(JAR)))) {
      for (ScriptCommand command : runner.loadScript(TOUR)) {
        if (!command.comment().isEmpty()) {
          System.out.print("\n" + command.comment());
        }
        System.out.println(command.interpreter().prompt + command.text());
        String output = runner.runCommand(command);
        System.out.print(output);
        if (!command.matchesOutput(output)) {
          throw new IllegalStateException(
              "Output differs from the expected output:\n" + command.expected());
        }
      }
    }
  }

  private static void printConnectionInstructions(ForkedHBaseCluster hbase) {
    String options =
        ScriptRunner.buildConnectionOptions(hbase).stream()
            .map(
                argument ->
                    argument.startsWith("--")
                        ? "\\\n    " + argument
                        : LaunchScript.quoteForShell(argument))
            .collect(
                joining(" ", "--jars " + LaunchScript.quoteForShell(JAR.toString()) + " ", ""));
    System.out.printf(
        """

        HBase is running with these tables. In another terminal, start Spark 3.5 or 4.0:

          spark-shell %1$s

          pyspark %1$s

        Then, in either:

          spark.read.format("hbase").schema("id STRING, name STRING, age INT").option("codec", "text").load("student_info").show()

        The tour's schema files are in %2$s.
        Ctrl-C stops HBase and removes its files.
        """,
        options, TOUR.toAbsolutePath().getParent());
  }
}
