package io.cellcast.benchmarks.queries;

import java.util.concurrent.Callable;

/**
 * The duration and result of one query run, measured in the JVM that ran it.
 *
 * @param result must be equal for all systems
 */
record RunResult(double millis, String result) {
  static RunResult measureQuery(Callable<String> query) throws Exception {
    long start = System.nanoTime();
    String result = query.call();
    return new RunResult((System.nanoTime() - start) / 1e6, result);
  }

  static RunResult parse(String response) {
    String[] parts = response.split(" ", 2);
    return new RunResult(Double.parseDouble(parts[0]), parts[1]);
  }

  String format() {
    return millis + " " + result;
  }
}
