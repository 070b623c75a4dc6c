package io.cellcast.config;

import java.io.Serializable;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The parsed options of a write.
 *
 * @param deletesNulls whether a NULL deletes the stored cell
 * @param isNullHandlingExplicit whether the user set {@code nulls}
 * @param stagingDirectory null for HBase's staging directory
 * @param ttlMillis 0 for the column family's TTL
 * @param cellTimestamp null for the current time
 * @param maxPartitionCount {@code numPartitions}; 0 if it is not set
 */
public record WriteConfig(
    boolean deletesNulls,
    boolean isNullHandlingExplicit,
    boolean allowsOverwrite,
    boolean isUpsert,
    boolean isBulkLoad,
    @Nullable String stagingDirectory,
    long ttlMillis,
    @Nullable Long cellTimestamp,
    @Nullable String deleteColumn,
    List<String> incrementFields,
    int maxPartitionCount,
    RateLimit rateLimit,
    TableCreationConfig tableCreation)
    implements Serializable {
  public static WriteConfig parse(ConnectorOptions options) {
    return new WriteConfig(
        options.get(WriteOptions.NULLS) == WriteOptions.NullHandling.ERASE,
        options.isSet(WriteOptions.NULLS),
        options.get(WriteOptions.TRUNCATE),
        options.get(WriteOptions.UPSERT),
        options.get(WriteOptions.BULK_LOAD),
        options.find(WriteOptions.STAGING_DIR).orElse(null),
        TimeUnit.SECONDS.toMillis(options.find(WriteOptions.TTL).orElse(0)),
        options.find(WriteOptions.CELL_TIME).orElse(null),
        options.find(WriteOptions.DELETE_COLUMN).orElse(null),
        options.find(WriteOptions.INCREMENT).orElse(List.of()),
        options.find(JobOptions.NUM_PARTITIONS).orElse(0),
        RateLimit.parse(options),
        TableCreationConfig.parse(options));
  }
}
