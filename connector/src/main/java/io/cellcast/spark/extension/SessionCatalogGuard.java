package io.cellcast.spark.extension;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.MappingOptions;
import io.cellcast.config.OptionScope;
import io.cellcast.config.SessionContext;
import io.cellcast.spark.HBaseTable;
import io.cellcast.spark.catalog.ColumnChangeValidator;
import io.cellcast.spark.catalog.MetastoreTable;
import io.cellcast.spark.compat.CallStack;
import io.cellcast.spark.compat.ScalaInterop;
import io.cellcast.spark.rowlevel.SparkExtension;
import io.cellcast.spark.v1.MetastoreRelation;
import java.util.List;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.AlterTableCommand;
import org.apache.spark.sql.catalyst.plans.logical.CreateTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.TableSpec;
import org.apache.spark.sql.catalyst.plans.logical.TruncateTable;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.execution.RowDataSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.command.AlterTableSetPropertiesCommand;
import org.apache.spark.sql.execution.command.CreateDataSourceTableCommand;
import org.apache.spark.sql.execution.command.TruncateTableCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/**
 * Rejects the statements that Spark would run on an HBase table of its session catalog without
 * calling the connector, and with a wrong result.
 */
public final class SessionCatalogGuard {
  private static final int MAX_TRUNCATE_STACK_DEPTH = 500;

  private SessionCatalogGuard() {}

  static void checkCommand(LogicalPlan plan) {
    if (plan instanceof TruncateTableCommand truncate && isHBaseTable(truncate.tableName())) {
      throw createTruncateError();
    } else if (plan instanceof TruncateTable truncate && isHBaseTable(truncate.table())) {
      throw createTruncateError();
    } else if (RowLevelCommands.findCommand(plan).isPresent()
        && RowLevelCommands.getTarget(plan).exists(SessionCatalogGuard::isHBaseTable)) {
      throw createRowLevelError(RowLevelCommands.findCommand(plan).orElseThrow().name());
    } else if (plan instanceof AlterTableCommand alter
        && alter.table() instanceof ResolvedTable resolved
        && resolved.table() instanceof MetastoreTable table) {
      checkChanges(table, ScalaInterop.getList(alter, "changes", TableChange.class));
    } else if (plan instanceof CreateDataSourceTableCommand create
        && isHBaseTable(create.table())) {
      checkProperties(create.table().properties());
    } else if (plan instanceof CreateTable create
        && isSessionCatalog(create.name())
        && create.tableSpec().provider().exists(MetastoreTable::isProviderName)) {
      checkProperties(create.tableSpec().properties());
      checkCreateOptions(create);
    } else if (plan instanceof AlterTableSetPropertiesCommand alter
        && !alter.isView()
        && isHBaseTable(alter.tableName())) {
      checkProperties(alter.properties());
    } else if (plan instanceof ReplaceTableAsSelect replace && hasNoOptions(replace)) {
      throw new IllegalArgumentException(
          "Missing required option 'table'. Spark's own catalog passes no options from saveAsTable or writeTo: use insertInto, save() or io.cellcast.HBaseCatalog.");
    }
  }

  /**
   * Without the extension, a session's first call of the connector can be the refresh that ends
   * Spark 3.5's TRUNCATE TABLE.
   */
  public static void checkCaller() {
    if (CallStack.containsClass(TruncateTableCommand.class.getName(), MAX_TRUNCATE_STACK_DEPTH)) {
      throw createTruncateError();
    }
  }

  /** Spark 3.5 creates a table without calling its source. */
  private static void checkCreateOptions(CreateTable create) {
    if (create.tableSpec() instanceof TableSpec spec) {
      ConnectorOptions options = ConnectorOptions.of(ScalaInterop.toJavaMap(spec.options()));
      if (options.isSet(MappingOptions.INFER_SCHEMA)) {
        new HBaseTable(options, create.tableSchema(), SessionContext.capture()).rejectInference();
      }
    }
  }

