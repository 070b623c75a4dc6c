package io.cellcast.pushdown;

import io.cellcast.bytes.KeyRanges;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.FieldMapping;
import io.cellcast.mapping.TableMapping;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.unsafe.types.UTF8String;

/** Translates Spark predicates to predicates on encoded values. */
final class PredicateTranslator {
  private final TableMapping mapping;
  private final Map<String, Optional<DomainBuilder>> domainBuilders = new HashMap<>();

  PredicateTranslator(TableMapping mapping) {
    this.mapping = mapping;
  }

  Optional<DomainBuilder> findDomainBuilder(FieldMapping field) {
    return domainBuilders.computeIfAbsent(field.name(), unused -> DomainBuilder.of(mapping, field));
  }

  /** Returns the top-level field that {@code expression} references, if it is such a reference. */
  Optional<FieldMapping> findField(Expression expression) {
    return expression instanceof NamedReference reference && reference.fieldNames().length == 1
        ? mapping.findField(reference.fieldNames()[0])
        : Optional.empty();
  }

  /** Matches the rows for which {@code predicate} evaluates to TRUE. */
  DnfPredicate translate(Predicate predicate) {
    return translate(predicate, true);
  }

  /**
   * Matches the rows for which {@code expression} evaluates to {@code expectedResult}. A NULL
   * result is neither TRUE nor FALSE.
   */
  private DnfPredicate translate(Expression expression, boolean expectedResult) {
    if (!(expression instanceof Predicate predicate)) {
      return DnfPredicate.UNKNOWN;
    }
    Expression[] operands = predicate.children();
    return switch (predicate.name()) {
      case "ALWAYS_TRUE" -> expectedResult ? DnfPredicate.TRUE : DnfPredicate.FALSE;
      case "ALWAYS_FALSE" -> expectedResult ? DnfPredicate.FALSE : DnfPredicate.TRUE;
      case "NOT" -> translate(operands[0], !expectedResult);
      case "AND", "OR" -> {
        List<DnfPredicate> terms =
            flattenOperands(predicate).stream()
                .map(term -> translate(term, expectedResult))
                .toList();
        yield predicate.name().equals("AND") == expectedResult
            ? terms.stream().reduce(DnfPredicate.TRUE, DnfPredicate::and)
            : DnfPredicate.anyOf(terms);
      }
      case "IS_NULL" -> translateNullCheck(operands[0], expectedResult);
      case "IS_NOT_NULL" -> translateNullCheck(operands[0], !expectedResult);
      case "=", "<>", "<=>", "<", "<=", ">", ">=", "IN", "STARTS_WITH" ->
          translateComparison(predicate.name(), operands, expectedResult);
      default -> DnfPredicate.UNKNOWN;
    };
  }

  /** Flattens nested ANDs, or nested ORs, without recursion: they can be thousands deep. */
  private static List<Expression> flattenOperands(Predicate chain) {
    List<Expression> terms = new ArrayList<>();
    Deque<Expression> pending = new ArrayDeque<>(List.of(chain));
    while (!pending.isEmpty()) {
      Expression next = pending.pop();
      if (next instanceof Predicate nested && nested.name().equals(chain.name())) {
        Collections.addAll(pending, nested.children());
      } else {
        terms.add(next);
      }
    }
    return terms;
  }

  private DnfPredicate translateNullCheck(Expression operand, boolean isNull) {
    if (!(operand instanceof NamedReference reference)) {
      return DnfPredicate.UNKNOWN;
    }
    FieldMapping rootField = mapping.findField(reference.fieldNames()[0]).orElse(null);
    if (rootField != null && rootField.location() instanceof FieldLocation.SingleColumn) {
      return isNull ? DnfPredicate.UNKNOWN : DnfPredicate.of(rootField, ByteDomain.UNKNOWN);
    }
    FieldMapping field = findField(operand).orElse(null);
    DomainBuilder builder = field == null ? null : findDomainBuilder(field).orElse(null);
    if (field == null || builder == null || !field.location().isRowKey()) {
      return DnfPredicate.UNKNOWN;
    }
    ByteDomain values = new ByteDomain(builder.getNonNullRanges(), true);
    return DnfPredicate.of(field, isNull ? values.complementIn(KeyRanges.ALL) : values);
  }

