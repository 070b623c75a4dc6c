package io.cellcast.spark.read;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.config.ScanBounds;
import io.cellcast.pushdown.PushdownPlan;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.GeneralScalarExpression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;

/** The text that EXPLAIN shows for a scan. It has no option values, which can be secrets. */
final class ScanDescription {
  private static final int MAX_CONDITION_TERMS = 32;
  private static final int MAX_LITERAL_LENGTH = 64;

  private int remainingTermCount = MAX_CONDITION_TERMS;

  private ScanDescription() {}

  static String format(ScanPlan plan, PushdownPlan pushdown, String accessPath) {
    StringBuilder text = new StringBuilder("HBase ").append(plan.mapping().table());
    Optional.ofNullable(plan.config().snapshot())
        .ifPresent(name -> text.append(" snapshot ").append(name));
    text.append(", Read: ").append(accessPath);
    List<Predicate> conditions =
        Stream.concat(
                pushdown.getExactPredicates().stream(), pushdown.getResidualPredicates().stream())
            .filter(predicate -> !predicate.name().equals("IS_NOT_NULL"))
            .toList();
    if (!conditions.isEmpty()) {
      text.append(", Conditions: ").append(new ScanDescription().formatAll(conditions, " AND "));
    }
    ScanBounds bounds = plan.scanFactory().scanBounds();
    if (bounds.minTimestamp() > 0 || bounds.maxTimestamp() < Long.MAX_VALUE) {
      text.append(
          ", TimeRange: [%s, %s)"
              .formatted(
                  Instant.ofEpochMilli(bounds.minTimestamp()),
                  bounds.maxTimestamp() == Long.MAX_VALUE
                      ? "end"
                      : Instant.ofEpochMilli(bounds.maxTimestamp())));
    }
    if (plan.mapping().isCellLayout()) {
      List<ImmutableBytes> families = plan.scanFactory().projection().families();
      text.append(", Families: ").append(families.isEmpty() ? "all" : families);
    }
    text.append(", KeyRanges: ").append(KeyRanges.formatRanges(plan.ranges().asRanges()));
    text.append(", ServerFilter: ").append(plan.scanFactory().filter());
    text.append(", LeftToSpark: ").append(formatFieldNames(pushdown.getResidualPredicates()));
    if (plan.isLimited()) {
      text.append(plan.orderedRanges().isEmpty() ? ", Limit: " : ", TopN: ").append(plan.limit());
    }
    return text.toString();
  }

  static String formatAccessPath(ScanPlan plan, boolean usesGets) {
    ScanStrategy strategy = plan.strategy();
    return formatRangeCount(plan, usesGets)
        + (strategy == null ? "" : " with " + strategy.describe());
  }

  private static String formatRangeCount(ScanPlan plan, boolean usesGets) {
    int rangeCount = plan.ranges().asRanges().size();
    if (rangeCount == 0) {
      return "nothing";
    }
    if (plan.ranges().encloses(KeyRanges.ofPrefix(plan.mapping().rowKey().prefix()))) {
      return plan.isLimited() ? "limited scan" : "full scan";
    }
    return rangeCount
        + (usesGets && plan.config().snapshot() == null && !plan.mapping().isCellLayout()
            ? " get"
            : " range")
        + (rangeCount > 1 ? "s" : "");
  }

  /** Lists only the field names: Spark's Filter node above the scan prints the predicates. */
  private static String formatFieldNames(List<Predicate> predicates) {
    return predicates.isEmpty()
        ? "none"
        : predicates.stream()
            .flatMap(predicate -> Stream.of(predicate.references()))
            .map(NamedReference::describe)
            .distinct()
            .sorted()
            .collect(Collectors.joining(", ", "conditions on ", ""));
  }

  /** Spark's own text has no bound on its length, and shows dates and binary values as numbers. */
  private String formatExpression(Expression expression) {
    if (expression instanceof Literal<?> literal) {
      return StringUtils.abbreviate(
          new org.apache.spark.sql.catalyst.expressions.Literal(literal.value(), literal.dataType())
              .sql(),
          MAX_LITERAL_LENGTH);
    }
    if (!(expression instanceof GeneralScalarExpression call)) {
      return expression instanceof NamedReference ? expression.describe() : "expression";
    }
    List<Expression> operands = List.of(call.children());
    return switch (call.name()) {
      case "AND", "OR" -> "(" + formatAll(operands, " " + call.name() + " ") + ")";
      case "=", "<>", "<=>", "<", "<=", ">", ">=" -> formatAll(operands, " " + call.name() + " ");
      case "IS_NULL", "IS_NOT_NULL" ->
          formatExpression(operands.get(0)) + " " + call.name().replace('_', ' ');
      case "IN" ->
          formatExpression(operands.get(0))
              + " IN ("
              + formatAll(operands.subList(1, operands.size()), ", ")
              + ")";
      default -> call.name() + "(" + formatAll(operands, ", ") + ")";
    };
  }

  private String formatAll(List<? extends Expression> expressions, String separator) {
    StringJoiner text = new StringJoiner(separator);
    for (Expression expression : expressions) {
      if (remainingTermCount-- <= 0) {
        return text.add("...").toString();
      }
      text.add(formatExpression(expression));
    }
    return text.toString();
  }
}
