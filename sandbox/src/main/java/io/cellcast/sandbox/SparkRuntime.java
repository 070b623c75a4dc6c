package io.cellcast.sandbox;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A stock Spark, run as {@code spark-submit --master local[2]} runs it.
 *
 * @param name that of a module under {@code runtimes}, on which the caller must depend
 */
public record SparkRuntime(String name) {
  public static final SparkRuntime V3_5 = new SparkRuntime("spark-3.5_2.12");
  public static final SparkRuntime V3_5_SCALA_2_13 = new SparkRuntime("spark-3.5_2.13");
  public static final SparkRuntime V4_0 = new SparkRuntime("spark-4.0_2.13");

  /** Returns the jars of this Spark version. */
  public List<Path> getClasspath() {
    return ChildJvm.getRuntimeClasspath(name);
  }

  /** Returns the {@code --jars} option of {@code spark-submit} for {@code jars}. */
  public static List<String> buildJarsOption(List<Path> jars) {
    return List.of(
        "--jars", jars.stream().map(jar -> jar.toUri().toString()).collect(joining(",")));
  }

  /**
   * Returns the command that submits {@code mainClass}, with extra spark-submit {@code options}.
   */
  public ProcessBuilder buildSubmitCommand(
      List<String> jvmFlags, List<String> options, Class<?> mainClass, List<String> jobArgs) {
    List<Path> classpath = new ArrayList<>(getClasspath());
    classpath.add(ChildJvm.getCodeLocation(mainClass));
    classpath.add(ChildJvm.getCodeLocation(ChildJvmClient.class));

    List<String> args = new ArrayList<>();
    args.addAll(List.of("--master", "local[2]", "--class", mainClass.getName()));
    args.addAll(List.of("--conf", "spark.ui.enabled=false", "--conf", "spark.log.level=WARN"));
    args.addAll(options);
    // Replaces the application jar, since mainClass is already on the classpath.
    args.add("spark-internal");
    args.addAll(jobArgs);

    ProcessBuilder command =
        ChildJvm.buildCommand(jvmFlags, classpath, "org.apache.spark.deploy.SparkSubmit", args);
    command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return command;
  }

  @Override
  public String toString() {
    return name;
  }
}
