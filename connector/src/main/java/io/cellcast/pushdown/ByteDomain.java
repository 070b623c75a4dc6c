package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import org.apache.hbase.thirdparty.com.google.common.collect.ImmutableRangeSet;

/**
 * The encoded values of one field that satisfy a predicate.
 *
 * @param bytes contains every such encoding, and possibly byte strings that encode no value
 * @param exact whether {@code bytes} contains no encoding of any other value
 */
record ByteDomain(ImmutableRangeSet<ImmutableBytes> bytes, boolean exact) {
  static final ByteDomain UNKNOWN = new ByteDomain(KeyRanges.ALL, false);

  ByteDomain and(ByteDomain other) {
    return new ByteDomain(bytes.intersection(other.bytes), exact && other.exact);
  }

  /** Returns the complement within {@code universe}, or {@link #UNKNOWN} if this is inexact. */
  ByteDomain complementIn(ImmutableRangeSet<ImmutableBytes> universe) {
    return exact ? new ByteDomain(universe.difference(bytes), true) : UNKNOWN;
  }
}
