package io.cellcast.pushdown;

import io.cellcast.bytes.ImmutableBytes;
import io.cellcast.bytes.KeyRanges;
import java.io.Serializable;
import java.util.List;
import org.apache.hbase.thirdparty.com.google.common.collect.Range;

/** Sorted key ranges whose rows are in the query's sort order when scanned in one direction. */
public record OrderedKeyRanges(List<Range<ImmutableBytes>> ranges, boolean reversed)
    implements Serializable {
  /** Treats the ranges as key suffixes, and returns those of the keys with {@code prefix}. */
  public List<Range<ImmutableBytes>> listRangesUnder(ImmutableBytes prefix) {
    return KeyPartRanges.prependPrefix(prefix, KeyRanges.union(ranges.stream())).toList();
  }
}
