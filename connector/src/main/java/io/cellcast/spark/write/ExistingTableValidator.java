package io.cellcast.spark.write;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Option;
import io.cellcast.config.FamilySettings;
import io.cellcast.config.TableCreationConfig;
import io.cellcast.config.TableCreationOptions;
import io.cellcast.sampling.ResolvedTable;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares a statement's table creation options with a table that already exists. */
public final class ExistingTableValidator {
  private static final Logger LOG = LoggerFactory.getLogger(ExistingTableValidator.class);

  private ExistingTableValidator() {}

  /** Rejects a mapped column family that lacks {@code requested}, or {@code familyVersions}. */
  public static void validate(ResolvedTable table, FamilySettings requested) {
    TableCreationConfig config = table.writeConfig().tableCreation();
    warnAboutRegions(table, config);
    Integer maxVersions = config.familySettings().maxVersions();
    if (maxVersions == null && requested.equals(FamilySettings.NONE)) {
      return;
    }
    Optional<TableDescriptor> descriptor = table.source().findDescriptor();
    if (descriptor.isEmpty()) {
      LOG.warn(
          "Table {} exists and keeps its column family settings, which could not be compared with the options",
          table.client().name());
      return;
    }
    for (ImmutableBytes name : table.listMappedFamilies()) {
      ColumnFamilyDescriptor family = descriptor.get().getColumnFamily(name.bytes());
      if (family == null) {
        continue; // Mapping validation reports it.
      }
      // A family that keeps more versions discards nothing that the option requests.
      if (maxVersions != null && family.getMaxVersions() < maxVersions) {
        throw createError(
            table,
            family,
            TableCreationOptions.FAMILY_VERSIONS,
            maxVersions,
            family.getMaxVersions());
      }
      requireSetting(
          table,
          family,
          requested,
          TableCreationOptions.FAMILY_COMPRESSION,
          ColumnFamilyDescriptor::getCompressionType);
      requireSetting(
          table,
          family,
          requested,
          TableCreationOptions.FAMILY_ENCODING,
          ColumnFamilyDescriptor::getDataBlockEncoding);
      requireSetting(
          table,
          family,
          requested,
          TableCreationOptions.FAMILY_BLOOM_FILTER,
          ColumnFamilyDescriptor::getBloomFilterType);
      requireSetting(
          table,
          family,
          requested,
          TableCreationOptions.FAMILY_TTL,
          ColumnFamilyDescriptor::getTimeToLive);
    }
  }

  private static <T> void requireSetting(
      ResolvedTable table,
      ColumnFamilyDescriptor family,
      FamilySettings requested,
      Option<T> option,
      Function<ColumnFamilyDescriptor, T> getter) {
    T expected = getter.apply(requested.applyTo(family));
    if (!expected.equals(getter.apply(family))) {
      throw createError(table, family, option, expected, getter.apply(family));
    }
  }

  private static <T> IllegalArgumentException createError(
      ResolvedTable table, ColumnFamilyDescriptor family, Option<T> option, T expected, T actual) {
    return new IllegalArgumentException(
        ("Option %s=%s applies only to a new table, and column family '%s' of the existing table '%s' has %s."
                + " Remove the option, or alter the family in the HBase shell or with ALTER TABLE in io.cellcast.HBaseCatalog.")
            .formatted(
                option.name(), expected, family.getNameAsString(), table.client().name(), actual));
  }

  /** No error, because HBase splits and merges regions between two runs of the same job. */
  private static void warnAboutRegions(ResolvedTable table, TableCreationConfig config) {
    if ((config.splitKeys().isEmpty() && config.regionCount() == 0)
        || table.readConfig().snapshot() != null) {
      return;
    }
    Set<ImmutableBytes> startKeys =
        table.client().listRegions().stream()
            .map(location -> ImmutableBytes.of(location.getRegion().getStartKey()))
            .collect(Collectors.toSet());
    if (startKeys.size() < config.regionCount() || !startKeys.containsAll(config.splitKeys())) {
      LOG.warn(
          "Table {} exists and keeps its {} regions: options splitKeys, numRegions and saltBuckets split only a new table",
          table.client().name(),
          startKeys.size());
    }
  }
}
