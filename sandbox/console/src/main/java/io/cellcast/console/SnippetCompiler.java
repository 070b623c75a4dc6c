package io.cellcast.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.apache.spark.sql.SparkSession;

/**
 * Compiles Java or Scala statements against this JVM's classpath. They may have imports, and use
 * the variable {@code spark}.
 */
final class SnippetCompiler {
  /** Compiled statements. */
  interface Snippet {
    void run(SparkSession spark) throws ReflectiveOperationException, IOException;
  }

  private SnippetCompiler() {}

  static Snippet compileJava(String code) throws IOException {
    String source =
        """
        %s
        public class Snippet {
          public static void run(org.apache.spark.sql.SparkSession spark) throws Exception {
        %s
          }
        }
        """
            .formatted(
                code.lines().filter(line -> line.startsWith("import ")).collect(joining("\n")),
                code.lines().filter(line -> !line.startsWith("import ")).collect(joining("\n")));
    Path file = writeSource("Snippet.java", source);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    if (ToolProvider.getSystemJavaCompiler().run(null, errors, errors, "-proc:none", "" + file)
        != 0) {
      throw new IllegalArgumentException(errors.toString(UTF_8));
    }
    return loadSnippet(file.resolveSibling(""));
  }

  /** Needs {@code scala-compiler} on the classpath. */
  static Snippet compileScala(String code) throws IOException, ReflectiveOperationException {
    String source =
        """
        object Snippet {
          def run(spark: org.apache.spark.sql.SparkSession): Unit = {
        %s
          }
        }
        """
            .formatted(code);
    Path file = writeSource("Snippet.scala", source);
    Path directory = file.resolveSibling("");
    String[] arguments = {"-usejavacp", "-d", "" + directory, "" + file};
    // By reflection, since each Spark has its own version of the compiler.
    Object succeeded =
        Class.forName("scala.tools.nsc.Main")
            .getMethod("process", String[].class)
            .invoke(null, (Object) arguments);
    if (!Boolean.TRUE.equals(succeeded)) {
      throw new IllegalArgumentException("Scala compilation failed; the JVM's log has the errors");
    }
    return loadSnippet(directory);
  }

  /** Writes to a new subdirectory of the working directory, which the sandbox deletes. */
  private static Path writeSource(String fileName, String source) throws IOException {
    Path directory = Files.createTempDirectory(Path.of("").toAbsolutePath(), "snippet");
    return Files.writeString(directory.resolve(fileName), source);
  }

  private static Snippet loadSnippet(Path classDirectory) {
    return spark -> {
      try (URLClassLoader loader = new URLClassLoader(new URL[] {classDirectory.toUri().toURL()})) {
        loader.loadClass("Snippet").getMethod("run", SparkSession.class).invoke(null, spark);
      }
    };
  }
}
