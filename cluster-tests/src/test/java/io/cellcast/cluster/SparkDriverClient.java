package io.cellcast.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toMap;

import io.cellcast.sandbox.ChildJvm;
import io.cellcast.sandbox.ChildJvmClient;
import io.cellcast.sandbox.SparkRuntime;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Client of a stock Spark driver that runs {@link SparkDriverMain} with the built jar. */
final class SparkDriverClient implements AutoCloseable {
  private static final Path JAR =
      Path.of("../bundle/target/cellcast.jar").toAbsolutePath().normalize();
  private static final List<String> LOGGING_FLAGS =
      List.of(
          "-Dlog4j2.configurationFile="
              + ChildJvm.getCodeLocation(SparkDriverMain.class).resolve("spark-log4j2.properties"));

  /** Contains the driver and executor logs, and Spark's event log. */
  final Path directory;

  private final ChildJvmClient driver;

  private SparkDriverClient(ProcessBuilder jvm, Path directory) throws IOException {
    this.directory = directory;
    driver = new ChildJvmClient(jvm, directory);
  }

  /** Starts Spark in local mode, with no HBase address configured. */
  static SparkDriverClient startLocal(String name, SparkRuntime runtime) throws IOException {
    return new SparkDriverClient(
        buildSubmitCommand(runtime, List.of(), List.of("--master", "local[6]"), Map.of()),
        RunDirectories.createEmptyDirectory(name));
  }

  /**
   * Starts Spark as {@link SecureCluster#OWNER}, with a separate executor JVM that has no login.
   */
  static SparkDriverClient startOnCluster(
      SecureCluster cluster, String name, SparkRuntime runtime, Map<String, String> extraSettings)
      throws IOException {
    Path directory = RunDirectories.createEmptyDirectory(name);
    List<String> flags = new ArrayList<>(ChildJvm.FAST_STARTUP_FLAGS);
    flags.addAll(cluster.jvmFlags);
    flags.addAll(LOGGING_FLAGS);
    Map<String, String> settings = new TreeMap<>(extraSettings);
    settings.put("spark.executor.extraJavaOptions", String.join(" ", flags));
    settings.put("spark.sql.warehouse.dir", directory.resolve("warehouse").toUri().toString());
    settings.put("spark.log.level", "INFO");
    settings.put("spark.eventLog.enabled", "true");
    settings.put("spark.eventLog.compress", "false");
    settings.put("spark.eventLog.dir", directory.toUri().toString());
    // Disables the locality wait, since the worker and HBase use different host names.
    settings.put("spark.locality.wait", "0");
    List<String> options =
        List.of(
            "--master",
            "local-cluster[1,6,1024]",
            "--principal",
            SecureCluster.OWNER,
            "--keytab",
            cluster.keytab.toString());
    ProcessBuilder jvm = buildSubmitCommand(runtime, cluster.jvmFlags, options, settings);

    Map<String, String> environment = jvm.environment();
    String classpath =
        cluster.hadoopConfDirectory + File.pathSeparator + environment.get("CLASSPATH");
    environment.put("CLASSPATH", classpath);
    // Lets the worker launch executors without a Spark installation.
    Files.createDirectories(directory.resolve("jars"));
    environment.put("SPARK_HOME", directory.toString());
    environment.put("SPARK_DIST_CLASSPATH", classpath);
    environment.put(
        "SPARK_SCALA_VERSION", runtime.name().substring(runtime.name().indexOf('_') + 1));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    return new SparkDriverClient(jvm, directory);
  }

  private static ProcessBuilder buildSubmitCommand(
      SparkRuntime runtime,
      List<String> jvmFlags,
      List<String> extraOptions,
      Map<String, String> settings) {
    List<String> flags = new ArrayList<>(ChildJvm.FAST_STARTUP_FLAGS);
    flags.add("-Xmx1g");
    flags.addAll(jvmFlags);
    flags.addAll(LOGGING_FLAGS);
    List<String> options = new ArrayList<>(SparkRuntime.buildJarsOption(List.of(JAR)));
    options.addAll(extraOptions);
    options.addAll(List.of("--conf", "spark.sql.shuffle.partitions=2"));
    settings.forEach((name, value) -> options.addAll(List.of("--conf", name + "=" + value)));
    return runtime.buildSubmitCommand(flags, options, SparkDriverMain.class, List.of());
  }

  /** Returns {@code options} with {@code prefix} prepended to each key. */
  static Map<String, String> prefixKeys(String prefix, Map<String, String> options) {
    return options.entrySet().stream()
        .collect(toMap(option -> prefix + option.getKey(), Map.Entry::getValue));
  }

  /** Returns the result rows, or throws an IOException with the driver's stack trace. */
  List<String> runSql(String statement) throws IOException {
    return sendRequest(SparkDriverMain.RequestType.SQL, statement);
  }

  List<String> sendRequest(SparkDriverMain.RequestType requestType, String... arguments)
      throws IOException {
    return driver.sendRequest(requestType + "\n" + String.join("\n", arguments)).lines().toList();
  }

  /** Sends a request without waiting for the response. */
  Future<List<String>> sendRequestAsync(
      SparkDriverMain.RequestType requestType, String... arguments) {
    FutureTask<List<String>> response = new FutureTask<>(() -> sendRequest(requestType, arguments));
    new Thread(response).start();
    return response;
  }

  /** Returns the current content of the driver's log. */
  String readLog() throws IOException {
    return Files.readString(directory.resolve("worker.log"), ISO_8859_1);
  }

  /** Throws unless the driver JVM exits without a call to {@code SparkSession.stop}. */
  @Override
  public void close() throws IOException {
    driver.close();
  }
}
