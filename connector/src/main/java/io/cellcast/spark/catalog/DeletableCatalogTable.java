package io.cellcast.spark.catalog;

import io.cellcast.config.SessionContext;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.rowlevel.HBaseRowLevelOperation;
import io.cellcast.spark.rowlevel.SparkExtension;
import org.apache.spark.deploy.history.CacheKey;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;
import org.apache.spark.sql.connector.write.RowLevelOperationBuilder;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;

/** A table of {@code HBaseCatalog} in a session without the extension, where only DELETE works. */
final class DeletableCatalogTable extends HBaseCatalogTable implements SupportsRowLevelOperations {
  DeletableCatalogTable(CacheKey cacheKey, StoredMapping mapping, SessionContext session) {
    super(cacheKey, mapping, session);
  }

  @Override
  public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
    if (info.command() != Command.DELETE) {
      throw SparkExtension.createMissingError(info.command().name());
    }
    SessionContext session = SessionContext.capture();
    ResolvedTable table =
        getResolvedTable(
            HBaseRowLevelOperation.getReadOverrides(getResolvedTable().readConfig()), session);
    // Spark refreshes the cache itself.
    return () -> new HBaseRowLevelOperation(Command.DELETE, table, session, () -> {});
  }
}
