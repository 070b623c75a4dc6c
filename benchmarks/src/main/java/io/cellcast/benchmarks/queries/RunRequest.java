package io.cellcast.benchmarks.queries;

import java.util.StringJoiner;

/** Identifies the query that a child JVM must run, and which of its systems runs it. */
record RunRequest(SystemUnderTest system, BenchmarkQuery query) {
  static RunRequest parse(String line) {
    String[] tokens = line.split(" ", 2);
    return new RunRequest(SystemUnderTest.valueOf(tokens[0]), BenchmarkQuery.valueOf(tokens[1]));
  }

  String format(BenchmarkArguments arguments) {
    if (system != SystemUnderTest.PYSPARK) {
      return system + " " + query;
    }
    // The Python runner cannot use these classes, so the request carries the view, schema, SQL and
    // options.
    String view = "t_" + query;
    StringJoiner lines = new StringJoiner("\n");
    lines.add(view).add(query.toDdl()).add(query.buildSql(view, arguments.rowCount));
    CellcastRunner.buildOptions(system, query, arguments).forEach((k, v) -> lines.add(k + "=" + v));
    return lines.toString();
  }
}
