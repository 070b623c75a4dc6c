package io.cellcast.spark.changes;

import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.SessionContext;
import io.cellcast.config.SnapshotConfig;
import io.cellcast.sampling.ResolvedTable;
import io.cellcast.spark.HBaseTable;
import io.cellcast.spark.read.TemporarySnapshots;
import io.cellcast.storage.SnapshotSource;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Spark's table for a batch read with {@code changesSince}. */
public final class ChangeFeedTable implements SupportsRead, SupportsMetadataColumns {
  private final HBaseTable table;

  public ChangeFeedTable(
      ConnectorOptions options, StructType declaredSchema, SessionContext session) {
    table = new HBaseTable(options, ChangeFeed.removeChangeType(declaredSchema), session);
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  @SuppressWarnings("deprecation") // Abstract in Spark 3.5.
  public StructType schema() {
    return ChangeFeed.getSchema(table.getResolvedTable());
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return table.metadataColumns();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap scanOptions) {
    SessionContext session = SessionContext.capture();
    ResolvedTable resolved = table.getResolvedTable(scanOptions.asCaseSensitiveMap(), session);
    SnapshotConfig config = resolved.readConfig().snapshotConfig();
    String earlierName = Objects.requireNonNull(config.changesSince());
    if (resolved.readConfig().snapshot() == null && !config.isTemporary()) {
      throw new IllegalArgumentException(
          "Option changesSince=%s needs a later snapshot to compare with. Set snapshot to its name, or temporarySnapshot=true for the current rows."
              .formatted(earlierName));
    }
    resolved = TemporarySnapshots.resolve(resolved, scanOptions, session);
    SnapshotSource later = (SnapshotSource) resolved.source();
    SnapshotSource earlier = SnapshotSource.open(resolved.client(), earlierName);
    if (earlier.getCreationTime() > later.getCreationTime()) {
      throw new IllegalArgumentException(
          "Snapshot '%s' (option changesSince) was taken after snapshot '%s' (option snapshot). Swap them."
              .formatted(earlierName, later.getName()));
    }
    return new ChangeScanBuilder(new ChangeFeed(resolved, earlier, later), session);
  }
}
