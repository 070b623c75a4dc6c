package io.cellcast.spark.compat;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection$;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;

/** Binds and compiles Catalyst expressions. */
public final class CatalystExpressions {
  private CatalystExpressions() {}

  /** Replaces each attribute by its ordinal in {@code input}, as a nullable reference. */
  public static Expression bind(Expression expression, List<Attribute> input) {
    if (expression instanceof Attribute attribute) {
      return new BoundReference(indexOf(attribute, input), attribute.dataType(), true);
    }
    return expression.mapChildren(child -> bind(child, input));
  }

  public static List<Expression> bindAll(
      List<? extends Expression> expressions, List<Attribute> input) {
    return expressions.stream().map(expression -> bind(expression, input)).toList();
  }

  public static List<Expression> getChildren(Expression expression) {
    return ScalaInterop.getList(expression, "children", Expression.class);
  }

  public static int indexOf(Attribute attribute, List<Attribute> attributes) {
    for (int i = 0; i < attributes.size(); i++) {
      if (attributes.get(i).exprId().equals(attribute.exprId())) {
        return i;
      }
    }
    throw new IllegalArgumentException("Attribute " + attribute + " is not among " + attributes);
  }

  public static UnsafeProjection compileProjection(List<Expression> bound, int partitionIndex) {
    UnsafeProjection projection =
        (UnsafeProjection)
            ScalaInterop.invoke(
                UnsafeProjection$.MODULE$, "create", ScalaInterop.toScalaList(bound));
    projection.initialize(partitionIndex);
    return projection;
  }

  public static BasePredicate compilePredicate(Expression bound, int partitionIndex) {
    BasePredicate predicate = Predicate$.MODULE$.create(bound);
    predicate.initialize(partitionIndex);
    return predicate;
  }

  public static List<Expression> splitConjuncts(Expression condition) {
    if (!(condition instanceof And and)) {
      return List.of(condition);
    }
    List<Expression> conjuncts = new ArrayList<>(splitConjuncts(and.left()));
    conjuncts.addAll(splitConjuncts(and.right()));
    return conjuncts;
  }

  /** The conjunction, which is TRUE if there are no conjuncts. */
  public static Expression and(List<Expression> conjuncts) {
    return conjuncts.stream()
        .reduce(And::new)
        .orElseGet(() -> new Literal(true, DataTypes.BooleanType));
  }

  public static SortOrder toAscendingOrder(Expression expression) {
    return ScalaInterop.construct(
        SortOrder.class,
        expression,
        Ascending$.MODULE$,
        NullsFirst$.MODULE$,
        ScalaInterop.toScalaList(List.of()));
  }

  /** Applies {@code rule} to each node, children first. */
  public static Expression transformUp(Expression expression, UnaryOperator<Expression> rule) {
    return rule.apply(expression.mapChildren(child -> transformUp(child, rule)));
  }

  /** A struct whose fields are named by their indexes. */
  public static Expression createStruct(Collection<Expression> values) {
    List<Expression> namesAndValues = new ArrayList<>();
    for (Expression value : values) {
      namesAndValues.add(
          Literal.create(String.valueOf(namesAndValues.size() / 2), DataTypes.StringType));
      namesAndValues.add(value);
    }
    return ScalaInterop.construct(
        CreateNamedStruct.class, ScalaInterop.toScalaList(namesAndValues));
  }

  /**
   * A call of a public, deterministic method of {@code target} that returns a non-null byte array.
   */
  public static Expression createBinaryCall(
      Serializable target, String methodName, Expression argument) {
    return createCall(target, methodName, argument, DataTypes.BinaryType, /* isNullable= */ false);
  }

  /** A call of a public, deterministic method of {@code target}, which also receives NULL. */
  public static Expression createCall(
      Serializable target,
      String methodName,
      Expression argument,
      DataType resultType,
      boolean isNullable) {
    return ScalaInterop.construct(
        Invoke.class,
        new Literal(target, new ObjectType(target.getClass())),
        methodName,
        resultType,
        ScalaInterop.toScalaList(List.of(argument)),
        ScalaInterop.toScalaList(List.of()),
        /* propagateNull */ false,
        isNullable,
        /* isDeterministic */ true);
  }
}
