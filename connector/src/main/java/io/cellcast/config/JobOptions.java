package io.cellcast.config;

import io.cellcast.codec.Option;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.network.util.JavaUtils;

/** The options that apply to both reads and writes and are not part of a table's layout. */
public final class JobOptions {
  public static final Option<Integer> NUM_PARTITIONS =
      Option.integer(
          "numPartitions",
          "The approximate number of tasks of a read, and the maximum for a write. By"
              + " default it follows from region sizes and Spark's parallelism.",
          1,
          1_000_000);
  public static final Option<Boolean> VALIDATE_MAPPING =
      Option.flag(
              "validateMapping",
              "Whether to reject a mapping that a [sample of the table](mapping.md#mapping-validation)"
                  + " contradicts.")
          .withDefault("true");

  public static final Option<Integer> MAX_ROWS_PER_SECOND =
      Option.integer(
          "maxRowsPerSecond",
          "A [rate limit](production.md#rate-limits) on the rows that all tasks together read or write.",
          1,
          Integer.MAX_VALUE);
  public static final Option<Long> MAX_BYTES_PER_SECOND =
      Option.of(
          "maxBytesPerSecond",
          "A [rate limit](production.md#rate-limits) on the bytes of those rows' cells, such as `50m`.",
          JobOptions::parseSize);
  public static final List<Option<?>> ALL =
      List.of(NUM_PARTITIONS, MAX_ROWS_PER_SECOND, MAX_BYTES_PER_SECOND, VALIDATE_MAPPING);

  private JobOptions() {}

  private static long parseSize(String text) {
    // Spark's units are binary already, but it does not accept their IEC symbols.
    String size = StringUtils.deleteWhitespace(text).replaceFirst("(?i)(?<=[kmgt])ib$", "");
    String message =
        "'%s' is not a positive integer with an optional unit k, m or g, such as 50m"
            .formatted(text);
    long byteCount;
    try {
      byteCount = JavaUtils.byteStringAsBytes(size);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(message, e);
    }
    if (byteCount == 0) {
      throw new IllegalArgumentException(message);
    }
    return byteCount;
  }
}