  private static RuntimeException createTruncateError() {
    return new UnsupportedOperationException(
        "TRUNCATE TABLE cannot remove the rows of an HBase table. Use DELETE, or INSERT OVERWRITE with truncate=true.");
  }

  /** The error for a DELETE, UPDATE or MERGE that the analyzer has not rewritten. */
  private static RuntimeException createRowLevelError(String statement) {
    return SparkExtension.isLoaded(SessionContext.capture())
        ? new UnsupportedOperationException(
            "%s cannot change an HBase table through a view that is defined by a query. Name the table itself."
                .formatted(statement))
        : SparkExtension.createMissingError(statement);
  }

  private static void checkChanges(MetastoreTable table, List<TableChange> changes) {
    for (TableChange change : changes) {
      if (change instanceof TableChange.RenameColumn rename) {
        throw new UnsupportedOperationException(
            ("RENAME COLUMN in Spark's own catalog would map column '%1$s' to other cells. Create the"
                    + " table again with column.%1$s set to the stored column, or use io.cellcast.HBaseCatalog.")
                .formatted(rename.newName()));
      }
      if (change instanceof TableChange.SetProperty property) {
        checkProperty(property.property());
      }
      ColumnChangeValidator.validateChange(change, table::getResolvedTable);
    }
  }

  /** Spark 4 drops the existing table before it detects that the replacement is invalid. */
  private static boolean hasNoOptions(ReplaceTableAsSelect replace) {
    return isSessionCatalog(replace.name())
        && replace.tableSpec() instanceof TableSpec spec
        && spec.provider().exists(MetastoreTable::isProviderName)
        && spec.options().isEmpty()
        && spec.properties().isEmpty();
  }

  private static void checkProperties(scala.collection.Map<String, String> properties) {
    ScalaInterop.toJavaList(properties.keys(), String.class)
        .forEach(SessionCatalogGuard::checkProperty);
  }

  /** Spark does not pass TBLPROPERTIES to the connector as options. */
  private static void checkProperty(String name) {
    if (OptionScope.isFieldOption(name) || OptionScope.isDeclared(name)) {
      throw new IllegalArgumentException(
          ("Table property '%s' would have no effect in Spark's own catalog. Set it in the OPTIONS"
                  + " of CREATE TABLE, or use io.cellcast.HBaseCatalog.")
              .formatted(name));
    }
  }

  private static boolean isSessionCatalog(LogicalPlan name) {
    return name instanceof ResolvedIdentifier identifier
        && identifier.catalog().name().equals("spark_catalog");
  }

  private static boolean isHBaseTable(TableIdentifier name) {
    return isHBaseTable(
        SessionContext.capture()
            .getSession()
            .sessionState()
            .catalog()
            .getTempViewOrPermanentTableMetadata(name));
  }

  static boolean isHBaseTable(CatalogTable table) {
    return table.provider().exists(MetastoreTable::isProviderName);
  }

  static boolean isHBaseTable(LogicalPlan plan) {
    if (plan instanceof InMemoryRelation cached) {
      return cached.cachedPlan().exists(SessionCatalogGuard::isHBaseScan);
    } else if (plan instanceof DataSourceV2ScanRelation scan) {
      return isHBaseTable(scan.relation());
    }
    return (plan instanceof ResolvedTable resolved && resolved.table() instanceof MetastoreTable)
        || (plan instanceof DataSourceV2Relation v2 && v2.table() instanceof HBaseTable)
        || (plan instanceof LogicalRelation v1 && v1.relation() instanceof MetastoreRelation);
  }

  private static boolean isHBaseScan(SparkPlan plan) {
    if (plan instanceof AdaptiveSparkPlanExec adaptive) {
      return adaptive.inputPlan().exists(SessionCatalogGuard::isHBaseScan);
    }
    return (plan instanceof BatchScanExec v2 && v2.table() instanceof HBaseTable)
        || (plan instanceof RowDataSourceScanExec v1 && v1.relation() instanceof MetastoreRelation);
  }
}
