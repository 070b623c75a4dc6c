package io.cellcast.spark.v1;

import io.cellcast.spark.compat.ScalaInterop;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * Removes the NULLs that Spark 3.5 adds for the columns that an INSERT omits, which would delete
 * their cells.
 */
final class OmittedInsertColumns {
  private OmittedInsertColumns() {}

  /** Returns {@code rows} with only the columns for which the INSERT has values. */
  static Dataset<Row> dropFrom(Dataset<Row> rows) {
    List<String> omittedNames = new ArrayList<>();
    if (rows.queryExecution().analyzed() instanceof Project project) {
      for (Object column : ScalaInterop.getList(project, "projectList", Object.class)) {
        if (column instanceof Alias alias && isImplicitNull(alias)) {
          omittedNames.add(alias.name());
        }
      }
    }
    return rows.drop(omittedNames.toArray(String[]::new));
  }

  /** An explicit NULL in SQL is wrapped in a cast, and a NULL from a DataFrame has no SQL text. */
  private static boolean isImplicitNull(Alias column) {
    return column.child() instanceof Literal literal
        && literal.value() == null
        && literal.origin().sqlText().isDefined();
  }
}
