package io.cellcast;

import io.cellcast.config.SessionContext;
import io.cellcast.spark.catalog.CatalogOperations;
import io.cellcast.spark.catalog.HBaseCatalogTable;
import io.cellcast.spark.catalog.NamespaceCatalog;
import io.cellcast.spark.extension.SessionRules;
import io.cellcast.spark.rowlevel.SparkExtension;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableWritePrivilege;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.StructType;

/**
 * A Spark catalog of HBase namespaces and tables, whose mappings are stored in HBase. Set {@code
 * spark.sql.catalog.<name>} to this class.
 */
@SuppressWarnings("deprecation") // Spark 3.5 declares the StructType overloads abstract.
public final class HBaseCatalog extends NamespaceCatalog implements StagingTableCatalog {
  /** With the extension, its analyzer rule adds the support for row-level operations. */
  @Override
  public Table loadTable(Identifier identifier) throws NoSuchTableException {
    SessionContext session = SessionContext.capture();
    HBaseCatalogTable table = loadCatalogTable(identifier, session);
    return SparkExtension.isLoaded(session) ? table : table.withDeleteSupport(session);
  }

  /**
   * Without the extension, rejects a DELETE from a table with padded CHAR columns, which Spark
   * would fail with an internal error.
   */
  @Override
  public Table loadTable(Identifier identifier, Set<TableWritePrivilege> privileges)
      throws NoSuchTableException {
    SessionContext session = SessionContext.capture();
    HBaseCatalogTable table = loadCatalogTable(identifier, session);
    if (!privileges.equals(Set.of(TableWritePrivilege.DELETE))
        || SparkExtension.isLoaded(session)) {
      return table;
    }
    if (session.padsCharColumns() && table.schema().existsRecursively(CharType.class::isInstance)) {
      throw SparkExtension.createMissingError(
          "DELETE with a CHAR column and spark.sql.readSideCharPadding=true");
    }
    return table.withDeleteSupport(session);
  }

  private HBaseCatalogTable loadCatalogTable(Identifier identifier, SessionContext session)
      throws NoSuchTableException {
    SessionRules.install(session.getSession());
    return (HBaseCatalogTable)
        toTableName(identifier)
            .flatMap(newOperations()::loadTable)
            .orElseThrow(() -> new NoSuchTableException(identifier));
  }

  /**
   * Whether the table has a stored mapping. Spark rejects CREATE, and allows DROP, for a table that
   * exists.
   */
  @Override
  public boolean tableExists(Identifier identifier) {
    return toTableName(identifier).filter(newOperations()::isMapped).isPresent();
  }

  @Override
  public void invalidateTable(Identifier identifier) {
    CatalogOperations.invalidateCache(SessionContext.capture());
  }

  @Override
  public Table createTable(
      Identifier identifier,
      StructType schema,
      Transform[] partitions,
      Map<String, String> properties)
      throws NoSuchNamespaceException, TableAlreadyExistsException {
    StagedTable staged = stageCreate(identifier, schema, partitions, properties);
    try {
      staged.commitStagedChanges();
    } catch (IllegalStateException | IllegalArgumentException e) {
      // A concurrent CREATE TABLE stored its mapping first. IF NOT EXISTS ignores this exception.
      if (tableExists(identifier)) {
        throw new TableAlreadyExistsException(identifier);
      }
      throw e;
    }
    return toTableName(identifier).flatMap(newOperations()::loadTable).orElse(staged);
  }

  @Override
  public StagedTable stageCreate(
      Identifier identifier,
      StructType schema,
      Transform[] partitions,
      Map<String, String> properties)
      throws NoSuchNamespaceException {
    return newOperations()
        .stageTable(validateNewTableName(identifier, partitions), schema, properties, false);
  }

  @Override
  public StagedTable stageReplace(
      Identifier identifier,
      StructType schema,
      Transform[] partitions,
      Map<String, String> properties)
      throws NoSuchNamespaceException {
    return stageCreateOrReplace(identifier, schema, partitions, properties);
  }

  @Override
  public StagedTable stageCreateOrReplace(
      Identifier identifier,
      StructType schema,
      Transform[] partitions,
      Map<String, String> properties)
      throws NoSuchNamespaceException {
    return newOperations()
        .stageTable(validateNewTableName(identifier, partitions), schema, properties, true);
  }

  private TableName validateNewTableName(Identifier identifier, Transform[] partitions)
      throws NoSuchNamespaceException {
    requireNamespace(identifier.namespace());
    if (partitions.length > 0) {
      throw new IllegalArgumentException(
          "PARTITIONED BY is not supported, because HBase partitions a table by its row key. Remove it, and set options rowkey and splitKeys.");
    }
    return toTableName(identifier)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Invalid HBase table name '%s'. Use letters, digits, '_', '-' and '.'."
                        .formatted(identifier.name())));
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes)
      throws NoSuchTableException {
    TableName name =
        toTableName(identifier).orElseThrow(() -> new NoSuchTableException(identifier));
    try {
      return newOperations().alterTable(name, List.of(changes));
    } catch (IllegalArgumentException e) {
      // A column's options cannot be set before it exists, so a hint to set one is not enough.
      if (Stream.of(changes).anyMatch(TableChange.AddColumn.class::isInstance)
          && tableExists(identifier)) {
        throw new IllegalArgumentException(
            e.getMessage()
                + ". To add a column together with its options, write SET TBLPROPERTIES (sparkField 'age INT', codec.age 'text')",
            e);
      }
      throw e;
    }
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    return toTableName(identifier).map(newOperations()::dropMapping).orElse(false);
  }

  @Override
  public boolean purgeTable(Identifier identifier) {
    return toTableName(identifier).map(newOperations()::purgeTable).orElse(false);
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    throw new UnsupportedOperationException(
        "HBase cannot rename a table. Create a view with the new name.");
  }
}
