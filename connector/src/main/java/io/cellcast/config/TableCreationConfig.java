package io.cellcast.config;

import io.cellcast.bytes.ImmutableBytes;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The parsed options of an HBase table that a statement creates.
 *
 * @param splitKeysText {@code splitKeys} as it was typed; empty if it is not set
 * @param regionCount {@code numRegions}; 0 if it is not set
 */
public record TableCreationConfig(
    boolean createsTable,
    List<ImmutableBytes> splitKeys,
    String splitKeysText,
    int regionCount,
    FamilySettings familySettings)
    implements Serializable {
  private static final Pattern LIST_LITERAL = Pattern.compile("(?s)\\[.*]|\\(.*\\)|(['\"]).*\\1");

  public TableCreationConfig {
    if (regionCount > 0 && !splitKeys.isEmpty()) {
      throw new IllegalArgumentException(
          "Option numRegions conflicts with splitKeys, which already determines the regions. Remove one of them.");
    }
  }

  public static TableCreationConfig parse(ConnectorOptions options) {
    return new TableCreationConfig(
        options.get(TableCreationOptions.CREATE_TABLE),
        parseSplitKeys(options),
        Objects.requireNonNullElse(options.getRaw(TableCreationOptions.SPLIT_KEYS.name()), ""),
        options.find(TableCreationOptions.NUM_REGIONS).orElse(0),
        FamilySettings.parse(options));
  }

  /**
   * Rejects {@code splitKeys} in the syntax of a Python or Ruby list, whose brackets and quotes
   * would become part of the keys. Only table creation calls this, so that a stored mapping with
   * such a value still opens.
   */
  public void requirePlainSplitKeys() {
    if (LIST_LITERAL.matcher(splitKeysText.strip()).matches()) {
      throw new IllegalArgumentException(
          ("Option splitKeys=%s has brackets or quotes, which would be part of the keys. Separate"
                  + " the keys with commas only, as in a,b. If the first key starts with such a"
                  + " character, escape it (\\x5B for [, \\x28 for (, \\x27 for ', \\x22 for \").")
              .formatted(splitKeysText));
    }
  }

  /** The explicit split keys, and the first key of each salt bucket after the first. */
  private static List<ImmutableBytes> parseSplitKeys(ConnectorOptions options) {
    if (options.isSet(MappingOptions.SALT_BUCKETS)
        && options.isSet(TableCreationOptions.NUM_REGIONS)) {
      throw new IllegalArgumentException(
          "Option numRegions conflicts with saltBuckets, which creates a region for each bucket. Remove numRegions, and set splitKeys for further regions.");
    }
    return Stream.concat(
            options.find(TableCreationOptions.SPLIT_KEYS).orElse(List.of()).stream(),
            IntStream.range(1, options.find(MappingOptions.SALT_BUCKETS).orElse(0))
                .mapToObj(salt -> ImmutableBytes.of(new byte[] {(byte) salt})))
        .sorted()
        .distinct()
        .toList();
  }
}
