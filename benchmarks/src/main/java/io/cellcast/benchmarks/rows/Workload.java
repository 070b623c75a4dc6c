package io.cellcast.benchmarks.rows;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** The Cellcast or baseline implementation of a case, with its input prepared. */
interface Workload {
  /** The size of one Spark columnar batch. */
  int ROW_COUNT = 4096;

  /**
   * Converts {@link #ROW_COUNT} rows and passes each result to {@code output}. This is the timed
   * method.
   */
  void convertRows(Consumer<Object> output) throws IOException;

  /** Returns the row values in one output of {@link #convertRows}, for verification. */
  List<List<Object>> extractValues(Object output) throws IOException;
}
