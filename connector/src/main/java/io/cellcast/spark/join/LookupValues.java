package io.cellcast.spark.join;

import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.read.ScanSubplan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;

/** Solves a join's equalities for the fields of the table. */
final class LookupValues {
  private final ScanSubplan table;
  private final Map<String, Expression> valuesByField = new LinkedHashMap<>();

  private LookupValues(ScanSubplan table) {
    this.table = table;
  }

  /** For each field name, an expression over a probe row that any matching row's field equals. */
  static Map<String, Expression> solve(
      ScanSubplan table, List<Expression> tableKeys, List<Expression> probeKeys) {
    LookupValues values = new LookupValues(table);
    for (int i = 0; i < tableKeys.size(); i++) {
      values.solve(table.inlineProjection(tableKeys.get(i)), probeKeys.get(i));
    }
    return values.valuesByField;
  }

  private void solve(Expression tableKey, Expression value) {
    if (tableKey instanceof Attribute attribute) {
      valuesByField.putIfAbsent(table.getFieldName(attribute), value);
    } else if (tableKey instanceof KnownFloatingPointNormalized known) {
      solve(known.child(), value);
    } else if (tableKey instanceof NormalizeNaNAndZero normalized) {
      solve(normalized.child(), value);
    } else if (tableKey instanceof Cast cast && isInjective(cast)) {
      solve(
          cast.child(),
          new Cast(value, cast.child().dataType(), cast.timeZoneId(), EvalMode.TRY()));
    } else if (tableKey instanceof Coalesce coalesce
        // Spark plans <=> as an equality of COALESCE(key, default).
        && ScalaInterop.getList(coalesce, "children", Expression.class).get(0)
            instanceof Attribute attribute
        && table.scan().isNonNullKeyField(table.getFieldName(attribute))) {
      solve(attribute, value);
    }
  }

  private static boolean isInjective(Cast cast) {
    return isExactNumber(cast.child().dataType())
        && isExactNumber(cast.dataType())
        && Cast.canUpCast(cast.child().dataType(), cast.dataType());
  }

  private static boolean isExactNumber(DataType type) {
    return type instanceof IntegralType || type instanceof DecimalType;
  }
}