  private DnfPredicate translateComparison(
      String operator, Expression[] operands, boolean expectedResult) {
    if (operands.length == 2
        && operands[0] instanceof Literal<?>
        && operands[1] instanceof NamedReference) {
      return operator.equals("IN") || operator.equals("STARTS_WITH")
          ? DnfPredicate.UNKNOWN
          : translateComparison(
              flipOperator(operator), new Expression[] {operands[1], operands[0]}, expectedResult);
    }
    FieldMapping field = findField(operands[0]).orElse(null);
    List<Object> values = new ArrayList<>();
    boolean hasNull = false;
    for (Expression operand : List.of(operands).subList(1, operands.length)) {
      if (field == null || !(operand instanceof Literal<?> literal) || !isOfType(literal, field)) {
        return DnfPredicate.UNKNOWN;
      }
      hasNull |= literal.value() == null;
      Optional.ofNullable(literal.value()).ifPresent(values::add);
    }
    if (field == null || (hasNull && !operator.equals("IN"))) {
      return DnfPredicate.UNKNOWN;
    }
    if (hasNull && !expectedResult) {
      return DnfPredicate.FALSE; // NOT IN (..., NULL) is never TRUE.
    }
    DnfPredicate translated =
        DnfPredicate.of(
            field,
            findDomainBuilder(field)
                .map(builder -> buildDomain(builder, operator, values, expectedResult))
                .orElse(ByteDomain.UNKNOWN));
    // Only <=> evaluates to FALSE, rather than NULL, for a NULL field.
    return operator.equals("<=>") && !expectedResult
        ? DnfPredicate.anyOf(List.of(translated, translateNullCheck(operands[0], true)))
        : translated;
  }

  /** Returns the epoch milliseconds that {@code _timestamp} must reach; 0 if there is no bound. */
  long getMinTimestamp(Predicate predicate) {
    Expression[] operands = predicate.children();
    if (operands.length != 2) {
      return 0;
    }
    boolean isFlipped = operands[0] instanceof Literal<?>;
    String operator = isFlipped ? flipOperator(predicate.name()) : predicate.name();
    FieldMapping field = findField(operands[isFlipped ? 1 : 0]).orElse(null);
    if (field != null
        && field.location() instanceof FieldLocation.CellTimestamp
        && List.of(">", ">=", "=").contains(operator)
        && operands[isFlipped ? 0 : 1] instanceof Literal<?> literal
        && isOfType(literal, field)
        && literal.value() instanceof Long value) {
      long millis = field.type().equals(DataTypes.LongType) ? value : Math.floorDiv(value, 1000);
      return operator.equals(">") && millis < Long.MAX_VALUE ? millis + 1 : millis;
    }
    return 0;
  }

  private static ByteDomain buildDomain(
      DomainBuilder builder, String operator, List<Object> values, boolean expectedResult) {
    return switch (operator) {
      case "<", "<=", ">", ">=" ->
          builder.buildInequality(
              values.get(0),
              operator.startsWith(">") == expectedResult,
              operator.endsWith("=") == expectedResult);
      default -> {
        ByteDomain matches =
            operator.equals("STARTS_WITH")
                ? builder.buildStartsWith((UTF8String) values.get(0))
                : builder.buildInList(values);
        yield operator.equals("<>") == expectedResult
            ? matches.complementIn(builder.getNonNullRanges())
            : matches;
      }
    };
  }

  private static boolean isOfType(Literal<?> literal, FieldMapping field) {
    DataType type = literal.dataType();
    return literal.value() == null
        || type.equals(field.type())
        || (type instanceof DecimalType && field.type() instanceof DecimalType)
        || (type.equals(DataTypes.StringType) && field.type() instanceof VarcharType);
  }

  private static String flipOperator(String operator) {
    return switch (operator) {
      case "<" -> ">";
      case "<=" -> ">=";
      case ">" -> "<";
      case ">=" -> "<=";
      default -> operator;
    };
  }
}
