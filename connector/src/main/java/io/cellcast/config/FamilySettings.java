package io.cellcast.config;

import java.io.Serializable;
import java.util.Optional;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.jspecify.annotations.Nullable;

/** The column family settings that options request. Each is null if its option is not set. */
public record FamilySettings(
    @Nullable Integer maxVersions,
    @Nullable Algorithm compression,
    @Nullable DataBlockEncoding encoding,
    @Nullable BloomType bloomFilter,
    @Nullable Integer ttlSeconds)
    implements Serializable {
  public static final FamilySettings NONE = new FamilySettings(null, null, null, null, null);

  public static FamilySettings parse(ConnectorOptions options) {
    return new FamilySettings(
        options.find(TableCreationOptions.FAMILY_VERSIONS).orElse(null),
        options.find(TableCreationOptions.FAMILY_COMPRESSION).orElse(null),
        options.find(TableCreationOptions.FAMILY_ENCODING).orElse(null),
        options.find(TableCreationOptions.FAMILY_BLOOM_FILTER).orElse(null),
        options.find(TableCreationOptions.FAMILY_TTL).orElse(null));
  }

  /**
   * Returns settings that keep {@code versionCount} versions, if that is several and no option is
   * set.
   */
  public FamilySettings withDefaultMaxVersions(int versionCount) {
    return maxVersions == null && versionCount > 1
        ? new FamilySettings(versionCount, compression, encoding, bloomFilter, ttlSeconds)
        : this;
  }

  /** Returns a copy of {@code family} with these settings. */
  public ColumnFamilyDescriptor applyTo(ColumnFamilyDescriptor family) {
    ColumnFamilyDescriptorBuilder builder = ColumnFamilyDescriptorBuilder.newBuilder(family);
    Optional.ofNullable(maxVersions).ifPresent(builder::setMaxVersions);
    Optional.ofNullable(compression).ifPresent(builder::setCompressionType);
    Optional.ofNullable(encoding).ifPresent(builder::setDataBlockEncoding);
    Optional.ofNullable(bloomFilter).ifPresent(builder::setBloomFilterType);
    Optional.ofNullable(ttlSeconds).ifPresent(builder::setTimeToLive);
    return builder.build();
  }
}
