package io.cellcast.sandbox;

import static java.util.stream.Collectors.joining;

/**
 * Prints a shell script that runs a main class on this JVM's JDK and classpath. The build calls it,
 * so that the demo and the benchmarks run on the JDK that Maven chose, whatever {@code java} is.
 */
public final class LaunchScript {
  private LaunchScript() {}

  public static void main(String[] args) {
    System.out.println("export CLASSPATH=" + quoteForShell(System.getProperty("java.class.path")));
    String java =
        ChildJvm.getJavaCommand().stream().map(LaunchScript::quoteForShell).collect(joining(" "));
    System.out.println("exec " + java + " \"$@\"");
  }

  /** Quotes {@code text} as one argument of a POSIX shell. */
  public static String quoteForShell(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
