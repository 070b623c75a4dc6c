package io.cellcast.spark.join;

import io.cellcast.spark.read.KeyLookup;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What each task of a lookup join evaluates. All expressions are bound.
 *
 * @param lookupValues over a probe row: the value of each of the lookup's fields
 * @param probeKeys over a probe row: its side of each equality
 * @param tableFilter over a scan row: the table's own conditions that were left to Spark
 * @param tableProjection over a scan row: the table row
 * @param tableKeys over a table row: its side of each equality
 * @param residualCondition over a probe row followed by a table row; null if there is none
 * @param output over the same, or over a probe row and the flag of an existence join
 * @param groupsKeys whether equal keys are adjacent, and must be looked up in one batch
 */
record LookupJoinPlan(
    LookupJoinMode mode,
    KeyLookup lookup,
    List<Expression> lookupValues,
    List<Expression> probeKeys,
    Expression tableFilter,
    List<Expression> tableProjection,
    List<Expression> tableKeys,
    @Nullable Expression residualCondition,
    List<Expression> output,
    boolean groupsKeys)
    implements Serializable {}
