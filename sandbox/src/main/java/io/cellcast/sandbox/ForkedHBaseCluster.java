package io.cellcast.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A real HBase (ZooKeeper, a master and a region server) in a child JVM. It listens on loopback and
 * stores its files in a temporary directory. Process and directory are removed on close, or when
 * this JVM exits or is killed.
 */
public final class ForkedHBaseCluster implements AutoCloseable {
  /** The request for the region server's number of open scanners. */
  public static final String SCANNER_COUNT_REQUEST = "scanners";

  private static final String CLUSTER_MAIN_CLASS = "io.cellcast.sandbox.server.HBaseClusterMain";
  private static final String REGION_SERVER_MAIN_CLASS =
      "io.cellcast.sandbox.server.RegionServerMain";

  private static @Nullable ForkedHBaseCluster sharedInstance;

  private final Function<String, ProcessBuilder> commandFactory;
  private final Process process;
  private final List<Process> regionServers = new ArrayList<>();
  private final Path baseDirectory;
  private final Map<String, String> clientOptions;

  /** Returns this JVM's shared HBase 2.5, started on first use. Do not close it. */
  public static synchronized ForkedHBaseCluster getShared() {
    if (sharedInstance == null) {
      sharedInstance = start(HBaseVersion.V2_5);
    }
    return sharedInstance;
  }

  /** Starts an HBase that is tuned for many small tables, and waits until it is ready. */
  public static ForkedHBaseCluster start(HBaseVersion version) {
    return start(version, Map.of(), List.of(), List.of());
  }

  /**
   * Starts an HBase, and waits until it is ready.
   *
   * @param settings override HBase's and the sandbox's own
   * @param jvmFlags follow, and so override, {@link ChildJvm#FAST_STARTUP_FLAGS} and a heap of 1 GB
   * @param serverJars follow HBase's on its classpath: filters, coprocessors or compression codecs
   */
  public static ForkedHBaseCluster start(
      HBaseVersion version,
      Map<String, String> settings,
      List<String> jvmFlags,
      List<Path> serverJars) {
    List<String> flags = new ArrayList<>(ChildJvm.FAST_STARTUP_FLAGS);
    flags.add("-Xmx1g");
    flags.add("-Dzookeeper.forceSync=no");
    flags.add("-Dlog4j.configuration=io/cellcast/sandbox/server/log4j.properties");
    flags.addAll(jvmFlags);
    List<Path> classpath = new ArrayList<>(version.getClasspath());
    classpath.add(ChildJvm.getCodeLocation(ForkedHBaseCluster.class));
    classpath.addAll(serverJars);
    List<String> args = new ArrayList<>();
    try {
      Path baseDirectory = Files.createTempDirectory("cellcast-sandbox");
      args.add(baseDirectory.toString());
      settings.forEach((key, value) -> args.add(key + "=" + value));
      return new ForkedHBaseCluster(
          mainClass -> ChildJvm.buildCommand(flags, classpath, mainClass, args), baseDirectory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ForkedHBaseCluster(Function<String, ProcessBuilder> commandFactory, Path baseDirectory)
      throws IOException {
    this.commandFactory = commandFactory;
    this.baseDirectory = baseDirectory;
    process =
        commandFactory
            .apply(CLUSTER_MAIN_CLASS)
            .redirectError(Redirect.appendTo(getLogFile().toFile()))
            .start();
    BufferedReader out = process.inputReader(UTF_8);
    String quorum = out.readLine();
    String znodeParent = out.readLine();
    if (znodeParent == null) {
      String log = Files.readString(getLogFile());
      close();
      throw new IOException("HBase did not start. Its log:\n" + log);
    }
    clientOptions = Map.of("hbase.zookeeper.quorum", quorum, "zookeeper.znode.parent", znodeParent);
  }

  /** Returns the client settings that address this cluster. */
  public Map<String, String> getClientOptions() {
    return clientOptions;
  }

  /**
   * Runs one command in the HBase shell's syntax, and returns what it prints. The commands are
   * {@code create}, {@code put}, {@code scan}, {@code flush} and {@code snapshot}, without options.
   */
  public synchronized String runShellCommand(String command) throws IOException {
    return new ChildJvmClient(process, getLogFile()).sendRequest(command);
  }

  /** Returns the number of open scanners on the first region server. */
  public int getOpenScannerCount() throws IOException {
    return Integer.parseInt(runShellCommand(SCANNER_COUNT_REQUEST));
  }

  /** Starts another region server in a separate JVM, without waiting until it is ready. */
  public synchronized Process addRegionServer() throws IOException {
    ProcessBuilder server = commandFactory.apply(REGION_SERVER_MAIN_CLASS);
    clientOptions.forEach((key, value) -> server.command().add(key + "=" + value));
    Process started = server.redirectError(Redirect.appendTo(getLogFile().toFile())).start();
    regionServers.add(started);
    return started;
  }

  /** Returns the directory of {@code hbase.rootdir}. */
  public Path getRootDir() {
    return baseDirectory.resolve("root");
  }

  /** Returns a path for the caller's files, without creating it. It is deleted on close. */
  public Path getScratchPath(String name) {
    return baseDirectory.resolve("scratch").resolve(name);
  }

  /** Returns the file to which the servers log warnings and errors. */
  public Path getLogFile() {
    return baseDirectory.resolve("server.log");
  }

  @Override
  public void close() {
    regionServers.forEach(server -> server.destroyForcibly().onExit().join());
    process.destroyForcibly().onExit().join();
    TempDirectories.deleteRecursively(baseDirectory);
  }
}
