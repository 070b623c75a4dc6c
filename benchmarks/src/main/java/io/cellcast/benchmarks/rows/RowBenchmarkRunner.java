package io.cellcast.benchmarks.rows;

import io.cellcast.benchmarks.EnumArgumentParser;
import io.cellcast.benchmarks.Medians;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs each case in alternating baseline and Cellcast JMH forks, and prints the medians. */
public final class RowBenchmarkRunner {
  private static final String USAGE =
      """
      Usage: benchmarks/rows [--no-build] [--short | --gate] [CASE...]
      Cases (default: all): %s
        --short   one short fork each for the baseline and Cellcast, instead of three long ones
        --gate    like --short for the cases with a goal; fails if a ratio is below half of that in
                  docs/speed.md
      """
          .formatted(EnumArgumentParser.listArguments(RowBenchmarkCase.class));

  /**
   * Multi-release jars are disabled because the bundle omits its libraries' classes for later JDKs.
   */
  private static final String[] FORK_FLAGS = {
    "-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-Djdk.util.jar.enableMultiRelease=false"
  };

  private record JmhRunConfig(int forks, int warmups, int iterations, int iterationMillis) {}

  private static final JmhRunConfig FULL = new JmhRunConfig(3, 4, 5, 600);
  private static final JmhRunConfig SHORT = new JmhRunConfig(1, 6, 5, 300);
  private static final JmhRunConfig RETRY = new JmhRunConfig(1, 10, 5, 600);
  private static final int MAX_RETRIES = 3;

  private RowBenchmarkRunner() {}

  public static void main(String[] args) throws IOException, RunnerException {
    List<String> arguments = new ArrayList<>(List.of(args));
    boolean gate = arguments.remove("--gate");
    JmhRunConfig runConfig = arguments.remove("--short") || gate ? SHORT : FULL;
    List<RowBenchmarkCase> requestedCases;
    try {
      requestedCases =
          arguments.stream()
              .map(argument -> EnumArgumentParser.parseConstant(RowBenchmarkCase.class, argument))
              .toList();
    } catch (IllegalArgumentException e) {
      System.err.print(arguments.contains("--help") ? USAGE : e.getMessage() + "\n" + USAGE);
      System.exit(2);
      return;
    }
    String page = gate ? Files.readString(Path.of("docs/speed.md")) : "";
    List<String> regressions = new ArrayList<>();
    System.out.println(RowBenchmarkResult.HEADER);
    List<RowBenchmarkCase> defaultCases =
        Stream.of(RowBenchmarkCase.values())
            .filter(candidate -> !gate || !candidate.goal.isEmpty())
            .toList();
    for (RowBenchmarkCase benchmarkCase : arguments.isEmpty() ? defaultCases : requestedCases) {
      RowBenchmarkResult result = measureCase(benchmarkCase, runConfig);
      // JIT decisions or other processes can slow one fork, but a regression reproduces in every
      // attempt.
      for (int i = 0; gate && i < MAX_RETRIES && result.findRegression(page).isPresent(); i++) {
        result = measureCase(benchmarkCase, RETRY);
      }
      if (gate) {
        result
            .findRegression(page)
            .ifPresent(
                reason ->
                    regressions.add(EnumArgumentParser.toArgument(benchmarkCase) + ": " + reason));
      }
      System.out.println(result.toMarkdown());
    }
    regressions.forEach(System.err::println);
    System.exit(regressions.isEmpty() ? 0 : 1);
  }

  private static RowBenchmarkResult measureCase(
      RowBenchmarkCase benchmarkCase, JmhRunConfig runConfig) throws RunnerException {
    List<IterationResult> baseline = new ArrayList<>();
    List<IterationResult> cellcast = new ArrayList<>();
    for (int fork = 0; fork < runConfig.forks(); fork++) {
      baseline.addAll(runFork(benchmarkCase, false, runConfig));
      cellcast.addAll(runFork(benchmarkCase, true, runConfig));
    }
    return new RowBenchmarkResult(
        benchmarkCase,
        getMedianScore(baseline.stream().map(IterationResult::getPrimaryResult)),
        getMedianScore(cellcast.stream().map(IterationResult::getPrimaryResult)),
        getMedianScore(
            cellcast.stream().map(it -> it.getSecondaryResults().get("gc.alloc.rate.norm"))));
  }

  private static List<IterationResult> runFork(
      RowBenchmarkCase benchmarkCase, boolean cellcast, JmhRunConfig runConfig)
      throws RunnerException {
    TimeValue time = TimeValue.milliseconds(runConfig.iterationMillis());
    OptionsBuilder options = new OptionsBuilder();
    options
        .include(RowBenchmark.class.getName())
        .param("benchmarkCase", benchmarkCase.name())
        .param("cellcast", "" + cellcast)
        .forks(1)
        .jvmArgsAppend(FORK_FLAGS)
        .warmupIterations(runConfig.warmups())
        .warmupTime(time)
        .measurementIterations(runConfig.iterations())
        .measurementTime(time)
        .addProfiler(GCProfiler.class)
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
    return new Runner(options.build())
        .runSingle().getBenchmarkResults().stream()
            .flatMap(result -> result.getIterationResults().stream())
            .toList();
  }

  private static double getMedianScore(Stream<Result<?>> results) {
    return Medians.of(results.map(Result::getScore).toList());
  }
}
