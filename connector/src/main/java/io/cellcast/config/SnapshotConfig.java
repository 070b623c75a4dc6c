package io.cellcast.config;

import java.io.Serializable;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parsed options for temporary snapshots and the change feed.
 *
 * @param changesSince the earlier snapshot; null if the option is not set
 */
public record SnapshotConfig(
    boolean isTemporary, @Nullable String changesSince, Duration minInterval)
    implements Serializable {
  private static final Pattern INTERVAL = Pattern.compile("(\\d{1,9})\\s*([a-z]*)");

  static SnapshotConfig parse(ConnectorOptions options) {
    boolean isTemporary = options.get(ReadOptions.TEMPORARY_SNAPSHOT);
    if (isTemporary && options.isSet(ReadOptions.SNAPSHOT)) {
      throw new IllegalArgumentException(
          "Options snapshot=%s and temporarySnapshot=true select different snapshots. Remove one."
              .formatted(options.get(ReadOptions.SNAPSHOT)));
    }
    return new SnapshotConfig(
        isTemporary,
        options.find(ReadOptions.CHANGES_SINCE).orElse(null),
        options.get(ReadOptions.MIN_SNAPSHOT_INTERVAL));
  }

  /** For a table in a catalog, whose columns cannot depend on the options of a read. */
  public void rejectChangeFeed() {
    if (changesSince != null) {
      throw new IllegalArgumentException(
          "Option changesSince=%s adds the column _change_type, which a table in a catalog does not have. Set it in spark.read.format(\"hbase\") or CREATE TEMPORARY VIEW ... USING hbase."
              .formatted(changesSince));
    }
  }

  static Duration parseInterval(String text) {
    Matcher match = INTERVAL.matcher(text.toLowerCase(Locale.ROOT));
    ChronoUnit unit =
        !match.matches()
            ? null
            : switch (match.group(2)) {
              case "ms", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
              case "", "s", "sec", "second", "seconds" -> ChronoUnit.SECONDS;
              case "m", "min", "minute", "minutes" -> ChronoUnit.MINUTES;
              case "h", "hour", "hours" -> ChronoUnit.HOURS;
              case "d", "day", "days" -> ChronoUnit.DAYS;
              default -> null;
            };
    if (unit == null) {
      throw new IllegalArgumentException(
          "'%s' is neither a number of seconds nor an interval like '5 minutes'".formatted(text));
    }
    return Duration.of(Long.parseLong(match.group(1)), unit);
  }
}
