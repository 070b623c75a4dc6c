package io.cellcast.migrate;

import io.cellcast.codec.Option;
import io.cellcast.config.ReadOptions;
import io.cellcast.config.TableCreationOptions;
import io.cellcast.config.WriteOptions;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Translates the legacy timestamp and version options. */
final class TimeRangeTranslator {
  private static final Option<Boolean> MERGE_TO_LATEST = Option.flag("mergeToLatest", "");
  private static final Option<Integer> MAX_VERSIONS =
      Option.integer("maxVersions", "", 1, Integer.MAX_VALUE);

  private TimeRangeTranslator() {}

  static void translate(TranslationContext context) {
    Optional<Long> exactTimestamp =
        consumeTimestamp(context, "hbase.spark.query.timestamp", "timestamp");
    Optional<Long> minTimestamp =
        consumeTimestamp(context, "hbase.spark.query.timerange.start", "minStamp");
    Optional<Long> maxTimestamp =
        consumeTimestamp(context, "hbase.spark.query.timerange.end", "maxStamp");
    if (exactTimestamp.isPresent() && (minTimestamp.isPresent() || maxTimestamp.isPresent())) {
      throw new IllegalArgumentException(
          "Both a timestamp (%d) and a time range are set. Set only one of them."
              .formatted(exactTimestamp.get()));
    }
    // HBase interprets Long.MAX_VALUE as the current time, not as a timestamp.
    exactTimestamp = exactTimestamp.filter(timestamp -> timestamp < Long.MAX_VALUE);
    exactTimestamp.ifPresent(timestamp -> context.setIfAbsent(WriteOptions.CELL_TIME, timestamp));
    exactTimestamp
        .or(() -> minTimestamp)
        .ifPresent(timestamp -> context.setIfAbsent(ReadOptions.MIN_TIMESTAMP, timestamp));
    exactTimestamp
        .map(timestamp -> timestamp + 1)
        .or(() -> maxTimestamp)
        .ifPresent(timestamp -> context.setIfAbsent(ReadOptions.MAX_TIMESTAMP, timestamp));

    Optional<Integer> maxVersions = context.consume(MAX_VERSIONS);
    maxVersions.ifPresent(
        count -> context.setIfAbsent(TableCreationOptions.FAMILY_VERSIONS, count));
    if (!context.consume(MERGE_TO_LATEST).orElse(true)) {
      context.setIfAbsent(ReadOptions.VERSIONS, maxVersions.orElse(1));
    }
  }

  private static Optional<Long> consumeTimestamp(
      TranslationContext context, String hbaseSparkOption, String shcOption) {
    List<Long> timestamps =
        Stream.of(hbaseSparkOption, shcOption)
            .flatMap(
                name ->
                    context.consume(Option.of(name, "", TimeRangeTranslator::parseMillis)).stream())
            .distinct()
            .toList();
    if (timestamps.size() > 1) {
      throw new IllegalArgumentException(
          "Options %s and %s have different values %s. Set only one of them."
              .formatted(hbaseSparkOption, shcOption, timestamps));
    }
    return timestamps.stream().findAny();
  }

  private static long parseMillis(String text) {
    if (!text.matches("\\d{1,19}") || new BigInteger(text).bitLength() >= Long.SIZE) {
      throw new IllegalArgumentException(
          ("Expected epoch milliseconds, but got '%s'. For ISO-8601, use minTimestamp and"
                  + " maxTimestamp.")
              .formatted(text));
    }
    return Long.parseLong(text);
  }
}
