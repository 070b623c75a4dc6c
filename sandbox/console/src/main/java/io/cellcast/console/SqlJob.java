package io.cellcast.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cellcast.console.ScriptCommand.Interpreter;
import io.cellcast.sandbox.ChildJvmClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The Spark job of a {@link ScriptRunner}. Responds to a SQL statement with the output of {@code
 * show}, and to Java or Scala code, which starts with its prompt, with what it prints to Scala's
 * console.
 */
public final class SqlJob {
  /** The request that discards all temporary views and session settings. */
  static final String NEW_SESSION = "";

  private static final int MAX_ROWS = 1000;
  private static final int MAX_WIDTH = 1000;

  private SparkSession spark = SparkSession.builder().getOrCreate();

  private SqlJob() {}

  /** Returns without stopping Spark, as many jobs do. The JVM must still exit. */
  public static void main(String[] args) throws IOException {
    ChildJvmClient.serveRequests(new SqlJob()::handleRequest);
  }

  private String handleRequest(String request) {
    if (request.equals(NEW_SESSION)) {
      spark = spark.newSession();
      return "";
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    return scala.Console.withOut(
        new PrintStream(out, true, UTF_8),
        () -> {
          try {
            runCode(request);
            String output = out.toString(UTF_8).stripTrailing();
            return output.isEmpty() ? "" : output + "\n";
          } catch (Exception e) {
            e.printStackTrace(System.err);
            return formatError(e) + out.toString(UTF_8);
          }
        });
  }

  private void runCode(String request) throws IOException, ReflectiveOperationException {
    if (request.startsWith(Interpreter.JAVA.prompt)) {
      SnippetCompiler.compileJava(request.substring(Interpreter.JAVA.prompt.length())).run(spark);
    } else if (request.startsWith(Interpreter.SCALA.prompt)) {
      SnippetCompiler.compileScala(request.substring(Interpreter.SCALA.prompt.length())).run(spark);
    } else {
      Dataset<Row> result = spark.sql(request);
      if (result.columns().length > 0) {
        result.show(MAX_ROWS, MAX_WIDTH);
      }
    }
  }

  private static String formatError(Exception error) {
    StringBuilder messages = new StringBuilder(ScriptCommand.ERROR_PREFIX);
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      messages.append(cause).append('\n');
    }
    return messages.toString();
  }
}
