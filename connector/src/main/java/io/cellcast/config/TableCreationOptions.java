package io.cellcast.config;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Option;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hbase.thirdparty.com.google.common.base.Joiner;
import org.apache.hbase.thirdparty.com.google.common.base.Splitter;
import org.apache.hbase.thirdparty.com.google.common.primitives.Ints;

/** The options that describe an HBase table that a statement creates. */
public final class TableCreationOptions {
  public static final Option<List<ImmutableBytes>> SPLIT_KEYS =
      Option.of(
          "splitKeys",
          "The comma-separated split keys of a table that the write creates.",
          TableCreationOptions::parseSplitKeys);

  public static final Option<Integer> NUM_REGIONS =
      Option.integer(
          "numRegions",
          "The number of regions of a table that a batch write creates, with split keys from a"
              + " sample of its rows. A bulk load derives it from the data's size if it is not set.",
          1,
          100_000);
  public static final Option<Boolean> CREATE_TABLE =
      Option.flag("createTable", "Whether to create a missing table. If false, that is an error.")
          .withDefault("true");
  public static final Option<Integer> FAMILY_VERSIONS =
      Option.integer(
          "familyVersions",
          "The `VERSIONS` of each [column family](table-design.md#column-family-settings).",
          1,
          Integer.MAX_VALUE);
  public static final Option<Algorithm> FAMILY_COMPRESSION =
      declareChoice("familyCompression", "COMPRESSION", List.of(Algorithm.values()));
  public static final Option<DataBlockEncoding> FAMILY_ENCODING =
      declareChoice("familyEncoding", "DATA_BLOCK_ENCODING", List.of(DataBlockEncoding.values()));
  public static final Option<BloomType> FAMILY_BLOOM_FILTER =
      declareChoice(
          "familyBloomFilter",
          "BLOOMFILTER",
          List.of(BloomType.NONE, BloomType.ROW, BloomType.ROWCOL));
  public static final Option<Integer> FAMILY_TTL =
      Option.of(
          "familyTtl",
          "The `TTL` of each column family, in seconds, or `FOREVER`.",
          TableCreationOptions::parseTtl);

  /** The options that {@link FamilySettings} holds. */
  public static final List<Option<?>> FAMILY_SETTINGS =
      List.of(
          FAMILY_VERSIONS, FAMILY_COMPRESSION, FAMILY_ENCODING, FAMILY_BLOOM_FILTER, FAMILY_TTL);

  public static final List<Option<?>> ALL =
      Stream.concat(
              Stream.<Option<?>>of(CREATE_TABLE, SPLIT_KEYS, NUM_REGIONS), FAMILY_SETTINGS.stream())
          .toList();

  private TableCreationOptions() {}

  private static List<ImmutableBytes> parseSplitKeys(String text) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(text)
        .map(ByteEscaper::parse)
        .sorted()
        .distinct()
        .toList();
  }

  /** Unlike {@link Option#choice}, lists the values as HBase spells them. */
  private static <E extends Enum<E>> Option<E> declareChoice(
      String name, String attribute, List<E> choices) {
    return Option.of(
        name,
        "The `%s` of each column family: `%s`."
            .formatted(attribute, Joiner.on("`, `").join(choices)),
        text ->
            choices.stream()
                .filter(choice -> choice.name().equalsIgnoreCase(text.replace('-', '_')))
                .findFirst()
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            "'%s' is not one of %s".formatted(text, choices))));
  }

  private static int parseTtl(String text) {
    Integer seconds =
        text.equalsIgnoreCase("FOREVER")
            ? Integer.valueOf(HConstants.FOREVER)
            : Ints.tryParse(text);
    if (seconds == null || seconds < 1) {
      throw new IllegalArgumentException(
          "'%s' is neither FOREVER nor a number of seconds from 1 to %d"
              .formatted(text, HConstants.FOREVER));
    }
    return seconds;
  }
}
