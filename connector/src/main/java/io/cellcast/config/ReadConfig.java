package io.cellcast.config;

import io.cellcast.codec.Option;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parsed options of a read.
 *
 * @param snapshot null for the online table
 * @param lookupJoinPolicy null for the session's
 * @param partitionCount {@code numPartitions}; 0 if it is not set
 * @param explicitOptions the unparsed read options, for validation and error messages
 */
public record ReadConfig(
    ScanBounds bounds,
    @Nullable String snapshot,
    SnapshotConfig snapshotConfig,
    boolean isPermissive,
    ReadOptions.@Nullable LookupJoinPolicy lookupJoinPolicy,
    int partitionCount,
    RateLimit rateLimit,
    boolean validatesMapping,
    ConnectorOptions explicitOptions)
    implements Serializable {
  private static final String LOOKUP_JOIN_SETTING = "spark.cellcast.lookupJoin";

  public static ReadConfig parse(ConnectorOptions options, SessionContext session) {
    return new ReadConfig(
        ScanBounds.of(options, session.getTimeZone()),
        options.find(ReadOptions.SNAPSHOT).orElse(null),
        SnapshotConfig.parse(options),
        options.get(ReadOptions.MODE) == ReadOptions.ParseMode.PERMISSIVE,
        options.findExplicit(ReadOptions.LOOKUP_JOIN).orElse(null),
        options.find(JobOptions.NUM_PARTITIONS).orElse(0),
        RateLimit.parse(options),
        options.get(JobOptions.VALIDATE_MAPPING),
        options.filter(OptionScope.READ::contains));
  }

  /** The same read, of the snapshot that was taken for it. */
  public ReadConfig withSnapshot(String name) {
    return new ReadConfig(
        bounds,
        name,
        snapshotConfig,
        isPermissive,
        lookupJoinPolicy,
        partitionCount,
        rateLimit,
        validatesMapping,
        explicitOptions);
  }

  /** The names of those {@code options} that the user set. */
  public List<String> findExplicitNames(Option<?>... options) {
    return Stream.of(options).filter(explicitOptions::isSet).map(Option::name).toList();
  }

  /** The option, or else the session's current setting. */
  public ReadOptions.LookupJoinPolicy getLookupJoinPolicy(SessionContext session) {
    return lookupJoinPolicy != null
        ? lookupJoinPolicy
        : ReadOptions.LOOKUP_JOIN
            .read(session.findSetting(LOOKUP_JOIN_SETTING).orElse(null), FileContents.NONE)
            .orElseThrow();
  }
}
