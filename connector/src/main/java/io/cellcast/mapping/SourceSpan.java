package io.cellcast.mapping;

import org.apache.spark.sql.catalyst.expressions.Expression;

/** The range of a SQL text from which Spark parsed a node. {@code end} is exclusive. */
record SourceSpan(int start, int end) {
  static SourceSpan of(Expression node, String text) {
    // Spark's indexes count code points.
    return new SourceSpan(
        text.offsetByCodePoints(0, (Integer) node.origin().startIndex().get()),
        text.offsetByCodePoints(0, (Integer) node.origin().stopIndex().get() + 1));
  }

  String extract(String text) {
    return text.substring(start, end);
  }
}
