package io.cellcast.spark.extension;

import io.cellcast.config.NameSuggester;
import io.cellcast.config.SessionContext;
import io.cellcast.spark.HBaseTable;
import io.cellcast.spark.compat.LogicalPlans;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.rowlevel.SparkExtension;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.spark.sql.catalyst.analysis.NamedRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.execution.datasources.InsertIntoDataSourceCommand;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;

/**
 * Matches and casts the columns of an INSERT or {@code writeTo} as Spark's analyzer would, except
 * that a write by name may omit columns. It is an optimizer rule, so that a session without the
 * extension can have it too.
 */
public final class WriteColumnsRule extends Rule<LogicalPlan>
    implements SparkExtension.WriteColumnsResolver {
  private static final TreeNodeTag<Boolean> IS_RESOLVED =
      new TreeNodeTag<>("cellcast_columns_resolved");

  /** A table whose writes Spark's analyzer resolves. */
  private record StrictTable(String name, StructType schema) implements Table {
    @Override
    public Set<TableCapability> capabilities() {
      return Set.of();
    }
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return LogicalPlans.transformUp(
        plan,
        node -> {
          if (node instanceof InsertIntoDataSourceCommand insert
              && SessionCatalogGuard.isHBaseTable(insert.logicalRelation())) {
            return dropOmittedCharColumns(insert);
          }
          if (node instanceof AppendData append) {
            return resolveColumns(append, append.analyzedQuery(), append.writeOptions());
          }
          return node instanceof OverwriteByExpression overwrite
              ? resolveColumns(overwrite, overwrite.analyzedQuery(), overwrite.writeOptions())
              : node;
        });
  }

  /**
   * In its own catalog, Spark 3.5 gives an omitted CHAR or VARCHAR column a NULL of that type,
   * which it then fails to process.
   */
  private static LogicalPlan dropOmittedCharColumns(InsertIntoDataSourceCommand insert) {
    if (!(insert.query() instanceof Project project)) {
      return insert;
    }
    List<Expression> columns =
        new ArrayList<>(ScalaInterop.getList(project, "projectList", Expression.class));
    return columns.removeIf(
            column ->
                column instanceof Alias alias
                    && alias.child() instanceof Literal literal
                    && literal.value() == null
                    && CharVarcharUtils.hasCharVarchar(literal.dataType()))
        ? LogicalPlans.replaceArgument(
            insert,
            project,
            LogicalPlans.replaceArguments(project, Map.of(0, ScalaInterop.toScalaList(columns))))
        : insert;
  }

  /** The V1 write of an HBase table runs {@code analyzedQuery}, and not the command's child. */
  private static <T extends LogicalPlan & V2WriteCommand> LogicalPlan resolveColumns(
      T command,
      scala.Option<LogicalPlan> analyzedQuery,
      scala.collection.immutable.Map<String, String> writeOptions) {
    V2WriteCommand write = command;
    LogicalPlan plan = command;
    if (!(write.table() instanceof DataSourceV2Relation relation)
        || !(relation.table() instanceof HBaseTable table)
        || plan.getTagValue(IS_RESOLVED).isDefined()) {
      return plan;
    }
    SessionContext session = SessionContext.capture();
    List<Attribute> columns = ScalaInterop.getList(relation, "output", Attribute.class);
    if (write.isByName()) {
      columns =
          selectColumns(
              table.name(),
              columns,
              table.listControlColumns(ScalaInterop.toJavaMap(writeOptions), session),
              ScalaInterop.getList(analyzedQuery.get(), "output", Attribute.class),
              session.isCaseSensitive() ? String::equals : String::equalsIgnoreCase);
    }
    LogicalPlan strictRelation =
        LogicalPlans.replaceArguments(
            relation,
            Map.of(
                0,
                new StrictTable(table.name(), relation.schema()),
                1,
                ScalaInterop.toScalaList(columns)));
    LogicalPlan strictWrite =
        (LogicalPlan)
            write.withNewTable((NamedRelation) strictRelation).withNewQuery(analyzedQuery.get());
    V2WriteCommand resolved =
        (V2WriteCommand) session.getSession().sessionState().analyzer().execute(strictWrite);
    LogicalPlan result =
        LogicalPlans.replaceArgument(plan, analyzedQuery, scala.Option.apply(resolved.query()));
    result.setTagValue(IS_RESOLVED, true);
    return result;
  }

  /** The table's columns that the input has, and the input's control columns. */
  private static List<Attribute> selectColumns(
      String tableName,
      List<Attribute> tableColumns,
      List<String> controlNames,
      List<Attribute> input,
      BiPredicate<String, String> resolver) {
    Set<Attribute> selected = new LinkedHashSet<>();
    for (Attribute inputColumn : input) {
      String name = inputColumn.name();
      Optional<Attribute> tableColumn =
          tableColumns.stream().filter(column -> resolver.test(column.name(), name)).findAny();
      if (tableColumn.isEmpty() && controlNames.stream().noneMatch(name::equalsIgnoreCase)) {
        List<String> names = tableColumns.stream().map(Attribute::name).toList();
        throw new IllegalArgumentException(
            "Table '%s' has no column '%s'. Add it to the table, or drop it from the input.%s"
                .formatted(tableName, name, NameSuggester.suggestNearest(name, names)));
      }
      selected.add(tableColumn.orElse(inputColumn));
    }
    return List.copyOf(selected);
  }
}
