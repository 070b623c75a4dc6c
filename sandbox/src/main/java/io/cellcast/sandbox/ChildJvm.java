package io.cellcast.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Builds the command line of a child JVM with a separate classpath. */
public final class ChildJvm {
  /** For short runs, where C2 and a concurrent garbage collector cost more than they save. */
  public static final List<String> FAST_STARTUP_FLAGS =
      List.of("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m", "-XX:+UseSerialGC");

  private ChildJvm() {}

  /** Returns a command for this JVM's JDK, with the --add-opens flags that Spark and HBase need. */
  public static ProcessBuilder buildCommand(
      List<String> flags, List<Path> classpath, String mainClass, List<String> args) {
    List<String> command = new ArrayList<>(getJavaCommand());
    command.addAll(flags);
    command.add(mainClass);
    command.addAll(args);
    ProcessBuilder builder = new ProcessBuilder(command);
    String jars = classpath.stream().map(Path::toString).collect(joining(File.pathSeparator));
    builder.environment().put("CLASSPATH", jars);
    return builder;
  }

  /**
   * Returns the jars listed by {@code cellcast-runtime-<name>}, on which the caller must depend.
   */
  public static List<Path> getRuntimeClasspath(String name) {
    String jars = readResource("/cellcast-runtime-" + name + ".classpath");
    return Stream.of(jars.split(File.pathSeparator)).map(Path::of).toList();
  }

  /** Returns the jar or directory that contains {@code type}. */
  public static Path getCodeLocation(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  static List<String> getJavaCommand() {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(readResource("jvm.flags").split("\\s+")));
    return command;
  }

  private static String readResource(String name) {
    try (InputStream in = ChildJvm.class.getResourceAsStream(name)) {
      if (in == null) {
        throw new IllegalStateException(name + " is not on the classpath: depend on its module");
      }
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
