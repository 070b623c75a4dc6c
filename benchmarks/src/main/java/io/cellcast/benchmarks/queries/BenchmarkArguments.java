package io.cellcast.benchmarks.queries;

import io.cellcast.benchmarks.EnumArgumentParser;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The parsed command line. Each child JVM receives the same arguments plus the cluster address. */
final class BenchmarkArguments {
  static final String USAGE =
      """
      Usage: benchmarks/queries [--no-build] [QUERY...] [OPTION...]
      Queries (default: all): %s
        --rows N          rows per table, a multiple of 1000 (1000000); writes use 30%% of it
        --rounds N        minimum number of timed runs per system (5)
        --new-jvm true    starts a JVM for each query and system, and reports its first run and
                        the median of runs 3 to 7, without warm-up
      --only A,B        systems to run (default: the first four): %s
        --delay MS        latency that a loopback proxy adds to each round trip to HBase (0)
        --option K=V      an additional Cellcast option
        --jvm FLAG        an additional flag for Cellcast's JVM, such as a profiler's
        --jar FILE        another build of cellcast.jar
        --hbase K=V       an additional HBase client property for every system
        --then -          keeps the JVMs running, and runs each line of standard input as further
                          queries, with --rounds, --only, --jvm or --jar
      """
          .formatted(
              EnumArgumentParser.listArguments(BenchmarkQuery.class),
              EnumArgumentParser.listArguments(SystemUnderTest.class));

  final Set<BenchmarkQuery> queries = EnumSet.noneOf(BenchmarkQuery.class);
  final Set<SystemUnderTest> systems = EnumSet.noneOf(SystemUnderTest.class);
  final Map<String, String> hbaseOptions = new HashMap<>();
  final Map<String, String> cellcastOptions = new HashMap<>();
  final List<String> jvmFlags = new ArrayList<>();
  int rowCount = 1_000_000;
  int roundCount = 5;
  int delayMillis;
  boolean readsStdin;
  boolean usesNewJvms;
  Path jar = Path.of("bundle/target/cellcast.jar").toAbsolutePath();

  BenchmarkArguments(String... args) {
    for (Iterator<String> remaining = List.of(args).iterator(); remaining.hasNext(); ) {
      String argument = remaining.next();
      if (!argument.startsWith("--")) {
        queries.add(EnumArgumentParser.parseConstant(BenchmarkQuery.class, argument));
      } else if (remaining.hasNext()) {
        setOption(argument, remaining.next());
      } else {
        throw new IllegalArgumentException("Missing value for option " + argument);
      }
    }
    if (rowCount < 1000 || rowCount % 1000 != 0 || roundCount < 1) {
      throw new IllegalArgumentException(
          "Invalid --rows %d or --rounds %d. Expected a positive multiple of 1000 rows and at least 1 round."
              .formatted(rowCount, roundCount));
    }
    if (queries.isEmpty()) {
      queries.addAll(List.of(BenchmarkQuery.values()));
    }
    if (systems.isEmpty()) {
      systems.addAll(SystemUnderTest.DEFAULTS);
    }
  }

  private void setOption(String option, String value) {
    switch (option) {
      case "--rows" -> rowCount = Integer.parseInt(value);
      case "--rounds" -> roundCount = Integer.parseInt(value);
      case "--only" ->
          Stream.of(value.split(","))
              .forEach(
                  n -> systems.add(EnumArgumentParser.parseConstant(SystemUnderTest.class, n)));
      case "--delay" -> delayMillis = Integer.parseInt(value);
      case "--new-jvm" -> usesNewJvms = Boolean.parseBoolean(value);
      case "--then" -> readsStdin = true;
      case "--option" -> putKeyValue(cellcastOptions, value);
      case "--jvm" -> jvmFlags.add(value);
      case "--jar" -> jar = Path.of(value).toAbsolutePath();
      case "--hbase" -> putKeyValue(hbaseOptions, value);
      default -> throw new IllegalArgumentException("Unknown option " + option);
    }
  }

  private static void putKeyValue(Map<String, String> map, String setting) {
    String[] pair = setting.split("=", 2);
    if (pair.length < 2) {
      throw new IllegalArgumentException("Invalid property '" + setting + "'. Expected KEY=VALUE.");
    }
    map.put(pair[0], pair[1]);
  }
}
