package io.cellcast.spark.extension;

import io.cellcast.config.SessionContext;
import io.cellcast.mapping.FieldLocation;
import io.cellcast.mapping.TableMapping;
import io.cellcast.spark.compat.CatalystExpressions;
import io.cellcast.spark.compat.LogicalPlans;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.rowlevel.ClauseEncoder;
import io.cellcast.spark.rowlevel.HBaseRowLevelOperation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.AssignmentUtils$;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.InsertAction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateAction;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;

/**
 * Replaces the assignments of each UPDATE or INSERT clause with two: the row key, and the encoded
 * cells of the assigned columns. All other columns get NULL, so Spark reads only those that the
 * statement uses.
 */
final class AssignmentEncoder {
  private final HBaseRowLevelOperation operation;
  private final TableMapping mapping;
  private final SessionContext session;

  /** The target's columns, as Spark checks assignments against them. */
  private final List<Attribute> columns;

  private final List<Attribute> rawColumns;
  private final Attribute keyColumn;
  private final Attribute cellsColumn = createColumn(ClauseEncoder.CELLS_COLUMN);

  AssignmentEncoder(
      HBaseRowLevelOperation operation, List<Attribute> columns, SessionContext session) {
    this.operation = operation;
    this.session = session;
    mapping = operation.getTable().mapping();
    rawColumns =
        operation.listRawFields().stream()
            .<Attribute>map(field -> DataTypeUtils.toAttribute(field.structField()))
            .toList();
    String keyName = operation.getKeyField().name();
    // An INSERT clause may omit the raw key.
    this.columns =
        columns.stream()
            .map(column -> column.name().equals(keyName) ? column.withNullability(true) : column)
            .toList();
    keyColumn =
        columns.stream()
            .filter(column -> column.name().equals(keyName))
            .findAny()
            .orElseGet(() -> createColumn(keyName))
            .withMetadata(Metadata.empty())
            .withNullability(false);
  }

  private static Attribute createColumn(String name) {
    return DataTypeUtils.toAttribute(DataTypes.createStructField(name, DataTypes.BinaryType, true));
  }

  /**
   * The target's output for the encoded clauses. Without their metadata, Spark neither pads CHAR
   * columns nor treats metadata columns specially.
   */
  List<Attribute> getOutput() {
    List<Attribute> output = new ArrayList<>(List.of(keyColumn));
    columns.stream()
        .filter(column -> !column.name().equals(keyColumn.name()))
        .forEach(column -> output.add(column.withMetadata(Metadata.empty()).withNullability(true)));
    output.addAll(rawColumns);
    if (operation.command() != Command.DELETE) {
      output.add(cellsColumn);
    }
    return output;
  }

  LogicalPlan encodeClauses(LogicalPlan command) {
    if (session
        .findSetting("spark.sql.storeAssignmentPolicy")
        .filter("LEGACY"::equalsIgnoreCase)
        .isPresent()) {
      throw new IllegalArgumentException(
          "%s does not support spark.sql.storeAssignmentPolicy=LEGACY. Set it to ANSI or STRICT."
              .formatted(operation.command()));
    }
    if (command instanceof UpdateTable) {
      return LogicalPlans.replaceArguments(command, Map.of(1, encodeUpdate(command, List.of())));
    }
    MergeIntoTable merge = (MergeIntoTable) command;
    List<Expression> joinConditions = CatalystExpressions.splitConjuncts(merge.mergeCondition());
    return LogicalPlans.replaceArguments(
        merge,
        Map.of(
            3, encodeActions(merge, "matchedActions", joinConditions),
            4, encodeActions(merge, "notMatchedActions", List.of()),
            5, encodeActions(merge, "notMatchedBySourceActions", List.of())));
  }

  /** {@code conditions} hold for every row that these actions apply to. */
  private Object encodeActions(MergeIntoTable merge, String property, List<Expression> conditions) {
    List<Expression> actions = new ArrayList<>();
    for (Expression action : ScalaInterop.getList(merge, property, Expression.class)) {
      if (action instanceof UpdateAction update) {
        actions.add(
            ScalaInterop.construct(
                UpdateAction.class, update.condition(), encodeUpdate(update, conditions)));
      } else if (action instanceof InsertAction insert) {
        actions.add(
            ScalaInterop.construct(InsertAction.class, insert.condition(), encodeInsert(insert)));
      } else {
        actions.add(action);
      }
    }
    return ScalaInterop.toScalaList(actions);
  }

  private Object encodeUpdate(Object clause, List<Expression> conditions) {
    List<Assignment> assignments =
        getAssignments(clause).stream()
            .filter(assignment -> requiresEncoding(assignment, conditions))
            .toList();
    Map<String, Expression> values = new LinkedHashMap<>(Map.of(keyColumn.name(), keyColumn));
    alignAssignments("alignUpdateAssignments", assignments)
        .forEach(
            (column, value) -> {
              if (isAssigned(column, assignments)) {
                values.put(column.name(), value);
              }
            });
    if (values.keySet().stream().anyMatch(this::isGenerated)) {
      // With all key fields, the encoder rejects a value that differs from the generated one.
      columns.stream()
          .filter(
              column ->
                  mapping.getField(column.name()).location() instanceof FieldLocation.RowKeyPart)
          .forEach(column -> values.putIfAbsent(column.name(), column));
    }
    ClauseEncoder encoder =
        ClauseEncoder.forUpdate(operation.getTable(), toSchema(values), session);
    List<Expression> input = new ArrayList<>(values.values());
    encoder.getStoredColumns().forEach(name -> input.add(getColumn(name)));
    return createAssignments(keyColumn, createCall(encoder, "encodeCells", input), true);
  }

