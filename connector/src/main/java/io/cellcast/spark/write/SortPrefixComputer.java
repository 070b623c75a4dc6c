package io.cellcast.spark.write;

import java.util.Arrays;

/**
 * Computes 8-byte sort prefixes that are non-decreasing in the row keys of a region. Spark sorts
 * fastest when the first eight bytes of values differ, and a region's keys often share them.
 */
final class SortPrefixComputer {
  private final byte[][] commonPrefixes;

  SortPrefixComputer(byte[][] regionStartKeys) {
    commonPrefixes = new byte[regionStartKeys.length][];
    Arrays.setAll(commonPrefixes, region -> estimateCommonPrefix(regionStartKeys, region));
  }

  /** The first and last regions lack a bound, so they use the prefix of the adjacent region. */
  private static byte[] estimateCommonPrefix(byte[][] startKeys, int region) {
    if (startKeys.length < 3) {
      return new byte[0];
    }
    int boundedRegion = Math.min(Math.max(region, 1), startKeys.length - 2);
    int commonLength = Arrays.mismatch(startKeys[boundedRegion], startKeys[boundedRegion + 1]);
    return Arrays.copyOf(startKeys[boundedRegion], Math.max(0, commonLength));
  }

  /**
   * Returns the eight bytes after the region's common prefix, or the minimum or maximum long for a
   * key without that prefix.
   */
  long computePrefix(byte[] key, int region) {
    byte[] prefix = commonPrefixes[region];
    int offset = prefix.length;
    int comparison =
        Arrays.compareUnsigned(key, 0, Math.min(key.length, offset), prefix, 0, offset);
    if (comparison != 0) {
      return comparison < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    long sortPrefix = 0;
    for (int index = offset; index < offset + Long.BYTES; index++) {
      sortPrefix = sortPrefix << Byte.SIZE | (index < key.length ? key[index] & 0xFF : 0);
    }
    return sortPrefix ^ Long.MIN_VALUE;
  }
}
