package io.cellcast.benchmarks.queries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.cellcast.benchmarks.EnumArgumentParser;
import io.cellcast.benchmarks.Medians;
import io.cellcast.sandbox.ChildJvm;
import io.cellcast.sandbox.ChildJvmClient;
import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.HBaseVersion;
import io.cellcast.sandbox.LatencyProxy;
import io.cellcast.sandbox.TempDirectories;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Starts HBase and the systems under test, runs each query on them in round-robin order, and prints
 * the median times.
 */
public final class QueryBenchmark implements AutoCloseable {
  /** A short query is repeated for at least this duration, both in warm-up and in measurement. */
  private static final double MIN_DURATION_MILLIS = 2500;

  /** In a new JVM, JIT compilation competes with the query for CPU for about this duration. */
  private static final double JVM_WARMUP_MILLIS = 20_000;

  private static final int NEW_JVM_RUN_COUNT = 7;

  private record ChildProcess(List<String> command, ChildJvmClient worker) {}

  private final ForkedHBaseCluster hbase;
  private final List<String> childArgs;
  private final BenchmarkArguments parsedChildArgs;
  private final ChildJvmClient tableLoader;
  private final Map<SystemUnderTest, ChildProcess> children = new EnumMap<>(SystemUnderTest.class);
  private final Map<BenchmarkQuery, String> firstResults = new HashMap<>();
  private boolean failed;

  private QueryBenchmark(List<String> args, ForkedHBaseCluster hbase) throws IOException {
    this.hbase = hbase;
    childArgs = new ArrayList<>(args);
    hbase.getClientOptions().forEach((k, v) -> childArgs.addAll(List.of("--hbase", k + "=" + v)));
    childArgs.addAll(List.of("--hbase", "hbase.rootdir=file://" + hbase.getRootDir()));
    parsedChildArgs = new BenchmarkArguments(childArgs.toArray(String[]::new));
    tableLoader =
        new ChildJvmClient(
            SystemUnderTest.buildClientCommand(BenchmarkTableLoader.class, childArgs),
            hbase.getScratchPath("tables"));
  }

