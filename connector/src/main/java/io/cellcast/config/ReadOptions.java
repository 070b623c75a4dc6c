package io.cellcast.config;

import io.cellcast.codec.Option;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.apache.hbase.thirdparty.com.google.common.primitives.Longs;

/** The options that apply only to reads. */
public final class ReadOptions {
  /** How a read handles a cell or row key that fails to decode. */
  public enum ParseMode {
    FAILFAST,
    PERMISSIVE
  }

  /** When a join on the row key reads only the rows that its other side names. */
  public enum LookupJoinPolicy {
    AUTO,
    ALWAYS,
    NEVER
  }

  private static final Instant MAX_INSTANT = Instant.ofEpochMilli(Long.MAX_VALUE);
  private static final DateTimeFormatter ISO_DATE_TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[ ][XXX][XX][X]")
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  public static final Option<ParseMode> MODE =
      Option.choice(
              "mode",
              "`FAILFAST` fails at a cell or row key that cannot be decoded. `PERMISSIVE` reads"
                  + " such a cell as NULL, skips a row with such a key, and counts both.",
              ParseMode.class)
          .withDefault("FAILFAST");
  public static final Option<String> START_ROW =
      Option.text("startRow", "The raw row key at which the scan starts, inclusive.");
  public static final Option<String> STOP_ROW =
      Option.text("stopRow", "The raw row key at which the scan stops, exclusive.");
  public static final Option<ToLongFunction<ZoneId>> MIN_TIMESTAMP =
      Option.of(
          "minTimestamp",
          "Reads only cells whose timestamp is at or after this time: epoch milliseconds,"
              + " or ISO-8601 (in `timeZone` or else the session time zone, if it has no"
              + " offset).",
          ReadOptions::parseTimestamp);
  public static final Option<ToLongFunction<ZoneId>> MAX_TIMESTAMP =
      Option.of(
          "maxTimestamp",
          "Reads only cells whose timestamp is before this time.",
          ReadOptions::parseTimestamp);
  public static final Option<Integer> VERSIONS =
      Option.of(
          "versions",
          "A number or `all`: reads that many versions of each cell, as one row per row key"
              + " and timestamp.",
          ReadOptions::parseVersions);
  public static final Option<String> SNAPSHOT =
      Option.of(
          "snapshot",
          "Reads this snapshot from its HFiles, instead of the online table.",
          name -> name);

  public static final Option<Boolean> TEMPORARY_SNAPSHOT =
      Option.flag(
          "temporarySnapshot",
          "Takes a [snapshot](snapshots.md#temporary-snapshots) for the DataFrame, reads its files, and deletes it when it is no longer in use.");
  public static final Option<String> CHANGES_SINCE =
      Option.of(
          "changesSince",
          "An earlier snapshot. The read gives the [rows that changed](change-feed.md) since, with `_change_type`.",
          name -> name);
  public static final Option<Duration> MIN_SNAPSHOT_INTERVAL =
      Option.of(
              "minSnapshotInterval",
              "The least time between the snapshots of a [stream](change-feed.md#streaming): seconds, or a number with a unit (`5 minutes`, `1h`).",
              SnapshotConfig::parseInterval)
          .withDefault("60 seconds");

  public static final Option<LookupJoinPolicy> LOOKUP_JOIN =
      Option.choice(
              "lookupJoin",
              "Whether a join on the row key is a [lookup join](joins.md): `auto` by estimated cost, `always` or `never`. Without it, the session setting `spark.cellcast.lookupJoin` decides.",
              LookupJoinPolicy.class)
          .withDefault("auto");

  public static final Option<Integer> SAMPLE_ROWS =
      Option.integer(
          "sampleRows",
          "The number of rows that are sampled. Unless set, 1,000 for `inferSchema` and 100 for validation.",
          1,
          1_000_000);

  public static final List<Option<?>> ALL =
      List.of(
          MODE,
          START_ROW,
          STOP_ROW,
          MIN_TIMESTAMP,
          MAX_TIMESTAMP,
          VERSIONS,
          SAMPLE_ROWS,
          SNAPSHOT,
          TEMPORARY_SNAPSHOT,
          CHANGES_SINCE,
          MIN_SNAPSHOT_INTERVAL,
          LOOKUP_JOIN);

  private ReadOptions() {}

  private static ToLongFunction<ZoneId> parseTimestamp(String text) {
    Long millis = Longs.tryParse(text);
    if (millis != null && millis >= 0) {
      return zone -> millis;
    }
    TemporalAccessor parsed;
    try {
      parsed = ISO_DATE_TIME.parse(text.replaceFirst("^(\\S{10})\\s+", "$1T"));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          ("Cannot parse '%s' as epoch milliseconds or an ISO-8601 time, such as"
                  + " 2024-02-29T12:00:00Z")
              .formatted(text),
          e);
    }
    ZoneId offset = parsed.query(TemporalQueries.offset());
    return zone -> {
      Instant instant =
          LocalDateTime.from(parsed).atZone(offset != null ? offset : zone).toInstant();
      // Cell timestamps are whole milliseconds, so both the inclusive and the exclusive bound round
      // up.
      return instant.isAfter(MAX_INSTANT)
          ? Long.MAX_VALUE
          : instant.isBefore(Instant.EPOCH) ? 0 : instant.plusNanos(999_999).toEpochMilli();
    };
  }

  private static int parseVersions(String text) {
    if (text.equalsIgnoreCase("all")) {
      return Integer.MAX_VALUE;
    }
    if (!text.matches("0*[1-9]\\d{0,9}")) {
      throw new IllegalArgumentException(
          "Expected a positive integer or 'all', but got '%s'".formatted(text));
    }
    return (int) Math.min(Long.parseLong(text), Integer.MAX_VALUE);
  }
}
