package io.cellcast.spark.catalog;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.config.FamilySettings;
import io.cellcast.errors.MissingTableException;
import io.cellcast.hbase.HBaseTableAdmin;
import io.cellcast.hbase.HBaseTableClient;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.cache.Cache;
import org.apache.hbase.thirdparty.com.google.common.cache.CacheBuilder;

/** The HBase table that stores a catalog's mappings: one row per table, with one JSON cell. */
record MappingStore(HBaseTableClient table) {
  private static final byte[] FAMILY = {'m'};
  private static final byte[] QUALIFIER = Bytes.toBytes("json");
  private static final int MAX_VERSIONS = 10;
  // HBase's default maximum cell size is 10 MB.
  private static final int MAX_MAPPING_BYTES = 8 << 20;

  /** The stores that are known to exist, which saves each lookup an RPC. */
  private static final Cache<HBaseTableClient, Boolean> EXISTING_STORES =
      CacheBuilder.newBuilder().expireAfterWrite(10, TimeUnit.MINUTES).build();

  /** Never creates the store, because a reader may lack the permission to. */
  Optional<ImmutableBytes> findMapping(TableName tableName) {
    // The client logs a stack trace for a Get on a missing table.
    if (EXISTING_STORES.getIfPresent(table) == null) {
      if (!table.exists()) {
        return Optional.empty();
      }
      EXISTING_STORES.put(table, true);
    }
    Get get = new Get(toRowKey(tableName)).addColumn(FAMILY, QUALIFIER);
    try {
      return Optional.of(
              table.executeMetadataCall(
                  "read mappings from", hbase -> hbase.getTable(getStoreName()).get(get)))
          .map(Result::value)
          .map(ImmutableBytes::of);
    } catch (MissingTableException e) {
      return Optional.empty();
    }
  }

  /** Stores a mapping, unless the stored one is no longer {@code expected}. */
  boolean compareAndSet(
      TableName tableName, Optional<ImmutableBytes> expected, ImmutableBytes json) {
    if (json.length() > MAX_MAPPING_BYTES) {
      throw new IllegalArgumentException(
          "The mapping of table '%s', including its schema files, exceeds the limit of %d MB. Use smaller schema files."
              .formatted(tableName, MAX_MAPPING_BYTES >> 20));
    }
    CheckAndMutate.Builder condition = CheckAndMutate.newBuilder(toRowKey(tableName));
    CheckAndMutate mutation =
        expected
            .map(old -> condition.ifEquals(FAMILY, QUALIFIER, old.bytes()))
            .orElseGet(() -> condition.ifNotExists(FAMILY, QUALIFIER))
            .build(new Put(toRowKey(tableName)).addColumn(FAMILY, QUALIFIER, json.bytes()));
    return table
        .executeMetadataCall(
            "store a mapping in", hbase -> hbase.getTable(getStoreName()).checkAndMutate(mutation))
        .isSuccess();
  }

  void removeMapping(TableName tableName) {
    table.executeMetadataCall(
        "remove a mapping from",
        hbase -> hbase.getTable(getStoreName()).delete(new Delete(toRowKey(tableName))));
  }

  void createIfMissing() {
    new HBaseTableAdmin(table)
        .createIfMissing(
            Set.of(ImmutableBytes.of(FAMILY)),
            new FamilySettings(MAX_VERSIONS, null, null, null, null),
            List.of());
  }

  private TableName getStoreName() {
    return table.tableName();
  }

  private static byte[] toRowKey(TableName tableName) {
    return Bytes.toBytes(tableName.getNameWithNamespaceInclAsString());
  }
}
