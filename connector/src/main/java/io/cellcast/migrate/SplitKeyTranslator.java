package io.cellcast.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.codec.Option;
import io.cellcast.config.TableCreationOptions;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Translates {@code newtable} into the split keys that hbase-spark or SHC would give a new table.
 */
final class SplitKeyTranslator {
  private static final Option<Integer> NEW_TABLE = Option.integer("newtable", "", 0, 10_000);

  /** One region before the first split key, one after the last, and one between them. */
  private static final int MIN_REGION_COUNT = 3;

  private SplitKeyTranslator() {}

  static void translate(TranslationContext context, boolean isShcCatalog) {
    int regionCount = context.consume(NEW_TABLE).orElse(0);
    boolean isShc =
        isShcCatalog || context.isSet("minTableSplitPoint") || context.isSet("maxTableSplitPoint");
    int defaultKeyLength = isShc ? 6 : 7;
    String firstKey =
        consumeSplitKey(context, "minTableSplitPoint", "regionStart")
            .orElse("a".repeat(defaultKeyLength));
    String lastKey =
        consumeSplitKey(context, "maxTableSplitPoint", "regionEnd")
            .orElse("z".repeat(defaultKeyLength));
    if (regionCount <= MIN_REGION_COUNT) {
      return;
    }
    if (ImmutableBytes.of(firstKey).compareTo(ImmutableBytes.of(lastKey)) >= 0) {
      throw new IllegalArgumentException(
          ("Option newtable cannot split the range from '%s' to '%s'. The start key must"
                  + " sort before the end key.")
              .formatted(firstKey, lastKey));
    }
    byte[][] splitKeys =
        Bytes.split(
            firstKey.getBytes(UTF_8),
            lastKey.getBytes(UTF_8),
            isShc ? regionCount - MIN_REGION_COUNT : regionCount);
    context.setIfAbsent(
        TableCreationOptions.SPLIT_KEYS,
        Stream.of(splitKeys)
            .map(splitKey -> ByteEscaper.toOptionValue(ImmutableBytes.of(splitKey), ", "))
            .collect(joining(",")));
  }

  private static Optional<String> consumeSplitKey(
      TranslationContext context, String shcOption, String hbaseSparkOption) {
    Optional<String> hbaseSparkValue = context.consume(hbaseSparkOption);
    return context.consume(shcOption).or(() -> hbaseSparkValue);
  }
}
