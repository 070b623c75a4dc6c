package io.cellcast.mapping;

import io.cellcast.bytes.ImmutableBytes;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The byte that precedes the rest of each row key, as Phoenix's SALT_BUCKETS computes it. Stored
 * keys depend on the formula.
 */
public record Salt(int bucketCount) implements Serializable {
  public static final int LENGTH = 1;

  /** Returns the salt of the unsalted key from {@code start} to the exclusive {@code end}. */
  public byte compute(byte[] key, int start, int end) {
    int hash = 1;
    for (int i = start; i < end; i++) {
      hash = 31 * hash + key[i];
    }
    return (byte) Math.abs(hash % bucketCount);
  }

  /** Returns the complete row key for {@code unsaltedKey}. */
  public ImmutableBytes prependTo(ImmutableBytes unsaltedKey) {
    return toBytes(compute(unsaltedKey.bytes(), 0, unsaltedKey.length())).concat(unsaltedKey);
  }

  /** Returns {@code prefix} after each salt, in key order. */
  public List<ImmutableBytes> listPrefixes(ImmutableBytes prefix) {
    return IntStream.range(0, bucketCount).mapToObj(salt -> toBytes(salt).concat(prefix)).toList();
  }

  private static ImmutableBytes toBytes(int salt) {
    return ImmutableBytes.of(new byte[] {(byte) salt});
  }
}
