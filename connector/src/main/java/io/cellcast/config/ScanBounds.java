package io.cellcast.config;

import io.cellcast.bytes.ByteEscaper;
import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import io.cellcast.codec.Option;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;

/**
 * The row key range, time range and version count of a read.
 *
 * @param stopRow exclusive; empty for the end of the table
 * @param maxTimestamp exclusive, in epoch milliseconds
 * @param versions the number of versions of each cell to read as separate rows; 0 for one row per
 *     row key
 */
public record ScanBounds(
    ImmutableBytes startRow,
    ImmutableBytes stopRow,
    long minTimestamp,
    long maxTimestamp,
    int versions)
    implements Serializable {
  // Also matches typographic quotes, and the prefix of a Python or SQL literal.
  private static final Pattern QUOTED =
      Pattern.compile(
          "[bBrR]?(?:'.*'|\".*\"|\\x{2018}.*\\x{2019}|\\x{201C}.*\\x{201D})", Pattern.DOTALL);

  public ScanBounds {
    if (!stopRow.isEmpty() && startRow.compareTo(stopRow) > 0) {
      throw new IllegalArgumentException(
          "Option startRow '%s' sorts after stopRow '%s'. Swap them.".formatted(startRow, stopRow));
    }
    if (minTimestamp > maxTimestamp) {
      throw new IllegalArgumentException(
          "Option minTimestamp (%d) is later than maxTimestamp (%d). Swap them."
              .formatted(minTimestamp, maxTimestamp));
    }
  }

  public static ScanBounds of(ConnectorOptions options, ZoneId sessionZone) {
    ZoneId zone = options.find(MappingOptions.TIME_ZONE).orElse(sessionZone);
    ImmutableBytes startRow = parseKeyBound(options, ReadOptions.START_ROW);
    ImmutableBytes stopRow = parseKeyBound(options, ReadOptions.STOP_ROW);
    if (!stopRow.isEmpty() && startRow.compareTo(stopRow) > 0) {
      requireUnquotedKeyBounds(options);
    }
    return new ScanBounds(
        startRow,
        stopRow,
        options
            .find(ReadOptions.MIN_TIMESTAMP)
            .map(timestamp -> timestamp.applyAsLong(zone))
            .orElse(0L),
        options
            .find(ReadOptions.MAX_TIMESTAMP)
            .map(timestamp -> timestamp.applyAsLong(zone))
            .orElse(Long.MAX_VALUE),
        options.find(ReadOptions.VERSIONS).orElse(0));
  }

  /**
   * Rejects a {@code startRow} or {@code stopRow} that is wrapped in quotes. Reads call this, not
   * the constructor, so that a stored mapping with such a bound can still be altered.
   */
  public static void requireUnquotedKeyBounds(ConnectorOptions options) {
    for (Option<String> option : List.of(ReadOptions.START_ROW, ReadOptions.STOP_ROW)) {
      String bound = ByteEscaper.strip(options.find(option).orElse(""));
      if (QUOTED.matcher(bound).matches()) {
        throw new IllegalArgumentException(
            ("Option %s=%s is wrapped in quotes, which would be part of the row key. Remove"
                    + " the quotes or, if the row keys contain them, escape them (\\x27 for ',"
                    + " \\x22 for \").")
                .formatted(option.name(), bound));
      }
    }
  }

  private static ImmutableBytes parseKeyBound(ConnectorOptions options, Option<String> option) {
    try {
      return ByteEscaper.parseKey(options.find(option).orElse(""));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Invalid option %s: %s".formatted(option.name(), e.getMessage()), e);
    }
  }

  public boolean isVersioned() {
    return versions > 0;
  }

  /** The row keys within these bounds that start with {@code prefix}. */
  public ImmutableRangeSet<ImmutableBytes> getKeyRanges(ImmutableBytes prefix) {
    return ImmutableRangeSet.of(KeyRanges.between(startRow, stopRow))
        .subRangeSet(KeyRanges.ofPrefix(prefix));
  }
}