  private Object encodeInsert(InsertAction clause) {
    List<Assignment> assignments = getAssignments(clause);
    Map<String, Expression> values = new LinkedHashMap<>();
    alignAssignments("alignInsertAssignments", assignments)
        .forEach(
            (column, value) -> {
              if (isAssigned(column, assignments) || !isNullLiteral(value)) {
                values.put(column.name(), value);
              }
            });
    ClauseEncoder encoder =
        ClauseEncoder.forInsert(operation.getTable(), toSchema(values), session);
    Expression cells = createCall(encoder, "encodeCells", values.values());
    values.keySet().retainAll(encoder.getKeyColumns());
    ClauseEncoder keyEncoder =
        ClauseEncoder.forInsert(operation.getTable(), toSchema(values), session);
    return createAssignments(createCall(keyEncoder, "encodeKey", values.values()), cells, false);
  }

  /**
   * Returns false for an assignment to the key or timestamp that cannot change it, as in {@code
   * UPDATE SET *}, and throws for any other.
   */
  private boolean requiresEncoding(Assignment assignment, List<Expression> conditions) {
    Attribute column =
        columns.stream()
            .filter(assignment.key().references()::contains)
            .findAny()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "Cannot assign %s, which is not a column of table '%s'."
                            .formatted(assignment.key().sql(), mapping.table())));
    FieldLocation location = mapping.getField(column.name()).location();
    if (location instanceof FieldLocation.ColumnLocation || isGenerated(column.name())) {
      return true;
    }
    Expression value = removeUpcasts(assignment.value());
    if (value.semanticEquals(column)
        || conditions.stream().anyMatch(condition -> isEquality(condition, column, value))) {
      return false;
    }
    throw new IllegalArgumentException(
        (location instanceof FieldLocation.CellTimestamp
                ? "Cannot assign '%s' of table '%s': an update sets its own cell timestamps. Use INSERT to write cells at a given timestamp."
                : "Cannot assign key field '%s' of table '%s': HBase cannot change a row key. INSERT the row with its new key, and DELETE the old one.")
            .formatted(column.name(), mapping.table()));
  }

  private boolean isGenerated(String columnName) {
    return mapping.rowKey().isGenerated(mapping.getField(columnName));
  }

  /** Spark gives an omitted column its default value, or else NULL. */
  private static boolean isNullLiteral(Expression value) {
    return value instanceof Alias alias
        ? isNullLiteral(alias.child())
        : value instanceof Literal literal && literal.value() == null;
  }

  private static boolean isEquality(Expression condition, Expression first, Expression second) {
    if (!(condition instanceof EqualTo || condition instanceof EqualNullSafe)) {
      return false;
    }
    Expression left = removeUpcasts(((BinaryComparison) condition).left());
    Expression right = removeUpcasts(((BinaryComparison) condition).right());
    return (left.semanticEquals(first) && right.semanticEquals(second))
        || (left.semanticEquals(second) && right.semanticEquals(first));
  }

  private static Expression removeUpcasts(Expression expression) {
    return expression instanceof Cast cast
            && Cast.canUpCast(cast.child().dataType(), cast.dataType())
        ? removeUpcasts(cast.child())
        : expression;
  }

  private static List<Assignment> getAssignments(Object clause) {
    return ScalaInterop.getList(clause, "assignments", Assignment.class);
  }

  private static boolean isAssigned(Attribute column, List<Assignment> assignments) {
    return assignments.stream()
        .anyMatch(assignment -> assignment.key().references().contains(column));
  }

  private Attribute getColumn(String name) {
    return Stream.concat(columns.stream(), rawColumns.stream())
        .filter(column -> column.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  /** Has Spark cast the values, merge nested assignments, and supply a value for every column. */
  private Map<Attribute, Expression> alignAssignments(String method, List<Assignment> assignments) {
    Object aligned =
        ScalaInterop.invoke(
            AssignmentUtils$.MODULE$,
            method,
            ScalaInterop.toScalaList(columns),
            ScalaInterop.toScalaList(assignments));
    Map<Attribute, Expression> values = new LinkedHashMap<>();
    ScalaInterop.toJavaList(aligned, Assignment.class)
        .forEach(assignment -> values.put((Attribute) assignment.key(), assignment.value()));
    return values;
  }

  private static StructType toSchema(Map<String, Expression> values) {
    return DataTypes.createStructType(
        values.entrySet().stream()
            .map(
                entry ->
                    DataTypes.createStructField(entry.getKey(), entry.getValue().dataType(), true))
            .toList());
  }

  private static Expression createCall(
      ClauseEncoder encoder, String method, Collection<Expression> input) {
    return CatalystExpressions.createBinaryCall(
        encoder, method, CatalystExpressions.createStruct(input));
  }

  /** An update keeps the timestamp column, if the target has one, for the writer. */
  private Object createAssignments(Expression key, Expression cells, boolean isUpdate) {
    List<Assignment> assignments = new ArrayList<>();
    for (Attribute column : getOutput()) {
      Expression value = new Literal(null, column.dataType());
      if (column.equals(keyColumn)) {
        value = key;
      } else if (column.equals(cellsColumn)) {
        value = cells;
      } else if (isUpdate
          && !rawColumns.contains(column)
          && mapping.getField(column.name()).location() instanceof FieldLocation.CellTimestamp) {
        value = column;
      }
      assignments.add(new Assignment(column, value));
    }
    return ScalaInterop.toScalaList(assignments);
  }
}
