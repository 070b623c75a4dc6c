package io.cellcast.spark.join;

import static io.cellcast.spark.compat.CatalystExpressions.bindAll;
import static io.cellcast.spark.compat.ScalaInterop.getList;
import static io.cellcast.spark.compat.ScalaInterop.toJavaList;
import static java.util.Objects.requireNonNull;

import io.cellcast.spark.compat.CatalystExpressions;
import io.cellcast.spark.read.KeyLookupPlanner;
import io.cellcast.spark.read.ScanSubplan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * A logical join that a lookup can execute.
 *
 * @param valuesByField see {@link LookupValues#solve}
 */
record LookupJoin(
    Join join,
    LookupJoinMode mode,
    boolean isTableLeft,
    ScanSubplan table,
    KeyLookupPlanner lookup,
    Map<String, Expression> valuesByField,
    List<Expression> probeKeys,
    List<Expression> tableKeys,
    @Nullable Expression residualCondition) {
  /** Matches a join that has the HBase table on the given side. */
  static Optional<LookupJoin> match(Join join, boolean isTableLeft) {
    LookupJoinMode mode = findMode(join.joinType(), isTableLeft);
    ScanSubplan table =
        mode == null
            ? null
            : ScanSubplan.match(isTableLeft ? join.left() : join.right()).orElse(null);
    if (mode == null
        || table == null
        || join.condition().exists(all -> !all.deterministic() || ScanSubplan.hasSubquery(all))) {
      return Optional.empty();
    }
    scala.Option<? extends scala.Product> equiJoin = ExtractEquiJoinKeys.unapply(join);
    if (equiJoin.isEmpty()) {
      return Optional.empty();
    }
    // The tuple starts with the join type, the left keys, the right keys and the other condition.
    scala.Product parts = equiJoin.get();
    List<Expression> tableKeys =
        toJavaList(parts.productElement(isTableLeft ? 1 : 2), Expression.class);
    List<Expression> probeKeys =
        toJavaList(parts.productElement(isTableLeft ? 2 : 1), Expression.class);
    scala.Option<?> residual = (scala.Option<?>) parts.productElement(3);
    if (!tableKeys.stream().map(Expression::dataType).allMatch(LookupJoin::isComparableAsBytes)) {
      return Optional.empty();
    }
    Map<String, Expression> values = LookupValues.solve(table, tableKeys, probeKeys);
    return table
        .scan()
        .planLookup(values.keySet())
        .map(
            lookup ->
                new LookupJoin(
                    join,
                    mode,
                    isTableLeft,
                    table,
                    lookup,
                    values,
                    probeKeys,
                    tableKeys,
                    residual.isDefined() ? (Expression) residual.get() : null));
  }

  /** Null if the join returns table rows that have no match, which takes a scan. */
  private static @Nullable LookupJoinMode findMode(JoinType type, boolean isTableLeft) {
    if (type instanceof ExistenceJoin) {
      return isTableLeft ? null : LookupJoinMode.EXISTENCE;
    }
    return switch (type.toString()) {
      case "Inner", "Cross" -> LookupJoinMode.INNER;
      case "LeftOuter" -> isTableLeft ? null : LookupJoinMode.OUTER;
      case "RightOuter" -> isTableLeft ? LookupJoinMode.OUTER : null;
      case "LeftSemi" -> isTableLeft ? LookupJoinMode.TABLE_SEMI : LookupJoinMode.SEMI;
      case "LeftAnti" -> isTableLeft ? null : LookupJoinMode.ANTI;
      default -> null;
    };
  }

  /** Strings with a collation can be equal although their bytes differ. */
  private static boolean isComparableAsBytes(DataType type) {
    return type instanceof StringType
        ? type.equals(DataTypes.StringType)
        : type instanceof AtomicType;
  }

  LogicalPlan getProbeSide() {
    return isTableLeft ? join.right() : join.left();
  }

  LogicalPlan getTableSide() {
    return isTableLeft ? join.left() : join.right();
  }

  /** Whether a table row must be read only once, however many probe rows match it. */
  boolean groupsKeys() {
    return mode == LookupJoinMode.TABLE_SEMI || !table.isDeterministic();
  }

  List<Attribute> getOutput() {
    return getList(join, "output", Attribute.class);
  }

  LookupJoinPlan bind(List<Attribute> probeOutput) {
    List<Attribute> joined = Stream.concat(probeOutput.stream(), table.output().stream()).toList();
    List<Attribute> outputSource = joined;
    if (join.joinType() instanceof ExistenceJoin existence) {
      outputSource = new ArrayList<>(probeOutput);
      outputSource.add(existence.exists());
    }
    List<Expression> lookupValues =
        lookup.getFieldNames().stream()
            .map(name -> requireNonNull(valuesByField.get(name)))
            .toList();
    return new LookupJoinPlan(
        mode,
        lookup.createLookup(),
        bindAll(lookupValues, probeOutput),
        bindAll(probeKeys, probeOutput),
        CatalystExpressions.bind(CatalystExpressions.and(table.filters()), table.scanOutput()),
        bindAll(table.projection(), table.scanOutput()),
        bindAll(tableKeys, table.output()),
        residualCondition == null ? null : CatalystExpressions.bind(residualCondition, joined),
        bindAll(getOutput(), outputSource),
        groupsKeys());
  }

  String describe() {
    return "%s, %s, %s"
        .formatted(
            join.joinType(),
            join.condition().get(),
            table.scan().describeLookup(lookup.getFieldNames()));
  }
}
