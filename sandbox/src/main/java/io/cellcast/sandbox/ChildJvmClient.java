package io.cellcast.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;

/**
 * Client of a child JVM that serves requests, so that many queries share one startup. Requests and
 * responses are Base64 lines on its standard streams. Responses have a prefix, since the JVM may
 * also write there.
 */
public final class ChildJvmClient implements AutoCloseable {
  private static final String RESPONSE_PREFIX = "child-response ";
  private static final String FAILURE_PREFIX = "child-failure ";

  private final Process process;
  private final Path logFile;

  /** Handles a request in the child JVM. */
  public interface Handler {
    String handle(String request) throws Exception;
  }

  /**
   * Starts {@code jvm}, whose main method calls {@link #serveRequests}. Its log file is in {@code
   * workingDirectory}.
   */
  public ChildJvmClient(ProcessBuilder jvm, Path workingDirectory) throws IOException {
    logFile = Files.createDirectories(workingDirectory).resolve("worker.log");
    process = jvm.directory(workingDirectory.toFile()).redirectError(logFile.toFile()).start();
  }

  ChildJvmClient(Process process, Path logFile) {
    this.process = process;
    this.logFile = logFile;
  }

  /** Serves the parent's requests until the parent closes the client or exits. */
  public static void serveRequests(Handler handler) throws IOException {
    serveRequests(handler, System.out);
  }

  /** Serves requests with responses on {@code toParent}, for a child that redirects System.out. */
  public static void serveRequests(Handler handler, PrintStream toParent) throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      try {
        toParent.println("\n" + RESPONSE_PREFIX + encodeBase64(handler.handle(decodeBase64(line))));
      } catch (Throwable e) {
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        toParent.println("\n" + FAILURE_PREFIX + encodeBase64(trace.toString()));
      }
    }
  }

  /**
   * Sends {@code request} and waits for the response.
   *
   * @throws IOException with the child's stack trace if the request failed, or its log if it exited
   */
  public String sendRequest(String request) throws IOException {
    Writer requests = process.outputWriter(UTF_8);
    try {
      requests.append(encodeBase64(request)).append('\n').flush();
    } catch (IOException e) {
      throw createExceptionWithLog("The child JVM no longer accepts requests");
    }
    BufferedReader responses = process.inputReader(UTF_8);
    for (String line = responses.readLine(); line != null; line = responses.readLine()) {
      if (line.startsWith(RESPONSE_PREFIX)) {
        return decodeBase64(line.substring(RESPONSE_PREFIX.length()));
      }
      if (line.startsWith(FAILURE_PREFIX)) {
        throw new IOException(decodeBase64(line.substring(FAILURE_PREFIX.length())));
      }
    }
    throw createExceptionWithLog("The child JVM exited without a response");
  }

  /**
   * Closes the child's stdin. Throws unless it exits within a minute, which a non-daemon thread
   * prevents.
   */
  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    if (process.onExit().completeOnTimeout(process, 1, MINUTES).join().isAlive()) {
      process.destroyForcibly();
      throw createExceptionWithLog("The child JVM did not exit within 1 minute");
    }
  }

  private IOException createExceptionWithLog(String message) throws IOException {
    return new IOException(
        message + ". Its log:\n" + new String(Files.readAllBytes(logFile), UTF_8));
  }

  private static String encodeBase64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static String decodeBase64(String line) {
    return new String(Base64.getDecoder().decode(line), UTF_8);
  }
}
