package io.cellcast.benchmarks.queries;

import io.cellcast.sandbox.ForkedHBaseCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Starts HBase, and runs {@code benchmarks/features.py} against it. */
public final class FeatureBenchmark {
  private FeatureBenchmark() {}

  /** Uses only the options {@code --rows}, {@code --rounds} and {@code --jar}. */
  public static void main(String[] args) throws IOException, InterruptedException {
    BenchmarkArguments arguments = new BenchmarkArguments(args);
    int exitCode;
    try (ForkedHBaseCluster hbase = QueryBenchmark.startHBase(arguments)) {
      ProcessBuilder python =
          new ProcessBuilder(
              "python3",
              "" + Path.of("benchmarks/features.py").toAbsolutePath(),
              "" + arguments.jar,
              "" + arguments.rowCount,
              "" + arguments.roundCount,
              "hbase.rootdir=file://" + hbase.getRootDir());
      hbase.getClientOptions().forEach((key, value) -> python.command().add(key + "=" + value));
      python.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
      python.directory(Files.createDirectories(hbase.getScratchPath("features")).toFile());
      exitCode = python.inheritIO().start().waitFor();
    }
    System.exit(exitCode);
  }
}
