package io.cellcast.sampling;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.ConnectorOptions;
import io.cellcast.config.ReadConfig;
import io.cellcast.config.SessionContext;
import io.cellcast.config.WriteConfig;
import io.cellcast.hbase.ConnectionSpec;
import io.cellcast.hbase.HBaseTableClient;
import io.cellcast.hbase.RateLimitEndpoint;
import io.cellcast.mapping.TableMapping;
import io.cellcast.sampling.MappingValidator.Operation;
import io.cellcast.storage.SnapshotSource;
import io.cellcast.storage.TableSource;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hbase.thirdparty.com.google.common.base.Suppliers;
import org.jspecify.annotations.Nullable;

/**
 * A mapping with its parsed options and its cluster, for reads and writes alike. It is validated
 * against the table once, before its first use.
 */
public final class ResolvedTable {
  private final TableMapping mapping;
  private final ReadConfig readConfig;
  private final WriteConfig writeConfig;
  private final HBaseTableClient client;
  private final Supplier<TableSource> source;
  private @Nullable SampleStatistics sample;
  private boolean isValidatedForWrites;
  private final Supplier<KeyPrefixStatistics> keyPrefixStatistics =
      Suppliers.memoize(() -> new KeyPrefixStatistics(mapping(), getSample(), RowSampler.of(this)));

  /** Makes no RPC, unless the mapping has no fields and so needs the table's column families. */
  public ResolvedTable(
      TableMapping declared,
      ConnectorOptions options,
      ConnectionSpec connectionSpec,
      SessionContext session) {
    readConfig = ReadConfig.parse(options, session);
    writeConfig = WriteConfig.parse(options);
    if (readConfig.rateLimit().isSet()) {
      RateLimitEndpoint.register();
    }
    client = new HBaseTableClient(connectionSpec, declared.table());
    source = Suppliers.memoize(() -> TableSource.of(client, readConfig));
    mapping =
        declared.fields().isEmpty()
            ? declared.withFamilyMaps(listFamilies(), readConfig.bounds().isVersioned())
            : declared;
  }

  /** The same mapping over {@code snapshot}, which has yet to be validated. */
  public ResolvedTable(ResolvedTable table, SnapshotSource snapshot) {
    mapping = table.mapping;
    readConfig = table.readConfig.withSnapshot(snapshot.getName());
    writeConfig = table.writeConfig;
    client = table.client;
    source = () -> snapshot;
  }

  /** The same source with another mapping, which has yet to be validated. */
  public ResolvedTable(ResolvedTable table, TableMapping mapping) {
    this.mapping = mapping;
    readConfig = table.readConfig;
    writeConfig = table.writeConfig;
    client = table.client;
    source = table.source;
  }

  private List<ImmutableBytes> listFamilies() {
    return source()
        .findDescriptor()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    ("Listing the column families of table '%s' requires the ADMIN or CREATE"
                            + " permission and a running HMaster. Declare the fields instead.")
                        .formatted(client.name())))
        .getColumnFamilyNames()
        .stream()
        .map(ImmutableBytes::of)
        .toList();
  }

  /** The mapped column families. In the cell layout, that needs the table's descriptor. */
  public List<ImmutableBytes> listMappedFamilies() {
    return mapping.isCellLayout() && mapping.getFamilies().isEmpty()
        ? listFamilies()
        : mapping.getFamilies();
  }

  public TableMapping mapping() {
    return mapping;
  }

  public ReadConfig readConfig() {
    return readConfig;
  }

  public WriteConfig writeConfig() {
    return writeConfig;
  }

  public HBaseTableClient client() {
    return client;
  }

  public ConnectionSpec connectionSpec() {
    return client.connectionSpec();
  }

  public TableSource source() {
    return source.get();
  }

  /**
   * Validates the mapping for reads. Throws on each call for as long as the sample contradicts it.
   */
  public synchronized SampleStatistics getSample() {
    if (sample == null) {
      sample = MappingValidator.validateRead(this);
    }
    return sample;
  }

  /** The sample for a new scan. An empty one validated nothing, so it is read again. */
  public synchronized SampleStatistics getSampleForScan() {
    if (sample != null && sample.rowCount() == 0) {
      sample = null;
    }
    return getSample();
  }

  public KeyPrefixStatistics getKeyPrefixStatistics() {
    return keyPrefixStatistics.get();
  }

  public synchronized boolean isValidatedForWrites() {
    return isValidatedForWrites;
  }

  /** Throws if a write would corrupt the table. */
  public synchronized void validateForWrites(Operation operation) {
    if (!isValidatedForWrites) {
      MappingValidator.validateWrite(this, operation);
      isValidatedForWrites = true;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResolvedTable that
        && mapping.equals(that.mapping)
        && readConfig.equals(that.readConfig)
        && writeConfig.equals(that.writeConfig)
        && client.equals(that.client);
  }

  @Override
  public int hashCode() {
    return mapping.hashCode();
  }
}
