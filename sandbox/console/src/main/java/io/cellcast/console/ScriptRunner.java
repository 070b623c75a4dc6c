package io.cellcast.console;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.cellcast.sandbox.ChildJvm;
import io.cellcast.sandbox.ChildJvmClient;
import io.cellcast.sandbox.ForkedHBaseCluster;
import io.cellcast.sandbox.SparkRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs script commands on a sandbox HBase and on a stock Spark that is configured for it. */
public final class ScriptRunner implements AutoCloseable {
  private final ForkedHBaseCluster hbase;
  private final Path workingDirectory;
  private final ChildJvmClient spark;

  /** Starts Spark. {@code connectorOptions} are the spark-submit options that add the connector. */
  public ScriptRunner(ForkedHBaseCluster hbase, SparkRuntime runtime, List<String> connectorOptions)
      throws IOException {
    this.hbase = hbase;
    workingDirectory = hbase.getScratchPath(runtime.name());
    List<String> flags = new ArrayList<>(ChildJvm.FAST_STARTUP_FLAGS);
    flags.addAll(List.of("-Xmx1g", "-Duser.timezone=UTC"));
    List<String> options = new ArrayList<>(connectorOptions);
    options.addAll(buildConnectionOptions(hbase));
    options.addAll(List.of("--conf", "spark.sql.shuffle.partitions=2"));
    spark =
        new ChildJvmClient(
            runtime.buildSubmitCommand(flags, options, SqlJob.class, List.of()), workingDirectory);
  }

  /** Returns the spark-submit options that address {@code hbase} and its files. */
  static List<String> buildConnectionOptions(ForkedHBaseCluster hbase) {
    Map<String, String> settings = new TreeMap<>(hbase.getClientOptions());
    settings.put("hbase.rootdir", "file://" + hbase.getRootDir());
    settings.put("hbase.fs.tmp.dir", "file://" + hbase.getScratchPath("staging"));
    return settings.entrySet().stream()
        .flatMap(setting -> Stream.of("--conf", "spark.hadoop." + setting))
        .toList();
  }

  /**
   * Parses {@code script} and starts a new Spark session. The files in its directory are copied to
   * Spark's working directory. HBase tables are kept.
   */
  public List<ScriptCommand> loadScript(Path script) throws IOException {
    try (Stream<Path> files = Files.list(script.toAbsolutePath().getParent())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.copy(file, workingDirectory.resolve(file.getFileName()), REPLACE_EXISTING);
      }
    }
    startNewSession();
    return ScriptCommand.parse(Files.readString(script));
  }

  /** Discards all temporary views and session settings. */
  public void startNewSession() throws IOException {
    spark.sendRequest(SqlJob.NEW_SESSION);
  }

  /** Runs {@code command} and returns its output. */
  public String runCommand(ScriptCommand command) throws IOException {
    return switch (command.interpreter()) {
      case HBASE -> hbase.runShellCommand(command.text());
      case SQL -> spark.sendRequest(command.text());
      case JAVA, SCALA -> spark.sendRequest(command.interpreter().prompt + command.text());
    };
  }

  @Override
  public void close() throws IOException {
    spark.close();
  }
}
