package io.cellcast.hbase;

import io.cellcast.bytes.ImmutableBytes;
import java.io.IOException;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.RegionReplicaUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An online table, with the driver's metadata calls. See also {@link HBaseTableAdmin}. */
public record HBaseTableClient(ConnectionSpec connectionSpec, String name) implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(HBaseTableClient.class);
  private static final int DESCRIPTOR_TIMEOUT_SECONDS = 10;

  public HBaseTableClient(ConnectionSpec connectionSpec, TableName name) {
    this(connectionSpec, name.getNameAsString());
  }

  public TableName tableName() {
    return TableName.valueOf(name);
  }

  /**
   * Runs {@code call} under the metadata timeout. {@code operation} is as in {@link
   * ExceptionTranslator#translate}.
   */
  public <T> T executeMetadataCall(String operation, Function<AsyncConnection, Future<T>> call) {
    try {
      return ConnectionHandle.executeMetadataCall(connectionSpec, call);
    } catch (IOException e) {
      throw translateException(operation, e);
    }
  }

  /** Whether {@code hbase:meta} lists the table. Does not need the HMaster. */
  public boolean exists() {
    return executeMetadataCall(
        "check the existence of", connection -> connection.getAdmin().tableExists(tableName()));
  }

  boolean isEnabled() {
    return executeMetadataCall(
        "check the state of", connection -> connection.getAdmin().isTableEnabled(tableName()));
  }

  boolean isEmpty() {
    Scan firstCell = new Scan().setFilter(new FirstKeyOnlyFilter()).setOneRowLimit();
    return executeMetadataCall(
            "read", connection -> connection.getTable(tableName()).scanAll(firstCell))
        .isEmpty();
  }

  /** The descriptor, for an {@code operation} that must fail without it. */
  public TableDescriptor getDescriptor(String operation) {
    return executeMetadataCall(
        operation, connection -> connection.getAdmin().getDescriptor(tableName()));
  }

  /**
   * The table's families and settings. Empty if the user lacks the permission to see them, or if
   * the HMaster is unavailable: reads and appends need neither.
   */
  public Optional<TableDescriptor> findDescriptor() {
    try (ConnectionHandle handle = ConnectionHandle.acquire(connectionSpec)) {
      AsyncAdmin admin =
          handle
              .getConnection()
              .getAdminBuilder()
              .setOperationTimeout(DESCRIPTOR_TIMEOUT_SECONDS, TimeUnit.SECONDS)
              // After a failover, the first attempt goes to the previous HMaster.
              .setMaxAttempts(2)
              .build();
      return Optional.of(handle.awaitWithMetadataTimeout(admin.getDescriptor(tableName())));
    } catch (IOException e) {
      if (ExceptionTranslator.isAccessDenied(e)) {
        return Optional.empty();
      }
      if (ExceptionTranslator.isCausedBy(e, TableNotFoundException.class)
          || Thread.currentThread().isInterrupted()) {
        throw translateException("describe", e);
      }
      if (!exists()) {
        throw translateException("describe", new TableNotFoundException(name));
      }
      LOG.warn(
          "The HMaster at {} did not return the descriptor of table {} ({}): continuing without it",
          connectionSpec,
          name,
          ExceptionTranslator.getRootMessage(e));
      return Optional.empty();
    }
  }

  /** The primary replicas, in key order. */
  public List<HRegionLocation> listRegions() {
    return executeMetadataCall(
            "list the regions of",
            connection -> connection.getRegionLocator(tableName()).getAllRegionLocations())
        .stream()
        .filter(
            location ->
                location != null && RegionReplicaUtil.isDefaultReplica(location.getRegion()))
        .sorted(
            Comparator.comparing(location -> ImmutableBytes.of(location.getRegion().getStartKey())))
        .toList();
  }

  public RuntimeException translateException(String operation, IOException cause) {
    return ExceptionTranslator.translate(connectionSpec, tableName(), operation, cause);
  }
}
