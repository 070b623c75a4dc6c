package io.cellcast.config;

import io.cellcast.codec.Option;
import java.util.List;
import org.apache.hbase.thirdparty.com.google.common.base.Splitter;

/** The options that apply only to writes. */
public final class WriteOptions {
  /** What writing a NULL does to the stored cell. */
  public enum NullHandling {
    ERASE,
    SKIP
  }

  public static final Option<NullHandling> NULLS =
      Option.choice(
              "nulls",
              "Whether a NULL writes a delete marker for the stored cell (`erase`) or leaves"
                  + " the cell unchanged (`skip`). Required if the DataFrame has `_timestamp`.",
              NullHandling.class)
          .withDefault("erase");
  public static final Option<Boolean> TRUNCATE =
      Option.flag(
          "truncate",
          "Allows the save mode `overwrite`, which replaces every row and column of the"
              + " table.");
  public static final Option<Boolean> BULK_LOAD =
      Option.flag("bulkLoad", "Writes HFiles and bulk loads them, instead of sending mutations.");
  public static final Option<String> STAGING_DIR =
      Option.of(
          "stagingDir",
          "The directory in which a bulk load stages its HFiles. By default, HBase's"
              + " staging directory.",
          path -> path);
  public static final Option<Integer> TTL =
      Option.integer(
          "ttl",
          "The time to live of written cells, in seconds. It applies only if it is less"
              + " than the column family's TTL.",
          1,
          Integer.MAX_VALUE);
  public static final Option<Long> CELL_TIME =
      Option.of(
          "cellTime",
          "The cell timestamp, in epoch milliseconds, of every row that has no `_timestamp`.",
          WriteOptions::parseCellTime);
  public static final Option<Boolean> UPSERT =
      Option.flag(
          "upsert",
          "Makes `errorifexists`, Spark's default save mode, and `ignore` act as `append`.");
  public static final Option<String> DELETE_COLUMN =
      Option.of(
          "deleteColumn",
          "A BOOLEAN column of the DataFrame, which is not stored. Where it is true, the write"
              + " [deletes the row](writing.md#deleting-rows).",
          name -> name);

  public static final Option<List<String>> INCREMENT =
      Option.of(
          "increment",
          "Comma-separated BIGINT `bytes` fields whose values are [added](writing.md#counters) to"
              + " the stored ones.",
          WriteOptions::parseFieldNames);

  public static final List<Option<?>> ALL =
      List.of(
          NULLS,
          TRUNCATE,
          BULK_LOAD,
          STAGING_DIR,
          TTL,
          CELL_TIME,
          UPSERT,
          DELETE_COLUMN,
          INCREMENT);

  private WriteOptions() {}

  private static long parseCellTime(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw new IllegalArgumentException(
          "Expected epoch milliseconds, but got '%s'".formatted(text));
    }
    return Long.parseLong(text);
  }

  private static List<String> parseFieldNames(String text) {
    List<String> names = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text);
    if (names.isEmpty()) {
      throw new IllegalArgumentException("it names no field");
    }
    return names;
  }
}