  public static void main(String[] args) throws IOException {
    if (List.of(args).contains("--help")) {
      System.out.print(BenchmarkArguments.USAGE);
      return;
    }
    BenchmarkArguments arguments;
    try {
      arguments = new BenchmarkArguments(args);
    } catch (IllegalArgumentException e) {
      System.err.print(e.getMessage() + "\n" + BenchmarkArguments.USAGE);
      System.exit(2);
      return;
    }
    boolean failed;
    try (ForkedHBaseCluster hbase = startHBase(arguments);
        QueryBenchmark benchmark = new QueryBenchmark(List.of(args), hbase)) {
      benchmark.printTable(arguments);
      BufferedReader stdin = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line; arguments.readsStdin && (line = stdin.readLine()) != null; ) {
        benchmark.printTable(new BenchmarkArguments(line.strip().split(" +", -1)));
      }
      failed = benchmark.failed;
    }
    System.exit(failed ? 1 : 0);
  }

  /**
   * Starts HBase with production JVM and server defaults, and the jars of hbase-spark's server-side
   * filter.
   */
  static ForkedHBaseCluster startHBase(BenchmarkArguments arguments) throws IOException {
    List<Path> filterJars =
        ChildJvm.getRuntimeClasspath(SystemUnderTest.REFERENCE_RUNTIME).stream()
            .filter(jar -> jar.getFileName().toString().matches("(hbase-spark|scala-library)-.*"))
            .toList();
    Map<String, String> serverConfig = new HashMap<>();
    serverConfig.put("hbase.hregion.memstore.mslab.enabled", "true");
    serverConfig.put("hbase.regionserver.msginterval", "3000");
    if (arguments.delayMillis > 0) {
      serverConfig.putAll(new LatencyProxy(Duration.ofMillis(arguments.delayMillis)).open());
    }
    return ForkedHBaseCluster.start(
        HBaseVersion.V2_5,
        serverConfig,
        List.of("-XX:TieredStopAtLevel=4", "-XX:-UseSerialGC", "-Xms5g", "-Xmx5g"),
        filterJars);
  }

  private void printTable(BenchmarkArguments arguments) throws IOException {
    ResultTableFormatter formatter =
        new ResultTableFormatter(arguments.systems, arguments.usesNewJvms);
    System.out.println(formatter.formatHeader());
    for (BenchmarkQuery query : arguments.queries) {
      Map<SystemUnderTest, Double> firstRuns = new EnumMap<>(SystemUnderTest.class);
      Map<SystemUnderTest, Double> medians =
          arguments.usesNewJvms
              ? measureInNewJvms(arguments, query, firstRuns)
              : measureQuery(arguments, query);
      System.out.println(formatter.formatRow(query, medians, firstRuns));
    }
    System.out.println();
  }

  /**
   * Returns the median time of each system that supports {@code query}, or NaN if it failed or
   * returned a different result.
   */
  private Map<SystemUnderTest, Double> measureQuery(
      BenchmarkArguments arguments, BenchmarkQuery query) throws IOException {
    Map<SystemUnderTest, List<Double>> times = new EnumMap<>(SystemUnderTest.class);
    Map<SystemUnderTest, Double> medians = new EnumMap<>(SystemUnderTest.class);
    for (SystemUnderTest system : arguments.systems) {
      if (system.supportsQuery(query)) {
        try {
          double warmupMillis =
              startJvmIfNeeded(system.getJvmOwner(), arguments)
                  ? JVM_WARMUP_MILLIS
                  : MIN_DURATION_MILLIS;
          for (double elapsedMillis = 0; elapsedMillis < warmupMillis; ) {
            elapsedMillis += runQuery(system, query);
          }
          times.put(system, new ArrayList<>());
        } catch (IOException e) {
          System.err.println(
              system.title
                  + " failed on query "
                  + EnumArgumentParser.toArgument(query)
                  + ": "
                  + e.getMessage());
          medians.put(system, Double.NaN);
          failed = true;
        }
      }
    }
    double elapsedMillis = 0;
    for (int round = 0;
        !times.isEmpty() && (round < arguments.roundCount || elapsedMillis < MIN_DURATION_MILLIS);
        round++) {
      for (Map.Entry<SystemUnderTest, List<Double>> entry : times.entrySet()) {
        double millis = runQuery(entry.getKey(), query);
        entry.getValue().add(millis);
        elapsedMillis += millis;
      }
    }
    times.forEach((system, millis) -> medians.put(system, Medians.of(millis)));
    return medians;
  }

  /**
   * Returns each system's median of its early runs, and puts its first run in {@code firstRuns}.
   */
  private Map<SystemUnderTest, Double> measureInNewJvms(
      BenchmarkArguments arguments, BenchmarkQuery query, Map<SystemUnderTest, Double> firstRuns)
      throws IOException {
    Map<SystemUnderTest, Double> medians = new EnumMap<>(SystemUnderTest.class);
    for (SystemUnderTest system : arguments.systems) {
      if (system.supportsQuery(query)) {
        ChildProcess warmJvm = children.remove(system.getJvmOwner());
        if (warmJvm != null) {
          warmJvm.worker().close();
        }
        startJvmIfNeeded(system.getJvmOwner(), arguments);
        List<Double> times = new ArrayList<>();
        while (times.size() < NEW_JVM_RUN_COUNT) {
          times.add(runQuery(system, query));
        }
        requireNonNull(children.remove(system.getJvmOwner())).worker().close();
        firstRuns.put(system, times.get(0));
        medians.put(system, Medians.of(times.subList(2, times.size())));
      }
    }
    return medians;
  }

  private double runQuery(SystemUnderTest system, BenchmarkQuery query) throws IOException {
    tableLoader.sendRequest(BenchmarkTableLoader.PREPARE_COMMAND + query.table);
    RunResult run =
        RunResult.parse(
            requireNonNull(children.get(system.getJvmOwner()))
                .worker()
                .sendRequest(new RunRequest(system, query).format(parsedChildArgs)));
    if (query.table.isModified()) {
      tableLoader.sendRequest(BenchmarkTableLoader.VERIFY_COMMAND + query.table);
    } else if (system != SystemUnderTest.RAW_CLIENT) {
      String expectedResult =
          firstResults.computeIfAbsent(
              query == BenchmarkQuery.CHANGES_JOIN ? BenchmarkQuery.CHANGES : query,
              unused -> run.result());
      if (!expectedResult.equals(run.result())) {
        throw new IOException(
            system.title + " returned " + run.result() + ", expected " + expectedResult);
      }
    }
    return run.millis();
  }

  /** Returns false if the running JVM was reused because its jar and flags are unchanged. */
  private boolean startJvmIfNeeded(SystemUnderTest jvmOwner, BenchmarkArguments arguments)
      throws IOException {
    ProcessBuilder jvm = jvmOwner.buildCommand(arguments, childArgs);
    ChildProcess running = children.get(jvmOwner);
    if (running != null) {
      if (running.command().equals(jvm.command())) {
        return false;
      }
      running.worker().close();
    }
    Path directory = hbase.getScratchPath(jvmOwner.name());
    TempDirectories.deleteRecursively(directory);
    children.put(jvmOwner, new ChildProcess(jvm.command(), new ChildJvmClient(jvm, directory)));
    return true;
  }

  @Override
  public void close() throws IOException {
    tableLoader.close();
    for (ChildProcess child : children.values()) {
      child.worker().close();
    }
  }
}
